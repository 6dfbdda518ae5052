#include "support.hpp"
#include "support/mod.hpp"

namespace dynamic_test {

using namespace test::mod;
using ontic::Entity;
using test::ok;

// The mod, once it has been written in C++.
struct Mana {
    float points = 10;
    std::string school;
};
struct Imp {
    Spot spot;
    Mana mana;
    int health = 3;
    std::optional<Entity> master;
};
struct Moon {
    int phase = 3;
};

TEST(DynamicSaves, DefinedTypesAndTheirCompiledTwinsOpenTheSameSaves) {
    ontic::DynamicSchema types{game};
    install(types);
    ontic::World world;
    ontic::AnyBackend any{world, types};
    const Entity hero = world.spawn(Hero{});
    ASSERT_TRUE(ok(any.add(hero, "Mana")));
    ASSERT_TRUE(ok(any.add_resource("Moon")));
    for (int i = 0; i != 700; ++i) {
        const Entity imp = any.spawn("Imp").value();
        ASSERT_TRUE(ok(any.set(imp, "Mana.school", std::to_string(i))));
        if (i % 3 == 0) any.set(imp, "Imp.master", hero).value();
    }

    constexpr auto compiled = ontic::schema<Hero, Imp, Mana, ontic::Resource<Moon>>();
    for (const ontic::SaveFormat format : test::both_formats) {
        std::vector<std::byte> bytes;
        ASSERT_TRUE(ok(ontic::save(world, types, bytes, {.format = format})));
        ontic::World twin;
        ASSERT_TRUE(ok(ontic::load(twin, compiled, bytes, {.strict = true})));
        EXPECT_EQ(ontic::hash(twin, compiled), ontic::hash(any));

        ASSERT_TRUE(ok(ontic::save(twin, compiled, bytes, {.format = format})));
        ontic::World back;
        ASSERT_TRUE(ok(ontic::load(back, types, bytes, {.strict = true})));
        EXPECT_EQ(back.size(), 701U);
        EXPECT_EQ(ontic::hash(back, types), ontic::hash(any));
    }
    std::vector<std::byte> bytes;
    EXPECT_EQ(ontic::save(world, game, bytes).error().code(), ontic::ErrorCode::unlisted_component);
}

} // namespace dynamic_test
