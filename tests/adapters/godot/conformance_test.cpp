#include <ontic/adapters/godot.hpp>
#include <ontic/testing.hpp>

#include <gtest/gtest.h>

TEST(GodotScene, PassesTheConformanceSuite) {
    const ontic::testing::Report report = ontic::testing::check_adapter<ontic::godot::Scene>();
    EXPECT_TRUE(report && report.skipped.empty()) << report.summary();
}
