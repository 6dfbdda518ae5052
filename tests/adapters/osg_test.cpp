#include "osg_scene/engine.hpp"

#include <ontic/testing.hpp>

#include <gtest/gtest.h>

template <>
struct ontic::Mapping<OsgEngine, ontic::testing::Position> : AsPosition<ontic::testing::Position> {
};

TEST(OpenSceneGraph, PassesTheConformanceSuite) {
    const ontic::testing::Report report =
        ontic::testing::check_adapter<ontic::GameObjects<OsgEngine>>();
    EXPECT_TRUE(report && report.skipped.empty()) << report.summary();
}
