#pragma once

#include <ontic/core/entity.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ontic {

namespace detail {

class Storage;
struct ReaderAccess;

/// How far someone has followed a World's changes.
struct ChangeMark {
    /// A change that a query passed over because its entity was disabled.
    struct Missed {
        Entity entity;
        std::uint64_t tick;   ///< It counts while the row still has this one.
        std::uint32_t stamps; ///< The number of its column of ticks.
    };

    std::uint64_t seen = 0; ///< The last tick that it has looked at.
    std::vector<Missed> missed;
    std::size_t missed_when_pruned = 0;
};

} // namespace detail

/// Remembers when a query last looked at one World. A new one has seen nothing. A copy that is
/// made with a snapshot is that reader, rewound.
class ChangeReader {
public:
    ChangeReader() noexcept = default;
    ChangeReader(const ChangeReader& other) : mark_(other.mark_), copied_(true) {}
    ChangeReader(ChangeReader&&) noexcept = default;
    ChangeReader& operator=(const ChangeReader& other) {
        if (this == &other) return *this;
        mark_.missed = other.mark_.missed; // First, since only this can fail.
        mark_.missed_when_pruned = other.mark_.missed_when_pruned;
        mark_.seen = other.mark_.seen;
        copied_ = true;
        return *this;
    }
    ChangeReader& operator=(ChangeReader&&) noexcept = default;
    ~ChangeReader() = default;

private:
    friend class detail::Storage;
    friend struct detail::ReaderAccess;

    detail::ChangeMark mark_;
    bool copied_ = false; ///< Since it was last used. Only then can it have been rewound.
};

namespace detail {
struct ReaderAccess {
    static std::uint64_t seen(const ChangeReader& reader) noexcept { return reader.mark_.seen; }
};
} // namespace detail

} // namespace ontic
