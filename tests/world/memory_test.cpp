#include "support/results.hpp"
#include "support/types.hpp"

#include <vector>

namespace memory_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::World;

struct Mover {
    Transform transform;
    Velocity velocity;
    int health = 0;
};

TEST(Memory, AnEmptyWorldAllocatesNothing) {
    TestMemory memory;
    const World world{&memory};
    EXPECT_EQ(world.find<Number>(Entity{}), nullptr);
    EXPECT_EQ(memory.allocations, 0U);
    EXPECT_LT(sizeof(World), 4352U);
}

TEST(Memory, EverythingComesFromTheGivenResource) {
    TestMemory memory;
    std::pmr::memory_resource* const usual =
        std::pmr::set_default_resource(std::pmr::null_memory_resource());
    {
        const Balanced balanced;
        World world{&memory};
        EXPECT_TRUE(ok(ontic::set_resource(world, Number{})));
        EXPECT_TRUE(ok(ontic::spawn_n(world, 2000, [](std::size_t) { return Player{}; })));
        ontic::each(world, [&](Entity entity) { EXPECT_TRUE(ok(world.set(entity, Bomb{}))); });
        EXPECT_TRUE(ontic::skipped_commands(world).empty());
        EXPECT_TRUE(ok(world.shrink_to_fit()));
    }
    std::pmr::set_default_resource(usual);
}

TEST(Memory, AfterReserveSpawningAllocatesNothing) {
    TestMemory memory;
    World world{&memory};
    world.spawn(Mover{});
    ASSERT_TRUE(ok(world.reserve<Mover>(50'000)));
    const std::size_t before = memory.allocations;
    for (int i = 0; i != 50'000; ++i) world.spawn(Mover{});
    EXPECT_EQ(memory.allocations, before);
    EXPECT_EQ(world.size(), 50'001U);
    EXPECT_TRUE(sound(world));
}

TEST(Memory, ShrinkToFitLeavesAtMost24BytesAnEntity) {
    constexpr std::size_t count = 100'000;
    TestMemory memory;
    World world{&memory};
    std::vector<Entity> entities;
    for (std::size_t i = 0; i != count; ++i) entities.push_back(world.spawn(Mover{}));
    ASSERT_TRUE(ok(world.shrink_to_fit()));
    EXPECT_LE(memory.held, count * (sizeof(Mover) + 24));

    for (const Entity entity : entities) world.destroy(entity);
    ASSERT_TRUE(ok(world.shrink_to_fit()));
    EXPECT_LE(memory.held, count * 13);
    EXPECT_TRUE(world.alive(world.spawn(Mover{})));
    EXPECT_FALSE(world.alive(entities.back()));
}

TEST(Memory, RowsAreNotMovedUnderARunningQuery) {
    World world;
    world.spawn(Mover{});
    const auto running = ontic::query<Transform>(world).begin();
    EXPECT_TRUE(fails(world.reserve<Mover>(100), ErrorCode::busy, "reserve"));
    EXPECT_TRUE(fails(world.shrink_to_fit(), ErrorCode::busy, "shrink_to_fit"));
}

TEST(Memory, AMovedWorldTakesEverythingAlong) {
    const Balanced balanced;
    TestMemory memory;
    World source{&memory};
    const Entity entity = source.create();
    source.set(entity, Bomb{4});
    ontic::set_resource(source, Counted{5});
    const Bomb* place = source.find<Bomb>(entity);

    World target;
    target.set(target.create(), Counted{});
    target = std::move(source);
    EXPECT_EQ(target.find<Bomb>(entity), place);
    EXPECT_EQ(ontic::resource<Counted>(target)->value, 5);
    EXPECT_EQ(Census::live.size(), 2U);
    ontic::each(target, [&](Entity found) { target.destroy(found), target.destroy(found); });
    EXPECT_EQ(ontic::skipped_commands(target).total(), 1U);

    // NOLINTBEGIN(bugprone-use-after-move): it is promised to be empty and usable
    EXPECT_EQ(source.size(), 0U);
    EXPECT_TRUE(source.alive(source.spawn(Player{})));
    EXPECT_TRUE(sound(source) && sound(target));
    // NOLINTEND(bugprone-use-after-move)
}

TEST(Memory, AResourceWithoutAssignmentSurvivesAThrowingReplacement) {
    struct Sealed {
        const Bomb bomb;
    };
    const Balanced balanced;
    World world;
    ontic::set_resource(world, Sealed{Bomb{1}});
    Census::fuse = 2;
    EXPECT_THROW(ontic::set_resource(world, Sealed{Bomb{2}}), std::runtime_error);
    EXPECT_EQ(ontic::resource<Sealed>(world)->bomb.value, 1);
    ontic::set_resource(world, Sealed{Bomb{3}});
    EXPECT_EQ(ontic::resource<Sealed>(world)->bomb.value, 3);
    EXPECT_EQ(Census::live.size(), 1U);
}

TEST(MemoryDeathTest, MovingAWorldUnderAQueryFailsACheck) {
    World world;
    world.create();
    EXPECT_DEATH(ontic::each(world, [&](Entity) { const World taken = std::move(world); }),
                 "while a query was running");
}

} // namespace memory_test
