#pragma once

#include <ontic/ontic.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

// What many of the manual's fragments assume. One that declares such a name itself is placed in a
// namespace.

struct Transform {
    float x = 0, y = 0, z = 0;
};
struct Position {
    float x = 0, y = 0;
};
struct Velocity {
    float x = 0, y = 0;
};
struct RigidBody {
    float mass = 1;
};
struct Mesh {
    int triangles = 0;
};
struct Frozen {};
struct Score {
    int points = 0;
};

struct Player {
    Transform transform;
    int health = 100;
    std::optional<RigidBody> body;
};
struct Monster {
    Position position;
};
struct Bullet {
    Velocity velocity;
};

void log(const std::string& message);
