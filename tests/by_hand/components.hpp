#pragma once

// What EnTT and Flecs share.

#include <cstdint>

namespace by_hand {

struct Position {
    float x = 0;
    float y = 0;
};

struct Velocity {
    float x = 0;
    float y = 0;
};

struct Identity {
    std::uint32_t number = 0;
    std::uint32_t life = 0;
    std::uint8_t team = 0;
};

struct Wounds {
    std::int32_t taken = 0;
};

struct Weapon {
    float reach = 1;
    std::int32_t damage = 0;
    std::uint32_t period = 1;
};

struct Remedy {
    std::int32_t strength = 0;
};

struct Shield {
    std::int32_t left = 0;
};

struct Health {
    std::int32_t value = 0;
};

struct Speed {
    float value = 0;
};

template <class Kind>
struct Is {};

struct Score {
    std::uint64_t deaths[2] = {};
};

} // namespace by_hand
