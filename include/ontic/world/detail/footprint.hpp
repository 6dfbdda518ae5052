#pragma once

#include <ontic/backend/detail/footprint.hpp>

#include <vector>

namespace ontic {

class World;

template <>
struct detail::Footprint<World> {
    static constexpr bool present = true;

    /// Leaves out the pools that have no chunk.
    static std::vector<ArchetypeFootprint> measure(World& world);
};

} // namespace ontic
