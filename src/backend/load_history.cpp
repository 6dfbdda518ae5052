#include <ontic/backend/detail/load_history.hpp>

#include <algorithm>
#include <mutex>

namespace ontic::detail {

LoadHistory::Mark LoadHistory::capture(const Pointer& history) noexcept {
    return history ? history->present_ : Mark{};
}

void LoadHistory::rewind(const Pointer& history, const Mark& mark) noexcept {
    if (!history) return;
    const std::lock_guard held{history->lock};
    history->present_ = mark;
}

LoadHistory::Load LoadHistory::advance() {
    const std::lock_guard held{lock};
    std::erase_if(marks_, [](const Mark& mark) { return mark.use_count() == 1; });
    const Mark& next = marks_.emplace_back(Mark::make(latest_ + 1));
    if (const Load last = present_ ? *present_ : 0; last != latest_)
        branches_.push_back({*next, last});
    present_ = next;
    return ++latest_;
}

bool LoadHistory::includes(Load load) const noexcept {
    const std::lock_guard held{lock};
    return present_ && leads_to(load, *present_);
}

std::vector<bool> LoadHistory::in_reach(std::span<const Load> loads) const {
    const std::lock_guard held{lock};
    std::vector<bool> reached(loads.size());
    for (const Mark& mark : marks_) {
        std::size_t count = mark.use_count() > 1 ? loads.size() : 0;
        while (count != 0 && !leads_to(loads[count - 1], *mark)) --count;
        if (count != 0) reached[count - 1] = true;
    }
    return reached;
}

bool LoadHistory::leads_to(Load load, Load last) const noexcept {
    while (load <= last) {
        const auto next = std::ranges::upper_bound(branches_, last, {}, &Branch::first);
        if (next == branches_.begin() || load >= next[-1].first) return true;
        last = next[-1].from;
    }
    return false;
}

} // namespace ontic::detail
