#include "support/results.hpp"

#include <ontic/io.hpp>

#include <limits>
#include <vector>

namespace clock_test {

using ontic::ErrorCode;
using ontic::ScheduleClock;
using test::fails;
using test::ok;

struct Game {
    Game() {
        schedule.add("look", [this](ontic::Time time) {
            seen = time;
            EXPECT_TRUE(fails(schedule.set_clock({}), ErrorCode::busy));
        });
    }

    ontic::World world;
    ontic::Schedule<ontic::World> schedule{world};
    ontic::Time seen;
};

TEST(ScheduleClock, GoesOnAfterASaveAsTheOriginalDoes) {
    constexpr auto schema = ontic::schema<ontic::Resource<ScheduleClock>>();
    for (const ontic::SaveFormat format : {ontic::SaveFormat::json, ontic::SaveFormat::binary}) {
        Game original;
        for (int frame = 0; frame != 7; ++frame) original.schedule.run(1.F / 60).value();
        ontic::set_resource(original.world, original.schedule.clock()).value();
        std::vector<std::byte> bytes;
        ASSERT_TRUE(ok(ontic::save(original.world, schema, bytes, {.format = format})));

        Game loaded;
        ASSERT_TRUE(ok(ontic::load(loaded.world, schema, bytes)));
        ASSERT_TRUE(ok(loaded.schedule.set_clock(*ontic::resource<ScheduleClock>(loaded.world))));
        ASSERT_TRUE(ok(original.schedule.run(0.1F)) && ok(loaded.schedule.run(0.1F)));
        EXPECT_EQ(loaded.seen.elapsed, original.seen.elapsed);
        EXPECT_EQ(loaded.seen.frame, 7U);
    }
}

TEST(ScheduleClock, ATimeThatMakesNoSenseIsRefused) {
    Game game;
    for (const double bad : {-1.0, std::numeric_limits<double>::infinity()})
        EXPECT_TRUE(fails(game.schedule.set_clock({bad, 3}), ErrorCode::invalid_argument));
    EXPECT_EQ(game.schedule.clock().frames, 0U);
}

} // namespace clock_test
