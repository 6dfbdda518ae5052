#include "bullet_scene.hpp"

#include <ontic/io.hpp>

#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <vector>

namespace bullet_test {

class BulletSaves : public Scene<ontic::World> {
protected:
    BulletSaves() { ontic::set_resource(backend, Gravity{}).value(); }

    static constexpr auto schema = ontic::schema<Thing, ontic::Resource<Gravity>>();
    static constexpr Thing ghost{
        {{0, 0.5F, 0}},
        {.can_sleep = false, .gravity_scale = 2, .own_gravity = {1, 0, 0}, .group = 4, .mask = 8}};

    void expect_ghost(Entity entity, float gravity) {
        EXPECT_EQ(native(entity).getActivationState(), DISABLE_DEACTIVATION);
        EXPECT_EQ(native(entity).getGravity(), btVector3(1, 2 * gravity, 0));
        EXPECT_EQ(native(entity).getBroadphaseHandle()->m_collisionFilterGroup, 4);
        EXPECT_EQ(native(entity).getBroadphaseHandle()->m_collisionFilterMask, 8);
    }
    void destroy_all() {
        ontic::each(backend, [&](Entity entity) { ontic::remove_from(backend, entity).value(); });
    }
    Vector& gravity() { return ontic::resource<Gravity>(backend)->acceleration; }
};

TEST_F(BulletSaves, BodiesThatTheFirstReleaseSavedLoadAndPlayOn) {
    for (const char* name : {"format_1_bodies.json", "format_1_bodies.ontic"}) {
        destroy_all();
        const ontic::LoadReport report =
            ontic::load(backend, ontic::schema<Thing>(),
                        std::filesystem::path{TEST_FIXTURES} / name, {.strict = true})
                .value();
        ASSERT_EQ(report.entities().size(), 2U);
        const Entity ball = report.entities()[1];
        const Body& read = body(ball);
        EXPECT_TRUE(read.shape == Shape::sphere(0.25F) && read.mass == 3 &&
                    read.friction == 0.75F && read.restitution == 0.125F &&
                    read.velocity == (Vector{0, 2, 0}) && read.spin == (Vector{0, 1, 0}));
        EXPECT_TRUE(read.can_sleep && read.gravity_scale == 1 && read.own_gravity == Vector{} &&
                    read.group == 0 && read.mask == 0xFFFF'FFFF);
        run(180);
        EXPECT_NEAR(place(ball).at[1], 0.25, 0.02) << name;
    }
}

TEST_F(BulletSaves, SettingsAndGravityAreSaved) {
    spawn(ghost);
    gravity().y = -3;
    for (const ontic::SaveFormat format : {ontic::SaveFormat::json, ontic::SaveFormat::binary}) {
        std::vector<std::byte> bytes;
        ASSERT_TRUE(ok(ontic::save(backend, schema, bytes, {.format = format})));
        destroy_all();
        ontic::set_resource(backend, Gravity{}).value();
        run(1);
        const Entity loaded = ontic::load(backend, schema, std::span{bytes}).value().entities()[1];
        run(1);
        expect_ghost(loaded, -3);
    }
}

TEST_F(BulletSaves, ARestoreBringsBackSettingsGravityAndTheSameFlight) {
    const Entity entity = spawn(ghost);
    run(10);
    const ontic::Snapshot before = backend.snapshot(schema).value();
    run(30);
    const Place expected = place(entity);

    body(entity) = {.shape = Shape::sphere(1)};
    place(entity).at = {0, 1, 0};
    gravity().y = -1;
    run(200);
    ASSERT_FALSE(native(entity).isActive());
    ASSERT_TRUE(ok(backend.restore(before)));
    run(30);
    expect_ghost(entity, -9.81F);
    EXPECT_EQ(place(entity).at, expected.at);
}

using BulletGravity = Scene<ontic::World>;

TEST_F(BulletGravity, ARestoreFromBeforeTheResourceBringsBackTheConstructors) {
    ontic::set_resource(backend, Simulation{{0, -2, 0}}).value();
    const Entity stone = spawn({{{0, 50, 0}}});
    const ontic::Snapshot before =
        backend.snapshot(ontic::schema<Thing, ontic::Resource<Gravity>>()).value();
    ontic::set_resource(backend, Gravity{{0, 6, 0}}).value();
    run(60);
    EXPECT_NEAR(body(stone).velocity.y, 6, 0.001);
    ASSERT_TRUE(ok(backend.restore(before)));
    run(60);
    EXPECT_NEAR(body(stone).velocity.y, -2, 0.001);
}

TEST_F(BulletGravity, OneThatIsSetOnTheSimulationIsNeverLostInSilence) {
    ontic::set_resource(backend, Simulation{{0, -2, 0}}).value();
    simulation().world().setGravity({0, -1, 0}); // still a part of setting up
    run(1);
    constexpr auto plain = ontic::schema<Thing>();
    std::vector<std::byte> bytes;
    EXPECT_TRUE(ok(ontic::save(backend, plain, bytes)));
    const ontic::Snapshot before = backend.snapshot(plain).value();

    simulation().world().setGravity({0, 3, 0});
    constexpr auto unlisted = ontic::ErrorCode::unlisted_component;
    EXPECT_TRUE(fails(ontic::save(backend, plain, bytes), unlisted, "bullet::Gravity"));
    EXPECT_TRUE(fails(backend.snapshot(plain), unlisted, "NotRewound<Simulation>"));
    EXPECT_TRUE(fails(backend.restore(before), unlisted, "bullet::Gravity"));

    constexpr auto declared = ontic::schema<Thing, ontic::Transient<ontic::Resource<Simulation>>,
                                            ontic::NotRewound<Simulation>>();
    EXPECT_TRUE(ok(ontic::save(backend, declared, bytes)));
    EXPECT_TRUE(ok(backend.restore(backend.snapshot(declared).value())));
    EXPECT_EQ(simulation().gravity().y, 3);
}

TEST_F(BulletSaves, AReloadedSettingReachesABodyThatSleeps) {
    const std::filesystem::path file =
        std::filesystem::temp_directory_path() /
        ("bullet-" + std::to_string(std::random_device{}()) + ".json");
    const auto write = [&](const char* settings) {
        std::ofstream{file} << R"({"ontic": 2, "entities": [{"id": "crate", "kind": "Thing", )"
                            << R"("fields": {"place": {"at": [0, 2, 0]}, "body": {)" << settings
                            << "}}}]}";
    };
    write("");
    ontic::Watch level = ontic::watch(backend, schema, file).value();
    const Entity crate = level.report().find("crate");
    run(240);
    EXPECT_FALSE(native(crate).isActive());

    write(
        R"("can_sleep": false, "gravity_scale": 2, "own_gravity": {"x": 1}, "group": 4, "mask": 8)");
    EXPECT_TRUE(ok(level.apply()));
    std::filesystem::remove(file);
    run(60);
    expect_ghost(crate, -9.81F);
    EXPECT_LT(place(crate).at[1], -5);
}

} // namespace bullet_test
