#pragma once

#include <ontic/core/detail/counted.hpp>
#include <ontic/world/detail/stamps.hpp>

#include <cstdint>
#include <vector>

namespace ontic::detail {

/// Which rows are news to one run of a query: those with a tick after `since`, and a few older
/// ones that it is owed. changes.cpp says how those come about.
class Horizon {
public:
    Horizon() noexcept = default;
    /// `owed` has the addresses of those rows' ticks. Throws `std::bad_alloc`.
    Horizon(Tick since, std::vector<const Tick*> owed);

    /// The first row from `row` that is news, or `end`.
    [[nodiscard]] ONTIC_INLINE std::uint32_t next_news(Stamps stamps, std::uint32_t row,
                                                       std::uint32_t end) const noexcept {
        if (owed_) [[unlikely]] {
            return next_news_or_owed(stamps, row, end);
        }
        return stamps.next_after(since_, row, end);
    }

    /// Where a run of news that begins at `row` ends, at `end` at the latest.
    [[nodiscard]] ONTIC_INLINE std::uint32_t end_of_news(Stamps stamps, std::uint32_t row,
                                                         std::uint32_t end) const noexcept {
        if (owed_) [[unlikely]] {
            return end_of_news_or_owed(stamps, row, end);
        }
        return stamps.next_until(since_, row, end);
    }

private:
    [[nodiscard]] std::uint32_t next_owed(Stamps stamps, std::uint32_t row,
                                          std::uint32_t end) const noexcept;
    [[nodiscard]] std::uint32_t next_news_or_owed(Stamps stamps, std::uint32_t row,
                                                  std::uint32_t end) const noexcept;
    [[nodiscard]] std::uint32_t end_of_news_or_owed(Stamps stamps, std::uint32_t row,
                                                    std::uint32_t end) const noexcept;

    Tick since_ = 0;
    Counted<const std::vector<const Tick*>> owed_; ///< Sorted; null if there are none.
};

} // namespace ontic::detail
