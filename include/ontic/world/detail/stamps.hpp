#pragma once

#include <ontic/world/detail/layout.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>

// A tracked type brings two columns of ticks: when each row's component was added, and when it was
// last written. An absent component's are 0. Where an optional column has its presence words, these
// have one tick for each 64 rows, which is no earlier than any of theirs; a search skips by those.
//
// `find` writes ticks on any thread, so whatever may run beside it reads and writes them
// atomically. They order nothing else.

namespace ontic::detail {

ONTIC_INLINE Tick load_tick(Tick& tick) noexcept {
#if defined(__GNUC__)
    return __atomic_load_n(&tick, __ATOMIC_RELAXED);
#else
    return std::atomic_ref{tick}.load(std::memory_order_relaxed);
#endif
}

class Stamps {
public:
    ONTIC_INLINE explicit Stamps(ColumnRef column) noexcept : data_(column.data()) {}

    [[nodiscard]] ONTIC_INLINE Tick& at(std::uint32_t row) const noexcept {
        return *component_at<Tick>(data_, row);
    }
    [[nodiscard]] ONTIC_INLINE Tick& latest(std::uint32_t row) const noexcept {
        return ColumnRef{data_, true}.word(row);
    }

    [[nodiscard]] ONTIC_INLINE Tick get(std::uint32_t row) const noexcept {
        return load_tick(at(row));
    }

    /// Makes these rows no older than `tick`.
    void raise(std::uint32_t first, std::uint32_t end, Tick tick) const noexcept;

    /// The first row from `row` that is later than `since`, or `end`.
    [[nodiscard]] std::uint32_t next_after(Tick since, std::uint32_t row,
                                           std::uint32_t end) const noexcept;

    /// The first row from `row` that is not, or `end`.
    [[nodiscard]] ONTIC_INLINE std::uint32_t next_until(Tick since, std::uint32_t row,
                                                        std::uint32_t end) const noexcept {
        while (row != end && get(row) > since) ++row;
        return row;
    }

private:
    std::byte* data_;
};

} // namespace ontic::detail
