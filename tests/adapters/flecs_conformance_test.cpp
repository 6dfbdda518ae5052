#include <ontic/adapters/flecs.hpp>
#include <ontic/testing.hpp>

#include <gtest/gtest.h>

TEST(Flecs, PassesTheConformanceSuite) {
    const ontic::testing::Report report = ontic::testing::check_adapter<flecs::world>();
    EXPECT_TRUE(report && report.skipped.empty()) << report.summary();
}

namespace {
struct State {
    int narrow;
};
} // namespace

/// For flecs_test.cpp, which has a State of its own.
void set_another_state(flecs::world& world, flecs::entity entity) {
    ontic::set(world, entity, State{1}).value();
}
