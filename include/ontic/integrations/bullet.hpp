#pragma once

#include <ontic/integrations/bullet/body.hpp>
#include <ontic/integrations/bullet/simulation.hpp>
#include <ontic/schedule/schedule.hpp>

#include <string_view>

// Rigid bodies, simulated by Bullet, as three systems.
//
// Nothing notifies anything. The simulation remembers the pose and velocities that it last saw on
// each entity, so whatever differs at the next push is the game's doing, on any backend.

namespace ontic::detail {

template <>
inline constexpr bool only_for_systems<FoundGravity> = true;

template <class B>
struct SystemParameter<B, FoundGravity> {
    static OwnedState supply(System& system) {
        return SystemParameter<B, Resource<const bullet::Gravity>>::supply_if(system, true);
    }
    static FixedView<FoundGravity> make(B& /*backend*/, void* gravity) noexcept {
        return {{static_cast<const bullet::Gravity*>(gravity)}}; // Sound: it is that resource.
    }
};

} // namespace ontic::detail

namespace ontic::bullet {

/// Gives Bullet the bodies that are new, changed, moved or gone. The error is that of the first
/// body whose values make no sense, which is left out until they do.
template <class Transform>
Result<void> push(Query<Entity, const Transform, const Body<Transform>> bodies,
                  Resource<Simulation> simulation) {
    for (const auto [entity, transform, body] : bodies)
        simulation->offer(entity, Placement<Transform>::get(transform), body);
    return simulation->commit();
}

/// Advances Bullet by exactly `time.delta`, under the backend's `Gravity` if it has one, and sends
/// each contact that began or ended to both entities.
inline Result<void> step(Resource<Simulation> simulation, detail::FoundGravity gravity, Time time,
                         Writer<Contact> contacts) {
    Result<void> followed = simulation->follow(gravity.value);
    for (const Contact& contact : simulation->step(time.delta))
        contacts.send(contact.self, contact);
    return followed;
}

/// Copies back what Bullet moved, except over a value that the game has changed since the push.
template <class Transform>
void pull(Resource<Simulation> simulation, Lookup<Transform> transforms,
          Lookup<Body<Transform>> bodies) {
    simulation->for_each_moved(
        [&](Entity entity, const Simulation::State& now, Simulation::State& seen) {
            Transform* transform = transforms.find(entity);
            Body<Transform>* body = bodies.find(entity);
            if (transform == nullptr || body == nullptr) return;
            if (Placement<Transform>::get(*transform) == seen.pose) {
                Placement<Transform>::set(*transform, now.pose);
                seen.pose = Placement<Transform>::get(*transform); // it may keep less than a pose
            }
            if (body->velocity == seen.velocity) body->velocity = seen.velocity = now.velocity;
            if (body->spin == seen.spin) body->spin = seen.spin = now.spin;
        });
}

/// Adds "bullet.push", "bullet.step" and "bullet.pull", in that order. The backend needs a
/// `Simulation` as a resource.
template <class Transform, class B>
void add_systems(Schedule<B>& schedule, std::string_view phase = "update") {
    if constexpr (detail::check_placement<Transform>()) {
        schedule.add("bullet.push", &push<Transform>).phase(phase);
        schedule.add("bullet.step", &step).phase(phase).after("bullet.push");
        schedule.add("bullet.pull", &pull<Transform>).phase(phase).after("bullet.step");
    }
}

} // namespace ontic::bullet
