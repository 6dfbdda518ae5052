#include "support.hpp"

#include <array>
#include <chrono>
#include <queue>
#include <stack>

// Where features meet.

namespace edges_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;

struct Spot {
    int x = 0;
};
struct Speed {
    int value = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::needs<Spot>);
};
struct Trail {
    int length = 0;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::needs<Spot>, ontic::transient);
};
struct Mover {
    Spot spot;
    Speed speed;
    Trail trail;
};
struct Spark {
    int life = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::transient);
};
struct Skin {
    int frame = 0;
    int texture = 0;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"texture">(ontic::transient));
};
struct Paint {
    int colour = 0;
    int program = 0;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::share, ontic::field<"program">(ontic::transient));
};
struct Unit {
    int number = 0;
    int twice = 0;
    float fraction = 0;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"twice">(ontic::computed<"number">([](int from) { return from / 2 * 2; })),
        ontic::field<"fraction">(ontic::version<2>,
                                 ontic::upgrade<1>([](float percent) { return percent / 100; })));
};
constexpr auto schema = ontic::schema<Mover, Spark, Skin, Paint, Unit>();

TEST(SaveEdges, FieldsThatNeedEachOtherMayAllBeErased) {
    ontic::World from;
    const Entity mover = from.spawn(Mover{});
    from.erase<Trail>(mover).value();
    from.erase<Speed>(mover).value();
    from.erase<Spot>(mover).value();
    ontic::World to;
    ASSERT_TRUE(ok(load_text(to, schema, saved(from, schema))));
    EXPECT_EQ(ontic::hash(to, schema), ontic::hash(from, schema));
}

TEST(SaveEdges, AnUnmetNeedThatAGameHasSavedLoads) {
    ontic::World world;
    EXPECT_TRUE(ok(load_text(
        world, schema, with_entities({R"({"components": {"Speed": {}}})"}, R"("versions": {},)"))));
    EXPECT_TRUE(sound(world));
}

TEST(SaveEdges, OverridesHaveTodaysVersionsWhateverTheFileHas) {
    ontic::World world;
    const auto report =
        load_text(
            world, schema,
            with_entities(
                {R"({"kind": "Unit", "fields": {"numbr": 1}})"},
                R"("versions": {}, "prefabs": {"p": {"kind": "Unit", "fields": {"fraction": 50}}},)"))
            .value();
    const auto fraction = [&](std::string_view overrides) {
        return ontic::extract<Unit>(world,
                                    ontic::spawn_prefab(world, report, "p", overrides).value())
            ->fraction;
    };
    EXPECT_EQ(fraction({}), 0.5F);
    EXPECT_EQ(fraction(R"({"fields": {"fraction": 0.25}})"), 0.25F);
    EXPECT_TRUE(fails(ontic::spawn_prefab(world, report, "p", R"({"fields": {"numbr": 1}})"),
                      ErrorCode::bad_format, "number"));
}

TEST(SaveEdges, APrefabWithoutAKindAndAMisspeltVersionAreChecked) {
    ontic::World world;
    const auto load = [&](std::string_view part) {
        return load_text(world, schema, with_entities({}, part), {.strict = true});
    };
    EXPECT_TRUE(fails(load(R"("prefabs": {"p": {"components": {"Spott": {}}}},)"),
                      ErrorCode::bad_format, R"(did you mean "Spot"?)"));
    EXPECT_TRUE(fails(load(R"("prefabs": {"p": {"components": {"Spot": {"x": "no"}}}},)"),
                      ErrorCode::bad_format, "Spot.x"));
    EXPECT_TRUE(
        ok(load(R"("prefabs": {"p": {"fields": {"number": 1}, "components": {"Speed": {}}}},)")));
    EXPECT_TRUE(fails(load(R"("versions": {"Unit.fracton": 2},)"), ErrorCode::bad_format,
                      R"(did you mean "Unit.fraction"?)"));
    EXPECT_TRUE(ok(load(R"("versions": {"Unit.gone": 2},)")));
}

struct OldBar {
    float fraction = 0;
    Spot mesh;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::field<"fraction">(
        ontic::version<2>, ontic::upgrade<1>([](float percent) { return percent / 100; })));
};
struct Bar {
    float level = 0;
    Spot mesh;
    static constexpr auto ontic_attributes() {
        return ontic::attributes(ontic::version<2>, ontic::upgrade<1>([](OldBar old) {
                                     return Bar{old.fraction, old.mesh};
                                 }),
                                 ontic::field<"mesh">(ontic::lazy([] { return Spot{}; })));
    }
};

TEST(SaveEdges, AnOldLayoutsFieldsHaveTheVersionsThatTheFileStates) {
    ontic::World world;
    const auto report = load_text(
        world, ontic::schema<Bar>(),
        with_entities(
            {R"({"id": 1, "kind": "Bar", "fields": {"fraction": 0.5, "mesh": {"x": 7}}})"},
            R"("versions": {"Bar.fraction": 2},)"));
    ASSERT_TRUE(ok(report));
    EXPECT_EQ((world.find<ontic::Field<Bar, "level">>(report->find(1))->value), 0.5F);
    EXPECT_TRUE(world.has<Spot>(report->find(1)));
}

struct Texture {
    const std::string* name = nullptr;
    static constexpr auto ontic_attributes() {
        return ontic::attributes(ontic::saved_as(
            [](const Texture& texture) {
                return texture.name != nullptr ? *texture.name : throw std::logic_error{"null"};
            },
            [](const std::string& /*saved*/) {
                static const std::string only = "brick";
                return Texture{&only};
            }));
    }
};

enum class Block : std::uint8_t { air, stone };

struct Cell {
    bool open = false;
    Entity owner;
    Block blocks[3] = {};
};

struct Odd {
    std::queue<int> queue;
    std::stack<std::string> stack;
    std::priority_queue<int> heap;
    std::chrono::system_clock::time_point when;
    Texture texture;
    std::array<Cell, 3> cells;
};

TEST(SaveEdges, AdaptorsTimesArraysOfStructsAndHooksWithoutADefaultComeBack) {
    constexpr auto listed = ontic::schema<Odd>();
    const std::string brick = "brick";
    ontic::World from;
    Odd odd;
    for (const int number : {1, 5, 3})
        odd.queue.push(number), odd.heap.push(number), odd.stack.push(std::to_string(number));
    odd.when += std::chrono::hours{1};
    odd.texture = {&brick};
    odd.cells[2] = {true, from.spawn(odd), {Block::air, Block::air, Block::stone}};
    from.spawn(odd);
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World to;
        const auto report = load_text(to, listed, saved(from, listed, format));
        ASSERT_TRUE(ok(report));
        EXPECT_EQ(ontic::hash(to, listed), ontic::hash(from, listed));
        const Odd back = ontic::extract<Odd>(to, report->find(1)).value();
        EXPECT_EQ(std::tuple(back.queue.front(), back.stack.top(), back.heap.top(), back.when,
                             back.cells[2].owner),
                  std::tuple(1, "3", 5, odd.when, report->find(0)));
    }
}

class LastTwo {
public:
    using value_type = int; // NOLINT(readability-identifier-naming)
    [[nodiscard]] auto begin() const { return items_.begin(); }
    [[nodiscard]] auto end() const { return items_.end(); }
    void clear() { items_.clear(); }
    void push_back(int item) { items_ = {items_.empty() ? item : items_.back(), item}; }

private:
    std::vector<int> items_;
};

TEST(SaveEdges, AContainerThatDropsElementsIsAnError) {
    ontic::World world;
    const auto load = [&](std::string_view part) {
        return load_text(world, ontic::schema<ontic::Resource<LastTwo>>(), with_entities({}, part));
    };
    EXPECT_TRUE(ok(load(R"("resources": {"LastTwo": [1, 2]},)")));
    EXPECT_TRUE(fails(load(R"("resources": {"LastTwo": [1, 2, 3]},)"), ErrorCode::unsupported,
                      "kept 2 of 3"));
}

class ReloadEdges : public testing::Test {
protected:
    void start(const std::string& text) {
        write_all(folder / "a.json", text);
        level.emplace(ontic::watch(world, schema, folder / "a.json").value());
    }
    ontic::Result<ontic::Reload> edit(const std::string& text) {
        write_all(folder / "a.json", text);
        std::filesystem::last_write_time(folder / "a.json", time += std::chrono::seconds{1});
        return level->apply();
    }
    [[nodiscard]] Entity entity(std::size_t number) const {
        return level->report().entities()[number];
    }

    TemporaryFolder folder;
    ontic::World world;
    std::optional<ontic::Watch> level;
    std::filesystem::file_time_type time = std::filesystem::file_time_type::clock::now();
};

TEST_F(ReloadEdges, NothingIsSpawnedBelowWhatTheGameHasDestroyed) {
    start(with_entities({R"({"id": "a"})", R"({"id": "b"})"}));
    world.destroy(entity(0));
    EXPECT_EQ(edit(with_entities({R"({"id": "a", "children": [{"children": [{}]}]})",
                                  R"({"id": "b", "children": [{}]})"}))
                  .value()
                  .spawned,
              1U);
    EXPECT_EQ(world.size(), 2U);
}

TEST_F(ReloadEdges, TransientMembersOutliveAnEditAndItsRefusalAndThatIsTriedAgain) {
    start(with_entities({R"({"id": "a", "components": {"Skin": {}, "Paint": {}}})",
                         R"({"id": "b", "components": {"Spot": {}}})"}));
    world.find<Skin>(entity(0))->texture = 99;
    world.set(entity(0), Paint{0, 42});
    world.set(entity(1), Speed{});
    const std::string edited =
        with_entities({R"({"id": "a", "components": {"Paint": {"colour": 1}}})", R"({"id": "b"})"});
    EXPECT_TRUE(fails(edit(edited), ErrorCode::unmet_need));
    EXPECT_EQ(world.find<Skin>(entity(0))->texture, 99);
    world.erase<Speed>(entity(1));
    EXPECT_EQ(edit(edited).value().edited, 2U);
    EXPECT_EQ(
        std::tuple(world.find<Paint>(entity(0))->colour, world.find<Paint>(entity(0))->program),
        std::tuple(1, 42));
}

TEST_F(ReloadEdges, LargeNumbersTellEntitiesApartAndAStatedComputedValueStays) {
    const auto unit = [](std::string_view fields) {
        return R"({"kind": "Unit", "fields": {)" + std::string{fields} + "}}";
    };
    start(with_entities({unit(R"("number": 1700000001)"), unit(R"("number": 1700000002)")}));
    const Entity second = entity(1);
    EXPECT_EQ(edit(with_entities({unit(R"("number": 1700000002)")})).value().edited, 0U);
    EXPECT_EQ(entity(0), second);
    ASSERT_TRUE(ok(edit(with_entities({unit(R"("number": 2, "twice": 777)")}))));
    EXPECT_EQ(ontic::extract<Unit>(world, second)->twice, 777);
}

} // namespace edges_test
