#include "support/results.hpp"
#include "support/types.hpp"

namespace commands_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::World;

TEST(Commands, ASetAfterADestroyNeverReachesTheSlotsNextOwner) {
    World world;
    const Entity first = world.spawn(Numbered{{1}});
    ontic::Commands<Numbered, Number> commands;
    commands.destroy(first);
    commands.spawn(Numbered{{2}});
    commands.set(first, Number{3});
    commands.destroy(first);
    EXPECT_TRUE(fails(commands.apply(world), ErrorCode::dead_entity, "set Number"));
    EXPECT_EQ(commands.skipped().total(), 2U);
    ASSERT_EQ(world.size(), 1U);
    ontic::each(world, [](const Number& number) { EXPECT_EQ(number.value, 2); });

    EXPECT_TRUE(ok(commands.apply(world)));
    EXPECT_TRUE(commands.skipped().empty());
}

TEST(Commands, ATokenIsGoodOnlyInItsOwnBatch) {
    World world;
    ontic::Commands<Numbered, Frozen> commands;
    ontic::Commands<Numbered, Frozen> others;
    const ontic::SpawnToken old = commands.spawn(Numbered{});
    others.spawn(Numbered{});
    others.destroy(old);
    EXPECT_TRUE(fails(others.apply(world), ErrorCode::invalid_argument, "token"));

    auto moved = std::move(commands);
    moved.set(old, Frozen{});
    EXPECT_TRUE(ok(moved.apply(world)));
    moved.spawn(Numbered{});
    moved.destroy(old);
    moved.destroy(ontic::SpawnToken{});
    EXPECT_TRUE(fails(moved.apply(world), ErrorCode::invalid_argument, "token"));
    EXPECT_EQ(world.size(), 3U);
}

TEST(Commands, PayloadsAreDestroyedOnEveryRoute) {
    const Balanced balanced;
    World world;
    const Entity entity = world.create();
    ontic::Commands<Counted, Bomb> commands;
    commands.set(Entity{}, Counted{});
    EXPECT_FALSE(commands.apply(world));
    commands.set(entity, Counted{});
    commands.clear();
    EXPECT_TRUE(Census::live.empty());

    commands.set(entity, Bomb{});
    commands.set(entity, Counted{});
    Census::fuse = 1;
    EXPECT_THROW(commands.apply(world), std::runtime_error);
    EXPECT_TRUE(commands.empty() && Census::live.empty());
    commands.set(entity, Counted{});
}

TEST(Commands, TakeAComponentThatIsNoKind) {
    struct Named {
        float x, y;
    };
    struct Vector {
        union {
            Named named;
            float both[2];
        };
    };
    World world;
    const Entity entity = world.create();
    ontic::Commands<Vector> commands;
    commands.set(entity, Vector{});
    EXPECT_TRUE(ok(commands.apply(world)));
    EXPECT_TRUE(world.has<Vector>(entity));
}

TEST(Commands, TheLogOfSkipsIsBounded) {
    World world;
    ontic::Commands<> commands;
    for (int i = 0; i != 1000; ++i) commands.destroy(Entity{});
    EXPECT_FALSE(commands.apply(world));
    EXPECT_EQ(commands.skipped().total(), 1000U);
    EXPECT_EQ(commands.skipped().end() - commands.skipped().begin(), 256);
}

TEST(Commands, ASteadyFrameAllocatesNothing) {
    TestMemory memory;
    World world{&memory};
    ontic::Commands<Numbered, Frozen> commands{&memory};
    ASSERT_TRUE(ok(ontic::spawn_n(world, 500, [](std::size_t) { return Numbered{}; })));
    const auto frame = [&] {
        ontic::each(world, [&](Entity entity, const Number&) {
            world.set(entity, Frozen{});
            commands.destroy(entity);
            commands.spawn(Numbered{});
        });
        EXPECT_TRUE(ok(commands.apply(world)));
    };
    frame();
    frame();
    const std::size_t before = memory.allocations;
    frame();
    EXPECT_EQ(memory.allocations, before);
}

} // namespace commands_test
