#include <ontic/world/detail/stamps.hpp>

#include <algorithm>
#include <utility>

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

/// Whether any of so many ticks is later than `since`. It is unrolled, since atomic loads don't
/// vectorise.
template <std::size_t... I>
ONTIC_INLINE bool any_after(Tick since, Tick* ticks, std::index_sequence<I...> /*each*/) noexcept {
    return ((load_tick(ticks[I]) > since) || ...);
}

} // namespace

void Stamps::raise(std::uint32_t first, std::uint32_t end, Tick tick) const noexcept {
    for (std::uint32_t row = first; row < end;) {
        const std::uint32_t stop = std::min(end, (row / rows_a_word + 1) * rows_a_word);
        // Several rows are a query's, and then no other thread has any business with them.
        if (raise_tick(latest(row), tick) <= tick && stop - row > 1) {
            constexpr std::uint32_t step = 16; // A constant count is unrolled.
            for (; stop - row >= step; row += step) std::fill_n(&at(row), step, tick);
            if (row != stop) std::fill_n(&at(row), stop - row, tick);
            row = stop;
        }
        for (; row != stop; ++row) {
            if (get(row) < tick) store_tick(at(row), tick);
        }
    }
}

std::uint32_t Stamps::next_after(Tick since, std::uint32_t row, std::uint32_t end) const noexcept {
    constexpr std::uint32_t step = 8;
    constexpr std::make_index_sequence<step> group;
    while (row < end) {
        // The blocks' ticks run downwards, so the last of a group is the first in memory.
        while (row % (step * rows_a_word) == 0 && end - row > step * rows_a_word &&
               !any_after(since, &latest(row) - (step - 1), group)) {
            row += step * rows_a_word;
        }
        const std::uint32_t stop = std::min(end, (row / rows_a_word + 1) * rows_a_word);
        if (load_tick(latest(row)) > since) {
            while (stop - row >= step && !any_after(since, &at(row), group)) row += step;
            for (; row != stop; ++row) {
                if (get(row) > since) return row;
            }
        }
        row = stop;
    }
    return end;
}

} // namespace ontic::detail
