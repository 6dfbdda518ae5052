#pragma once

#include "support.hpp"

#include <ontic/ontic.hpp>

#include <string>
#include <vector>

namespace test::unknown {

template <class Schema>
ontic::World loaded(Schema schema, const std::string& bytes) {
    ontic::World world;
    EXPECT_TRUE(ok(load_text(world, schema, bytes)));
    return world;
}

template <class C>
std::vector<ontic::Entity> all_with(ontic::World& world) {
    std::vector<ontic::Entity> found;
    ontic::each(world, [&](ontic::Entity entity, const C&) { found.push_back(entity); });
    return found;
}

} // namespace test::unknown
