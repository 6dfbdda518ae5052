#include "access.hpp"

#include <algorithm>

namespace ontic::detail {

Conflict conflict_between(const Access& one, const Access& other) noexcept {
    if (one.space != other.space || !same_type(*one.type, *other.type)) return Conflict::none;
    if (one.mode == other.mode && one.mode != Access::Mode::write) return Conflict::none;
    return one.own && other.own ? Conflict::own_rows : Conflict::anywhere;
}

Conflict conflict_between(std::span<const Access> a, std::span<const Access> b) noexcept {
    Conflict worst = Conflict::none;
    for (const Access& one : a) {
        for (const Access& other : b) worst = std::max(worst, conflict_between(one, other));
    }
    return worst;
}

bool rows_are_independent(std::span<const Access> accesses) noexcept {
    // What a system sends, it can't read before it has ended.
    return std::ranges::all_of(accesses, [&](const Access& one) {
        return one.space == Access::Space::event ||
               conflict_between({&one, 1}, accesses) != Conflict::anywhere;
    });
}

} // namespace ontic::detail
