#pragma once

#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

// The work that every contender does, and how a round of it is timed and checked.

namespace bench {

inline constexpr std::size_t entities = 100'000; ///< Wherever the count is not a parameter.
inline constexpr unsigned tag_count = 8;         ///< Their combinations make 256 archetypes.

struct Position {
    float x, y, z;
};
struct Velocity {
    float x, y, z;
};
struct Health {
    std::int32_t points;
};
struct Burning {
    std::int32_t heat;
};
template <unsigned N>
struct Tag {
    static constexpr unsigned number = N;
};

/// Ontic's kind for them.
struct Mover {
    Position position;
    Velocity velocity;
    Health health;
};

inline Position position_of(std::size_t i) { return {static_cast<float>(i), 1, 2}; }
inline Velocity velocity_of(std::size_t i) { return {1, static_cast<float>(i % 16), 0.5F}; }
inline Health health_of(std::size_t i) { return {static_cast<std::int32_t>(i)}; }

inline void advance(Position& at, const Velocity& by) {
    at.x += by.x;
    at.y += by.y;
    at.z += by.z;
}

/// The numbers below `count`, shuffled the same way each time.
const std::vector<std::uint32_t>& shuffled(std::size_t count);

/// Calls `add(Tag<N>{})` for each bit N that is set in `i`.
template <class F>
void for_each_tag(std::size_t i, F add) {
    [&]<unsigned... N>(std::integer_sequence<unsigned, N...>) {
        (((i >> N) % 2 != 0 ? void(add(Tag<N>{})) : void()), ...);
    }(std::make_integer_sequence<unsigned, tag_count>{});
}

/// A hash of a set of entities, in any order.
struct Digest {
    std::uint64_t value = 0;

    void add(const Position& at, const Velocity& by, Health health) {
        std::uint64_t hash = static_cast<std::uint32_t>(health.points);
        for (const float part : {at.x, at.y, at.z, by.x, by.y, by.z}) {
            hash = (hash ^ std::bit_cast<std::uint32_t>(part)) * 0x9e3779b97f4a7c15ULL;
            hash ^= hash >> 29U;
        }
        value += hash;
    }

    /// For an entity with any other numbers.
    template <class... Number>
    void add_numbers(Number... number) {
        std::uint64_t hash = 1;
        for (const double part : {static_cast<double>(number)...}) {
            hash = (hash ^ std::bit_cast<std::uint64_t>(part)) * 0x9e3779b97f4a7c15ULL;
            hash ^= hash >> 29U;
        }
        value += hash;
    }
};

struct Round {
    double seconds; ///< For one pass over the entities.
    std::uint64_t digest;
};

/// A compiler barrier: what was written before it has to be in memory.
void keep_writes();

template <class F>
double time_once(F&& work) {
    keep_writes();
    const auto begin = std::chrono::steady_clock::now();
    work();
    keep_writes();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
}

/// For work that can be repeated: the mean of `passes`, after half as many to warm the caches. A
/// last-level cache takes several to settle.
template <class F>
double time_passes(F&& work, std::size_t passes = 10) {
    const auto repeat = [&](std::size_t times) {
        return time_once([&] {
            for (std::size_t pass = 0; pass != times; ++pass) work(), keep_writes();
        });
    };
    repeat((passes + 1) / 2);
    return repeat(passes) / static_cast<double>(passes);
}

/// One way of doing one row's work. `run` sets up that many entities, times the work, and digests
/// the outcome.
struct Contender {
    std::string_view row;
    std::string_view name;
    Round (*run)(std::size_t count);
    std::string_view route = {}; ///< Where it has several, of which its fastest counts.
};

} // namespace bench
