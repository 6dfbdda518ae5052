#pragma once

#include <ontic/core/detail/only_for_systems.hpp>

#include <cstdint>

namespace ontic {

/// A system's parameter: the clock of the schedule that runs it.
struct Time {
    float delta = 0;         ///< What `run` was given, in seconds.
    double elapsed = 0;      ///< The sum of all deltas, this one included.
    std::uint64_t frame = 0; ///< How many runs came before this one.
    float interpolation = 0; ///< From 0 to 1: how far the game loop is past its last fixed step.
};

template <>
inline constexpr bool detail::only_for_systems<Time> = true;

} // namespace ontic
