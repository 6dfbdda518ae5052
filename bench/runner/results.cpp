#include "results.hpp"

#include <algorithm>
#include <cmath>

namespace bench {

Spread spread_of(std::vector<double> values) {
    std::ranges::sort(values);
    const auto at = [&](double fraction) {
        const double place = fraction * static_cast<double>(values.size() - 1);
        const auto below = static_cast<std::size_t>(place);
        return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                         place - std::floor(place));
    };
    return {at(0.25), at(0.5), at(0.75)};
}

bool Heat::add(const Contender& contender, const Round& round) {
    times_[{contender.name, contender.route}].push_back(round.seconds * 1e9 /
                                                        static_cast<double>(count));
    if (!digest_) digest_ = round.digest;
    return digest_ == round.digest;
}

std::optional<Standing> Heat::standing(std::string_view name) const {
    const auto ours = times_.find({"ontic", ""});
    if (ours == times_.end()) return std::nullopt;
    std::optional<Standing> best;
    for (const auto& [key, times] : times_) {
        if (key.first != name) continue;
        std::vector<double> ratios(times.size());
        std::ranges::transform(times, ours->second, ratios.begin(), std::divides{});
        const Standing next{key.first, key.second, spread_of(times), spread_of(ratios)};
        if (!best || next.ratio.median < best->ratio.median) best = next;
    }
    return best;
}

} // namespace bench
