#include "dead_handles.hpp"

#include <ontic/adapters/flecs.hpp>

namespace {

using namespace test::dead_handles;

TEST(FlecsHandles, ADestroyedEntityStaysDead) {
    stays_dead<flecs::world>([](auto& world, Entity made) { ontic::remove_from(world, made); });
}

TEST(FlecsHandles, ItStaysDeadWhileTheGamesOwnCodeReusesItsSlot) {
    stays_dead<flecs::world>(
        [](auto& world, Entity made) { ecs_delete(world, ontic::id_of(world, made)); });
}

TEST(FlecsHandles, OneThatGoesWhileFlecsDefersLivesUntilTheMergeAndThenStaysDead) {
    flecs::world world;
    const Entity dead = spawn(world);
    const flecs::entity_t id = ontic::id_of(world, dead);
    world.defer_begin();
    EXPECT_TRUE(ontic::remove_from(world, dead));
    EXPECT_TRUE(ontic::remove_from(world, dead));
    EXPECT_TRUE(ontic::alive(world, dead));
    world.defer_end();

    const Entity heir =
        come_round(world, id, [&](Entity made) { ecs_delete(world, ontic::id_of(world, made)); });
    expect_apart(world, dead, heir);
}

} // namespace
