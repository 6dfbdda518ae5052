// Saving a million entities to memory and loading them into a new world: the binary format against
// entt::snapshot with a raw-bytes archive, and JSON against nlohmann-json, which only parses and
// prints the same text.

#include "workload.hpp"

#include <ontic/io.hpp>
#include <ontic/ontic.hpp>

#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bench {

void keep_writes() { asm volatile("" ::: "memory"); }

namespace {

constexpr std::size_t million = 1'000'000;

constexpr auto schema = ontic::schema<Mover>();

ontic::World world_of(std::size_t count) {
    ontic::World world;
    ontic::spawn_n(world, count, [](std::size_t i) {
        return Mover{position_of(i), velocity_of(i), health_of(i)};
    }).value();
    return world;
}

using Bytes = std::vector<std::byte>;

/// `place` is a vector of bytes or a path.
template <class Place>
Round by_ontic(const ontic::World& from, ontic::SaveFormat format, Place&& place) {
    ontic::World to;
    const double seconds = time_once([&] {
        ontic::save(from, schema, place, {.format = format}).value();
        ontic::load(to, schema, place).value();
    });
    Digest digest;
    ontic::each(to, [&](const Position& at, const Velocity& by, const Health& health) {
        digest.add(at, by, health);
    });
    return {seconds, digest.value};
}

/// It is told how much room it needs, and checks nothing.
struct Archive {
    struct Out {
        template <class T>
        void operator()(const T& value) noexcept {
            std::memcpy(std::exchange(at, at + sizeof value), &value, sizeof value);
        }
        std::byte* at;
    };
    struct In {
        template <class T>
        void operator()(T& value) noexcept {
            std::memcpy(&value, std::exchange(at, at + sizeof value), sizeof value);
        }
        const std::byte* at;
    };
};

Round by_entt(const entt::registry& from) {
    std::unique_ptr<std::byte[]> bytes;
    entt::registry to;
    const double seconds = time_once([&] {
        bytes = std::make_unique_for_overwrite<std::byte[]>(
            64 + million * (sizeof(Mover) + 4 * sizeof(entt::entity)));
        Archive::Out out{bytes.get()};
        entt::snapshot{from}
            .get<entt::entity>(out)
            .get<Position>(out)
            .get<Velocity>(out)
            .get<Health>(out);
        to.storage<Position>().reserve(million);
        to.storage<Velocity>().reserve(million);
        to.storage<Health>().reserve(million);
        Archive::In in{bytes.get()};
        entt::snapshot_loader{to}
            .get<entt::entity>(in)
            .get<Position>(in)
            .get<Velocity>(in)
            .get<Health>(in);
    });
    Digest digest;
    to.view<Position, Velocity, Health>().each(
        [&](const Position& at, const Velocity& by, const Health& health) {
            digest.add(at, by, health);
        });
    return {seconds, digest.value};
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// Gives whether both did the same work.
bool compare_binary() {
    const ontic::World world = world_of(million);
    entt::registry registry;
    for (std::size_t i = 0; i != million; ++i) {
        const entt::entity id = registry.create();
        registry.emplace<Position>(id, position_of(i));
        registry.emplace<Velocity>(id, velocity_of(i));
        registry.emplace<Health>(id, health_of(i));
    }
    std::vector<double> ours;
    std::vector<double> theirs;
    for (int round = 0; round != 21; ++round) {
        malloc_trim(0); // each starts from fresh pages
        const Round mine = by_ontic(world, ontic::SaveFormat::binary, Bytes{});
        malloc_trim(0);
        const Round other = by_entt(registry);
        if (mine.digest != other.digest) return false;
        ours.push_back(mine.seconds * 1e9 / million);
        theirs.push_back(other.seconds * 1e9 / million);
    }
    const double ratio = median(theirs) / median(ours);
    std::printf("\nBinary save plus load, ns an entity: Ontic %.1f, entt::snapshot %.1f, %.2f "
                "times its speed (target 3, %s)\n",
                median(ours), median(theirs), ratio, ratio >= 3 ? "met" : "MISSED");
    return true;
}

double peak_bytes() {
    rusage usage = {};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) * 1024;
}

/// Runs `measure(world, its digest)` in a process of its own, so that the peak is its own.
template <class F>
bool apart(std::size_t count, F measure) {
    std::fflush(stdout);
    if (const pid_t child = fork(); child != 0) {
        int status = 1;
        return child > 0 && waitpid(child, &status, 0) == child && status == 0;
    }
    Digest expected;
    for (std::size_t i = 0; i != count; ++i)
        expected.add(position_of(i), velocity_of(i), health_of(i));
    const bool sound = measure(world_of(count), expected.value);
    std::fflush(stdout);
    _exit(sound ? 0 : 1);
}

/// In multiples of nlohmann-json's speed. It is five times what a tree of the whole file reached.
constexpr double json_target = 3.7;
constexpr double peak_target = 150;

bool measure_json(std::size_t count) {
    const auto each = [&](double total) { return total / static_cast<double>(count); };
    const auto in_memory = [&](const ontic::World& world, std::uint64_t expected) {
        const double before = peak_bytes();
        double peak = 0;
        double text = 0;
        std::vector<double> times;
        std::vector<double> ratios;
        for (int round = 0; round != 3; ++round, malloc_trim(0)) {
            Bytes bytes;
            const Round ours = by_ontic(world, ontic::SaveFormat::json, bytes);
            if (round == 0) peak = peak_bytes() - before;
            text = static_cast<double>(bytes.size());
            std::size_t printed = 0;
            const double theirs =
                time_once([&] { printed = nlohmann::json::parse(bytes).dump().size(); });
            if (ours.digest != expected || printed == 0) return false;
            times.push_back(each(ours.seconds * 1e6));
            ratios.push_back(theirs / ours.seconds);
        }
        std::printf("%10zu %6.2f %8.2f %-6s %6.0f %12.0f", count, median(times), median(ratios),
                    median(ratios) >= json_target ? "met" : "MISSED", each(text),
                    each(peak - text));
        return true;
    };
    const auto in_a_file = [&](const ontic::World& world, std::uint64_t expected) {
        const std::filesystem::path path =
            std::filesystem::temp_directory_path() / ("ontic-bench-" + std::to_string(getpid()));
        const double before = peak_bytes();
        const Round ours = by_ontic(world, ontic::SaveFormat::json, path);
        const double peak = each(peak_bytes() - before);
        std::printf(" %12.0f %s\n", peak, peak <= peak_target ? "met" : "MISSED");
        return std::filesystem::remove(path) && ours.digest == expected;
    };
    return apart(count, in_memory) && apart(count, in_a_file);
}

} // namespace

} // namespace bench

int main() {
    std::printf(
        "\nJSON save plus load, for each entity. Targets: %.1f times the speed of nlohmann-json, "
        "and a peak of %.0f bytes\n%10s %6s %8s %13s %12s %12s\n",
        bench::json_target, bench::peak_target, "entities", "us", "speed", "text", "peak beside",
        "peak by file");
    const bool sound = bench::measure_json(100'000) && bench::measure_json(bench::million) &&
                       bench::compare_binary();
    if (!sound) std::printf("a load did not give back what was saved\n");
    return sound ? 0 : 1;
}
