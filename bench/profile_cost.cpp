// What the profiler adds to the arena's frame on a World. With the argument "time", it prints the
// ratios of times. Otherwise it is a program for instructions.sh, in which "hand" is a schedule
// that has never had a profiler.

#include "counted.hpp"

#include <arena/battle.hpp>
#include <ontic/diagnostics.hpp>

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace {

struct Battle {
    Battle(std::uint32_t units, std::size_t threads) : schedule{world, {.threads = threads}} {
        arena::start_battle(world, units, 1).value();
        arena::add_systems(schedule);
        play(false, 2); // so that the schedule is planned
    }
    explicit Battle(std::string_view name)
        : Battle(name.ends_with("100000") ? 100'000 : 1'000, 1) {}

    /// Gives the seconds that the frames took.
    double play(bool profiled, int frames) {
        profiled ? profiler.attach(schedule) : profiler.attach();
        const double start = ontic::detail::steady_seconds();
        for (int frame = 0; frame != frames; ++frame) {
            schedule.run(1.F / 60).value();
            if (profiled && profiler.take_times().empty()) std::abort();
        }
        return ontic::detail::steady_seconds() - start;
    }

    [[nodiscard]] std::uint64_t hash(bool /*profiled*/) const {
        return ontic::hash(world, arena::schema);
    }

    ontic::World world;
    ontic::Schedule<ontic::World> schedule;
    ontic::Profiler profiler;
};

/// Each round is off, on, on, off, so that a drift in the machine or the battle cancels out.
void compare_times(std::uint32_t units, std::size_t threads) {
    constexpr std::size_t rounds = 301;
    constexpr int frames = 4;
    Battle battle{units, threads};
    std::vector<double> ratios;
    double all_off = 0;
    for (std::size_t round = 0; round != rounds; ++round) {
        double off = battle.play(false, frames);
        const double on = battle.play(true, frames) + battle.play(true, frames);
        off += battle.play(false, frames);
        ratios.push_back(on / off);
        all_off += off;
    }
    std::ranges::sort(ratios);
    std::printf("  %6u units, %zu threads: %.3f (quartiles %.3f to %.3f) of a frame of %.3f ms\n",
                units, threads, ratios[rounds / 2], ratios[rounds / 4], ratios[3 * rounds / 4],
                1000 * all_off / (2.0 * rounds * frames));
}

void on(Battle& battle) { battle.play(true, 20); }
void never_on(Battle& battle) { battle.play(false, 20); }
void off_again(Battle& battle) {
    battle.profiler.attach(battle.schedule);
    battle.play(false, 20);
}

constexpr bench::Counted<Battle> works[] = {
    {"on_100000", on, never_on}, {"on_1000", on, never_on}, {"off_1000", off_again, never_on}};

} // namespace

int main(int count, char** arguments) {
    if (count != 2 || std::string_view{arguments[1]} != "time")
        return bench::run_counted<Battle>(works, count, arguments);
    std::puts(
        "The arena's frame with the profiler on, as a multiple of that with it off (target 1.02)");
    compare_times(100'000, 1);
    compare_times(100'000, 2);
    compare_times(1'000, 1);
}
