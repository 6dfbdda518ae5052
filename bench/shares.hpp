#pragma once

#include "workload.hpp"

#include <ontic/ontic.hpp>

namespace bench {

struct Material {
    std::uint32_t shader;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};
/// The same, as an ordinary component.
struct Paint {
    std::uint32_t shader;
};

template <class Look>
struct Sprite {
    Position position;
    Velocity velocity;
    Health health;
    Look look;
};

template <class Look>
ontic::World sprites_with(std::uint32_t looks) {
    ontic::World world;
    ontic::spawn_n(world, entities, [&](std::size_t i) {
        return Sprite<Look>{
            position_of(i), velocity_of(i), health_of(i), {static_cast<std::uint32_t>(i % looks)}};
    }).value();
    return world;
}

inline std::uint64_t digest(const ontic::World& world) {
    Digest total;
    ontic::each(world, [&](const Position& at, const Velocity& by, Health health) {
        total.add(at, by, health);
    });
    return total.value;
}

} // namespace bench
