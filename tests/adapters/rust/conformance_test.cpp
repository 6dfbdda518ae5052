#include <ontic/adapters/bevy.hpp>
#include <ontic/adapters/legion.hpp>
#include <ontic/testing.hpp>

#include <gtest/gtest.h>

TEST(RustConformance, BevyPasses) {
    const ontic::testing::Report report = ontic::testing::check_adapter<ontic::bevy::World>();
    EXPECT_TRUE(report && report.skipped.empty()) << report.summary();
}

TEST(RustConformance, LegionPasses) {
    const ontic::testing::Report report = ontic::testing::check_adapter<ontic::legion::World>();
    EXPECT_TRUE(report && report.skipped.empty()) << report.summary();
}
