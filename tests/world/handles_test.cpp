#include "support/results.hpp"
#include "support/types.hpp"

#include <set>
#include <vector>

namespace handles_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::World;
using Layout = ontic::detail::EntityLayout;

TEST(Handles, ASlotIsRetiredBeforeItsGenerationWraps) {
    World world{nullptr, {.slots = 2, .generation = 3}};
    std::set<Entity> given;
    while (const Entity entity = world.spawn(Numbered{})) {
        for (const Entity dead : given) ASSERT_FALSE(world.alive(dead) || world.has<Number>(dead));
        ASSERT_TRUE(given.insert(entity).second);
        ASSERT_TRUE(ok(world.destroy(entity)));
        ASSERT_TRUE(sound(world));
    }
    EXPECT_EQ(given.size(), 8U);
    EXPECT_TRUE(fails(world.try_spawn(Numbered{}), ErrorCode::out_of_capacity, "Numbered"));
    EXPECT_FALSE(world.create());
    EXPECT_EQ(world.size(), 0U);
}

TEST(Handles, RunningOutOfSlotsIsAnErrorOnEveryRoute) {
    World world{nullptr, {.slots = 5}};
    const auto make = [](std::size_t) { return Numbered{}; };
    ASSERT_TRUE(ok(ontic::spawn_n(world, 3, make)));
    EXPECT_TRUE(fails(ontic::spawn_n(world, 3, make), ErrorCode::out_of_capacity));
    EXPECT_TRUE(fails(ontic::spawn_n(world, ~std::size_t{0}, make), ErrorCode::out_of_capacity));
    EXPECT_TRUE(fails(world.reserve<Numbered>(3), ErrorCode::out_of_capacity));
    for ([[maybe_unused]] auto row : ontic::query<Number>(world)) {
        EXPECT_TRUE(fails(ontic::spawn_n(world, 3, make), ErrorCode::out_of_capacity));
    }
    EXPECT_EQ(world.size(), 3U);
    EXPECT_TRUE(ok(ontic::spawn_n(world, 2, make)));
    EXPECT_TRUE(sound(world));
}

TEST(Handles, OneThatWasNeverGivenIsNotAlive) {
    World world;
    EXPECT_FALSE(world.alive(Entity::from_bits(0)));
    const Entity living = world.spawn(Numbered{});
    world.destroy(world.spawn(Numbered{}));
    // The freed slot's next handle, another table's, a later generation, and a slot out of range.
    for (const Entity forged :
         {Layout::make(1, 1), Layout::make(0, 0, 1), Layout::make(0, 5), Layout::make(9, 0)}) {
        EXPECT_FALSE(world.alive(forged));
        EXPECT_EQ(world.find<Number>(forged), nullptr);
        EXPECT_TRUE(fails(world.set(forged, Number{}), ErrorCode::dead_entity));
        EXPECT_TRUE(fails(world.destroy(forged), ErrorCode::dead_entity));
    }
    EXPECT_TRUE(world.alive(living));
}

TEST(Handles, TheSameCallsGiveTheSameHandlesAndOrder) {
    World world;
    std::vector<Entity> made;
    for (int i = 0; i != 5; ++i) made.push_back(world.spawn(Numbered{{i}}));
    world.set(made[0], Frozen{});
    world.destroy(made[1]);
    world.destroy(made[3]);
    ontic::each(world, [&](ontic::With<Frozen>) { world.spawn(Numbered{{5}}); });
    world.spawn(Numbered{{6}});

    std::vector<std::pair<std::uint64_t, int>> seen;
    ontic::each(world, [&](Entity entity, Number number) {
        seen.emplace_back(entity.bits(), number.value);
    });
    const decltype(seen) expected = {
        {4, 4}, {2, 2}, {0x10000000003, 5}, {0x10000000001, 6}, {0, 0}};
    EXPECT_EQ(seen, expected);
}

TEST(Handles, TheAllocatorCanBeCopiedAndRewound) {
    using ontic::detail::EntityIndex;
    EntityIndex index{std::pmr::get_default_resource(), {}};
    const auto churn = [&index] {
        std::vector<Entity> given;
        for (std::uint32_t i = 0; i != 100; ++i) {
            index.reserve(1).value();
            given.push_back(index.acquire({1, i}));
            if (i % 3 == 2) index.release(given[i - 1]);
        }
        return given;
    };
    const Entity early = churn()[0];
    EntityIndex saved{std::pmr::get_default_resource(), {}};
    ASSERT_TRUE(ok(saved.assign(index)));
    const std::vector<Entity> first_time = churn();
    index.release(early);

    ASSERT_TRUE(ok(index.assign(saved)));
    EXPECT_TRUE(index.locate(early));
    EXPECT_FALSE(index.locate(first_time[0]));
    EXPECT_EQ(churn(), first_time);
}

} // namespace handles_test
