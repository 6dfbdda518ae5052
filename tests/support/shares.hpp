#pragma once

#include "support/types.hpp"

#include <optional>

namespace test {

struct Material {
    int shader = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};
struct Layer {
    int depth = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};
struct Gravity {
    int pull = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::global_share<ontic::linear>);
};

struct Drawn {
    Number number;
    Material material;
    std::optional<Layer> layer = {};
};

inline std::size_t count_pools(ontic::World& world) {
    std::size_t pools = 0;
    ontic::detail::storage_of(world).for_each_pool(
        [&](const auto& pool) { pools += !pool.key.empty(); });
    return pools;
}

} // namespace test
