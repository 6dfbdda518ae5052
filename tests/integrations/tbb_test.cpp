#include "support/results.hpp"

#include <arena/battle.hpp>
#include <ontic/integrations/tbb.hpp>

#include <oneapi/tbb/global_control.h>

#include <atomic>
#include <thread>

namespace tbb_test {

std::uint64_t battle(ontic::ScheduleOptions options) {
    ontic::World world;
    arena::start_battle(world, 6000, 1).value();
    ontic::Schedule schedule{world, options};
    arena::add_systems(schedule);
    for (int frame = 0; frame != 10; ++frame) schedule.run(1).value();
    return ontic::hash(world, arena::schema);
}

TEST(Tbb, RunsTheArenaWithTheSameHash) {
    const tbb::global_control allow{tbb::global_control::max_allowed_parallelism, 4};
    tbb::task_arena four{4};
    ontic::TbbExecutor in_arena{four};
    ontic::TbbExecutor anywhere;
    EXPECT_EQ(in_arena.threads(), 4U);
    const std::uint64_t alone = battle({});
    EXPECT_EQ(battle({.executor = &in_arena}), alone);
    EXPECT_EQ(battle({.executor = &anywhere}), alone);
}

TEST(Tbb, RunsSystemsSideBySideOnItsOwnThreads) {
    const tbb::global_control allow{tbb::global_control::max_allowed_parallelism, 2};
    tbb::task_arena two{2};
    ontic::TbbExecutor executor{two};
    ontic::World world;
    ontic::Schedule schedule{world, {.executor = &executor}};
    std::atomic<int> slots{0};
    const auto meet = [&] {
        slots += 1 << tbb::this_task_arena::current_thread_index();
        while (slots != 0b11) std::this_thread::yield();
    };
    schedule.add("a", meet).parallel();
    schedule.add("b", meet).parallel();
    EXPECT_TRUE(test::ok(schedule.run(1)));
    EXPECT_EQ(slots, 0b11);
}

} // namespace tbb_test
