#include "workload.hpp"

#include <entt/entity/registry.hpp>

// EnTT by its own fastest routes: owning groups for iteration, and ranges for bulk work. Only the
// rows that iterate have a group, because one slows every structural change.

namespace bench {

namespace {

void spawn_all(entt::registry& registry, std::vector<entt::entity>& ids) {
    for (std::size_t i = 0; i != entities; ++i) {
        const entt::entity id = ids[i] = registry.create();
        registry.emplace<Position>(id, position_of(i));
        registry.emplace<Velocity>(id, velocity_of(i));
        registry.emplace<Health>(id, health_of(i));
    }
}

std::vector<entt::entity> populate(entt::registry& registry) {
    std::vector<entt::entity> ids(entities);
    spawn_all(registry, ids);
    return ids;
}

std::uint64_t digest(const entt::registry& registry) {
    Digest all;
    registry.view<Position, Velocity, Health>().each(
        [&](const Position& at, const Velocity& by, Health health) { all.add(at, by, health); });
    registry.view<Burning>().each(
        [&](const Burning& fire) { all.value += static_cast<unsigned>(fire.heat); });
    return all.value;
}

Round spawn() {
    entt::registry registry;
    std::vector<entt::entity> ids(entities);
    return {time_once([&] { spawn_all(registry, ids); }), digest(registry)};
}

Round respawn() {
    entt::registry registry;
    std::vector<entt::entity> ids = in_random_order(populate(registry));
    for (const entt::entity id : ids) registry.destroy(id);
    return {time_once([&] { spawn_all(registry, ids); }), digest(registry)};
}

/// Lets `insert` take values as they are made.
template <class C, C (*Make)(std::size_t)>
struct Maker {
    using value_type = C;
    using difference_type = std::ptrdiff_t;
    std::size_t i = 0;

    C operator*() const { return Make(i); }
    Maker& operator++() { return ++i, *this; }
    Maker operator++(int) { return {i++}; }
    bool operator==(const Maker&) const = default;
};

Round spawn_bulk() {
    entt::registry registry;
    std::vector<entt::entity> ids(entities);
    const auto insert = [&]<class M>(M maker) {
        auto& storage = registry.storage<typename M::value_type>();
        storage.reserve(entities);
        storage.insert(ids.begin(), ids.end(), maker);
    };
    const auto work = [&] {
        registry.storage<entt::entity>().reserve(entities);
        registry.create(ids.begin(), ids.end());
        insert(Maker<Position, position_of>{});
        insert(Maker<Velocity, velocity_of>{});
        insert(Maker<Health, health_of>{});
    };
    return {time_once(work), digest(registry)};
}

Round destroy() {
    entt::registry registry;
    const std::vector<entt::entity> ids = in_random_order(populate(registry));
    const auto work = [&] {
        for (const entt::entity id : ids) registry.destroy(id);
    };
    return {time_once(work), digest(registry) + registry.storage<entt::entity>().free_list()};
}

template <bool Fragmented>
Round iterate() {
    entt::registry registry;
    const auto group = registry.group<Position, Velocity>();
    const std::vector<entt::entity> ids = populate(registry);
    for (std::size_t i = 0; Fragmented && i != entities; ++i) {
        for_each_tag(i, [&]<class T>(T) { registry.emplace<T>(ids[i]); });
    }
    const auto work = [&] {
        group.each([](Position& at, const Velocity& by) { advance(at, by); });
    };
    return {time_passes(work), digest(registry)};
}

template <bool Grouped>
Round iterate_half() {
    entt::registry registry;
    const std::vector<entt::entity> ids = populate(registry);
    for (std::size_t i = 0; i != entities; ++i) {
        if (in_half(i)) registry.emplace<Burning>(ids[i], 2);
    }
    const auto rows = [&] {
        if constexpr (Grouped) {
            return registry.group<Health, Burning>();
        } else {
            return registry.view<Health, Burning>();
        }
    }();
    const auto work = [&] {
        rows.each([](Health& health, const Burning& fire) { health.points -= fire.heat; });
    };
    return {time_passes(work), digest(registry)};
}

template <bool Cached>
Round get() {
    entt::registry registry;
    const std::vector<entt::entity> ids = in_random_order(populate(registry));
    const auto& storage = registry.storage<Position>();
    std::uint64_t total = 0;
    const auto work = [&] {
        std::uint64_t sum = 0;
        for (const entt::entity id : ids) {
            sum += std::bit_cast<std::uint32_t>(
                (Cached ? storage.get(id) : registry.get<Position>(id)).x);
        }
        total += sum;
    };
    return {time_passes(work), total};
}

Round toggle() {
    entt::registry registry;
    const std::vector<entt::entity> ids = in_random_order(populate(registry));
    const auto set = [&] {
        for (const entt::entity id : ids) registry.emplace<Burning>(id, 3);
    };
    const auto erase = [&] {
        for (const entt::entity id : ids) registry.erase<Burning>(id);
    };
    set();
    const std::uint64_t burning = digest(registry);
    erase();
    return {time_once([&] { set(), erase(); }), burning + digest(registry)};
}

} // namespace

std::vector<Contender> entt_contenders() {
    return {{"spawn", "entt", &spawn},
            {"respawn", "entt", &respawn},
            {"spawn_bulk", "entt", &spawn_bulk},
            {"destroy", "entt", &destroy},
            {"iterate", "entt", &iterate<false>},
            {"iterate_fragmented", "entt", &iterate<true>},
            {"iterate_half", "entt", &iterate_half<false>},
            {"iterate_half", "entt_group", &iterate_half<true>},
            {"get", "entt", &get<false>},
            {"get", "entt_storage", &get<true>},
            {"toggle", "entt", &toggle},
            {"move", "entt", &toggle}};
}

} // namespace bench
