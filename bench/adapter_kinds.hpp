#pragma once

#include <optional>

// The kind on which an adapter's instructions are counted.

#ifdef FILE_LOCAL_COMPONENTS
namespace { // NOLINT(misc-anonymous-namespace-in-header): that is the case being measured
#else
inline namespace game {
#endif

struct Position {
    float x, y, z;
};
struct Velocity {
    float x, y, z;
};
struct Burning {
    int heat;
};
struct Frozen {};

struct Mover {
    Position position;
    Velocity velocity;
    int health;
    std::optional<Burning> burning;
};

} // namespace game
