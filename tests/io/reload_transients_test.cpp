#include "level.hpp"

#include <forward_list>
#include <map>
#include <memory>
#include <set>
#include <variant>

// What isn't in the file stays as the game has it.

namespace reload_transients_test {

using namespace test;
using ontic::Entity;
using ontic::World;

struct Item {
    std::string name;
    int count = 1;
    int cache = 0;

    friend bool operator<(const Item& a, const Item& b) { return a.name < b.name; }
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"cache">(ontic::transient));
};

struct Layer {
    int size = 1;
    std::unique_ptr<int> texture = {};

    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"texture">(ontic::transient));
};

struct Bag {
    std::vector<Item> items;
};
struct Chest {
    std::map<std::string, std::vector<Item>> shelves;
    std::set<Item> sorted;
    std::forward_list<Item> chain;
    std::variant<int, Item> either;
    std::shared_ptr<Item> common;
};
struct Mesh {
    std::vector<Layer> layers;
    std::unique_ptr<Layer> top;
};
struct Material {
    std::string path;
    int handle = 0;

    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::share, ontic::field<"handle">(ontic::transient));
};
struct Shader {
    int number = 0;
    std::unique_ptr<int> program = {};

    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::share, ontic::field<"program">(ontic::transient));
};
struct Sky {
    std::vector<Item> stars;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::global_share<ontic::linear>);
};

struct Gate {
    bool open = true;
};
ontic::Result<void> pass(World& world, Entity entity, Gate gate) {
    if (!gate.open) return ontic::Error{ontic::ErrorCode::io, "the gate is shut"};
    return world.set(entity, gate);
}
struct Keeper {
    Gate gate;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"gate">(ontic::custom(pass)));
};

using Things = decltype(ontic::schema<Bag, Chest, Mesh, Material, Shader, Sky, Keeper,
                                      ontic::Resource<Bag>>());
using ThingLevel = Level<World, Things>;

std::string thing(const std::string& components, bool open = true) {
    return with_entities(
        {R"({"id": "a", "components": {)" + components + "}}",
         open ? R"({"id": "k", "kind": "Keeper"})"
              : R"({"id": "k", "kind": "Keeper", "fields": {"gate": {"open": false}}})"});
}

/// A list of items with one-letter names. A digit gives the count of the one before it.
std::string items(std::string_view letters) {
    std::string text;
    for (const char letter : letters) {
        if (letter <= '9') {
            text.insert(text.size() - 2, R"(, "count": )" + std::string{letter});
        } else {
            text += R"({"name": ")" + std::string{letter} + R"("},)";
        }
    }
    return "[" + text + "]";
}
std::string bag(std::string_view letters) { return R"("Bag": {"items": )" + items(letters) + "}"; }

template <class Items>
void number(Items& all) {
    int next = 0;
    for (const Item& item : all) const_cast<Item&>(item).cache = ++next;
}

/// Each item's name and cache.
template <class Items>
std::string caches(const Items& all) {
    std::string text;
    for (const Item& item : all) text += item.name + std::to_string(item.cache);
    return text;
}

TEST(ReloadTransients, StayWithTheItemsOfAVector) {
    const std::pair<const char*, const char*> edits[] = {
        {"ab2c", "a1b2c3"}, {"xabc", "x0a1b2c3"}, {"bc", "b2c3"},       {"cab", "c3a1b2"},
        {"axc", "a1x2c3"},  {"acx", "a1c3x0"},    {"aabc", "a1a0b2c3"}, {"", ""}};
    for (const auto& [edited, expected] : edits) {
        ThingLevel level{thing(bag("abc"))};
        number(level.backend.find<Bag>(level["a"])->items);
        EXPECT_EQ(level.edit(thing(bag(edited))), "0 1 0");
        EXPECT_EQ(caches(level.backend.find<Bag>(level["a"])->items), expected) << edited;
    }
}

TEST(ReloadTransients, StayWithItemsThatTheGameHasChangedAndMoved) {
    ThingLevel level{thing(bag("abc"))};
    std::vector<Item>& played = level.backend.find<Bag>(level["a"])->items;
    number(played);
    played[0].count = 9;
    std::swap(played[1], played[2]);
    played.push_back({"x", 1, 4});
    EXPECT_EQ(level.edit(thing(bag("xab2c"))), "0 1 0");
    const std::vector<Item>& result = level.backend.find<Bag>(level["a"])->items;
    EXPECT_EQ(caches(result), "x4a1b2c3");
    // A list is one leaf, so what is saved of it is the file's.
    EXPECT_EQ(std::pair(result[1].count, result[2].count), std::pair(1, 2));
}

TEST(ReloadTransients, StayInEverySortOfContainerAlsoWhenTheEditIsTakenBack) {
    const auto chest = [](const char* letters, const char* count, bool open = true) {
        const std::string list = items(letters);
        const std::string one = R"({"name": "o", "count": )" + std::string{count} + "}";
        return thing(R"("Chest": {"shelves": {"top": )" + list + R"(}, "sorted": )" + list +
                         R"(, "chain": )" + list + R"(, "either": {"Item": )" + one +
                         R"(}, "common": )" + one + "}",
                     open);
    };
    ThingLevel level{chest("abc", "1")};
    Chest& played = *level.backend.find<Chest>(level["a"]);
    number(played.shelves["top"]);
    number(played.sorted);
    number(played.chain);
    std::get<Item>(played.either).cache = played.common->cache = 7;
    const std::shared_ptr<Item> anothers = played.common;
    const auto expect = [&](const char* expected, int count) {
        const Chest& now = *level.backend.find<Chest>(level["a"]);
        EXPECT_EQ(caches(now.shelves.at("top")), expected);
        EXPECT_EQ(caches(now.sorted), expected);
        EXPECT_EQ(caches(now.chain), expected);
        for (const Item& one : {std::get<Item>(now.either), *now.common})
            EXPECT_EQ(std::pair(one.count, one.cache), std::pair(count, 7));
    };

    EXPECT_TRUE(level.refuses(chest("bc2", "2", false), "the gate is shut"));
    expect("a1b2c3", 1);
    EXPECT_EQ(level.edit(chest("bc2", "2")), "0 1 0");
    expect("b2c3", 2);
    EXPECT_EQ(anothers->count, 1);
}

TEST(ReloadTransients, StayWhereNothingCanBeCopied) {
    const std::string first = R"("Mesh": {"layers": [{"size": 1}, {"size": 2}], "top": {}})";
    const std::string second = R"("Mesh": {"layers": [{"size": 2}], "top": {"size": 5}})";
    ThingLevel level{thing(first)};
    const auto mesh = [&]() -> Mesh& { return *level.backend.find<Mesh>(level["a"]); };
    const auto textures = [&] {
        std::vector<int> all = {mesh().top->texture ? *mesh().top->texture : 0};
        for (const Layer& layer : mesh().layers) all.push_back(layer.texture ? *layer.texture : 0);
        return all;
    };
    for (Layer& layer : mesh().layers) layer.texture = std::make_unique<int>(layer.size);
    mesh().top->texture = std::make_unique<int>(9);

    for (const std::string& refused : {second, std::string{R"("Mesh": {})"}, std::string{}}) {
        EXPECT_TRUE(level.refuses(thing(refused, false), "the gate is shut"));
        EXPECT_EQ(textures(), (std::vector{9, 1, 2})) << refused;
    }
    EXPECT_EQ(level.edit(thing(second)), "0 1 0");
    EXPECT_EQ(textures(), (std::vector{9, 2}));
    EXPECT_EQ(mesh().top->size, 5);
}

TEST(ReloadTransients, StayInAnEntityShare) {
    ThingLevel level{thing(R"("Material": {"path": "wood"}, "Shader": {"number": 1})")};
    World& world = level.backend;
    world.erase<Material>(level["a"]).value();
    world.set(level["a"], Material{"wood", 7});
    world.set(level["k"], Material{"wood", 7});
    EXPECT_EQ(level.edit(thing(R"("Material": {"path": "iron"}, "Shader": {"number": 1})")),
              "0 1 0");
    const Material& edited = *world.find<Material>(level["a"]);
    EXPECT_EQ(std::pair(edited.path, edited.handle), std::pair(std::string{"iron"}, 7));
    EXPECT_EQ(world.find<Material>(level["k"])->path, "wood");

    EXPECT_TRUE(level.refuses(thing(R"("Material": {"path": "iron"}, "Shader": {"number": 2})"),
                              "the share Shader; give it a copy constructor"));
}

struct Sprite {
    Material material;
    Shader shader;
};

TEST(ReloadTransients, StayInAShareThatIsAnOrdinaryComponent) {
    const auto sprite = [](const std::string& digit) {
        return with_entities({R"({"id": "a", "kind": "Sprite", "fields": {"material": {"path": ")" +
                              digit + R"("}, "shader": {"number": )" + digit + "}}}"});
    };
    Level<ontic::Tables<Sprite>, decltype(ontic::schema<Sprite>())> level{sprite("1")};
    ontic::set(level.backend, level["a"], Material{"1", 7}).value();
    ontic::set(level.backend, level["a"], Shader{1, std::make_unique<int>(8)}).value();
    EXPECT_EQ(level.edit(sprite("2")), "0 1 0");
    EXPECT_EQ(ontic::find<Material>(level.backend, level["a"])->handle, 7);
    const Shader& shader = *ontic::find<Shader>(level.backend, level["a"]);
    EXPECT_EQ(std::pair(shader.number, shader.program ? *shader.program : 0), std::pair(2, 8));
}

TEST(ReloadTransients, StayInWhatTheGameHadBeforeTheFileGaveIt) {
    const auto file = [](const char* letters) {
        return with_entities({R"({"id": "a", "components": {)" + bag(letters) + "}}"},
                             R"("resources": {)" + bag(letters) +
                                 R"(}, "shares": {"Sky": {"stars": )" + items(letters) + "}},");
    };
    ThingLevel level{with_entities({R"({"id": "a"})"})};
    World& world = level.backend;
    const std::vector<Item> played = {{"a", 1, 1}, {"b", 1, 2}};
    world.set(level["a"], Bag{played});
    ontic::set_resource(world, Bag{played}).value();
    world.set_share(Sky{played});
    for (const auto& [letters, expected] : {std::pair{"abc", "a1b2c0"}, {"b2a", "b0a1"}}) {
        EXPECT_EQ(level.edit(file(letters)), "0 1 0");
        EXPECT_EQ(caches(world.find<Bag>(level["a"])->items), expected);
        EXPECT_EQ(caches(ontic::resource<Bag>(world)->items), expected);
        EXPECT_EQ(caches(world.find_share<Sky>()->stars), expected);
    }
}

} // namespace reload_transients_test
