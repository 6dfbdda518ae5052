// Saving a million entities to memory and loading them into a new world: the binary format against
// entt::snapshot with a raw-bytes archive, and how JSON's time and memory grow.

#include "workload.hpp"

#include <ontic/io.hpp>
#include <ontic/ontic.hpp>

#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>

#include <algorithm>
#include <cstdio>
#include <cstring>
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

Round by_ontic(const ontic::World& from, ontic::SaveFormat format) {
    std::vector<std::byte> bytes;
    ontic::World to;
    const double seconds = time_once([&] {
        ontic::save(from, schema, bytes, {.format = format}).value();
        ontic::load(to, schema, bytes).value();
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
        const Round mine = by_ontic(world, ontic::SaveFormat::binary);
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

/// In a process of its own, so that the peak is its own.
bool measure_json(std::size_t count) {
    std::fflush(stdout);
    if (const pid_t child = fork(); child != 0) {
        int status = 1;
        return child > 0 && waitpid(child, &status, 0) == child && status == 0;
    }
    const ontic::World world = world_of(count);
    Digest expected;
    for (std::size_t i = 0; i != count; ++i)
        expected.add(position_of(i), velocity_of(i), health_of(i));
    const double before = peak_bytes();
    std::vector<double> times;
    double peak = 0;
    for (int round = 0; round != 3; ++round) {
        const Round outcome = by_ontic(world, ontic::SaveFormat::json);
        if (outcome.digest != expected.value) _exit(1);
        times.push_back(outcome.seconds * 1e6 / static_cast<double>(count));
        if (round == 0) peak = (peak_bytes() - before) / static_cast<double>(count);
        malloc_trim(0);
    }
    std::printf("%10zu %10.2f %12.0f\n", count, median(times), peak);
    std::fflush(stdout);
    _exit(0);
}

} // namespace

} // namespace bench

int main() {
    std::printf("\nJSON save plus load, for each entity\n%10s %10s %12s\n", "entities", "us",
                "peak bytes");
    const bool sound = bench::measure_json(10'000) && bench::measure_json(100'000) &&
                       bench::measure_json(bench::million) && bench::compare_binary();
    if (!sound) std::printf("a load did not give back what was saved\n");
    return sound ? 0 : 1;
}
