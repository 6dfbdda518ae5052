#include "targets.hpp"

#include <algorithm>

namespace bench {

const RaceRow* race_row(const Heat& heat) {
    const auto* found = std::ranges::find(race_rows, heat.row, &RaceRow::name);
    return found != std::end(race_rows) ? found : nullptr;
}

std::optional<Standing> best_peer(const Heat& heat) {
    std::optional<Standing> best;
    for (const std::string_view name : peers) {
        if (name == "entt" && race_row(heat)->favours_sparse_sets) continue;
        const std::optional<Standing> peer = heat.standing(name);
        if (peer && (!best || peer->ratio.median < best->ratio.median)) best = peer;
    }
    return best;
}

std::string_view verdict(const Heat& heat) {
    const RaceRow& row = *race_row(heat);
    const auto reaches = [](const std::optional<Standing>& other, double multiple) {
        return !other || other->ratio.median >= multiple;
    };
    if (!best_peer(heat)) return "no peer";
    if (heat.count != entities) return reaches(best_peer(heat), 1) ? "met" : "missed";
    if (reaches(heat.standing("entt"), row.times_entt) && reaches(best_peer(heat), row.times_best))
        return "met";
    const std::optional<Standing> floor = heat.standing("floor");
    return floor && reaches(floor, 1 / 1.1) ? "at the floor" : "missed";
}

} // namespace bench
