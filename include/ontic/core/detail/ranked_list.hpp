#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ontic::detail {

/// A list in which finding a position, inserting and erasing take logarithmic time, and stepping
/// constant time. Each entry has a slot, whose number stays the same until it is erased.
///
/// It is a treap whose priorities are a hash of the slots' numbers, in one array without pointers.
/// An erased slot still leads on to those that followed it, until the next `insert`.
class RankedList {
public:
    using Index = std::uint32_t;
    static constexpr Index none = ~Index{0};

    struct Slot {
        std::uint64_t value = 0;
        Index next = none;
        Index up = none; ///< Or, once it is erased, the next free slot.
        Index below[2] = {none, none};
        Index count = 0; ///< Of the entries from here down; 0 once it is erased.
    };

    [[nodiscard]] std::size_t size() const noexcept { return count_of(root_); }
    [[nodiscard]] Index first() const noexcept { return first_; }
    [[nodiscard]] bool holds(std::size_t slot) const noexcept {
        return slot < slots.size() && slots[slot].count != 0;
    }

    /// Whether `insert` has to allocate.
    [[nodiscard]] bool full() const noexcept { return size() == slots.capacity(); }

    /// The slot at this position, or `none` past the end.
    [[nodiscard]] Index at(std::size_t position) const noexcept;
    [[nodiscard]] std::size_t position_of(Index slot) const noexcept;

    /// Puts `value` at this position, or last, and gives its slot. Throws `std::bad_alloc`.
    Index insert(std::size_t position, std::uint64_t value);
    void erase(Index slot) noexcept;

    std::vector<Slot> slots;

private:
    [[nodiscard]] Index count_of(Index slot) const noexcept {
        return slot != none ? slots[slot].count : 0;
    }
    /// What leads to this slot from above.
    Index& link_to(Index slot) noexcept;
    /// Rotates a slot above its parent.
    void raise(Index slot) noexcept;

    Index root_ = none;
    Index first_ = none;
    Index free_ = none;
};

} // namespace ontic::detail
