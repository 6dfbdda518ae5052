#pragma once

#include "backend/number_map.hpp"
#include "core/pages.hpp"

#include <ontic/core/entity.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace ontic::detail::io {

/// From handles to places. The low half of a handle is mostly a small index that no other living
/// entity has, and is then used as one. The other handles are hashed.
class HandlePlaces {
public:
    /// For about `count` handles, whose highest low half is `top`.
    HandlePlaces(std::size_t count, std::uint32_t top) {
        const bool dense = top < 8 * std::uint64_t{count};
        reserve_pages(slots_, dense ? std::size_t{top} + 1 : 0);
        slots_.resize(slots_.capacity());
        if (!dense) others_.reserve(count);
    }

    /// Precondition: it has no place yet.
    void add(Entity entity, std::uint32_t place) {
        const auto low = static_cast<std::uint32_t>(entity.bits());
        if (low >= slots_.size() || slots_[low].place != vacant)
            return others_.set(entity.bits(), place);
        slots_[low] = {static_cast<std::uint32_t>(entity.bits() >> 32U), place};
    }

    [[nodiscard]] std::optional<std::uint32_t> find(Entity entity) const noexcept {
        const auto low = static_cast<std::uint32_t>(entity.bits());
        if (low < slots_.size() && slots_[low].high == entity.bits() >> 32U &&
            slots_[low].place != vacant)
            return slots_[low].place;
        return others_.size() != 0 ? others_.find(entity.bits()) : std::nullopt;
    }

private:
    static constexpr std::uint32_t vacant = ~std::uint32_t{0};

    struct Slot {
        std::uint32_t high = 0;
        std::uint32_t place = vacant;
    };

    std::vector<Slot> slots_;
    NumberMap others_;
};

} // namespace ontic::detail::io
