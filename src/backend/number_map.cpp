#include "number_map.hpp"

#include "core/pages.hpp"

#include <ontic/core/detail/mix.hpp>

#include <bit>

namespace ontic::detail {

void NumberMap::reserve(std::size_t count) {
    const std::size_t wanted = 2 * (size_ + count);
    if (count == 0 || wanted < slots_.size()) return;
    const std::size_t count_of_slots = std::bit_ceil(wanted + 1);
    std::vector<Slot> old;
    reserve_pages(old, count_of_slots);
    old.resize(count_of_slots);
    old.swap(slots_);
    for (const Slot& slot : old) {
        if (slot.key != vacant) slots_[place_of(slot.key)] = slot;
    }
}

std::size_t NumberMap::place_of(std::uint64_t key) const noexcept {
    // Neighbours stay in one cache line.
    auto place = static_cast<std::size_t>(mix(key >> 2U) << 2U | (key & 3U));
    for (;; ++place) {
        const std::uint64_t held = slots_[place &= slots_.size() - 1].key;
        if (held == vacant || held == key) return place;
    }
}

void NumberMap::set(std::uint64_t key, std::uint32_t value) {
    reserve(1);
    Slot& slot = slots_[place_of(key)];
    size_ += slot.key == vacant ? 1U : 0U;
    slot = {key, value};
}

std::optional<std::uint32_t> NumberMap::find(std::uint64_t key) const noexcept {
    if (size_ == 0) return std::nullopt;
    const Slot& slot = slots_[place_of(key)];
    return slot.key != vacant ? std::optional{slot.value} : std::nullopt;
}

} // namespace ontic::detail
