#include "support/results.hpp"

#include <limits>
#include <vector>

namespace game_loop_test {

using namespace test;
using ontic::ErrorCode;
using ontic::GameLoop;

class Loop : public ::testing::Test {
protected:
    Loop() {
        fixed.add("step", [this](ontic::Time time) -> ontic::Result<void> {
            steps.push_back(time.delta);
            if (time.frame == failing) return ontic::Error{ErrorCode::unsupported, "no"};
            return {};
        });
        variable.add("draw", [this](ontic::Time time) { drawn = time; });
    }

    ontic::World world;
    ontic::Schedule<ontic::World> fixed{world};
    ontic::Schedule<ontic::World> variable{world};
    GameLoop loop{{.step = 0.25, .max_steps = 4}};
    std::vector<float> steps;
    std::uint64_t failing = 1000;
    ontic::Time drawn;
};

TEST_F(Loop, RunsWholeStepsAndGivesTheRestAsInterpolation) {
    EXPECT_EQ(loop.advance(0.125, fixed, variable)->steps, 0U);
    EXPECT_EQ(drawn.interpolation, 0.5F);
    EXPECT_EQ(loop.advance(0.4375, fixed, variable)->steps, 2U);
    EXPECT_EQ(steps, (std::vector{0.25F, 0.25F}));
    EXPECT_EQ(std::pair(drawn.delta, drawn.interpolation), std::pair(0.4375F, 0.25F));
}

TEST_F(Loop, CatchesUpOnlySoFar) {
    const GameLoop::Frame frame = *loop.advance(100.125, fixed, variable);
    EXPECT_EQ(std::tuple(frame.steps, frame.dropped, drawn.delta), std::tuple(4U, 99.0, 1.125F));
    EXPECT_EQ(loop.advance(0.125)->steps, 1U);
    EXPECT_EQ(loop.advance(1e300)->steps, 4U);
}

TEST_F(Loop, AnErrorDoesNotCutTheFrameShort) {
    failing = 0;
    EXPECT_TRUE(fails(loop.advance(0.75, fixed, variable), ErrorCode::unsupported, "'step'"));
    EXPECT_EQ(steps.size(), 3U);
    EXPECT_EQ(drawn.delta, 0.75F);
}

TEST_F(Loop, RunsByTheRealClockUntilTold) {
    GameLoop quick{{.step = 1e-4}};
    ASSERT_TRUE(ok(quick.run(fixed, variable, [&] { return steps.size() < 3; })));
    EXPECT_GE(drawn.elapsed, 2.9e-4);
}

TEST(GameLoop, PartsOfAStepAddUpWithoutDrift) {
    GameLoop loop;
    std::size_t steps = 0;
    for (int i = 0; i != 180 * 60; ++i) steps += loop.advance(1.0 / 180)->steps;
    EXPECT_EQ(steps, 60U * 60);
}

TEST(GameLoop, RefusesWhatMakesNoSense) {
    for (const double bad : {-1.0, std::numeric_limits<double>::infinity(),
                             std::numeric_limits<double>::quiet_NaN()}) {
        EXPECT_TRUE(fails(GameLoop{}.advance(bad), ErrorCode::invalid_argument, "time"));
        EXPECT_TRUE(fails(GameLoop{{.step = bad}}.advance(1), ErrorCode::invalid_argument, "step"));
    }
}

} // namespace game_loop_test
