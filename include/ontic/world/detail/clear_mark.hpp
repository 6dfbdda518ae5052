#pragma once

#include <ontic/backend/change_reader.hpp>
#include <ontic/world/detail/layout.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ontic::detail {

/// How far `clear_changes` has got, for the queries that have no reader.
struct ClearMark : ChangeMark {
    /// An entity was disabled or enabled after such a query had looked at one of its columns.
    struct Switch {
        Entity entity;
        Tick polled; ///< The column's. It counts while the column still has this one.
        Tick tick;
        std::uint32_t stamps;
        bool disables;
    };

    std::vector<Switch> switches;
    std::size_t switches_when_pruned = 0;
};

} // namespace ontic::detail
