#pragma once

#include "number_map.hpp"

#include <ontic/core/entity.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

// Handles paired with numbers, in the order in which they were added.
//
// Entities that were spawned together have consecutive handles and get consecutive numbers, so a
// million pairs are often a few runs. A search in the order of adding needs no index. Any other
// builds one, so searching changes the map and takes one thread at a time.

namespace ontic::detail {

/// Calls `visit(bits of the first, count)` for each stretch of consecutive handles.
template <class F>
void for_each_stretch(std::span<const Entity> entities, F&& visit) {
    for (std::size_t start = 0, end = 0; start != entities.size(); start = end) {
        const std::uint64_t first = entities[start].bits();
        while (++end != entities.size() && entities[end].bits() == first + (end - start)) {
        }
        visit(first, end - start);
    }
}

class RunMap {
public:
    struct Run {
        std::uint64_t handle;
        std::uint64_t number;
        std::uint32_t count;
    };

    /// Precondition: it has none of these handles, and there will be fewer than 2^32 pairs.
    void add(std::uint64_t handle, std::uint64_t number, std::size_t count = 1) {
        if (by_handle_.built || by_number_.built) return add_indexed(handle, number, count);
        append(handle, number, count);
    }
    /// Precondition: it is empty.
    void reserve(std::size_t runs);

    /// The run with this handle, from that handle on.
    [[nodiscard]] std::optional<Run> from_handle(std::uint64_t handle) const;
    /// The same for the latest with this number.
    [[nodiscard]] std::optional<Run> from_number(std::uint64_t number) const;

    /// Call before adding a number that it has already.
    void allow_repeats();

    [[nodiscard]] std::span<const Run> runs() const noexcept { return runs_; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

private:
    /// Finds a pair's run. The long runs that were there when it was built are sorted, and every
    /// other pair is hashed.
    struct Index {
        std::uint64_t Run::* key;
        bool built = false;
        bool repeats = false;
        std::size_t last_found = 0;
        std::vector<std::uint32_t> long_runs = {};
        NumberMap others = {};
    };

    void append(std::uint64_t handle, std::uint64_t number, std::size_t count) {
        if (runs_.empty() || runs_.back().handle + runs_.back().count != handle ||
            runs_.back().number + runs_.back().count != number)
            runs_.push_back({handle, number, 0});
        runs_.back().count += static_cast<std::uint32_t>(count);
        size_ += count;
    }
    void add_indexed(std::uint64_t handle, std::uint64_t number, std::size_t count);
    void build(Index& index) const;
    [[nodiscard]] std::optional<Run> find(Index& index, std::uint64_t key) const;

    std::vector<Run> runs_;
    std::size_t size_ = 0;
    mutable Index by_handle_ = {&Run::handle};
    mutable Index by_number_ = {&Run::number};
};

} // namespace ontic::detail
