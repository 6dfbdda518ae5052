// Runs the race and the duels. Google Benchmark puts all rounds of all rows in one random order.
// Within a round the row's contenders run back to back, shuffled, so that each ratio compares times
// that were taken under the same load.

#include "../contenders.hpp"
#include "report.hpp"
#include "targets.hpp"

#include <CLI/CLI.hpp>
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <list>
#include <map>
#include <numeric>
#include <random>
#include <string>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace bench {

const std::vector<std::uint32_t>& shuffled(std::size_t count) {
    static std::map<std::size_t, std::vector<std::uint32_t>> orders;
    std::vector<std::uint32_t>& order = orders[count];
    if (order.size() != count) {
        order.resize(count);
        std::iota(order.begin(), order.end(), 0U);
        std::shuffle(order.begin(), order.end(), std::mt19937_64{count});
    }
    return order;
}

void keep_writes() { benchmark::ClobberMemory(); }

namespace {

struct Options {
    std::vector<std::size_t> sizes = {1'000, entities, 1'000'000};
    std::vector<std::string> rows;
    std::vector<std::string> without;
    int rounds = 21;
    std::string json;
};

/// The tables at the end say it all.
class QuietReporter : public benchmark::BenchmarkReporter {
    bool ReportContext(const Context& /*context*/) override { return true; }
    void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

std::string processor() {
    std::ifstream facts{"/proc/cpuinfo"};
    for (std::string line; std::getline(facts, line);) {
        if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
    }
    return "unknown";
}

/// Linux's setting, which it marks with brackets. Under "madvise" only those who ask are given any.
std::string huge_pages() {
    std::ifstream choices{"/sys/kernel/mm/transparent_hugepage/enabled"};
    for (std::string word; choices >> word;) {
        if (word.starts_with('[')) return word.substr(1, word.size() - 2);
    }
    return "unknown";
}

std::vector<Contender> gather(std::map<std::string, std::string>& versions) {
    std::vector<Contender> all;
    const auto add = [&](const std::vector<Contender>& more) {
        all.insert(all.end(), more.begin(), more.end());
    };
    const auto enter = [&](const Entrant& entrant) {
        if (!entrant.version.empty())
            versions[std::string{entrant.contenders.front().name}] = entrant.version;
        add(entrant.contenders);
    };
    for (const auto entrant : {ontic_entrant, entt_entrant, floor_entrant}) enter(entrant());
    for (const auto duel : {table_contenders, thread_contenders, share_contenders,
                            reaction_contenders, snapshot_contenders})
        add(duel());
#ifdef BENCH_HAS_FLECS
    enter(flecs_entrant());
#endif
#ifdef BENCH_HAS_GAIA
    enter(gaia_entrant());
#endif
#ifdef BENCH_HAS_RUST
    enter(bevy_entrant());
    add(rust_contenders());
#endif
    versions["compiler"] = BENCH_COMPILER;
    versions["processor"] = processor();
    versions["huge pages"] = huge_pages();
    for (const std::string_view peer : peers) versions.try_emplace(std::string{peer}, "not found");
    return all;
}

/// A small world is timed several times, since once is over too soon. Only the first of those has
/// to fetch its pages from the system, as a large world always does.
Round run_round(const Contender& contender, std::size_t count) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    Round round = contender.run(count);
    if (count >= entities / 10) return round;
    std::vector<double> times = {round.seconds};
    while (times.size() != 5) times.push_back(contender.run(count).seconds);
    round.seconds = spread_of(times).median;
    return round;
}

void register_rounds(Heat& heat, std::vector<Contender> field, int rounds) {
    auto round = [&heat, field = std::move(field),
                  dice = std::mt19937{}](benchmark::State& state) mutable {
        for ([[maybe_unused]] const auto iteration : state) {
            std::ranges::shuffle(field, dice);
            for (const Contender& contender : field) {
                if (heat.add(contender, run_round(contender, heat.count))) continue;
                std::fprintf(stderr, "%s with %zu entities: %s and %s computed different results\n",
                             std::string{heat.row}.c_str(), heat.count,
                             std::string{field.front().name}.c_str(),
                             std::string{contender.name}.c_str());
                std::exit(1);
            }
        }
    };
    const std::string name = std::string{heat.row} + "/" + std::to_string(heat.count);
    benchmark::RegisterBenchmark(name.c_str(), round)->Iterations(1)->Repetitions(rounds);
}

std::vector<std::string> row_names() {
    std::vector<std::string> names;
    for (const RaceRow& row : race_rows) names.emplace_back(row.name);
    for (const Duel& duel : duels) {
        if (names.back() != duel.row) names.emplace_back(duel.row);
    }
    return names;
}

Report run(const Options& options, const std::vector<std::string>& rows) {
    Report report;
    const std::vector<Contender> all = gather(report.versions);
    for (const std::string& peer : options.without) report.versions[peer] = "left out";
    std::list<Heat> heats;
    for (const std::string& row : rows) {
        if (!options.rows.empty() && std::ranges::count(options.rows, row) == 0) continue;
        std::vector<Contender> field;
        std::ranges::copy_if(all, std::back_inserter(field), [&](const Contender& contender) {
            return contender.row == row &&
                   std::ranges::none_of(options.without, [&](const std::string& peer) {
                       return contender.name == peer || row.starts_with(peer);
                   });
        });
        if (field.empty()) continue;
        const bool is_duel = race_row({row, entities}) == nullptr;
        if (is_duel && options.rows.empty() && std::ranges::count(options.sizes, entities) == 0)
            continue;
        for (const std::size_t count : is_duel ? std::vector{entities} : options.sizes) {
            const Heat heat{row, count};
            // A third as many for the largest worlds, which would otherwise take half an hour.
            register_rounds(heats.emplace_back(heat), field,
                            count > entities ? (options.rounds + 2) / 3 : options.rounds);
        }
    }
    QuietReporter reporter;
    if (!heats.empty()) benchmark::RunSpecifiedBenchmarks(&reporter);
    report.heats.assign(heats.begin(), heats.end());
    if (options.rows.empty()) report.footprint = world_footprint();
    return report;
}

} // namespace

} // namespace bench

int main(int count, char** arguments) {
    const std::vector<std::string> rows = bench::row_names();
    bench::Options options;
    CLI::App app{"Measures Ontic beside other ECS libraries and bare arrays."};
    app.add_option("--sizes", options.sizes, "Numbers of entities; duels run only at 100000")
        ->delimiter(',')
        ->check(CLI::Range(100, 1'000'000))
        ->capture_default_str();
    app.add_option("--rows", options.rows, "Only these rows")
        ->delimiter(',')
        ->check(CLI::IsMember(rows));
    app.add_option("--without", options.without, "Peers to leave out")
        ->delimiter(',')
        ->check(CLI::IsMember({"flecs", "gaia", "bevy"}));
    app.add_option("--rounds", options.rounds, "Rounds of each row; a third above 100000 entities")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    app.add_option("--json", options.json, "Also write the figures to this file");
    CLI11_PARSE(app, count, arguments);
    std::ranges::sort(options.sizes);
    options.sizes.erase(std::ranges::unique(options.sizes).begin(), options.sizes.end());

    // Tried first, without emptying it, so that a long run isn't lost to a mistyped path.
    const auto cannot_write = [&] {
        std::fprintf(stderr, "can't write %s\n", options.json.c_str());
        return 2;
    };
    if (!options.json.empty()) {
        const bool existed = std::ifstream{options.json}.is_open();
        if (!std::ofstream{options.json, std::ios::app}) return cannot_write();
        if (!existed) std::remove(options.json.c_str());
    }

    std::string interleave = "--benchmark_enable_random_interleaving=true";
    char* settings[] = {arguments[0], interleave.data()};
    int setting_count = 2;
    benchmark::Initialize(&setting_count, settings);
    const bench::Report report = bench::run(options, rows);
    if (report.heats.empty()) {
        std::fputs("none of those rows was built, or all were left out\n", stderr);
        return 2;
    }
    bench::print_tables(report);
    if (options.json.empty()) return 0;
    std::ofstream file{options.json};
    bench::write_json(report, file);
    return file.flush() ? 0 : cannot_write();
}
