#pragma once

#include <ontic/ontic.hpp>

#include <cstdint>
#include <optional>

// What the arena's units are made of.

namespace arena {

struct Position {
    float x = 0;
    float y = 0;
};

struct Velocity {
    float x = 0;
    float y = 0;
};

/// Handles and iteration order differ between backends, so ties and dice go by a unit's number.
struct Identity {
    std::uint32_t number = 0;
    std::uint32_t life = 0; ///< How often this number has respawned.
    std::uint8_t team = 0;
};

/// The sum of this frame's blows, less its healing. Integers add up the same in any order.
struct Wounds {
    std::int32_t taken = 0;
};

struct Weapon {
    float reach = 1;
    std::int32_t damage = 0;
    std::uint32_t period = 1; ///< Frames from one blow to the next.
};

struct Remedy {
    std::int32_t strength = 0;
};

/// Absorbs wounds until it breaks.
struct Shield {
    std::int32_t left = 0;
};

/// What every unit has.
struct Unit {
    Identity identity;
    Position position;
    Velocity velocity;
    Wounds wounds;
    std::int32_t health = 100;
    float speed = 1;
    ontic::Entity target;

    static constexpr auto ontic_attributes = ontic::attributes(ontic::flatten);
};

using Health = ontic::Field<Unit, "health">;
using Speed = ontic::Field<Unit, "speed">;
using Target = ontic::Field<Unit, "target">;

struct Soldier {
    Unit unit;
    Weapon weapon = {1.5F, 14, 2};
};

struct Archer {
    Unit unit;
    Weapon weapon = {7, 18, 5};
};

struct Knight {
    Unit unit;
    Weapon weapon = {2, 30, 4};
    std::optional<Shield> shield = Shield{60};
};

struct Healer {
    Unit unit;
    Remedy remedy = {3};
};

struct Score {
    std::uint64_t deaths[2] = {};
};

inline constexpr auto schema =
    ontic::schema<Soldier, Archer, Knight, Healer, ontic::Resource<Score>>();

} // namespace arena
