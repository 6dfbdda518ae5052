#pragma once

#include <ontic/core/result.hpp>
#include <ontic/integrations/bullet/body.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

// NOLINTBEGIN(readability-identifier-naming): these are Bullet's
class btDiscreteDynamicsWorld;
class btRigidBody;
// NOLINTEND(readability-identifier-naming)

namespace ontic {

template <class... P>
class Query;
template <class T>
class Resource;
template <class T>
class Lookup;
template <class E>
class Writer;
struct Time;

namespace detail {

/// A system's parameter: the backend's `Gravity`, if it has one.
struct FoundGravity {
    const bullet::Gravity* value;
};

} // namespace detail

namespace bullet {

/// The resource that owns a Bullet world, and one of its bodies for each entity with a `Body`.
class Simulation {
public:
    /// Precondition: the gravity is finite.
    explicit Simulation(Vector gravity = {0, -9.81F, 0});
    /// `other` can then only be assigned to or destroyed.
    Simulation(Simulation&& other) noexcept;
    Simulation& operator=(Simulation&& other) noexcept;
    ~Simulation();

    [[nodiscard]] Vector gravity() const noexcept;
    /// Applies at once, and wakes each body whose gravity it changes. Setting the present value
    /// costs nothing. Fails, and changes nothing, unless the value is finite. A game that saves or
    /// rewinds its gravity writes the resource `Gravity` instead.
    Result<void> set_gravity(Vector gravity);

    /// For saves and snapshots: what they would lose by passing over this, or null.
    [[nodiscard]] const char* unsaved_state() const noexcept;

    /// For rays, constraints and solver settings. Remove what you add before the simulation ends.
    [[nodiscard]] btDiscreteDynamicsWorld& world() noexcept;

    /// Null before the entity's first push. It lives until the push that finds the entity without a
    /// body, which also removes its constraints from the world. What you set on it stays until the
    /// member of `Body` for that same setting changes.
    [[nodiscard]] btRigidBody* body(Entity entity) noexcept;

    /// Null for a body that is no entity's.
    [[nodiscard]] Entity entity(const btRigidBody& body) const noexcept;

    [[nodiscard]] std::size_t size() const noexcept;

private:
    template <class T>
    friend Result<void> push(Query<Entity, const T, const Body<T>>, Resource<Simulation>);
    friend Result<void> step(Resource<Simulation>, detail::FoundGravity, Time, Writer<Contact>);
    template <class T>
    friend void pull(Resource<Simulation>, Lookup<T>, Lookup<Body<T>>);

    struct Build {
        Shape shape;
        Motion motion;
        float mass;
        float friction;
        float restitution;
        bool can_sleep;
        float gravity_scale;
        Vector own_gravity;
        std::uint32_t group;
        std::uint32_t mask;
        bool operator==(const Build&) const = default;
    };
    struct State {
        Pose pose;
        Vector velocity;
        Vector spin;
    };
    struct Record;
    struct Engine;

    template <class T>
    void offer(Entity entity, const Pose& pose, const Body<T>& body) {
        offer(entity,
              {body.shape, body.motion, body.mass, body.friction, body.restitution, body.can_sleep,
               body.gravity_scale, body.own_gravity, body.group, body.mask},
              {pose, body.velocity, body.spin});
    }
    void offer(Entity entity, const Build& build, const State& state);
    /// Acts on what has been offered since the last call, and removes the bodies that have not.
    Result<void> commit();

    /// Takes the resource's gravity, or the first one again once the resource is gone.
    Result<void> follow(const Gravity* resource);

    /// The contacts are good until the next step.
    std::span<const Contact> step(float seconds);

    /// Calls `visit(entity, now, seen)` for each body that the last step moved.
    template <class F>
    void for_each_moved(F visit) {
        for_each_moved(&visit, [](void* held, Entity entity, const State& now, State& seen) {
            (*static_cast<F*>(held))(entity, now, seen);
        });
    }
    void for_each_moved(void* context, void (*visit)(void*, Entity, const State&, State&));

    std::unique_ptr<Engine> engine_;
};

} // namespace bullet

} // namespace ontic
