#include "bullet_scene.hpp"

#include <deque>
#include <limits>
#include <vector>

namespace bullet_test {

template <class Backend>
using Bullet = Scene<Backend>;
TYPED_TEST_SUITE(Bullet, Backends, );

/// The same sort of scene, written against Bullet alone.
struct Direct {
    Direct() { world.setGravity({0, -9.81F, 0}); }
    Direct(const Direct&) = delete;
    Direct& operator=(const Direct&) = delete;
    ~Direct() {
        for (btRigidBody& body : bodies) world.removeRigidBody(&body);
    }

    void add_box(const btVector3& at, const btVector3& half, float mass) {
        btRigidBody::btRigidBodyConstructionInfo info{mass, nullptr, &shapes.emplace_back(half)};
        if (mass != 0) shapes.back().calculateLocalInertia(mass, info.m_localInertia);
        info.m_startWorldTransform.setOrigin(at);
        world.addRigidBody(&bodies.emplace_back(info));
        if (mass != 0) bodies.back().setActivationState(DISABLE_DEACTIVATION);
    }

    std::deque<btBoxShape> shapes;
    std::deque<btRigidBody> bodies;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

TYPED_TEST(Bullet, AStackOfBoxesFallsExactlyAsInBulletItself) {
    Direct direct;
    direct.add_box({0, -1, 0}, {50, 1, 50}, 0);
    std::vector<Entity> boxes;
    for (int i = 0; i != 8; ++i) {
        const auto level = static_cast<float>(i);
        const Place place{{0.22F * level, 1 + 1.25F * level, 0.05F * level}};
        direct.add_box({place.at[0], place.at[1], place.at[2]}, {0.5F, 0.5F, 0.5F}, 1);
        boxes.push_back(this->spawn({place, {.can_sleep = false}}));
    }
    for (int frame = 0; frame != 400; ++frame) {
        direct.world.stepSimulation(step, 0);
        this->run(1);
        for (std::size_t i = 0; i != boxes.size(); ++i) {
            const btVector3 at = direct.bodies[i + 1].getCenterOfMassPosition();
            const btQuaternion turn = direct.bodies[i + 1].getOrientation();
            ASSERT_EQ(this->place(boxes[i]).at, (std::array{at.x(), at.y(), at.z()}))
                << "frame " << frame;
            ASSERT_EQ(this->place(boxes[i]).turn,
                      (std::array{turn.x(), turn.y(), turn.z(), turn.w()}));
        }
    }
    EXPECT_NEAR(this->place(boxes.back()).at[1], 0.5, 0.05) << "the stack has toppled";
    EXPECT_EQ(this->place(boxes.back()).scale, 2);
}

TYPED_TEST(Bullet, TeleportingOrDestroyingABodyWakesWhatLayOnIt) {
    const Entity bottom = this->spawn({{{0, 0.5F, 0}}});
    const Entity middle = this->spawn({{{0, 1.5F, 0}}});
    const Entity top = this->spawn({{{0, 2.5F, 0}}});
    this->run(240);
    ASSERT_FALSE(this->simulation().body(top)->isActive());

    this->place(bottom).at = {10, 5, 0};
    this->run(1);
    EXPECT_NEAR(this->place(bottom).at[1], 5, 0.01);
    this->run(300);
    EXPECT_NEAR(this->place(bottom).at[0], 10, 0.05);
    EXPECT_NEAR(this->place(bottom).at[1], 0.5, 0.05);
    EXPECT_NEAR(this->place(top).at[1], 1.5, 0.05);

    ASSERT_TRUE(ok(ontic::remove_from(this->backend, middle)));
    this->run(120);
    EXPECT_NEAR(this->place(top).at[1], 0.5, 0.05);
    EXPECT_EQ(this->simulation().size(), 3U);
    EXPECT_EQ(this->simulation().body(middle), nullptr);
}

TYPED_TEST(Bullet, DestroyingAnAnchorRemovesItsConstraintAndWakesWhatHungFromIt) {
    const Entity anchor = this->spawn({{{0, 5, 0}}, {.motion = Motion::fixed}});
    const Entity lamp = this->spawn({{{0, 3, 0}}});
    this->run(1);
    Simulation& physics = this->simulation();
    btPoint2PointConstraint rope{*physics.body(anchor), *physics.body(lamp), {0, -1, 0}, {0, 1, 0}};
    physics.world().addConstraint(&rope);
    this->run(300);
    EXPECT_NEAR(this->place(lamp).at[1], 3, 0.05);
    EXPECT_EQ(physics.entity(rope.getRigidBodyB()), lamp);
    ontic::remove_from(this->backend, anchor).value();
    this->run(120);
    EXPECT_EQ(physics.world().getNumConstraints(), 0);
    EXPECT_NEAR(this->place(lamp).at[1], 0.5, 0.05);
}

TYPED_TEST(Bullet, AKinematicBodyCarriesADynamicOne) {
    const Entity lift = this->spawn({{{0, 3, 0}}, {Shape::box({3, 0.5F, 3}), Motion::kinematic}});
    const Entity cargo = this->spawn({{{0, 4, 0}}});
    this->run(200);
    for (int i = 0; i != 240; ++i) {
        this->place(lift).at[0] += 0.5F * step;
        this->run(1);
    }
    EXPECT_EQ(this->place(lift).at[1], 3);
    EXPECT_NEAR(this->place(cargo).at[0], 2, 0.15);
    EXPECT_NEAR(this->body(cargo).velocity.x, 0.5, 0.05);

    this->body(lift).motion = Motion::dynamic;
    this->run(200);
    EXPECT_NEAR(this->place(lift).at[1], 0.5, 0.05);
}

TYPED_TEST(Bullet, ContactsArriveAsEventsForBothEntities) {
    const auto reader = this->schedule.events().template reader<Contact>();
    const Entity ball = this->spawn({{{0, 2, 0}}, {Shape::sphere(0.5F)}});
    this->run(200);
    const std::vector<Contact> landing(reader.begin(), reader.end());
    ASSERT_EQ(landing.size(), 2U);
    EXPECT_TRUE(landing[0].self == this->floor && landing[0].other == ball &&
                landing[1].self == ball && landing[1].began);
    EXPECT_NEAR(landing[1].normal.y, 1, 0.01);
    EXPECT_NEAR(landing[1].point.y, 0, 0.1);

    this->body(ball).velocity.y = 5;
    this->run(10);
    EXPECT_GT(this->place(ball).at[1], 1);
    this->run(200);
    ASSERT_TRUE(ok(ontic::remove_from(this->backend, ball)));
    this->run(1);
    std::string story;
    for (const Contact& contact : reader) story += contact.began ? '+' : '-';
    EXPECT_EQ(story, "--++-") << "the last is the floor's alone, since the ball was gone by then";
}

TYPED_TEST(Bullet, ABodyThatMakesNoSenseIsAnErrorAndTheRestGoOn) {
    const Entity sound = this->spawn({{{5, 9, 0}}});
    const Entity odd = this->spawn({{{0, 9, 0}}, {.mass = 0}});
    EXPECT_TRUE(
        fails(this->schedule.run(step), ontic::ErrorCode::invalid_argument, "a mass above 0"));
    this->body(odd).mass = 1;
    this->place(odd).at[0] = std::numeric_limits<float>::quiet_NaN();
    EXPECT_TRUE(
        fails(this->schedule.run(step), ontic::ErrorCode::invalid_argument, "'bullet.push'"));
    EXPECT_TRUE(this->place(sound).at[1] < 9 && this->place(odd).at[1] == 9);
    this->place(odd).at[0] = 0;
    this->run(1);
    EXPECT_LT(this->place(odd).at[1], 9);

    ASSERT_TRUE(ok(ontic::erase<Body>(this->backend, odd)) &&
                ok(ontic::erase<Place>(this->backend, odd)));
    EXPECT_TRUE(
        fails(ontic::set(this->backend, odd, Body{}), ontic::ErrorCode::unmet_need, "Place"));
}

TYPED_TEST(Bullet, AMoveBetweenPushAndPullIsKept) {
    const Entity box = this->spawn({{{0, 9, 0}}});
    this->schedule.add("warp", [&] { this->place(box).at = {7, 20, 0}; })
        .after("bullet.step")
        .before("bullet.pull")
        .run_if([](ontic::Time time) { return time.frame == 3; });
    this->run(6);
    EXPECT_EQ(this->place(box).at[0], 7);
    EXPECT_NEAR(this->place(box).at[1], 19.97, 0.02);
}

TEST(BulletOnWorld, ATransformWithoutRotationIsNoTeleportAndSleepersAreNotWritten) {
    struct Marble {
        Point point;
        ontic::bullet::Body<Point> body;
    };
    ontic::World world;
    ontic::set_resource(world, Simulation{{0, 0, 0}}).value();
    ontic::Schedule schedule{world};
    ontic::bullet::add_systems<Point>(schedule);
    const Entity spinning = world.spawn(Marble{{0, 0, 0}, {.spin = {0, 3, 0}}});
    world.spawn(Marble{{9, 0, 0}, {}});
    for (int i = 0; i != 150; ++i) {
        world.clear_changes();
        schedule.run(step).value();
    }
    const btQuaternion turn = ontic::resource<Simulation>(world)->body(spinning)->getOrientation();
    EXPECT_NEAR(turn.getAngleShortestPath(), 7.5 - 2 * SIMD_PI, 0.01);
    EXPECT_EQ(std::ranges::distance(ontic::query<Entity, ontic::Changed<Point>>(world)), 1);
}

} // namespace bullet_test
