#pragma once

#include <ontic/core/detail/type_info.hpp>

#include <cstdint>
#include <span>
#include <string_view>

// What a system touches, and what follows from that for running it beside another.

namespace ontic::detail {

struct Access {
    enum class Space : std::uint8_t { component, resource, event };
    /// Several writers of a quantum share, or of events, don't disturb each other.
    enum class Mode : std::uint8_t { read, write, write_together };

    const TypeInfo* type;
    Space space;
    Mode mode;
    bool own; ///< Only that of the entity that is being visited.
    std::string_view label;
};

enum class Conflict : std::uint8_t {
    none,
    own_rows, ///< Each is on the visited entity's own components, so the order matters row by row.
    anywhere,
};

[[nodiscard]] Conflict conflict_between(const Access& one, const Access& other) noexcept;
[[nodiscard]] Conflict conflict_between(std::span<const Access> a,
                                        std::span<const Access> b) noexcept;

/// Whether one entity's call can't affect another's.
[[nodiscard]] bool rows_are_independent(std::span<const Access> accesses) noexcept;

} // namespace ontic::detail
