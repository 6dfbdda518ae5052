#include "horizon.hpp"

#include <algorithm>
#include <functional>

namespace ontic::detail {

Horizon::Horizon(Tick since, std::vector<const Tick*> owed) : since_(since) {
    if (owed.empty()) return;
    std::ranges::sort(owed);
    owed_ = Counted<const std::vector<const Tick*>>::make(std::move(owed));
}

std::uint32_t Horizon::next_owed(Stamps stamps, std::uint32_t row,
                                 std::uint32_t end) const noexcept {
    const Tick* const first = &stamps.at(0);
    const auto found = std::ranges::lower_bound(*owed_, first + row);
    if (found == owed_->end() || !std::less{}(*found, first + end)) return end;
    return static_cast<std::uint32_t>(*found - first);
}

std::uint32_t Horizon::next_news_or_owed(Stamps stamps, std::uint32_t row,
                                         std::uint32_t end) const noexcept {
    return row < end ? stamps.next_after(since_, row, next_owed(stamps, row, end)) : end;
}

std::uint32_t Horizon::end_of_news_or_owed(Stamps stamps, std::uint32_t row,
                                           std::uint32_t end) const noexcept {
    row = stamps.next_until(since_, row, end);
    while (row != end && next_owed(stamps, row, end) == row)
        row = stamps.next_until(since_, row + 1, end);
    return row;
}

} // namespace ontic::detail
