#include <ontic/adapters/entt.hpp>
#include <ontic/testing.hpp>

#include <gtest/gtest.h>

TEST(Entt, PassesTheConformanceSuite) {
    const ontic::testing::Report report = ontic::testing::check_adapter<entt::registry>();
    EXPECT_TRUE(report && report.skipped.empty()) << report.summary();
}
