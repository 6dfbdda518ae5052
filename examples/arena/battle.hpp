#pragma once

#include "battlefield.hpp"
#include "systems.hpp"
#include "units.hpp"

#include <ontic/ontic.hpp>

#include <cstdint>

// The battle, written once for any backend.

namespace arena {

/// Spawns the units whose numbers lie between two percentages of all.
template <class K>
ontic::Result<void> enlist(auto& backend, const Rules& rules, std::uint64_t from,
                           std::uint64_t to) {
    const auto first = static_cast<std::uint32_t>(rules.units * from / 100);
    const auto last = static_cast<std::uint32_t>(rules.units * to / 100);
    return ontic::spawn_n(backend, last - first, [&](std::size_t i) {
        return recruit<K>(first + static_cast<std::uint32_t>(i), 0, rules);
    });
}

ontic::Result<void> start_battle(auto& backend, std::uint32_t units, std::uint64_t seed) {
    const Battlefield field{units};
    const Rules rules{units, seed, field.width()};
    return ontic::set_resource(backend, Score{})
        .and_then([&] { return ontic::set_resource(backend, rules); })
        .and_then([&] { return ontic::set_resource(backend, field); })
        .and_then([&] { return enlist<Soldier>(backend, rules, 0, 40); })
        .and_then([&] { return enlist<Archer>(backend, rules, 40, 70); })
        .and_then([&] { return enlist<Knight>(backend, rules, 70, 90); })
        .and_then([&] { return enlist<Healer>(backend, rules, 90, 100); });
}

template <class Backend>
void add_systems(ontic::Schedule<Backend>& schedule) {
    schedule.add("open the vote", open_vote);
    schedule.add("elect", elect).parallel();
    schedule.add("choose enemies", choose_enemy).parallel();
    schedule.add("choose friends", choose_friend).parallel();
    schedule.add("steer", steer).parallel();
    schedule.add("move", move).parallel();
    schedule.add("strike", strike).parallel();
    schedule.add("heal", heal).parallel();
    schedule.add("absorb", absorb).parallel();
    schedule.add("suffer", suffer).parallel();
    schedule.add("replace soldiers", replace_fallen<Soldier>).parallel();
    schedule.add("replace archers", replace_fallen<Archer>).parallel();
    schedule.add("replace knights", replace_fallen<Knight>).parallel();
    schedule.add("replace healers", replace_fallen<Healer>).parallel();
    schedule.add("count the fallen", count_fallen).parallel();
}

} // namespace arena
