#include <ontic/core/detail/mix.hpp>
#include <ontic/core/detail/ranked_list.hpp>

#include <utility>

namespace ontic::detail {

namespace {

bool outranks(RankedList::Index a, RankedList::Index b) noexcept { return mix(a) > mix(b); }

} // namespace

RankedList::Index RankedList::at(std::size_t position) const noexcept {
    Index slot = root_;
    while (slot != none) {
        const std::size_t before = count_of(slots[slot].below[0]);
        if (position == before) break;
        const bool later = position > before;
        if (later) position -= before + 1;
        slot = slots[slot].below[later ? 1 : 0];
    }
    return slot;
}

std::size_t RankedList::position_of(Index slot) const noexcept {
    std::size_t position = count_of(slots[slot].below[0]);
    for (; slot != root_; slot = slots[slot].up) {
        const Slot& above = slots[slots[slot].up];
        if (above.below[1] == slot) position += above.count - slots[slot].count;
    }
    return position;
}

RankedList::Index& RankedList::link_to(Index slot) noexcept {
    if (slots[slot].up == none) return root_;
    Slot& above = slots[slots[slot].up];
    return above.below[above.below[1] == slot ? 1 : 0];
}

void RankedList::raise(Index slot) noexcept {
    Slot& low = slots[slot];
    const Index parent = low.up;
    Slot& high = slots[parent];
    const std::size_t side = high.below[1] == slot ? 1 : 0;
    link_to(parent) = slot;
    low.up = std::exchange(high.up, slot);
    const Index between = high.below[side] = std::exchange(low.below[1 - side], parent);
    if (between != none) slots[between].up = parent;
    low.count = std::exchange(high.count, count_of(high.below[0]) + count_of(high.below[1]) + 1);
}

RankedList::Index RankedList::insert(std::size_t position, std::uint64_t value) {
    if (free_ == none) {
        slots.emplace_back();
        free_ = static_cast<Index>(slots.size() - 1);
    }
    const Index slot = std::exchange(free_, slots[free_].up);
    Index above = none;
    Index* from_previous = &first_;
    Index* from_above = &root_;
    while (*from_above != none) {
        above = *from_above;
        Slot& passed = slots[above];
        ++passed.count;
        const std::size_t before = count_of(passed.below[0]);
        const bool later = position > before;
        if (later) {
            position -= before + 1;
            from_previous = &passed.next;
        }
        from_above = &passed.below[later ? 1 : 0];
    }
    *from_above = slot;
    slots[slot] = {value, std::exchange(*from_previous, slot), above, {none, none}, 1};
    while (slot != root_ && outranks(slot, slots[slot].up)) raise(slot);
    return slot;
}

void RankedList::erase(Index slot) noexcept {
    Slot& gone = slots[slot];
    (slot != first_ ? slots[at(position_of(slot) - 1)].next : first_) = gone.next;
    while (gone.count != 1) {
        const auto [left, right] = gone.below;
        raise(right == none || (left != none && outranks(left, right)) ? left : right);
    }
    link_to(slot) = none;
    for (Index above = gone.up; above != none; above = slots[above].up) --slots[above].count;
    gone.count = 0;
    gone.up = std::exchange(free_, slot);
}

} // namespace ontic::detail
