// Runs every contender's rounds in one random order, and prints the ratios of their medians.

#include "workload.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <numeric>
#include <random>
#include <string>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace bench {

const std::vector<std::uint32_t>& shuffled() {
    static const std::vector<std::uint32_t> order = [] {
        std::vector<std::uint32_t> numbers(entities);
        std::iota(numbers.begin(), numbers.end(), 0U);
        std::shuffle(numbers.begin(), numbers.end(), std::mt19937_64{entities});
        return numbers;
    }();
    return order;
}

void keep_writes() { benchmark::ClobberMemory(); }

namespace {

/// A line of the table. It meets its target at that many times EnTT's speed, or within 10% of the
/// floor. A line with no target is there to be seen.
struct Comparison {
    const char* label;
    const char* row;
    double target;
    const char* ontic = "ontic";
    const char* entt = "entt";
};

constexpr Comparison comparisons[] = {
    {"spawn", "spawn", 1.6},
    {"respawn", "respawn", 6},
    {"spawn_bulk", "spawn_bulk", 3},
    {"destroy", "destroy", 6},
    {"iterate", "iterate", 1.9},
    {"iterate_fragmented", "iterate_fragmented", 1.5},
    {"iterate_half", "iterate_half", 6},
    {"  archetype / group", "iterate_half", 0, "ontic_archetype", "entt_group"},
    {"get", "get", 1.4},
    {"  cached storage", "get", 0, "ontic", "entt_storage"},
    {"toggle", "toggle", 2.5},
    {"move", "move", 0.4},
    {"frame", "frame", 4},
};

/// A line of the second table: Ontic against one rival, at `target` times whose speed it is met.
struct Duel {
    const char* row;
    const char* rival;
    double target;
};

constexpr Duel duels[] = {
    {"two_threads", "one_thread", 1.8},
    {"table_insert", "vectors", 1 / 1.5},
    {"table_insert_reserved", "vectors", 1 / 1.5},
    {"share_filter", "scan", 100},
    {"share_filter", "scan_pools", 0},
    {"events", "entt", 1},
    {"events_mixed", "entt", 1},
    {"changed", "scan", 20},
    {"snapshot", "memcpy", 1 / 1.3},
    {"snapshot", "components", 0},
    {"bevy_spawn_bulk", "rust", 1 / 1.5},
    {"bevy_iterate", "rust", 1 / 1.5},
    {"legion_spawn_bulk", "rust", 1 / 1.5},
    {"legion_iterate", "rust", 1 / 1.5},
};

class Results {
public:
    void add(const Contender& contender, const Round& round) {
        times_[name(contender.row, contender.route)].push_back(round.seconds * 1e9 / entities);
        if (digests_.try_emplace(contender.row, round.digest).first->second != round.digest) {
            disagreement_ = name(contender.row, contender.route);
        }
    }

    /// Nanoseconds an entity, or 0 if that contender didn't run.
    [[nodiscard]] double median(std::string_view row, std::string_view route) const {
        const auto found = times_.find(name(row, route));
        if (found == times_.end()) return 0;
        std::vector<double> sorted = found->second;
        std::ranges::sort(sorted);
        return sorted[sorted.size() / 2];
    }

    /// A contender whose outcome differed from its row's, if any did.
    [[nodiscard]] const std::string& disagreement() const { return disagreement_; }

    static std::string name(std::string_view row, std::string_view route) {
        return std::string{row} + "/" + std::string{route};
    }

private:
    std::map<std::string, std::vector<double>> times_;
    std::map<std::string_view, std::uint64_t> digests_;
    std::string disagreement_;
};

/// The table at the end says it all.
class QuietReporter : public benchmark::BenchmarkReporter {
    bool ReportContext(const Context& /*context*/) override { return true; }
    void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

void register_rounds(const Contender& contender, Results& results) {
    const auto round = [contender, &results](benchmark::State& state) {
        for ([[maybe_unused]] const auto iteration : state) {
#ifdef __GLIBC__
            malloc_trim(0); // every round starts from fresh pages, whatever ran before it
#endif
            const Round outcome = contender.run();
            state.SetIterationTime(outcome.seconds);
            results.add(contender, outcome);
        }
    };
    benchmark::RegisterBenchmark(Results::name(contender.row, contender.route).c_str(), round)
        ->UseManualTime()
        ->Iterations(1);
}

void print_table(const Results& results) {
    std::printf("\nNanoseconds an entity, %zu entities, medians of interleaved rounds\n\n",
                entities);
    std::printf("%-20s %8s %8s %8s %12s %11s %7s\n", "", "Ontic", "EnTT", "floor", "EnTT/Ontic",
                "Ontic/floor", "target");
    for (const Comparison& line : comparisons) {
        const double ontic = results.median(line.row, line.ontic);
        const double entt = results.median(line.row, line.entt);
        const double floor = results.median(line.row, "floor");
        if (ontic == 0 || entt == 0 || floor == 0) continue;
        std::printf("%-20s %8.2f %8.2f %8.2f %12.2f %11.2f", line.label, ontic, entt, floor,
                    entt / ontic, ontic / floor);
        if (line.target != 0) {
            const char* verdict = ontic <= floor * 1.1 ? "met, at the floor" : "MISSED";
            std::printf(" %7.1f  %s", line.target, entt / ontic >= line.target ? "met" : verdict);
        }
        std::printf("\n");
    }
    std::printf("\n%-22s %-12s %8s %8s %12s %7s\n", "", "rival", "Ontic", "rival", "rival/Ontic",
                "target");
    for (const Duel& duel : duels) {
        const double ontic = results.median(duel.row, "ontic");
        const double rival = results.median(duel.row, duel.rival);
        if (ontic == 0 || rival == 0) continue;
        std::printf("%-22s %-12s %8.4f %8.4f %12.2f", duel.row, duel.rival, ontic, rival,
                    rival / ontic);
        if (duel.target != 0)
            std::printf(" %7.2f  %s", duel.target, rival / ontic >= duel.target ? "met" : "MISSED");
        std::printf("\n");
    }
    std::printf("\nBytes an entity beyond its components: %.2f (target 24)\n",
                world_overhead_bytes());
}

} // namespace

} // namespace bench

int main(int count, char** given) {
    std::string defaults[] = {"--benchmark_repetitions=31",
                              "--benchmark_enable_random_interleaving=true"};
    std::vector<char*> arguments = {given[0], defaults[0].data(), defaults[1].data()};
    arguments.insert(arguments.end(), given + 1, given + count);
    count = static_cast<int>(arguments.size());
    benchmark::Initialize(&count, arguments.data());
    if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;

    bench::Results results;
    for (const auto& contenders :
         {bench::world_contenders(), bench::entt_contenders(), bench::floor_contenders(),
          bench::table_contenders(), bench::frame_contenders(), bench::share_contenders(),
          bench::reaction_contenders(), bench::snapshot_contenders(), bench::rust_contenders()}) {
        for (const bench::Contender& contender : contenders)
            bench::register_rounds(contender, results);
    }
    bench::QuietReporter reporter;
    if (benchmark::RunSpecifiedBenchmarks(&reporter) == 0) return 2;
    if (!results.disagreement().empty()) {
        std::printf("%s did not compute what the rest of its row did\n",
                    results.disagreement().c_str());
        return 1;
    }
    bench::print_table(results);
    return 0;
}
