#pragma once

#include <cstdint>

namespace ontic {

/// What a schedule's `Time` goes on from. As a resource, it is saved with the game.
struct ScheduleClock {
    double elapsed = 0;       ///< The sum of all deltas.
    std::uint64_t frames = 0; ///< How many runs there have been.
};

} // namespace ontic
