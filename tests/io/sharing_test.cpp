#include "level.hpp"

#include <map>
#include <unordered_map>

namespace sharing_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::World;

struct Knot {
    int value = 0;
    std::shared_ptr<Knot> left = {};
    std::shared_ptr<Knot> right = {};
    Entity owner = {};
    int cache = 0;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"cache">(ontic::transient));
};
struct Paint {
    int shade = 0;
};
struct Holds {
    std::shared_ptr<Knot> knot = {};
    std::shared_ptr<const Paint> paint = {};
    int number = 0;
};
struct Store {
    std::unordered_map<std::string, std::shared_ptr<Paint>> paints = {};
    std::shared_ptr<std::map<std::string, int>> tricky = {};
};
constexpr auto listed = ontic::schema<Holds, ontic::Resource<Store>>();
using KnotLevel = Level<World, std::remove_const_t<decltype(listed)>>;

/// Keeps the knots that a first one leads to by `left`, and unties them without a recursion.
struct Knots {
    explicit Knots(const std::shared_ptr<Knot>& first) {
        for (auto next = first; next && (all.empty() || next != first); next = next->left)
            all.push_back(next);
    }
    Knots(const Knots&) = delete;
    Knots& operator=(const Knots&) = delete;
    ~Knots() {
        for (const auto& knot : all) *knot = {};
    }

    std::vector<std::shared_ptr<Knot>> all;
};

Entity add(World& world, Holds holds) {
    const Entity entity = world.create();
    world.set(entity, std::move(holds)).value();
    return entity;
}

TEST(Sharing, IsKeptAcrossEntitiesAndResources) {
    World from;
    const auto red = std::make_shared<Paint>(Paint{1});
    const auto knot = std::make_shared<Knot>();
    add(from, {knot, red});
    knot->owner = add(from, {knot, std::make_shared<Paint>(Paint{1})});
    const std::map<std::string, int> like_a_name = {{"$object", 0}};
    ontic::set_resource(from, Store{{{"red", red}, {"blue", std::make_shared<Paint>()}},
                                    std::make_shared<std::map<std::string, int>>(like_a_name)})
        .value();
    for (const ontic::SaveFormat format : both_formats) {
        World to;
        const auto report = load_text(to, listed, saved(from, listed, format));
        ASSERT_TRUE(ok(report));
        const Holds& first = *to.find<Holds>(report->find(0));
        const Holds& second = *to.find<Holds>(report->find(1));
        EXPECT_EQ(first.knot, second.knot);
        EXPECT_EQ(first.knot.use_count(), 2);
        EXPECT_EQ(first.knot->owner, report->find(1));
        EXPECT_EQ(first.paint, ontic::resource<Store>(to)->paints.at("red"));
        EXPECT_NE(first.paint, second.paint);
        EXPECT_EQ(*ontic::resource<Store>(to)->tricky, like_a_name);
        EXPECT_EQ(ontic::hash(to, listed), ontic::hash(from, listed));
        EXPECT_EQ(saved(to, listed, format), saved(from, listed, format));
    }
}

TEST(Sharing, DiamondsRingsAndLongChainsComeBack) {
    constexpr std::size_t length = 10'000;
    for (const bool ring : {false, true}) {
        const auto last = std::make_shared<Knot>(Knot{.value = 7});
        auto first = last;
        for (std::size_t i = 1; i != length; ++i)
            first = std::make_shared<Knot>(Knot{0, first, first});
        if (ring) last->left = first;
        World from;
        add(from, {first});
        const Knots original{first};

        World to;
        const auto report = load_text(to, listed, saved(from, listed, both_formats[ring ? 1 : 0]));
        ASSERT_TRUE(ok(report));
        const Knots loaded{to.find<Holds>(report->find(0))->knot};
        ASSERT_EQ(loaded.all.size(), length);
        EXPECT_EQ(loaded.all[500]->right, loaded.all[501]);
        EXPECT_EQ(loaded.all.back()->value, 7);
        EXPECT_EQ(loaded.all.back()->left, ring ? loaded.all[0] : nullptr);
        EXPECT_EQ(ontic::hash(to, listed), ontic::hash(from, listed));
    }
}

struct Counted {
    std::shared_ptr<Counted> next = {};
    int value = 0;
    std::shared_ptr<int> token = living;

    static inline const std::shared_ptr<int> living = std::make_shared<int>();
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"token">(ontic::transient));
};

TEST(Sharing, AFailedLoadLeaksNoRingAndNamesTheCause) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {R"({"next": {"$object": "ring"}, "value": "x"})", "expected an integer"},
        {R"({"next": {"$object": "rong"}})", R"("objects" has no "rong"; did you mean "ring"?)"},
        {R"({"next": {"$object": []}})", "an object's name"},
        {R"({"next": {"$object": "typo"}})", "valeu"},
        {R"({"$object": "ring"})", "only a std::shared_ptr"}};
    for (const auto& [value, mention] : cases) {
        World world;
        const std::string text = R"({"ontic": 2, "objects": {"ring": {"next": {"$object": "ring"}},
            "typo": {"next": {"$object": "typo"}, "valeu": 1}},
            "entities": [{"components": {"Counted": )" +
                                 std::string{value} + "}}]}";
        EXPECT_TRUE(fails(load_text(world, ontic::schema<Counted>(), text), ErrorCode::bad_format,
                          mention));
        EXPECT_EQ(Counted::living.use_count(), 1);
    }
}

template <class T>
struct Weak {
    std::weak_ptr<T> pointer = {};

    static std::shared_ptr<T> lock(const Weak& weak) { return weak.pointer.lock(); }
    static Weak watch(const std::shared_ptr<T>& shared) { return {shared}; }
    static constexpr auto ontic_attributes = ontic::attributes(ontic::saved_as(&lock, &watch));
};
struct Limb {
    int length = 0;
    std::shared_ptr<Limb> child = {};
    Weak<Limb> parent = {};
};
struct Skeleton {
    std::shared_ptr<Limb> root = {};
};

TEST(Sharing, AnObjectThatAWeakPointerLeadsBackToKeepsItsValue) {
    constexpr auto skeletons = ontic::schema<Skeleton>();
    const auto arm = std::make_shared<Limb>(Limb{3});
    arm->child = std::make_shared<Limb>(Limb{2, nullptr, {arm}});
    World from;
    from.spawn(Skeleton{arm});
    World to;
    const auto report = load_text(to, skeletons, saved(from, skeletons));
    ASSERT_TRUE(ok(report));
    const std::shared_ptr<Limb> root = ontic::extract<Skeleton>(to, report->find(0)).value().root;
    ASSERT_EQ(root->length, 3);
    EXPECT_EQ(root->child->parent.pointer.lock(), root);
}

struct Shaded {
    int shade = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::field<"shade">(
        ontic::version<2>,
        ontic::upgrade<1>([](const std::shared_ptr<Paint>& old) { return old->shade; })));
};

TEST(Sharing, AnUpgradeIsGivenTheObjectWhole) {
    World world;
    const auto report = load_text(world, ontic::schema<Shaded>(), R"({"ontic": 2, "versions": {},
        "objects": {"0": {"shade": 5}},
        "entities": [{"id": 0, "components": {"Shaded": {"shade": {"$object": 0}}}}]})");
    ASSERT_TRUE(ok(report));
    EXPECT_EQ(world.find<Shaded>(report->find(0))->shade, 5);
}

std::string level(int value, std::string_view knot_of_b = "one", std::string_view more = "") {
    return R"({"ontic": 2,
        "objects": {"one": {"value": )" +
           std::to_string(value) + R"(, "left": {"$object": "two"}}, "two": {"value": 2}},
        "prefabs": {"holder": {"components": {"Holds": {"knot": {"$object": "one"}}}}},
        "entities": [{"id": "a", "prefab": "holder"},
            {"id": "b", "components": {"Holds": {"knot": {"$object": ")" +
           std::string{knot_of_b} + R"("}}}})" + std::string{more} + "]}";
}

TEST(Sharing, AHotReloadEditsAnObjectInPlace) {
    KnotLevel game{level(1)};
    const auto knot = [&](const char* id) { return game.backend.find<Holds>(game[id])->knot; };
    const std::shared_ptr<Knot> one = knot("a");
    ASSERT_EQ(knot("b"), one);
    one->cache = 9;
    one->left->value = 20;

    EXPECT_EQ(game.edit(level(10, "one", R"(, {"id": "c", "prefab": "holder"})")), "1 0 0");
    for (const char* id : {"a", "b", "c"}) EXPECT_EQ(knot(id), one);
    EXPECT_EQ(std::pair(one->value, one->cache), std::pair(10, 9));
    EXPECT_EQ(one->left->value, 20) << "what the edit didn't touch stays as the game left it";

    EXPECT_EQ(game.edit(level(10, "two")), "0 1 1");
    EXPECT_EQ(knot("a"), one);
    EXPECT_EQ(knot("b"), one->left);
    EXPECT_TRUE(game.refuses(level(11, "three"), "three"));
}

TEST(Sharing, OutlastsAnEditOfAFileThatTheGameHasSaved) {
    World first;
    const auto knot = std::make_shared<Knot>(Knot{.value = 111});
    add(first, {knot, nullptr, 222});
    add(first, {knot});
    KnotLevel game{saved(first, listed)};
    const auto holds = [&](const char* id) -> Holds& {
        return *game.backend.find<Holds>(game[id]);
    };
    const auto replace = [&](std::string_view old, std::string_view fresh) {
        std::string text = read_all(game.path);
        return game.edit(text.replace(text.find(old), old.size(), fresh));
    };
    holds("1").number = 3;
    ASSERT_TRUE(ok(ontic::save(game.backend, listed, game.path)));
    EXPECT_EQ(game.apply(), "0 0 0");

    const std::shared_ptr<Knot> before = holds("0").knot;
    EXPECT_EQ(replace("222", "2222"), "0 1 0");
    EXPECT_EQ(holds("0").knot, before);
    EXPECT_EQ(replace("111", "1111"), "0 2 0");
    EXPECT_EQ(holds("0").knot, holds("1").knot);
    EXPECT_EQ(holds("0").knot->value, 1111);
}

TEST(Sharing, APrefabsInstancesShareTheFilesObjectUnlessTheyChangeIt) {
    World world;
    const ontic::LoadReport report = load_text(world, listed, level(1)).value();
    const auto knot_of = [&](Entity entity) { return world.find<Holds>(entity)->knot; };
    const std::shared_ptr<Knot> one = knot_of(report.find("a"));
    EXPECT_EQ(knot_of(ontic::spawn_prefab(world, report, "holder").value()), one);

    const std::shared_ptr<Knot> own =
        knot_of(ontic::spawn_prefab(world, report, "holder",
                                    R"({"components": {"Holds": {"knot": {"value": 4}}}})")
                    .value());
    EXPECT_EQ(std::pair(own->value, one->value), std::pair(4, 1));
    EXPECT_EQ(own->left, one->left);
}

} // namespace sharing_test
