#include "report.hpp"
#include "targets.hpp"

#include <nlohmann/json.hpp>

#include <ostream>

namespace bench {

namespace {

using Json = nlohmann::ordered_json;

Json described(const Spread& spread) {
    return {{"low", spread.low}, {"median", spread.median}, {"high", spread.high}};
}

Json described(const Heat& heat, const std::vector<std::string_view>& others) {
    Json entry = {{"row", heat.row}, {"entities", heat.count}};
    entry["ontic"] = {{"nanoseconds", described(heat.standing("ontic")->nanoseconds)}};
    entry["others"] = Json::object();
    for (const std::string_view name : others) {
        if (const std::optional<Standing> other = heat.standing(name)) {
            entry["others"][std::string{name}] = {{"route", other->route},
                                                  {"nanoseconds", described(other->nanoseconds)},
                                                  {"ratio", described(other->ratio)}};
        }
    }
    return entry;
}

} // namespace

void write_json(const Report& report, std::ostream& out) {
    Json all = {{"versions", report.versions}, {"race", Json::array()}, {"duels", Json::array()}};
    for (const Heat& heat : report.heats) {
        std::vector<std::string_view> others;
        if (race_row(heat) != nullptr) {
            others.assign(std::begin(peers), std::end(peers));
            others.emplace_back("floor");
            all["race"].push_back(described(heat, others));
            all["race"].back()["verdict"] = verdict(heat);
        } else {
            for (const Duel& duel : duels) {
                if (duel.row == heat.row) others.push_back(duel.rival);
            }
            all["duels"].push_back(described(heat, others));
        }
    }
    if (const std::optional<Footprint>& size = report.footprint) {
        all["footprint"] = {{"bytes_an_entity", size->bytes_an_entity},
                            {"empty_bytes", size->empty_bytes},
                            {"empty_nanoseconds", size->empty_nanoseconds}};
    }
    out << all.dump(1) << '\n';
}

} // namespace bench
