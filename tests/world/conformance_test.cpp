#include <ontic/ontic.hpp>
#include <ontic/testing.hpp>

#include <gtest/gtest.h>

TEST(World, PassesTheConformanceSuite) {
    const ontic::testing::Report report = ontic::testing::check_adapter<ontic::World>();
    EXPECT_TRUE(report && report.skipped.empty()) << report.summary();
}
