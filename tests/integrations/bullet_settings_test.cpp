#include "bullet_scene.hpp"

#include <limits>

namespace bullet_test {

using BulletSettings = Scene<ontic::World>;

TEST_F(BulletSettings, ASleeperTakesTheNewGravityHoweverThatIsSet) {
    const Entity crate = spawn({{{0, 0.5F, 0}}});
    for (int i = 0; i != 150; ++i, run(1)) simulation().set_gravity({0, -5, 0}).value();
    ASSERT_FALSE(native(crate).isActive()) << "the same gravity again wakes nothing";
    ASSERT_TRUE(ok(simulation().set_gravity({0, 2, 0})));
    run(60);
    EXPECT_NEAR(body(crate).velocity.y, 2, 0.01);

    simulation().set_gravity({0, -9.81F, 0}).value();
    run(300);
    ASSERT_FALSE(native(crate).isActive());
    simulation().world().setGravity({0, 3, 0});
    run(60);
    EXPECT_NEAR(body(crate).velocity.y, 3, 0.01);
    EXPECT_EQ(simulation().gravity(), (Vector{0, 3, 0}));
}

TEST_F(BulletSettings, ABodysGravityIsAPartOfTheSimulationsPlusItsOwn) {
    const Entity balloon = spawn({{{0, 50, 0}}, {.gravity_scale = 0.5F, .own_gravity = {1, 0, 0}}});
    const Entity ledge = spawn({{{0, 50, 9}}, {.motion = Motion::fixed}});
    run(60);
    EXPECT_NEAR(body(balloon).velocity.y, -4.905, 0.001);
    simulation().set_gravity({0, 4, 0}).value();
    body(balloon).mass = 7;
    body(ledge).motion = Motion::dynamic;
    run(60);
    EXPECT_NEAR(body(balloon).velocity.y, -2.905, 0.001);
    EXPECT_NEAR(body(balloon).velocity.x, 2, 0.001);
    EXPECT_NEAR(body(ledge).velocity.y, 4, 0.001);

    body(balloon) = {};
    run(1);
    simulation().set_gravity({0, 0, 1}).value();
    EXPECT_EQ(native(balloon).getGravity(), btVector3(0, 0, 1));
}

TEST_F(BulletSettings, AGravityThatIsNotFiniteIsRefused) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    EXPECT_TRUE(
        fails(simulation().set_gravity({0, nan, 0}), ontic::ErrorCode::invalid_argument, "finite"));
    EXPECT_EQ(simulation().gravity().y, -9.81F);
    spawn({{{0, 5, 0}}, {.gravity_scale = nan}});
    EXPECT_TRUE(fails(schedule.run(step), ontic::ErrorCode::invalid_argument, "gravity_scale"));
}

TEST_F(BulletSettings, TheResourceDecidesTheGravityAndSaysWhenItOverrulesAnother) {
    ontic::set_resource(backend, Gravity{{0, -2, 0}}).value();
    run(1);
    simulation().set_gravity({0, 5, 0}).value();
    EXPECT_TRUE(fails(schedule.run(step), ontic::ErrorCode::invalid_argument, "write that"));
    run(1);
    ontic::resource<Gravity>(backend)->acceleration.x = std::numeric_limits<float>::infinity();
    EXPECT_TRUE(fails(schedule.run(step), ontic::ErrorCode::invalid_argument, "finite"));
    EXPECT_EQ(simulation().gravity(), (Vector{0, -2, 0}));
}

TEST_F(BulletSettings, BodiesCollideIfEachIsInTheOthersMask) {
    const Entity crate = spawn({{{0, 0.5F, 0}}, {.group = 2}}); // the floor's too
    const Entity hat = spawn({{{0, 1.5F, 0}}, {.group = 0x8000'0000}});
    const Entity ghost = spawn({{{0, 2.5F, 0}}, {.mask = ontic::bullet::static_group}});
    run(300);
    EXPECT_NEAR(place(crate).at[1], 0.5, 0.05);
    EXPECT_NEAR(place(hat).at[1], 1.5, 0.05);
    EXPECT_NEAR(place(ghost).at[1], 1.5, 0.05) << "it has fallen through the hat, onto the crate";

    ontic::remove_from(backend, ghost).value();
    run(300);
    ASSERT_FALSE(native(hat).isActive());
    body(floor).mask = ~2U;
    run(120);
    EXPECT_LT(place(crate).at[1], -5);
    EXPECT_NEAR(place(hat).at[1], 0.5, 0.05);
}

TEST_F(BulletSettings, BodiesThatAreNotDynamicNeverTouchWhateverTheirGroups) {
    const auto reader = schedule.events().reader<Contact>();
    spawn({{{0, 0.25F, 0}}, {.motion = Motion::kinematic, .group = 4}});
    spawn({{{0, 0.5F, 0}}, {.motion = Motion::fixed}});
    run(5);
    EXPECT_EQ(std::ranges::distance(reader), 0);
}

TEST_F(BulletSettings, WhatTheGameSetOnTheBulletBodyStaysUntilItsOwnMemberChanges) {
    const Entity probe = spawn({{{0, 20, 0}}});
    run(1);
    btRigidBody& own = native(probe);
    simulation().world().removeRigidBody(&own);
    simulation().world().addRigidBody(&own, 8, 16);
    own.setActivationState(DISABLE_DEACTIVATION);
    own.setGravity({1, 0, 0});
    own.setRestitution(0.75F);
    const auto expect_kept = [&](const char* change) {
        run(1);
        EXPECT_EQ(own.getActivationState(), DISABLE_DEACTIVATION) << change;
        EXPECT_EQ(own.getGravity(), btVector3(1, 0, 0)) << change;
        EXPECT_EQ(own.getBroadphaseHandle()->m_collisionFilterGroup, 8) << change;
        EXPECT_EQ(own.getBroadphaseHandle()->m_collisionFilterMask, 16) << change;
        EXPECT_EQ(own.getRestitution(), 0.75F) << change;
    };
    own.applyCentralImpulse({0, 0, 3});
    body(probe).friction = 0.1F;
    body(probe).spin.x = 1;
    expect_kept("friction");
    EXPECT_EQ(body(probe).velocity.z, 3);
    body(probe).mass = 4;
    expect_kept("mass");
    body(probe).shape = Shape::sphere(2);
    expect_kept("shape");
    simulation().set_gravity({0, -1, 0}).value();
    expect_kept("the simulation's gravity");
    body(probe).motion = Motion::fixed;
    run(1);
    body(probe).motion = Motion::dynamic;
    expect_kept("motion");

    body(probe).mask = 32;
    body(probe).gravity_scale = 2;
    run(1);
    EXPECT_EQ(own.getBroadphaseHandle()->m_collisionFilterGroup, 8);
    EXPECT_EQ(own.getBroadphaseHandle()->m_collisionFilterMask, 32);
    EXPECT_EQ(own.getGravity(), btVector3(0, -2, 0));
}

TEST_F(BulletSettings, ANewFrictionHoldsAtOnceAndEndsNoContact) {
    simulation().set_gravity({2, -10, 0}).value();
    const Entity crate = spawn({{{0, 0.5F, 0}}, {.friction = 1}});
    const Entity barrel =
        spawn({{{0, 0.3F, 5}, {0, 0, SIMDSQRT12, SIMDSQRT12}}, {Shape::capsule(0.3F, 1)}});
    run(180);
    ASSERT_FALSE(native(crate).isActive());
    const auto reader = schedule.events().reader<Contact>();
    static_cast<void>(std::ranges::distance(reader));
    body(floor).friction = 0;
    run(30);
    EXPECT_NEAR(body(crate).velocity.x, 1, 0.02);
    EXPECT_NEAR(body(barrel).velocity.x, 1, 0.02);
    EXPECT_EQ(std::ranges::distance(reader), 0);
}

TEST_F(BulletSettings, MovingAnAnchorWakesWhatHangsFromIt) {
    const Entity anchor = spawn({{{0, 9, 0}}, {.motion = Motion::fixed}});
    const Entity lamp = spawn({{{0, 7, 0}}});
    run(1);
    btPoint2PointConstraint rope{native(anchor), native(lamp), {0, -1, 0}, {0, 1, 0}};
    simulation().world().addConstraint(&rope);
    run(150);
    EXPECT_FALSE(native(lamp).isActive());
    place(anchor).at[1] = 9.5F;
    run(120);
    simulation().world().removeConstraint(&rope);
    EXPECT_NEAR(place(lamp).at[1], 7.5, 0.05);
}

} // namespace bullet_test
