#include "runtime_types.hpp"

#include "io/support.hpp"
#include "support/minimal_ecs.hpp"

#include <ontic/adapters/scene.hpp>

namespace runtime_types {

INSTANTIATE_TEST_SUITE_P(World, RuntimeTypes, testing::Values(&on_world));

namespace {

template <class B>
Engine without_runtime_types() {
    return engine_of(std::make_shared<B>(), [](B&, ontic::Entity) {});
}

} // namespace

TEST(RuntimeTypesElsewhere, AreRefusedAndChangeNothing) {
    Engine world = on_world();
    define(world.types);
    ontic::AnyBackend source = world.open(world.types);
    source.add(source.spawn("Hero").value(), "Book").value();
    std::vector<std::byte> bytes;
    ontic::save(source, bytes).value();

    for (Engine engine :
         {without_runtime_types<ontic::Tables<test::mod::Hero>>(),
          without_runtime_types<ontic::Scene>(), without_runtime_types<test::MinimalEcs>()}) {
        define(engine.types);
        ontic::AnyBackend any = engine.open(engine.types);
        const ontic::Entity hero = any.spawn("Hero").value();
        const std::uint64_t before = ontic::hash(any);
        constexpr auto unsupported = ontic::ErrorCode::unsupported;
        EXPECT_TRUE(test::fails(any.add(hero, "Book"), unsupported, "Book"));
        EXPECT_TRUE(test::fails(any.set(hero, "Rune", "fire"), unsupported, "Rune"));
        EXPECT_TRUE(test::fails(any.spawn("Imp"), unsupported, "Imp"));
        EXPECT_TRUE(test::fails(any.each_block({"Book"}, [](const ontic::AnyBlock&) {}),
                                unsupported, "Book"));
        EXPECT_TRUE(test::fails(ontic::load(any, bytes), unsupported, "Book"));
        EXPECT_EQ(ontic::hash(any), before);
    }
}

} // namespace runtime_types
