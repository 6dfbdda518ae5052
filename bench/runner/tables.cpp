#include "report.hpp"
#include "targets.hpp"

#include <cstdio>
#include <set>

namespace bench {

namespace {

void print_word(std::string_view word, int width) {
    std::printf("%*s", width, std::string{word}.c_str());
}

void print_time(const std::optional<Standing>& standing) {
    if (!standing) return print_word("", 9);
    std::printf(" %8.2f", standing->nanoseconds.median);
}

void print_ratio(const std::optional<Standing>& standing) {
    if (!standing) return print_word("", 22);
    const auto [low, median, high] = standing->ratio;
    std::printf(" %7.2f (%5.2f-%5.2f)", median, low, high);
}

void print_race(const Report& report, std::size_t count) {
    std::printf("\n%zu entities: nanoseconds an entity, then Ontic's speed as a multiple "
                "(median, quartiles)\n\n%20s%9s",
                count, "", "ontic");
    for (const std::string_view name : peers) print_word(name, 9);
    std::printf("%9s%22s%22s\n", "floor", "of entt's", "of the best peer's");
    for (const Heat& heat : report.heats) {
        if (heat.count != count || race_row(heat) == nullptr) continue;
        print_word(heat.row, -20);
        print_time(heat.standing("ontic"));
        for (const std::string_view name : peers) print_time(heat.standing(name));
        print_time(heat.standing("floor"));
        print_ratio(heat.standing("entt"));
        const std::optional<Standing> best = best_peer(heat);
        print_ratio(best);
        std::printf(" %-6s %s\n", std::string{best ? best->name : ""}.c_str(),
                    std::string{verdict(heat)}.c_str());
    }
}

void print_duels(const Report& report) {
    bool first = true;
    for (const Duel& duel : duels) {
        for (const Heat& heat : report.heats) {
            const std::optional<Standing> rival = heat.standing(duel.rival);
            if (heat.row != duel.row || !rival) continue;
            if (std::exchange(first, false)) {
                std::printf("\n%-22s%-12s%9s%9s%22s%8s\n", "", "rival", "ontic", "rival",
                            "times its speed", "target");
            }
            print_word(duel.row, -22);
            print_word(duel.rival, -12);
            std::printf(" %8.4f %8.4f", heat.standing("ontic")->nanoseconds.median,
                        rival->nanoseconds.median);
            print_ratio(rival);
            if (duel.target != 0) {
                std::printf(" %7.2f %s", duel.target,
                            rival->ratio.median >= duel.target ? "met" : "missed");
            }
            std::printf("\n");
        }
    }
}

} // namespace

void print_tables(const Report& report) {
    for (const auto& [name, version] : report.versions)
        std::printf("%s: %s\n", name.c_str(), version.c_str());
    std::set<std::size_t> counts;
    for (const Heat& heat : report.heats) {
        if (race_row(heat) != nullptr) counts.insert(heat.count);
    }
    for (const std::size_t count : counts) print_race(report, count);
    print_duels(report);
    if (const std::optional<Footprint>& size = report.footprint) {
        std::printf("\nBytes an entity beyond its components: %.2f (target 24)\n"
                    "An empty World: %.0f bytes (target 4096), %.0f ns (target 2000)\n",
                    size->bytes_an_entity, size->empty_bytes, size->empty_nanoseconds);
    }
}

} // namespace bench
