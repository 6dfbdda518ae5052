#include <ontic/backend/load_history.hpp>

#include <algorithm>

namespace ontic::detail {

LoadHistory::Pointer LoadHistory::make() { return std::make_shared<LoadHistory>(); }

LoadHistory::Mark LoadHistory::capture(const Pointer& history) noexcept {
    if (!history) return 0;
    history->captured_ = std::max(history->captured_, history->present_);
    return history->present_;
}

void LoadHistory::rewind(const Pointer& history, Mark mark) noexcept {
    if (history) history->present_ = mark;
}

LoadHistory::Mark LoadHistory::advance() {
    if (present_ != latest_) branches_.push_back({latest_ + 1, present_});
    return present_ = ++latest_;
}

bool LoadHistory::includes(Mark mark) const noexcept {
    for (Mark at = present_; mark <= at;) {
        const auto next = std::ranges::upper_bound(branches_, at, {}, &Branch::first);
        if (next == branches_.begin() || mark >= next[-1].first) return true;
        at = next[-1].from;
    }
    return false;
}

} // namespace ontic::detail
