#pragma once

#include <cstdint>
#include <string>

// The components that are Godot's own node classes. Their defaults are Godot's.

namespace ontic::godot {

struct Vector2 {
    float x = 0, y = 0;
};
struct Vector3 {
    float x = 0, y = 0, z = 0;
};

/// A Node2D.
struct Transform2D {
    Vector2 position = {};
    float rotation = 0; ///< In radians.
    Vector2 scale = {1, 1};
};

/// A Node3D, which format 2 calls Spatial.
struct Transform3D {
    Vector3 origin = {};
    Vector3 basis[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}; ///< By rows.
};

// A resource is named by its path, such as "res://hero.png". That is empty where there is none, and
// for one that lies inside the scene, which is kept for as long as the path stays empty.

struct Sprite {
    std::string texture;
    bool flip_h = false;
    bool flip_v = false;
};

struct Mesh {
    std::string resource;
};

struct Audio {
    std::string stream;
    float volume_db = 0;
    bool autoplay = false;
};

/// Only a rigid one has the three numbers in Godot, whose editor drops them from the others.
struct Body {
    enum class Motion : std::uint8_t { rigid, kinematic, fixed };

    Motion motion = Motion::rigid;
    float mass = 1;
    float gravity_scale = 1;
    Vector3 velocity = {}; ///< A 2D node has no z.
};

/// A collision shape, for a Body on the same entity or on its parent.
struct Collider {
    enum class Shape : std::uint8_t { box, round };

    Shape shape = Shape::box;
    Vector3 size = {1, 1, 1}; ///< A box's whole extent. A 2D node has no z.
    float radius = 1;         ///< A round one's.
};

/// Specialise this, before the component's first use, to keep a `C` as one of the above:
///
///     using Native = ontic::godot::Transform2D;
///     static C read(const Native&);
///     static void write(const C&, Native&);    // given the entity's value, or else the default
template <class C>
struct Conversion {};

} // namespace ontic::godot
