#include "notes.hpp"

#include "io/document/wording.hpp"

#include <algorithm>

namespace ontic::detail::io {

void Notes::add(Cause cause, const std::string& subject, std::size_t line,
                const std::function<std::string()>& explain, std::size_t count) {
    constexpr std::size_t most = 1000;
    auto& places = places_[static_cast<std::size_t>(cause)];
    auto known = places.find(subject);
    if (known == places.end()) {
        const bool full = places.size() >= most;
        const auto [place, added] = places.emplace(full ? "..." : subject, list.size());
        known = place;
        if (added) {
            list.push_back(
                {cause, place->first,
                 joined({file_, line != 0 ? ":" : "", line != 0 ? std::to_string(line) : "", ": ",
                         full ? "more like these, too many to list"
                              : joined({subject, ": ", explain()})}),
                 0});
        }
    }
    list[known->second].count += count;
}

const LoadNote* Notes::first_loss() const noexcept {
    const auto found = std::ranges::find(list, Cause::not_understood, &LoadNote::cause);
    return found != list.end() ? &*found : nullptr;
}

} // namespace ontic::detail::io
