// Seven small systems over six components, and one heavy system on one thread and on two.

#include "workload.hpp"

#include <ontic/ontic.hpp>

#include <entt/entity/registry.hpp>

#include <algorithm>
#include <cmath>

namespace bench {

namespace {

struct Acceleration {
    float x, y, z;
};
struct Lifetime {
    float seconds;
};

struct Unit {
    Position position;
    Velocity velocity;
    Acceleration acceleration;
    Health health;
    Burning burning;
    Lifetime lifetime;
};

Unit unit_of(std::size_t i) {
    return {position_of(i),
            velocity_of(i),
            {0, -0.25F, 0.125F},
            health_of(i),
            {static_cast<std::int32_t>(i % 32)},
            {0}};
}

constexpr auto accelerate = [](Velocity& by, const Acceleration& change) {
    by.x += change.x;
    by.y += change.y;
    by.z += change.z;
};
constexpr auto drag = [](Velocity& by) {
    by = {by.x * 0.96875F, by.y * 0.96875F, by.z * 0.96875F};
};
constexpr auto move = [](Position& at, const Velocity& by) { advance(at, by); };
constexpr auto age = [](Lifetime& life) { life.seconds += 0.015625F; };
constexpr auto burn = [](Health& health, const Burning& fire) { health.points -= fire.heat; };
constexpr auto cool = [](Burning& fire) { fire.heat = std::max(fire.heat - 1, 0); };
constexpr auto regenerate = [](Health& health) {
    health.points = std::min(health.points + 2, 50'000);
};

void add(Digest& digest, const Position& at, const Velocity& by, Health health, Burning fire,
         Lifetime life) {
    digest.add(at, by, health);
    digest.value +=
        static_cast<std::uint64_t>(fire.heat) + std::bit_cast<std::uint32_t>(life.seconds);
}

std::uint64_t digest_of(const ontic::World& world) {
    Digest digest;
    ontic::each<const Position, const Velocity, const Health, const Burning, const Lifetime>(
        world, [&](const auto&... part) { add(digest, part...); });
    return digest.value;
}

Round on_schedule() {
    ontic::World world;
    for (std::size_t i = 0; i != entities; ++i) world.spawn(unit_of(i));
    ontic::Schedule schedule{world};
    schedule.add("accelerate", accelerate).parallel();
    schedule.add("drag", drag).parallel();
    schedule.add("move", move).parallel();
    schedule.add("age", age).parallel();
    schedule.add("burn", burn).parallel();
    schedule.add("cool", cool).parallel();
    schedule.add("regenerate", regenerate).parallel();
    return {time_passes([&] { schedule.run(1.F / 64).value(); }), digest_of(world)};
}

/// One group owns all six, which lines their storages up. Each system then walks just its own, as a
/// group of those would.
Round on_entt() {
    entt::registry registry;
    const auto group =
        registry.group<Position, Velocity, Acceleration, Health, Burning, Lifetime>();
    for (std::size_t i = 0; i != entities; ++i) {
        const auto [at, by, change, health, fire, life] = unit_of(i);
        [&, id = registry.create()]<class... C>(C... part) {
            (registry.emplace<C>(id, part), ...);
        }(at, by, change, health, fire, life);
    }
    const auto run = [&]<class... C>(auto system) {
        [&](auto... next) {
            for (std::size_t left = group.size(); left != 0; --left) system(*next++...);
        }(group.storage<C>()->begin()...);
    };
    const double seconds = time_passes([&] {
        run.operator()<Velocity, Acceleration>(accelerate);
        run.operator()<Velocity>(drag);
        run.operator()<Position, Velocity>(move);
        run.operator()<Lifetime>(age);
        run.operator()<Health, Burning>(burn);
        run.operator()<Burning>(cool);
        run.operator()<Health>(regenerate);
    });
    Digest digest;
    for (const auto [id, at, by, change, health, fire, life] : group.each())
        add(digest, at, by, health, fire, life);
    return {seconds, digest.value};
}

Round on_floor() {
    std::tuple<std::vector<Position>, std::vector<Velocity>, std::vector<Acceleration>,
               std::vector<Health>, std::vector<Burning>, std::vector<Lifetime>>
        columns;
    for (std::size_t i = 0; i != entities; ++i) {
        const auto [at, by, change, health, fire, life] = unit_of(i);
        [&]<class... C>(C... part) {
            (std::get<std::vector<C>>(columns).push_back(part), ...);
        }(at, by, change, health, fire, life);
    }
    const auto run = [](auto system, auto&... column) {
        for (std::size_t i = 0; i != entities; ++i) system(column[i]...);
    };
    auto& [positions, velocities, accelerations, healths, fires, lives] = columns;
    const double seconds = time_passes([&] {
        run(accelerate, velocities, accelerations);
        run(drag, velocities);
        run(move, positions, velocities);
        run(age, lives);
        run(burn, healths, fires);
        run(cool, fires);
        run(regenerate, healths);
    });
    Digest digest;
    for (std::size_t i = 0; i != entities; ++i)
        add(digest, positions[i], velocities[i], healths[i], fires[i], lives[i]);
    return {seconds, digest.value};
}

/// Each entity takes 24 steps of an orbit.
template <std::size_t Threads>
Round heavy_frame() {
    ontic::World world;
    ontic::spawn_n(world, entities, unit_of).value();
    ontic::Schedule schedule{world, {.threads = Threads}};
    schedule
        .add("orbit",
             [](Position& at, Velocity& by) {
                 for (int step = 0; step != 24; ++step) {
                     const float distance = std::sqrt(at.x * at.x + at.y * at.y + at.z * at.z + 1);
                     const float pull = 1 / (distance * distance * distance);
                     by = {by.x - at.x * pull, by.y - at.y * pull, by.z - at.z * pull};
                     advance(at, by);
                 }
             })
        .parallel();
    schedule.add("age", age).parallel();
    schedule.run(1).value();
    return {time_once([&] { schedule.run(1).value(); }), digest_of(world)};
}

} // namespace

std::vector<Contender> frame_contenders() {
    return {{"frame", "ontic", &on_schedule},
            {"frame", "entt", &on_entt},
            {"frame", "floor", &on_floor},
            {"two_threads", "ontic", &heavy_frame<2>},
            {"two_threads", "one_thread", &heavy_frame<1>}};
}

} // namespace bench
