#include "bullet_engine.hpp"

#include <algorithm>

// Bullet stops a body that has been slower than 0.8 m/s and 1 rad/s for two seconds, which ends any
// slow drift, roll or swing. Lower limits would not do, because its solver makes motion of its own
// that only sleep ends: left awake, a tall stack sways until it falls, and a capsule rolls off a
// level floor. So Bullet's rule stays, and sleep is put off for a body whose motion is real:
//
// - One that nothing holds has no such noise, so any speed is real.
// - One that hangs from a constraint is moving unless it is slow.
// - One that lies on others has settled once it is slow relative to them, which a swaying stack
//   is. It moves again only for a cause: a knock, a force, or a way downhill.

namespace ontic::bullet {

namespace {

// These are parts of the body's radius, or of a metre if that is less. Speeds are for a second.
constexpr btScalar slow = 0.02F;
constexpr btScalar standstill = 1e-6F; // the speed that is only rounding
constexpr btScalar downhill = 0.0005F;
constexpr btScalar sag = 0.02F; // how far the dynamic bodies under it may give

/// The seconds for which a body must not have moved. A swing takes less to turn round.
constexpr btScalar pause = 0.5F;

/// A game that sets these has said when the body is to sleep.
bool has_own_thresholds(const btRigidBody& body) {
    static const btRigidBody::btRigidBodyConstructionInfo usual{0, nullptr, nullptr};
    return body.getLinearSleepingThreshold() != usual.m_linearSleepingThreshold ||
           body.getAngularSleepingThreshold() != usual.m_angularSleepingThreshold;
}

bool presses(const btPersistentManifold& pair) {
    for (int i = 0; i != pair.getNumContacts(); ++i) {
        if (pair.getContactPoint(i).getAppliedImpulse() > 0) return true;
    }
    return false;
}

/// At most how fast a point of the body would move if these were its velocities.
btScalar speed_of(const btRigidBody& body, const btVector3& velocity, const btVector3& spin) {
    return velocity.length() + spin.length() * body.getCollisionShape()->getAngularMotionDisc();
}

btScalar speed_relative_to(const btRigidBody& body, const btCollisionObject* object) {
    const btRigidBody* other = btRigidBody::upcast(object);
    if (other == nullptr)
        return speed_of(body, body.getLinearVelocity(), body.getAngularVelocity());
    const btVector3 offset = body.getCenterOfMassPosition() - other->getCenterOfMassPosition();
    return speed_of(body, body.getLinearVelocity() - other->getVelocityInLocalPoint(offset),
                    body.getAngularVelocity() - other->getAngularVelocity());
}

bool really_moves(const btRigidBody& body, Rest& rest) {
    const btScalar unit = std::min<btScalar>(body.getCollisionShape()->getAngularMotionDisc(), 1);
    const btVector3& velocity = body.getLinearVelocity();
    const btVector3& spin = body.getAngularVelocity();
    const btScalar speed = speed_of(body, velocity, spin);
    const btScalar gain = speed - std::exchange(rest.speed, speed);
    if (rest.step.hangs || !rest.step.lies) {
        const btVector3 none{0, 0, 0};
        const btScalar undamped = speed_of(body, body.getLinearDamping() == 0 ? velocity : none,
                                           body.getAngularDamping() == 0 ? spin : none);
        rest.settled = false;
        return speed > slow * unit || (!rest.step.hangs && undamped > standstill * unit);
    }
    const btVector3& position = body.getCenterOfMassPosition();
    const btVector3& down = body.getGravity();
    const btScalar descent = (rest.step.cushioned ? sag : downhill) * unit;
    if (rest.step.slip <= slow * unit) {
        rest.settled = true;
        rest.position = position;
    } else if (gain > slow * unit || rest.step.forced ||
               (position - rest.position).dot(down) > descent * down.length()) {
        rest.settled = false;
    }
    return !rest.settled;
}

} // namespace

void Simulation::Engine::note_forces() {
    for (Record* record : order) {
        const btRigidBody& body = *record->body;
        record->rest.step = {.forced =
                                 !body.getTotalForce().isZero() || !body.getTotalTorque().isZero()};
    }
}

void Simulation::Engine::keep_moving_bodies_awake() {
    const auto lies_on = [&](const btCollisionObject* object, const btCollisionObject* other) {
        Record* record = object->isActive() ? record_of(object) : nullptr;
        if (record == nullptr) return;
        Rest::Step& step = record->rest.step;
        step.lies = true;
        step.cushioned = step.cushioned || !other->isStaticOrKinematicObject();
        step.slip = std::max(step.slip, speed_relative_to(*record->body, other));
    };
    for (int i = 0; i != dispatcher.getNumManifolds(); ++i) {
        const btPersistentManifold& pair = *dispatcher.getManifoldByIndexInternal(i);
        if (!presses(pair)) continue;
        lies_on(pair.getBody0(), pair.getBody1());
        lies_on(pair.getBody1(), pair.getBody0());
    }
    for (int i = 0; i != world.getNumConstraints(); ++i) {
        const btTypedConstraint& joint = *world.getConstraint(i);
        for (const btRigidBody* body : {&joint.getRigidBodyA(), &joint.getRigidBodyB()}) {
            // Without weight, joined bodies may drift together.
            Record* record = body->getGravity().isZero() ? nullptr : record_of(body);
            if (record != nullptr && joint.isEnabled()) record->rest.step.hangs = true;
        }
    }
    for (Record* record : order) {
        btRigidBody& body = *record->body;
        if (record->build.motion != Motion::dynamic || !body.isActive() ||
            has_own_thresholds(body) || !really_moves(body, record->rest))
            continue;
        body.setActivationState(ACTIVE_TAG);
        body.setDeactivationTime(std::min(body.getDeactivationTime(), gDeactivationTime - pause));
    }
}

} // namespace ontic::bullet
