#pragma once

#include <ontic/core/entity.hpp>

#include <cstddef>
#include <string_view>
#include <vector>

namespace ontic::detail {

/// The memory of rows that lie together. It doesn't count what components own.
struct PoolFootprint {
    Entity sample; ///< One of its entities, or null.
    std::size_t entities = 0;
    std::size_t capacity = 0;
    std::size_t bytes = 0;
};

/// That of the entities which have one set of columns.
struct ArchetypeFootprint {
    std::vector<std::string_view> columns;
    std::size_t row_bytes = 0;
    std::vector<PoolFootprint> pools;
};

/// What a backend specialises that can say where its memory goes:
///
///     measure(backend)   a vector of ArchetypeFootprint
template <class B>
struct Footprint {
    static constexpr bool present = false;
};

} // namespace ontic::detail
