#include <ontic/world/stamps.hpp>

#include <algorithm>

namespace ontic::detail {

namespace {

/// Whether any of `Count` ticks is later than `since`. Without a branch for each, this vectorises.
template <std::size_t Count>
bool any_after(Tick since, const Tick* ticks) noexcept {
    Tick signs = 0;
    for (std::size_t i = 0; i != Count; ++i) signs |= since - ticks[i];
    return signs >> 63U != 0;
}

} // namespace

void Stamps::raise(std::uint32_t first, std::uint32_t end, Tick tick) const noexcept {
    for (std::uint32_t row = first; row < end;) {
        const std::uint32_t stop = std::min(end, (row / rows_a_word + 1) * rows_a_word);
        if (latest(row) <= tick) {
            latest(row) = tick;
            std::fill(&at(row), &at(row) + (stop - row), tick);
            row = stop;
        }
        for (; row != stop; ++row) at(row) = std::max(at(row), tick);
    }
}

std::uint32_t Stamps::next_after(Tick since, std::uint32_t row, std::uint32_t end) const noexcept {
    constexpr std::uint32_t step = 8;
    while (row < end) {
        // The blocks' ticks run downwards, so the last of a group is the first in memory.
        while (row % (step * rows_a_word) == 0 && end - row > step * rows_a_word &&
               !any_after<step>(since, &latest(row) - (step - 1))) {
            row += step * rows_a_word;
        }
        const std::uint32_t stop = std::min(end, (row / rows_a_word + 1) * rows_a_word);
        if (latest(row) > since) {
            while (stop - row >= step && !any_after<step>(since, &at(row))) row += step;
            for (; row != stop; ++row) {
                if (at(row) > since) return row;
            }
        }
        row = stop;
    }
    return end;
}

} // namespace ontic::detail
