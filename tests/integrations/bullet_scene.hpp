#pragma once

#include "support/results.hpp"

#include <ontic/integrations/bullet.hpp>
#ifdef TEST_HAS_ENTT
#include <ontic/adapters/entt.hpp>
#endif

#include <btBulletDynamicsCommon.h>

#include <array>

namespace bullet_test {

/// The game's own.
struct Place {
    std::array<float, 3> at = {};
    std::array<float, 4> turn = {0, 0, 0, 1};
    float scale = 2;
};
/// One that can't hold a rotation.
struct Point {
    float x, y, z;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::tracked);
};

} // namespace bullet_test

template <>
struct ontic::bullet::Placement<bullet_test::Place> {
    static Pose get(const bullet_test::Place& place) {
        return {{place.at[0], place.at[1], place.at[2]},
                {place.turn[0], place.turn[1], place.turn[2], place.turn[3]}};
    }
    static void set(bullet_test::Place& place, const Pose& pose) {
        place.at = {pose.position.x, pose.position.y, pose.position.z};
        place.turn = {pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w};
    }
};
template <>
struct ontic::bullet::Placement<bullet_test::Point> {
    static Pose get(const bullet_test::Point& point) { return {{point.x, point.y, point.z}}; }
    static void set(bullet_test::Point& point, const Pose& pose) {
        point = {pose.position.x, pose.position.y, pose.position.z};
    }
};

namespace bullet_test {

using namespace test;
using ontic::Entity;
using ontic::bullet::Contact;
using ontic::bullet::Gravity;
using ontic::bullet::Motion;
using ontic::bullet::Shape;
using ontic::bullet::Simulation;
using ontic::bullet::Vector;
using Body = ontic::bullet::Body<Place>;

struct Thing {
    Place place;
    Body body = {};
};

inline constexpr float step = 1.F / 60;
inline const Thing ground{{{0, -1, 0}}, {Shape::box({50, 1, 50}), Motion::fixed}};

template <class Backend>
class Scene : public ::testing::Test {
protected:
    Scene() {
        ontic::set_resource(backend, Simulation{}).value();
        ontic::bullet::add_systems<Place>(schedule);
    }

    Entity spawn(const Thing& thing) {
        return ontic::entity_of(backend, ontic::spawn_into(backend, thing).value());
    }
    Place& place(Entity entity) { return *ontic::find<Place>(backend, entity); }
    Body& body(Entity entity) { return *ontic::find<Body>(backend, entity); }
    Simulation& simulation() { return *ontic::resource<Simulation>(backend); }
    btRigidBody& native(Entity entity) { return *simulation().body(entity); }
    void run(int steps) {
        while (steps-- != 0) schedule.run(step).value();
    }

    Backend backend;
    ontic::Schedule<Backend> schedule{backend};
    Entity floor = spawn(ground);
};

using Backends = ::testing::Types<ontic::World
#ifdef TEST_HAS_ENTT
                                  ,
                                  entt::registry
#endif
                                  >;

} // namespace bullet_test
