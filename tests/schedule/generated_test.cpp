#include "support/results.hpp"
#include "support/types.hpp"

namespace generated_test {

using namespace test;
using ontic::field;
using ontic::reads_in;
using ontic::writes_in;

struct Ship {
    Transform position;
    Velocity velocity;
    std::optional<RigidBody> body = {};
    int fuel = 9;
    static constexpr auto ontic_attributes = ontic::attributes(
        field<"position">(writes_in<"movement">, reads_in<"rendering">),
        field<"velocity">(reads_in<"movement">), field<"body">(reads_in<"rendering">),
        field<"fuel">(writes_in<"movement">));
};
struct Rock {
    Transform position;
    Velocity velocity;
    static constexpr auto ontic_attributes =
        ontic::attributes(field<"position">(writes_in<"movement">));
};
using Fuel = ontic::Field<Ship, "fuel">;
using OfShips = ontic::With<ontic::Kind<Ship>>;

static_assert(std::is_same_v<ontic::QueryOf<Ship, "movement">,
                             ontic::Query<Transform, const Velocity, Fuel, OfShips>>);
static_assert(
    std::is_same_v<ontic::QueryOf<Ship, "rendering", ontic::Entity>,
                   ontic::Query<ontic::Entity, const Transform, const RigidBody*, OfShips>>);

TEST(Generated, FunctionsAreBoundToTheNamesAndSeeOnlyTheirKind) {
    ontic::World world;
    const ontic::Entity ship = world.spawn(Ship{{}, {2, 0, 0}});
    const ontic::Entity rock = world.spawn(Rock{{}, {2, 0, 0}});
    ontic::Schedule schedule{world};
    float drawn = 0;
    const auto [draw, move] = ontic::register_systems<Ship>(
        schedule, ontic::system<"rendering">([&](ontic::QueryOf<Ship, "rendering"> ships) {
            for (const auto [at, body] : ships) drawn += at.x;
        }),
        ontic::system<"movement">([](Transform& at, const Velocity& by, ontic::Time time) {
            at.x += by.x * time.delta;
        }));
    ontic::register_systems<Rock>(schedule, ontic::system<"movement">([](auto& at) { at.y = 1; }));
    move.parallel();
    draw.after("movement");

    ASSERT_TRUE(ok(schedule.run(3)));
    EXPECT_EQ(drawn, 6);
    EXPECT_TRUE(world.find<Transform>(rock)->x == 0 && world.find<Transform>(rock)->y == 1 &&
                world.find<Transform>(ship)->y == 0);
    EXPECT_EQ(schedule.stages()->back().front(), "rendering");
    for (auto [at, by, fuel] : ontic::query_of<Ship, "movement">(world)) --fuel.value;
    EXPECT_EQ(world.find<Fuel>(ship)->value, 8);
}

} // namespace generated_test
