#include "bullet_engine.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <tuple>

// Keeping Bullet's bodies like the entities.

namespace ontic::bullet {

namespace {

bool finite(std::initializer_list<float> numbers) {
    return std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); });
}
bool finite(Vector value) { return finite({value.x, value.y, value.z}); }

const char* fault_in(const auto& build, const auto& state) {
    const auto [x, y, z, w] = state.pose.rotation;
    const Vector size = build.shape.size;
    if (!finite(state.pose.position) || !finite({x, y, z, w})) return "its transform is not finite";
    if (!std::isnormal(x * x + y * y + z * z + w * w)) return "its rotation has no length";
    if (!finite(state.velocity) || !finite(state.spin)) return "its velocity or spin is not finite";
    if (!finite(size) || std::min({size.x, size.y, size.z}) <= 0)
        return "its shape needs sizes above 0";
    if (!finite({build.friction, build.restitution}) ||
        std::min(build.friction, build.restitution) < 0)
        return "its friction or restitution is negative or not finite";
    if (build.motion == Motion::dynamic && !(std::isnormal(build.mass) && build.mass > 0))
        return "a dynamic body needs a mass above 0";
    return nullptr;
}

btTransform to_bullet(const Pose& pose) {
    const auto [x, y, z, w] = pose.rotation;
    return btTransform{btQuaternion{x, y, z, w}, bullet::to_bullet(pose.position)};
}

std::unique_ptr<btCollisionShape> make_shape(const Shape& shape) {
    if (shape.form == Shape::Form::sphere) return std::make_unique<btSphereShape>(shape.size.x);
    if (shape.form == Shape::Form::capsule)
        return std::make_unique<btCapsuleShape>(shape.size.x, shape.size.y);
    return std::make_unique<btBoxShape>(bullet::to_bullet(shape.size));
}

/// Makes a body that is in no world what its record wants.
void construct(auto& record) {
    const auto& build = record.build = record.wanted_build;
    btRigidBody& body = *record.body;
    record.shape = make_shape(build.shape);
    const btScalar mass = build.motion == Motion::dynamic ? build.mass : 0;
    btVector3 inertia{0, 0, 0};
    if (mass != 0) record.shape->calculateLocalInertia(mass, inertia);
    body.setCollisionShape(record.shape.get());
    body.setCollisionFlags(body.getCollisionFlags() & ~btCollisionObject::CF_KINEMATIC_OBJECT);
    body.setMassProps(mass, inertia);
    body.updateInertiaTensor();
    body.setFriction(build.friction);
    body.setRestitution(build.restitution);
    const bool kinematic = build.motion == Motion::kinematic;
    if (kinematic)
        body.setCollisionFlags(body.getCollisionFlags() | btCollisionObject::CF_KINEMATIC_OBJECT);
    body.setLinearVelocity(bullet::to_bullet(mass != 0 ? record.wanted.velocity : Vector{}));
    body.setAngularVelocity(bullet::to_bullet(mass != 0 ? record.wanted.spin : Vector{}));
    body.setDeactivationTime(0);
}

void enter(btDiscreteDynamicsWorld& world, btRigidBody& body) {
    body.forceActivationState(body.isKinematicObject() ? DISABLE_DEACTIVATION : ACTIVE_TAG);
    world.addRigidBody(&body);
}

} // namespace

Simulation::Engine::~Engine() {
    while (!order.empty()) {
        remove(*order.back());
        order.pop_back();
    }
}

const Simulation::Record* Simulation::Engine::record_of(const btCollisionObject* object) const {
    const auto found = by_body.find(object);
    return found != by_body.end() ? found->second : nullptr;
}

void Simulation::Engine::add(Record& record) {
    order.push_back(&record);
    record.number = added++;
    record.shape = make_shape(record.wanted_build.shape);
    record.body = std::make_unique<btRigidBody>(0.F, nullptr, record.shape.get());
    by_body[record.body.get()] = &record;
    record.body->setCenterOfMassTransform(to_bullet(record.wanted.pose));
    construct(record);
    enter(world, *record.body);
    record.seen = record.simulated = record.wanted;
}

void Simulation::Engine::update(Record& record) {
    btRigidBody& body = *record.body;
    const State& wanted = record.wanted;
    const bool rebuilt = record.wanted_build != record.build;
    if (rebuilt) {
        world.removeRigidBody(&body);
        construct(record);
        enter(world, body);
    }
    if (wanted.pose != record.seen.pose) {
        // Bullet works out a kinematic body's velocity from where it was at the last step.
        body.setWorldTransform(to_bullet(wanted.pose));
        if (record.build.motion != Motion::kinematic) {
            body.setInterpolationWorldTransform(body.getWorldTransform());
            body.updateInertiaTensor();
            broadphase.getOverlappingPairCache()->cleanProxyFromPairs(body.getBroadphaseHandle(),
                                                                      &dispatcher);
            body.activate();
        }
        world.updateSingleAabb(&body);
    }
    if (record.build.motion == Motion::dynamic &&
        (wanted.velocity != record.seen.velocity || wanted.spin != record.seen.spin)) {
        body.setLinearVelocity(bullet::to_bullet(wanted.velocity));
        body.setAngularVelocity(bullet::to_bullet(wanted.spin));
        body.activate();
    }
    record.seen = wanted;
}

void Simulation::Engine::remove(Record& record) {
    if (btRigidBody* body = record.body.get()) {
        for (int i = world.getNumConstraints(); i-- != 0;) {
            btTypedConstraint& joint = *world.getConstraint(i);
            if (&joint.getRigidBodyA() != body && &joint.getRigidBodyB() != body) continue;
            world.removeConstraint(&joint);
            joint.getRigidBodyA().activate();
            joint.getRigidBodyB().activate();
        }
        world.removeRigidBody(body);
        by_body.erase(body);
    }
    records.erase(Entity{record.entity});
}

void Simulation::Engine::wake_neighbours() {
    if (disturbed.empty()) return;
    std::ranges::sort(disturbed);
    for (int i = 0; i != dispatcher.getNumManifolds(); ++i) {
        const btPersistentManifold& pair = *dispatcher.getManifoldByIndexInternal(i);
        if (std::ranges::binary_search(disturbed, pair.getBody0())) pair.getBody1()->activate();
        if (std::ranges::binary_search(disturbed, pair.getBody1())) pair.getBody0()->activate();
    }
    disturbed.clear();
}

void Simulation::offer(Entity entity, const Build& build, const State& state) {
    Engine& engine = *engine_;
    if (const char* fault = fault_in(build, state)) {
        if (engine.fault == nullptr)
            std::tie(engine.faulty, engine.fault) = std::pair{entity, fault};
        return;
    }
    Record& record = engine.records[entity];
    record.entity = entity;
    if (!std::exchange(record.offered, true) && !record.body) engine.arrivals.push_back(&record);
    record.wanted_build = build;
    record.wanted = state;
}

Result<void> Simulation::commit() {
    Engine& engine = *engine_;
    for (const Record* record : engine.order) {
        const bool leaves =
            !record->offered || record->wanted_build != record->build ||
            (record->wanted.pose != record->seen.pose && record->build.motion != Motion::kinematic);
        if (leaves) engine.disturbed.push_back(record->body.get());
    }
    engine.wake_neighbours();
    for (Record*& record : engine.order) {
        if (std::exchange(record->offered, false)) {
            engine.update(*record);
        } else {
            engine.remove(*std::exchange(record, nullptr));
        }
    }
    std::erase(engine.order, nullptr);

    std::ranges::sort(engine.arrivals, {}, [](const Record* record) {
        const Vector& at = record->wanted.pose.position;
        return std::tuple{at.y, at.x, at.z, record->entity};
    });
    for (Record* record : std::exchange(engine.arrivals, {})) {
        record->offered = false;
        engine.add(*record);
    }
    const char* fault = std::exchange(engine.fault, nullptr);
    if (fault == nullptr) return {};
    return Error::join(
        ErrorCode::invalid_argument,
        {"the Body of ", detail::EntityText{engine.faulty}.view(), " is left out: ", fault});
}

} // namespace ontic::bullet
