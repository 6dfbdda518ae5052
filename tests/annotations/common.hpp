#pragma once

#include <ontic/assets/asset.hpp>
#include <ontic/ontic.hpp>

#include <cstdint>

// What listed.hpp and annotated.hpp both build on.

namespace game {

struct Transform {
    float x = 0, y = 0;
};
struct RigidBody {
    float mass = 1;
};
struct Bounds {
    float right = 0;
};
struct Mesh {
    std::int32_t faces = 0;
};
struct Vec {
    float x = 0, y = 0;
};
struct Damage {
    std::int32_t points;
};
struct Texture {};

inline Bounds bounds_of(const Transform& at) { return {at.x + 1}; }
inline Mesh build_mesh() { return {12}; }

inline ontic::ComponentUpdate take_damage(std::int32_t& health, const Damage& damage) {
    health -= damage.points;
    return ontic::ComponentUpdate::modified;
}

} // namespace game
