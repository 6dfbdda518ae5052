#include "bullet_engine.hpp"

#include <algorithm>

// Giving a Bullet body what its `Body` says. Each setting is written only when its own member has
// changed, since the game may have set it on the Bullet body meanwhile.

namespace ontic::bullet {

namespace {

struct CollisionFilter {
    int group = 0;
    int mask = 0;
    bool operator==(const CollisionFilter&) const = default;
};

CollisionFilter filter_of(const auto& build) {
    const std::uint32_t usual = build.motion == Motion::dynamic ? dynamic_group : static_group;
    return {static_cast<int>(build.group != 0 ? build.group : usual), static_cast<int>(build.mask)};
}

/// The filter that a body in the world is to have.
CollisionFilter next_filter(CollisionFilter filter, const auto& before, const auto& now) {
    if (now.group != before.group || filter.group == filter_of(before).group)
        filter.group = filter_of(now).group;
    if (now.mask != before.mask) filter.mask = filter_of(now).mask;
    return filter;
}

bool has_usual_gravity(const auto& build) {
    return build.gravity_scale == 1 && build.own_gravity == Vector{};
}

btVector3 gravity_of(const auto& build, const btVector3& everywhere) {
    return everywhere * build.gravity_scale + to_bullet(build.own_gravity);
}

void set_body_gravity(btRigidBody& body, const auto& build, const btVector3& everywhere) {
    // The flag keeps it if the game takes the body out of the world and adds it again.
    const int flags = body.getFlags() & ~BT_DISABLE_WORLD_GRAVITY;
    body.setFlags(has_usual_gravity(build) ? flags : flags | BT_DISABLE_WORLD_GRAVITY);
    body.setGravity(gravity_of(build, everywhere));
}

std::unique_ptr<btCollisionShape> make_shape(const Shape& shape) {
    if (shape.form == Shape::Form::sphere) return std::make_unique<btSphereShape>(shape.size.x);
    if (shape.form == Shape::Form::capsule)
        return std::make_unique<btCapsuleShape>(shape.size.x, shape.size.y);
    return std::make_unique<btBoxShape>(to_bullet(shape.size));
}

void set_mass(btRigidBody& body, const auto& build) {
    const btScalar mass = build.motion == Motion::dynamic ? build.mass : 0;
    btVector3 inertia{0, 0, 0};
    if (mass != 0) body.getCollisionShape()->calculateLocalInertia(mass, inertia);
    body.setMassProps(mass, inertia);
    body.updateInertiaTensor();
}

void set_motion(btRigidBody& body, Motion motion, const auto& state) {
    const int flags = body.getCollisionFlags() & ~btCollisionObject::CF_KINEMATIC_OBJECT;
    body.setCollisionFlags(
        motion == Motion::kinematic ? flags | btCollisionObject::CF_KINEMATIC_OBJECT : flags);
    body.setLinearVelocity(to_bullet(motion == Motion::dynamic ? state.velocity : Vector{}));
    body.setAngularVelocity(to_bullet(motion == Motion::dynamic ? state.spin : Vector{}));
}

void set_activation(auto& record, const auto* before) {
    btRigidBody& body = *record.body;
    const Motion motion = record.build.motion;
    if (before != nullptr && before->motion == Motion::dynamic)
        record.activation = body.getActivationState();
    if (before == nullptr || before->can_sleep != record.build.can_sleep)
        record.activation = record.build.can_sleep ? ACTIVE_TAG : DISABLE_DEACTIVATION;
    if (motion == Motion::dynamic) {
        body.forceActivationState(record.activation);
        body.activate();
    } else if (before == nullptr || before->motion != motion) {
        body.forceActivationState(motion == Motion::fixed ? ISLAND_SLEEPING : DISABLE_DEACTIVATION);
    }
}

} // namespace

void Simulation::Engine::build(Record& record, const Build* before) {
    btRigidBody& body = *record.body;
    const Build& now = record.build;
    const auto changed = [&](auto... member) {
        return before == nullptr || ((before->*member != now.*member) || ...);
    };

    // Only a new entry in the world makes Bullet look at a body's shape, motion and filter again.
    CollisionFilter filter = filter_of(now);
    bool enters = before == nullptr;
    if (const btBroadphaseProxy* entry = body.getBroadphaseHandle(); entry != nullptr && !enters) {
        const CollisionFilter present{entry->m_collisionFilterGroup, entry->m_collisionFilterMask};
        filter = next_filter(present, *before, now);
        enters = filter != present || changed(&Build::shape, &Build::motion);
        if (enters) world.removeRigidBody(&body);
    }

    if (changed(&Build::shape)) {
        record.shape = make_shape(now.shape);
        body.setCollisionShape(record.shape.get());
    }
    if (changed(&Build::shape, &Build::motion, &Build::mass)) set_mass(body, now);
    if (changed(&Build::motion)) set_motion(body, now.motion, record.wanted);
    if (changed(&Build::friction)) body.setFriction(now.friction);
    if (changed(&Build::restitution)) body.setRestitution(now.restitution);
    if (changed(&Build::gravity_scale, &Build::own_gravity))
        set_body_gravity(body, now, world.getGravity());
    set_activation(record, before);

    if (enters) {
        const btVector3 gravity = body.getGravity();
        world.addRigidBody(&body, filter.group, filter.mask);
        body.setGravity(gravity);
    } else if (changed(&Build::friction, &Build::restitution)) {
        resurfaced.push_back(&body);
    }
}

void Simulation::Engine::refresh_surfaces() {
    if (resurfaced.empty()) return;
    std::ranges::sort(resurfaced);
    for (int i = 0; i != dispatcher.getNumManifolds(); ++i) {
        btPersistentManifold& pair = *dispatcher.getManifoldByIndexInternal(i);
        const btCollisionObject* a = pair.getBody0();
        const btCollisionObject* b = pair.getBody1();
        if (!std::ranges::binary_search(resurfaced, a) &&
            !std::ranges::binary_search(resurfaced, b))
            continue;
        for (int k = 0; k != pair.getNumContacts(); ++k) {
            btManifoldPoint& point = pair.getContactPoint(k);
            point.m_combinedFriction = gCalculateCombinedFrictionCallback(a, b);
            point.m_combinedRestitution = gCalculateCombinedRestitutionCallback(a, b);
        }
    }
    resurfaced.clear();
}

btBroadphasePair* Simulation::Engine::Pairs::addOverlappingPair(btBroadphaseProxy* a,
                                                                btBroadphaseProxy* b) {
    const auto immovable = [&](const btBroadphaseProxy* entry) {
        const auto* object = static_cast<const btCollisionObject*>(entry->m_clientObject);
        return object->isStaticOrKinematicObject() && engine->record_of(object) != nullptr;
    };
    if (immovable(a) && immovable(b)) return nullptr;
    return btHashedOverlappingPairCache::addOverlappingPair(a, b);
}

void Simulation::Engine::World::setGravity(const btVector3& gravity) {
    const btVector3 before = std::exchange(m_gravity, gravity);
    if (gravity == before) return;
    for (int i = 0; i != m_collisionObjects.size(); ++i) {
        btRigidBody* body = btRigidBody::upcast(m_collisionObjects[i]);
        if (body == nullptr) continue;
        const Record* record = engine->record_of(body);
        const bool usual = record == nullptr || has_usual_gravity(record->build);
        const bool set_by_game =
            (usual && (body->getFlags() & BT_DISABLE_WORLD_GRAVITY) != 0) ||
            (record != nullptr && body->getGravity() != gravity_of(record->build, before));
        if (set_by_game) continue;
        const btVector3 next = usual ? gravity : gravity_of(record->build, gravity);
        if (next == body->getGravity()) continue;
        body->setGravity(next);
        body->activate();
    }
}

} // namespace ontic::bullet
