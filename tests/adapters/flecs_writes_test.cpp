#include "support/results.hpp"

#include <ontic/adapters/flecs.hpp>
#include <ontic/ontic.hpp>

#include <gtest/gtest.h>

#include <thread>

namespace flecs_writes_test {

using test::ok;

struct Heat {
    int degrees = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::tracked);
};
struct Stove {
    Heat heat;
};
struct Grid {
    int cells = 0;
};

void expect_find_to_count(flecs::world& world, flecs::entity_t id) {
    const auto watching = world.query_builder<const Heat>().detect_changes().build();
    const auto changed = [&] {
        const bool any = watching.changed();
        watching.each([](const Heat&) {});
        return any;
    };
    int observed = 0;
    const flecs::observer observer =
        world.observer<Heat>().event(flecs::OnSet).each([&](const Heat&) { ++observed; });
    ASSERT_TRUE(changed());
    EXPECT_NE(ontic::find<const Heat>(world, id), nullptr);
    EXPECT_FALSE(changed());

    ontic::find<Heat>(world, id)->degrees = 1;
    EXPECT_TRUE(changed());

    const auto look = [&] {
        for (int i = 0; i != 100; ++i) EXPECT_NE(ontic::find<Heat>(world, id), nullptr);
    };
    std::thread other{look};
    look();
    other.join();
    EXPECT_TRUE(changed());
    EXPECT_EQ(observed, 0);
    observer.destruct();
}

TEST(FlecsWrites, AWritableFindIsDetectedAsAChange) {
    flecs::world world;
    expect_find_to_count(world, ontic::spawn_into(world, Stove{}).value());
    int entities = 0;
    ontic::each(world, [&](ontic::Entity) { ++entities; });
    EXPECT_EQ(entities, 1);

    flecs::world untouched;
    expect_find_to_count(untouched, untouched.entity().set(Heat{}));
}

TEST(FlecsWrites, AnEraseAndASetLeaveTheValueWhileFlecsDefers) {
    flecs::world world;
    const flecs::entity_t id = ontic::spawn_into(world, Stove{}).value();
    world.defer_begin();
    ontic::each(world, [&](Heat& heat) {
        EXPECT_TRUE(ok(ontic::erase<Heat>(world, id)) && ok(ontic::set(world, id, Heat{5})));
        heat.degrees += 1;
    });
    world.defer_end();
    EXPECT_EQ(ontic::read<Heat>(world, id).value_or(Heat{}).degrees, 6);
}

TEST(FlecsWrites, SetRefusesAKindOrAResourceUnlessFlecsHasItAsAComponent) {
    using ontic::ErrorCode;
    flecs::world world;
    const flecs::entity_t id = ontic::spawn_into(world, Stove{}).value();
    ASSERT_TRUE(ok(ontic::set_resource(world, Grid{})));
    ontic::each(world, [](const Stove&) { ADD_FAILURE(); });
    EXPECT_TRUE(test::fails(ontic::set(world, id, Stove{}), ErrorCode::invalid_argument, "kind"));
    EXPECT_TRUE(
        test::fails(ontic::set(world, id, Grid{}), ErrorCode::invalid_argument, "resource"));
    world.component<Grid>();
    EXPECT_TRUE(ok(ontic::set(world, id, Grid{})));
}

} // namespace flecs_writes_test
