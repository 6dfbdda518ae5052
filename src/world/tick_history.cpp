#include "tick_history.hpp"

#include <algorithm>

namespace ontic::detail {

void TickHistory::branch(Tick first, Tick from) noexcept {
    known_from_ = branches_.back().first;
    std::ranges::rotate(branches_, branches_.end() - 1);
    branches_.front() = {first, from};
}

Tick TickHistory::resumption_of(Tick tick) const noexcept {
    Tick last = ~Tick{0};
    for (const Branch& branch : branches_) {
        if (branch.first > last) continue;
        last = branch.from;
        if (last <= tick) return last == tick ? branch.first : 0;
    }
    return 0;
}

std::optional<bool> TickHistory::includes(Tick tick) const noexcept {
    Tick last = ~Tick{0}; // Of the stretch that is being followed back.
    for (const Branch& branch : branches_) {
        if (branch.first > last) continue;
        if (tick >= branch.first) return true;
        last = branch.from;
        if (tick > last) return false;
    }
    return tick >= known_from_ ? std::optional{true} : std::nullopt;
}

} // namespace ontic::detail
