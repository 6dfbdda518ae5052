#include "bullet_scene.hpp"

#include <cmath>
#include <vector>

namespace bullet_test {

class BulletSleep : public Scene<ontic::World> {
protected:
    void switch_gravity_off() { simulation().set_gravity({0, 0, 0}).value(); }
    bool sleeps(Entity entity) { return !native(entity).isActive(); }
};

TEST_F(BulletSleep, ADriftOrSpinInZeroGravityGoesOnHoweverSlow) {
    switch_gravity_off();
    const Entity fast = spawn({{{0, 5, 0}}, {.velocity = {0.5F, 0, 0}}});
    const Entity slow = spawn({{{0, 5, 5}}, {.velocity = {0.001F, 0, 0}}});
    const Entity turning = spawn({{{0, 5, 10}}, {.spin = {0, 0.001F, 0}}});
    const Entity still = spawn({{{0, 5, 15}}});
    run(600);
    EXPECT_NEAR(place(fast).at[0], 5, 0.001);
    EXPECT_NEAR(place(slow).at[0], 0.01, 0.00001);
    EXPECT_NEAR(body(turning).spin.y, 0.001, 0.00001);
    EXPECT_TRUE(sleeps(still));
}

TEST_F(BulletSleep, AWallThatComesIntoASleeperPushesItOut) {
    const std::array crates = {spawn({{{0, 0.5F, 0}}}), spawn({{{0, 0.5F, 5}}}),
                               spawn({{{0, 0.5F, 10}}}), spawn({{{0, 0.5F, 15}}})};
    const Entity bystander = spawn({{{0, 0.5F, 20}}});
    const Entity moved = spawn({{{9, 0.5F, 0}}, {.motion = Motion::fixed}});
    const Entity hardened = spawn({{{0.7F, 0.5F, 5}}, {.motion = Motion::fixed, .mask = 0}});
    const Entity grown = spawn({{{2, 0.5F, 10}}, {.motion = Motion::fixed}});
    run(240);
    for (const Entity crate : crates) ASSERT_TRUE(sleeps(crate));

    place(moved).at[0] = 0.7F;
    body(hardened).mask = ~0U;
    body(grown).shape = Shape::box({1.8F, 0.5F, 0.5F});
    spawn({{{0.7F, 0.5F, 15}}, {.motion = Motion::fixed}});
    spawn({{{0.7F, 0.5F, 20}}, {.motion = Motion::fixed, .mask = 0}});
    run(60);
    for (const Entity crate : crates)
        EXPECT_NEAR(place(crate).at[0], -0.3, 0.05) << place(crate).at[2];
    EXPECT_TRUE(sleeps(bystander));
}

TEST_F(BulletSleep, ABodyFallsInWeakGravity) {
    simulation().set_gravity({0, -0.001F, 0}).value();
    const Entity dust = spawn({{{0, 5, 0}}});
    run(600);
    EXPECT_NEAR(place(dust).at[1], 4.95, 0.001);
}

TEST_F(BulletSleep, ASleeperThatIsHitGentlyDriftsAway) {
    switch_gravity_off();
    const Entity target = spawn({{{0, 5, 0}}, {.shape = Shape::sphere(0.5F), .restitution = 1}});
    spawn({{{-2.5F, 5, 0}},
           {.shape = Shape::sphere(0.5F), .restitution = 1, .velocity = {0.5F, 0, 0}}});
    run(150);
    ASSERT_TRUE(sleeps(target));
    run(600);
    EXPECT_NEAR(body(target).velocity.x, 0.5, 0.01);
}

TEST_F(BulletSleep, JoinedBodiesDriftTogether) {
    switch_gravity_off();
    const Entity ship = spawn({{{0, 5, 0}}, {.velocity = {0, 0, 0.005F}}});
    const Entity cargo = spawn({{{2, 5, 0}}, {.velocity = {0, 0, 0.005F}}});
    run(1);
    btPoint2PointConstraint tow{native(ship), native(cargo), {1, 0, 0}, {-1, 0, 0}};
    simulation().world().addConstraint(&tow);
    run(599);
    simulation().world().removeConstraint(&tow);
    EXPECT_NEAR(place(cargo).at[2], 0.05, 0.001);
}

TEST_F(BulletSleep, ASlowSlideOrRollGoesOn) {
    const Entity puck = spawn({{{0, 0.5F, 0}}, {.friction = 0, .velocity = {0.05F, 0, 0}}});
    const Entity ball =
        spawn({{{0, 1, 5}},
               {.shape = Shape::sphere(1), .velocity = {0.5F, 0, 0}, .spin = {0, 0, -0.5F}}});
    const Entity late = spawn({{{0, 0.5F, 10}}, {.friction = 0}});
    const Entity blown = spawn({{{0, 0.5F, 15}}, {.friction = 0}});
    for (int frame = 0; frame != 600; ++frame) {
        if (frame == 118) native(late).applyCentralImpulse({0.1F, 0, 0}); // as it is about to sleep
        if (frame != 0) native(blown).applyCentralForce({0.05F, 0, 0});
        run(1);
    }
    EXPECT_NEAR(place(puck).at[0], 0.5, 0.02);
    EXPECT_NEAR(place(ball).at[0], 5, 0.1);
    EXPECT_NEAR(place(late).at[0], 0.8, 0.02);
    EXPECT_NEAR(place(blown).at[0], 2.5, 0.05);
}

TEST_F(BulletSleep, ABallRollsDownASlopeOfHalfADegree) {
    constexpr float slope = 0.5F * SIMD_RADS_PER_DEG;
    place(floor).turn = {0, 0, -std::sin(slope / 2), std::cos(slope / 2)};
    const Entity ball = spawn({{{0, 0.5F, 0}}, {Shape::sphere(0.5F)}});
    run(600);
    EXPECT_NEAR(place(ball).at[0], 0.5 * (5. / 7) * 9.81 * slope * 100, 0.2);
}

TEST_F(BulletSleep, APendulumSwingsOn) {
    const Entity bob = spawn({{{0, 5, 0}}, {.velocity = {0.2F, 0, 0}}});
    run(1);
    btPoint2PointConstraint rope{native(bob), {0, 4, 0}};
    simulation().world().addConstraint(&rope);
    run(600);
    float widest = 0;
    for (int frame = 0; frame != 240; ++frame, run(1)) widest = std::max(widest, place(bob).at[0]);
    simulation().world().removeConstraint(&rope);
    EXPECT_NEAR(widest, 0.2 * std::sqrt(4 / 9.81), 0.02);
}

TEST_F(BulletSleep, WhatOnlyTheSolverMovesSleepsWhereItIs) {
    std::vector<Entity> resting;
    for (int i = 0; i != 12; ++i)
        resting.push_back(spawn({{{0, 0.5F + static_cast<float>(i), 0}}}));
    for (int row = 0; row != 6; ++row) {
        for (int i = row; i != 6; ++i) {
            const auto level = static_cast<float>(row);
            const float x = 1.05F * (static_cast<float>(i) - level / 2);
            resting.push_back(spawn({{{x, 0.5F + level, 5}}}));
        }
    }
    resting.push_back(spawn({{{20, 0.8F, 7}}, {Shape::capsule(0.3F, 1)}}));
    resting.push_back(
        spawn({{{23, 0.3F, 9}, {0, 0, SIMDSQRT12, SIMDSQRT12}}, {Shape::capsule(0.3F, 1)}}));
    resting.push_back(spawn({{{26, 0.5F, 3}}, {Shape::sphere(0.5F)}}));
    std::vector<float> heights;
    heights.reserve(resting.size());
    for (const Entity entity : resting) heights.push_back(place(entity).at[1]);
    run(180);
    for (std::size_t i = 0; i != resting.size(); ++i) {
        EXPECT_TRUE(sleeps(resting[i])) << i;
        EXPECT_NEAR(place(resting[i]).at[1], heights[i], 0.05) << i;
    }
}

TEST_F(BulletSleep, WhatFrictionOrDampingHasStoppedSleeps) {
    const Entity crate = spawn({{{0, 0.5F, 0}}, {.velocity = {3, 0, 0}}});
    const Entity drone = spawn({{{0, 5, 5}}, {.velocity = {1, 0, 0}, .gravity_scale = 0}});
    run(1);
    native(drone).setDamping(0.9F, 0.9F);
    run(300);
    EXPECT_TRUE(sleeps(crate));
    EXPECT_TRUE(sleeps(drone));
}

TEST_F(BulletSleep, TheGamesOwnThresholdsAreObeyed) {
    const Entity drone = spawn({{{0, 5, 0}}, {.velocity = {0.5F, 0, 0}, .gravity_scale = 0}});
    run(1);
    native(drone).setSleepingThresholds(0.6F, 1);
    run(150);
    EXPECT_TRUE(sleeps(drone));
}

TEST_F(BulletSleep, ABodyThatCannotSleepStaysAwakeThroughAnyChange) {
    const Entity crate = spawn({{{0, 0.5F, 0}}});
    run(150);
    ASSERT_TRUE(sleeps(crate));
    body(crate).can_sleep = false;
    for (const Motion motion : {Motion::dynamic, Motion::fixed, Motion::dynamic}) {
        body(crate).motion = motion;
        run(150);
        EXPECT_EQ(sleeps(crate), motion == Motion::fixed);
    }
    body(crate).can_sleep = true;
    run(150);
    EXPECT_TRUE(sleeps(crate));
}

} // namespace bullet_test
