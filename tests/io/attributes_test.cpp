#include "support.hpp"

namespace attributes_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;

struct Size {
    int value = 1;
};
struct Bounds {
    int value = 0;
};
struct Mesh {
    int triangles = 0;
};
struct Handle {
    void* native = nullptr;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::transient);
};
struct Sprite {
    int frame = 0;
    const char* cached = "none";
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"cached">(ontic::transient));
};
struct Installed {
    int times = 0;
};
struct Glow {
    int strength = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::needs<Size, Handle>);
};

struct Crate {
    Size size;
    Bounds bounds;
    Mesh mesh;
    Sprite sprite;
    Handle handle;
    int heat = 20;
    int volume = 0;

    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"bounds">(
            ontic::computed<"size">([](const Size& from) { return Bounds{2 * from.value}; })),
        ontic::field<"mesh">(ontic::lazy([] { return Mesh{12}; })),
        ontic::field<"heat">(ontic::transient),
        ontic::field<"volume">(ontic::name<"loudness">,
                               ontic::custom([](auto& backend, auto id, int value) {
                                   ontic::set(backend, id, ontic::Named<"volume", int>{value});
                                   return ontic::set(backend, id, Installed{1});
                               })));
};
using Heat = ontic::Field<Crate, "heat">;

struct Oven {
    int heat = 0;
};
struct Debris {
    Size size;
    float fade = 1;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::transient);
};

constexpr auto schema = ontic::schema<Crate, Oven, Debris, Glow, ontic::Transient<Installed>>();

TEST(SavedAttributes, TransientStateIsLeftOutOfSavesAndHashes) {
    ontic::World from;
    int native = 0;
    Crate crate;
    crate.sprite = {3, "hot"};
    crate.handle = {&native};
    crate.heat = 99;
    crate.volume = 4;
    from.spawn(crate);
    from.spawn(Oven{250});
    from.spawn(Debris{});
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World to;
        const auto report = load_text(to, schema, saved(from, schema, format));
        ASSERT_TRUE(ok(report));
        EXPECT_EQ(notes_of(*report), std::vector<std::string>{});
        EXPECT_EQ(to.size(), 2U);
        EXPECT_EQ(ontic::hash(to, schema), ontic::hash(from, schema));
        const Entity loaded = report->find(0);
        EXPECT_EQ(to.find<Heat>(loaded)->value, 20);
        EXPECT_EQ(to.find<Handle>(loaded)->native, nullptr);
        EXPECT_EQ(to.find<Sprite>(loaded)->frame, 3);
        EXPECT_STREQ(to.find<Sprite>(loaded)->cached, "none");
        EXPECT_TRUE(to.has<Installed>(loaded));
        EXPECT_EQ(to.find<Heat>(report->find(1))->value, 250);
    }
    EXPECT_NE(saved(from, schema).find(R"("loudness": 4)"), std::string::npos);
}

TEST(SavedAttributes, AFieldOfATransientKindIsUnlistedElsewhere) {
    ontic::World world;
    world.set(world.spawn(Oven{}), ontic::Field<Debris, "fade">{1});
    std::vector<std::byte> bytes;
    EXPECT_TRUE(fails(ontic::save(world, schema, bytes), ErrorCode::unlisted_component, "fade"));
}

TEST(SavedAttributes, ComputedAndLazyFieldsAreSavedAsTheyAre) {
    ontic::World from;
    const Entity stale = from.spawn(Crate{});
    from.find<Size>(stale)->value = 50;
    ontic::ensure<Crate, "mesh">(from, from.spawn(Crate{})).value()->triangles = 7;
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World to;
        const auto report = load_text(to, schema, saved(from, schema, format));
        ASSERT_TRUE(ok(report));
        EXPECT_EQ(ontic::hash(to, schema), ontic::hash(from, schema));
        EXPECT_EQ(to.find<Bounds>(report->find(0))->value, 2);
        EXPECT_FALSE(to.has<Mesh>(report->find(0)));
        EXPECT_EQ(to.find<Mesh>(report->find(1))->triangles, 7);
    }
}

TEST(SavedAttributes, AComputedFieldThatIsNotGivenFollowsItsInputsAlsoOnReload) {
    const TemporaryFolder folder;
    write_all(folder / "a.json",
              with_entities({R"({"id": 1, "kind": "Crate", "fields": {"size": {"value": 4}}})"}));
    ontic::World world;
    auto level = ontic::watch(world, schema, folder / "a.json");
    ASSERT_TRUE(ok(level));
    const Entity crate = level->report().find(1);
    EXPECT_EQ(world.find<Bounds>(crate)->value, 8);
    world.find<Sprite>(crate)->cached = "warm";

    write_all(
        folder / "a.json",
        with_entities(
            {R"({"id": 1, "kind": "Crate", "fields": {"size": {"value": 5}, "sprite": {"frame": 2}}})"}));
    ASSERT_TRUE(ok(level->apply()));
    EXPECT_EQ(world.find<Bounds>(crate)->value, 10);
    EXPECT_EQ(world.find<Sprite>(crate)->frame, 2);
    EXPECT_STREQ(world.find<Sprite>(crate)->cached, "warm");
}

TEST(SavedAttributes, AnUnmetNeedIsAnErrorUnlessItIsForSomethingTransient) {
    ontic::World world;
    EXPECT_TRUE(fails(load_text(world, schema, with_entities({R"({"components": {"Glow": {}}})"})),
                      ErrorCode::unmet_need, "Glow needs Size"));
    EXPECT_TRUE(ok(
        load_text(world, schema, with_entities({R"({"components": {"Glow": {}, "Size": {}}})"}))));
}

namespace other {
struct Oven {
    int door = 0;
};
} // namespace other

TEST(SavedAttributes, TwoTypesOfOneNameAreRefused) {
    const ontic::World world;
    std::vector<std::byte> bytes;
    EXPECT_TRUE(fails(ontic::save(world, ontic::schema<Oven, other::Oven>(), bytes),
                      ErrorCode::type_conflict, "Oven"));
}

} // namespace attributes_test
