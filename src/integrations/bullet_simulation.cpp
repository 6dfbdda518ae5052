#include "bullet_engine.hpp"

#include <ontic/core/check.hpp>

#include <algorithm>

// Stepping, and what comes out of it.

namespace ontic::bullet {

namespace {

Contact mirrored(Contact contact) {
    std::swap(contact.self, contact.other);
    contact.normal = {-contact.normal.x, -contact.normal.y, -contact.normal.z};
    return contact;
}

} // namespace

Simulation::Simulation(Vector gravity) : engine_(std::make_unique<Engine>()) {
    ONTIC_CHECK(finite(gravity), "ontic: a Simulation's gravity must be finite");
    engine_->world.setGravity(to_bullet(gravity));
}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Vector Simulation::gravity() const noexcept { return from_bullet(engine_->world.getGravity()); }

Result<void> Simulation::set_gravity(Vector gravity) {
    if (!finite(gravity))
        return Error{ErrorCode::invalid_argument, "a Simulation's gravity must be finite"};
    engine_->world.setGravity(to_bullet(gravity));
    return {};
}

const char* Simulation::unsaved_state() const noexcept {
    if (!engine_ || !engine_->first_gravity ||
        gravity() == engine_->resource_gravity.value_or(*engine_->first_gravity))
        return nullptr;
    return "the Simulation's gravity has been changed during play; change it through the resource "
           "ontic::bullet::Gravity and list that in the schema";
}

Result<void> Simulation::follow(const Gravity* resource) {
    Engine& engine = *engine_;
    if (!engine.first_gravity) engine.first_gravity = gravity();
    if (resource == nullptr) {
        if (!engine.resource_gravity) return {};
        engine.resource_gravity.reset();
        return set_gravity(*engine.first_gravity);
    }
    const bool overrules = unsaved_state() != nullptr && gravity() != resource->acceleration;
    if (Result<void> set = set_gravity(resource->acceleration); !set) return set;
    engine.resource_gravity = resource->acceleration;
    if (!overrules) return {};
    return Error{ErrorCode::invalid_argument,
                 "a gravity that was set on the Simulation has given way to the resource "
                 "ontic::bullet::Gravity; write that instead"};
}

btDiscreteDynamicsWorld& Simulation::world() noexcept { return engine_->world; }
std::size_t Simulation::size() const noexcept { return engine_->order.size(); }

btRigidBody* Simulation::body(Entity entity) noexcept {
    const auto found = engine_->records.find(entity);
    return found != engine_->records.end() ? found->second.body.get() : nullptr;
}

Entity Simulation::entity(const btRigidBody& body) const noexcept {
    const Record* record = engine_->record_of(&body);
    return record != nullptr ? record->entity : Entity{};
}

void Simulation::Engine::find_contacts() {
    std::swap(touches, earlier_touches);
    touches.clear();
    for (int i = 0; i != dispatcher.getNumManifolds(); ++i) {
        const btPersistentManifold& pair = *dispatcher.getManifoldByIndexInternal(i);
        const Record* a = record_of(pair.getBody0());
        const Record* b = record_of(pair.getBody1());
        if (pair.getNumContacts() == 0 || a == nullptr || b == nullptr) continue;
        const btManifoldPoint& first = pair.getContactPoint(0);
        Contact contact{a->entity, b->entity, true, from_bullet(first.getPositionWorldOnB()),
                        from_bullet(first.m_normalWorldOnB)};
        for (int point = 0; point != pair.getNumContacts(); ++point)
            contact.impulse += static_cast<float>(pair.getContactPoint(point).getAppliedImpulse());
        touches.push_back({std::minmax(a->number, b->number),
                           a->number < b->number ? contact : mirrored(contact)});
    }
    std::ranges::sort(touches, {}, &Touch::numbers);

    contacts.clear();
    const auto report = [&](const std::vector<Touch>& these, const std::vector<Touch>& unless,
                            bool began) {
        for (const Touch& touch : these) {
            if (std::ranges::binary_search(unless, touch.numbers, {}, &Touch::numbers)) continue;
            const Contact contact =
                began ? touch.contact : Contact{touch.contact.self, touch.contact.other};
            contacts.insert(contacts.end(), {contact, mirrored(contact)});
        }
    };
    report(earlier_touches, touches, false);
    report(touches, earlier_touches, true);
}

std::span<const Contact> Simulation::step(float seconds) {
    if (seconds < SIMD_EPSILON) return {}; // Bullet takes no step so short
    engine_->note_forces();
    engine_->world.stepSimulation(seconds, 0);
    engine_->keep_moving_bodies_awake();
    engine_->find_contacts();
    return engine_->contacts;
}

void Simulation::for_each_moved(void* context, void (*visit)(void*, Entity, const State&, State&)) {
    for (Record* record : engine_->order) {
        if (record->build.motion != Motion::dynamic) continue;
        const btRigidBody& body = *record->body;
        const btQuaternion turn = body.getOrientation();
        const Vector axis = from_bullet({turn.x(), turn.y(), turn.z()});
        const State now{{from_bullet(body.getCenterOfMassPosition()),
                         {axis.x, axis.y, axis.z, static_cast<float>(turn.w())}},
                        from_bullet(body.getLinearVelocity()),
                        from_bullet(body.getAngularVelocity())};
        const State before = std::exchange(record->simulated, now);
        if (body.isActive() || now.pose != before.pose || now.velocity != before.velocity ||
            now.spin != before.spin) {
            visit(context, record->entity, now, record->seen);
        }
    }
}

} // namespace ontic::bullet
