#include <ontic/world/stamps.hpp>

#include <algorithm>

namespace ontic::detail {

namespace {

ONTIC_INLINE void store_tick(Tick& tick, Tick value) noexcept {
#if defined(__GNUC__)
    __atomic_store_n(&tick, value, __ATOMIC_RELAXED);
#else
    std::atomic_ref{tick}.store(value, std::memory_order_relaxed);
#endif
}

/// Gives what it was before. Several threads may raise one tick at once.
Tick raise_tick(Tick& tick, Tick value) noexcept {
    Tick before = load_tick(tick);
    while (before < value) {
#if defined(__GNUC__)
        if (__atomic_compare_exchange_n(&tick, &before, value, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            break;
#else
        if (std::atomic_ref{tick}.compare_exchange_weak(before, value, std::memory_order_relaxed))
            break;
#endif
    }
    return before;
}

/// Whether any of `Count` ticks is later than `since`, without a branch for each.
template <std::size_t Count>
bool any_after(Tick since, Tick* ticks) noexcept {
    Tick signs = 0;
    for (std::size_t i = 0; i != Count; ++i) signs |= since - load_tick(ticks[i]);
    return signs >> 63U != 0;
}

} // namespace

void Stamps::raise(std::uint32_t first, std::uint32_t end, Tick tick) const noexcept {
    for (std::uint32_t row = first; row < end;) {
        const std::uint32_t stop = std::min(end, (row / rows_a_word + 1) * rows_a_word);
        if (raise_tick(latest(row), tick) <= tick) {
            Tick* const past = &at(0) + stop;
            for (Tick* cell = &at(row); cell != past; ++cell) store_tick(*cell, tick);
            row = stop;
        }
        for (; row != stop; ++row) {
            if (get(row) < tick) store_tick(at(row), tick);
        }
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
        if (load_tick(latest(row)) > since) {
            while (stop - row >= step && !any_after<step>(since, &at(row))) row += step;
            for (; row != stop; ++row) {
                if (get(row) > since) return row;
            }
        }
        row = stop;
    }
    return end;
}

} // namespace ontic::detail
