#include "bullet_engine.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <tuple>

// Keeping Bullet's bodies like the entities.

namespace ontic::bullet {

namespace {

bool all_finite(std::initializer_list<float> numbers) {
    return std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); });
}

const char* fault_in(const auto& build, const auto& state) {
    const auto [x, y, z, w] = state.pose.rotation;
    const Vector size = build.shape.size;
    if (!finite(state.pose.position) || !all_finite({x, y, z, w}))
        return "its transform is not finite";
    if (!std::isnormal(x * x + y * y + z * z + w * w)) return "its rotation has no length";
    if (!finite(state.velocity) || !finite(state.spin)) return "its velocity or spin is not finite";
    if (!finite(size) || std::min({size.x, size.y, size.z}) <= 0)
        return "its shape needs sizes above 0";
    if (!all_finite({build.friction, build.restitution}) ||
        std::min(build.friction, build.restitution) < 0)
        return "its friction or restitution is negative or not finite";
    if (build.motion == Motion::dynamic && !(std::isnormal(build.mass) && build.mass > 0))
        return "a dynamic body needs a mass above 0";
    if (!std::isfinite(build.gravity_scale) || !finite(build.own_gravity))
        return "its gravity_scale or own_gravity is not finite";
    if (build.motion > Motion::fixed || build.shape.form > Shape::Form::capsule)
        return "its motion or its shape's form is an unknown number";
    return nullptr;
}

btTransform to_bullet(const Pose& pose) {
    const auto [x, y, z, w] = pose.rotation;
    return btTransform{btQuaternion{x, y, z, w}, bullet::to_bullet(pose.position)};
}

} // namespace

Simulation::Engine::~Engine() {
    while (!order.empty()) {
        remove(*order.back());
        order.pop_back();
    }
}

Simulation::Record* Simulation::Engine::record_of(const btCollisionObject* object) const {
    const auto found = by_body.find(object);
    return found != by_body.end() ? found->second : nullptr;
}

void Simulation::Engine::add(Record& record) {
    order.push_back(&record);
    record.number = added++;
    record.body = std::make_unique<btRigidBody>(0.F, nullptr, nullptr);
    by_body[record.body.get()] = &record;
    record.body->setCenterOfMassTransform(to_bullet(record.wanted.pose));
    record.build = record.wanted_build;
    build(record, nullptr);
    record.seen = record.simulated = record.wanted;
    wake_around(record);
}

void Simulation::Engine::update(Record& record) {
    btRigidBody& body = *record.body;
    const State& wanted = record.wanted;
    const bool changes = record.wanted_build != record.build || wanted.pose != record.seen.pose;
    if (record.wanted_build != record.build) {
        const Build before = std::exchange(record.build, record.wanted_build);
        build(record, &before);
    }
    if (wanted.pose != record.seen.pose) {
        // Bullet works out a kinematic body's velocity from where it was at the last step.
        body.setWorldTransform(to_bullet(wanted.pose));
        if (record.build.motion != Motion::kinematic) {
            body.setInterpolationWorldTransform(body.getWorldTransform());
            body.updateInertiaTensor();
            body.activate();
        }
        if (body.isInWorld()) world.updateSingleAabb(&body);
    }
    if (record.build.motion == Motion::dynamic && wanted.velocity != record.seen.velocity) {
        body.setLinearVelocity(bullet::to_bullet(wanted.velocity));
        body.activate();
    }
    if (record.build.motion == Motion::dynamic && wanted.spin != record.seen.spin) {
        body.setAngularVelocity(bullet::to_bullet(wanted.spin));
        body.activate();
    }
    record.seen = wanted;
    if (changes) wake_around(record);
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

void Simulation::Engine::disturb_neighbours() {
    const auto jumps = [](const Record* record) {
        return record != nullptr && record->wanted.pose != record->seen.pose &&
               record->build.motion != Motion::kinematic;
    };
    const auto changes = [&](const Record* record) {
        return record != nullptr &&
               (!record->offered || record->wanted_build != record->build || jumps(record));
    };
    if (std::ranges::none_of(order, changes)) return;
    for (int i = 0; i != dispatcher.getNumManifolds(); ++i) {
        btPersistentManifold& pair = *dispatcher.getManifoldByIndexInternal(i);
        const Record* a = record_of(pair.getBody0());
        const Record* b = record_of(pair.getBody1());
        if (changes(a)) pair.getBody1()->activate();
        if (changes(b)) pair.getBody0()->activate();
        if (jumps(a) || jumps(b)) pair.clearManifold();
    }
    for (int i = 0; i != world.getNumConstraints(); ++i) {
        btTypedConstraint& joint = *world.getConstraint(i);
        if (changes(record_of(&joint.getRigidBodyA()))) joint.getRigidBodyB().activate();
        if (changes(record_of(&joint.getRigidBodyB()))) joint.getRigidBodyA().activate();
    }
}

void Simulation::Engine::wake_around(const Record& record) {
    struct Waker final : btBroadphaseAabbCallback {
        bool process(const btBroadphaseProxy* entry) override {
            const auto* object = static_cast<const btCollisionObject*>(entry->m_clientObject);
            if (!object->isActive() &&
                (entry->m_collisionFilterGroup & own->m_collisionFilterMask) != 0 &&
                (own->m_collisionFilterGroup & entry->m_collisionFilterMask) != 0)
                object->activate();
            return true;
        }
        const btBroadphaseProxy* own = nullptr;
    } waker;
    waker.own = record.body->getBroadphaseHandle();
    if (record.build.motion == Motion::fixed && waker.own != nullptr)
        broadphase.aabbTest(waker.own->m_aabbMin, waker.own->m_aabbMax, waker);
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
    engine.disturb_neighbours();
    for (Record*& record : engine.order) {
        if (std::exchange(record->offered, false)) {
            engine.update(*record);
        } else {
            engine.remove(*std::exchange(record, nullptr));
        }
    }
    std::erase(engine.order, nullptr);
    engine.refresh_surfaces();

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
