#pragma once

#include "results.hpp"

#include <optional>
#include <string_view>

// The rows, and what Ontic is to reach in each.

namespace bench {

inline constexpr std::string_view peers[] = {"entt", "flecs", "gaia", "bevy"};

/// With `entities` entities, Ontic is to have these multiples of EnTT's speed and of the best
/// peer's, or be within 10% of the floor. At any other size it is to be behind no peer.
struct RaceRow {
    std::string_view name;
    double times_entt;
    double times_best;
    /// A sparse set wins this row by design, so EnTT isn't among the peers to beat.
    bool favours_sparse_sets = false;
};

inline constexpr RaceRow race_rows[] = {
    {"spawn", 1.6, 1.5},    {"respawn", 6, 5},
    {"spawn_bulk", 3, 1.3}, {"destroy", 6, 3},
    {"iterate", 1.9, 1},    {"iterate_fragmented", 1.5, 1.3},
    {"iterate_half", 6, 1}, {"iterate_half_packed", 1, 1},
    {"get", 1.4, 1.4},      {"get_cached", 0, 1, true},
    {"toggle", 2.5, 2.5},   {"move", 0.4, 2, true},
    {"frame", 4, 1.4},      {"mixed_frame", 1, 1},
    {"arena", 1, 1},
};

/// Ontic against one rival, at `target` times whose speed it is met. 0 is no target.
struct Duel {
    std::string_view row;
    std::string_view rival;
    double target;
};

inline constexpr Duel duels[] = {
    {"two_threads", "one_thread", 1.8},
    {"table_insert", "vectors", 1 / 1.5},
    {"table_insert_reserved", "vectors", 1 / 1.5},
    {"share_filter", "scan", 100},
    {"share_filter", "scan_pools", 0},
    {"events", "entt", 1},
    {"events_mixed", "entt", 1},
    {"changed", "scan", 20},
    {"snapshot", "memcpy", 1 / 1.3},
    {"snapshot", "components", 0},
    {"bevy_spawn_bulk", "rust", 1 / 1.5},
    {"bevy_iterate", "rust", 1 / 1.5},
    {"legion_spawn_bulk", "rust", 1 / 1.5},
    {"legion_iterate", "rust", 1 / 1.5},
};

/// Null for a duel.
const RaceRow* race_row(const Heat& heat);

/// The fastest of the peers that Ontic is to beat in a race.
std::optional<Standing> best_peer(const Heat& heat);

/// "met", "at the floor", "missed", or "no peer" if none that counts has run.
std::string_view verdict(const Heat& heat);

} // namespace bench
