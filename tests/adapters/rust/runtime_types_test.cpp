#include "../runtime_types.hpp"

#include "kinds.hpp"

#include <ontic/io.hpp>

namespace runtime_types {

namespace {

template <class World>
Engine on_rust() {
    return engine_of(
        std::make_shared<World>(host_create(rust_test::is_bevy<World>)),
        [](World& in, ontic::Entity entity) { rust_test::rust(in, "despawn", entity); });
}

} // namespace

INSTANTIATE_TEST_SUITE_P(Bevy, RuntimeTypes, testing::Values(&on_rust<ontic::bevy::World>));
INSTANTIATE_TEST_SUITE_P(Legion, RuntimeTypes, testing::Values(&on_rust<ontic::legion::World>));

TEST(RustRuntimeTypes, ACompiledTypeWithoutCodeForTheEngineHasItsUsualColumn) {
    using test::mod::Bag;
    ontic::DynamicSchema types;
    types.add<ontic::World>(test::mod::game).value();
    ontic::legion::World world;
    ontic::AnyBackend any{world, types};
    const ontic::Entity hero = any.spawn("Hero").value();
    any.add(hero, "Bag").value();
    any.set(hero, "Bag.items", std::vector{5, 6}).value();
    EXPECT_EQ(ontic::find<Bag>(world, hero)->items, (std::vector{5, 6}));
    EXPECT_EQ(ontic::find<test::mod::Spot>(world, hero)->y, 2);

    const ontic::Entity child = any.spawn("Hero").value();
    ontic::set_parent(world, child, hero).value();
    ontic::set(world, child, Bag{.items = {7}, .gold = 1, .owner = hero}).value();
    EXPECT_EQ(any.get<int>(child, "Bag.items[0]").value(), 7);
    std::vector<std::byte> bytes;
    ASSERT_TRUE(test::ok(ontic::save(any, bytes)));
    ontic::bevy::World other;
    ASSERT_TRUE(test::ok(ontic::load(ontic::AnyBackend{other, types}, bytes)));
    EXPECT_EQ(ontic::hash(ontic::AnyBackend{other, types}), ontic::hash(any));
}

TEST(RustRuntimeTypes, AConvertedTypeIsNotAlsoStoredAsItIs) {
    using ontic::bevy::Transform;
    ontic::DynamicSchema types;
    types.add<ontic::World>(ontic::schema<Transform>()).value();
    ontic::bevy::World world;
    ontic::AnyBackend any{world, types};
    const ontic::Entity entity = any.create().value();
    ontic::set(world, entity, Transform{}).value();
    EXPECT_TRUE(test::fails(any.add(entity, "bevy::Transform"), ontic::ErrorCode::type_conflict,
                            "Conversion"));
}

TEST(RustRuntimeTypes, AQueryByNamesGivesWholeTables) {
    Engine engine = on_rust<ontic::bevy::World>();
    define(engine.types);
    ontic::AnyBackend any = engine.open(engine.types);
    for (int i = 0; i != 3; ++i) any.add(any.spawn("Imp").value(), "Rune").value();
    std::vector<std::size_t> sizes;
    const auto note = [&](const ontic::AnyBlock& block) { sizes.push_back(block.size()); };
    any.each_block({"Rune", "const Spot"}, note).value();
    any.each_block({"Mana"}, note).value(); // which is boxed
    EXPECT_EQ(sizes, (std::vector<std::size_t>{3, 1, 1, 1}));
}

TEST(RustRuntimeTypes, BevyClonesThem) {
    const auto token = std::make_shared<int>();
    Engine engine = on_rust<ontic::bevy::World>();
    define(engine.types, token);
    ontic::AnyBackend any = engine.open(engine.types);
    const ontic::Entity imp = any.spawn("Imp").value();
    any.add(imp, "Book").value();
    host_bevy_clone(
        static_cast<ontic::bevy::World*>(engine.backend.get())->handle(), imp.bits(),
        [](const char* message, void*) { ADD_FAILURE() << message; }, nullptr);
    EXPECT_EQ(token.use_count(), 4);
}

} // namespace runtime_types
