#pragma once

#include "workload.hpp"

#include <cstddef>
#include <string>
#include <vector>

// What each source file brings to the run.

namespace bench {

/// An ECS in the race: see race/rows.hpp.
struct Entrant {
    std::string version;
    std::vector<Contender> contenders;
};

Entrant ontic_entrant();
Entrant entt_entrant();
Entrant flecs_entrant();
Entrant gaia_entrant();
Entrant bevy_entrant();
Entrant floor_entrant();

Round arena_on_world(std::size_t count);
Round arena_on_entt(std::size_t count);
Round arena_on_flecs(std::size_t count);

// Duels: one feature against one rival, with `entities` entities.
std::vector<Contender> table_contenders();
std::vector<Contender> thread_contenders();
std::vector<Contender> share_contenders();
std::vector<Contender> reaction_contenders();
std::vector<Contender> snapshot_contenders();
std::vector<Contender> rust_contenders();

struct Footprint {
    double bytes_an_entity; ///< Beyond the components' own, with a million entities of one kind.
    double empty_bytes;
    double empty_nanoseconds; ///< To make and destroy an empty World.
};
Footprint world_footprint();

} // namespace bench
