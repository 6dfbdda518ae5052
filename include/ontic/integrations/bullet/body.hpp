#pragma once

#include <ontic/core/entity.hpp>
#include <ontic/kind/attributes.hpp>

#include <concepts>
#include <cstdint>

// What a game says about its bodies. It is plain data, with nothing of Bullet's in it.

namespace ontic::bullet {

struct Vector {
    float x = 0, y = 0, z = 0;
    bool operator==(const Vector&) const = default;
};

struct Quaternion {
    float x = 0, y = 0, z = 0, w = 1;
    bool operator==(const Quaternion&) const = default;
};

/// In the world's space. It also serves as a transform, for a game that has none.
struct Pose {
    Vector position;
    Quaternion rotation = {};
    bool operator==(const Pose&) const = default;
};

/// Specialise this for the game's own transform:
///
///     static Pose get(const Transform&);
///     static void set(Transform&, const Pose&);
template <class Transform>
struct Placement {};

template <>
struct Placement<Pose> {
    static Pose get(const Pose& pose) noexcept { return pose; }
    static void set(Pose& pose, const Pose& given) noexcept { pose = given; }
};

struct Shape {
    enum class Form : std::uint8_t { box, sphere, capsule };

    static constexpr Shape box(Vector half_extents) noexcept { return {Form::box, half_extents}; }
    static constexpr Shape sphere(float radius) noexcept {
        return {Form::sphere, {radius, radius, radius}};
    }
    /// Upright. `height` is between the centres of its two ends.
    static constexpr Shape capsule(float radius, float height) noexcept {
        return {Form::capsule, {radius, height, radius}};
    }

    Form form = Form::box;
    Vector size = {0.5F, 0.5F, 0.5F};
    bool operator==(const Shape&) const = default;
};

enum class Motion : std::uint8_t {
    dynamic,   ///< Bullet moves it.
    kinematic, ///< The game moves it, and it pushes dynamic bodies.
    fixed,
};

/// The groups of bodies that name none. They are Bullet's `DefaultFilter` and `StaticFilter`.
inline constexpr std::uint32_t dynamic_group = 1;
inline constexpr std::uint32_t static_group = 2;

/// The component that makes an entity a rigid body. Any of it may be changed at any time.
template <class Transform>
struct Body {
    Shape shape = {};
    Motion motion = Motion::dynamic;
    float mass = 1; ///< This and the two velocities are a dynamic body's only.
    float friction = 0.5F;
    float restitution = 0;
    Vector velocity = {};
    Vector spin = {}; ///< In radians a second.

    bool can_sleep = true; ///< If not, it is simulated even at rest.
    /// A dynamic body falls with the simulation's gravity times this, plus its own.
    float gravity_scale = 1;
    Vector own_gravity = {};
    /// Two bodies collide if each has a bit of its group in the other's mask. A group of 0 stands
    /// for `dynamic_group` or `static_group`, by the body's motion.
    std::uint32_t group = 0;
    std::uint32_t mask = 0xFFFF'FFFF;

    static constexpr auto ontic_attributes =
        attributes(name<"Body">, category<"physics">, needs<Transform>);
};

/// The resource that keeps a changing gravity with the game's state. While the backend has one, the
/// simulation follows it.
struct Gravity {
    Vector acceleration = {0, -9.81F, 0};
};

/// An event, sent to each of two bodies when they begin to touch and when they stop.
struct Contact {
    Entity self;
    Entity other; ///< It may have been destroyed, if that is why the contact ended.
    bool began = false;
    Vector point = {};  ///< This and the rest are zero when it ends.
    Vector normal = {}; ///< From `other` towards `self`.
    float impulse = 0;
};

} // namespace ontic::bullet

namespace ontic::detail {

template <class Transform>
constexpr bool check_placement() noexcept {
    constexpr bool known = requires(Transform& transform, const bullet::Pose& pose) {
        {
            bullet::Placement<Transform>::get(std::as_const(transform))
        } -> std::same_as<bullet::Pose>;
        bullet::Placement<Transform>::set(transform, pose);
    };
    static_assert(known, "ontic: Bullet doesn't know this transform; specialise "
                         "ontic::bullet::Placement for it, with get and set");
    return known;
}

} // namespace ontic::detail
