// A heavy frame, on one thread and on two.

#include "../contenders.hpp"

#include <ontic/ontic.hpp>

#include <cmath>

namespace bench {

namespace {

struct Satellite {
    Position position;
    Velocity velocity;
    Health health;
};

/// 24 steps of an orbit.
constexpr auto orbit = [](Position& at, Velocity& by) {
    for (int step = 0; step != 24; ++step) {
        const float distance = std::sqrt(at.x * at.x + at.y * at.y + at.z * at.z + 1);
        const float pull = 1 / (distance * distance * distance);
        by = {by.x - at.x * pull, by.y - at.y * pull, by.z - at.z * pull};
        advance(at, by);
    }
};

template <std::size_t Threads>
Round heavy_frame(std::size_t count) {
    ontic::World world;
    ontic::spawn_n(world, count, [](std::size_t i) {
        return Satellite{position_of(i), velocity_of(i), health_of(i)};
    }).value();
    ontic::Schedule schedule{world, {.threads = Threads}};
    schedule.add("orbit", orbit).parallel();
    schedule.add("wear", [](Health& health) { --health.points; }).parallel();
    const double seconds = time_passes([&] { schedule.run(1).value(); }, 1);
    Digest all;
    ontic::each(world, [&](const Position& at, const Velocity& by, Health health) {
        all.add(at, by, health);
    });
    return {seconds, all.value};
}

} // namespace

std::vector<Contender> thread_contenders() {
    return {{"two_threads", "ontic", &heavy_frame<2>},
            {"two_threads", "one_thread", &heavy_frame<1>}};
}

} // namespace bench
