// Each piece of work at two sizes. Its twin "by hand" is the same at a tenth of the size.

#include "counted.hpp"
#include "shares.hpp"

#include <string>
#include <utility>
#include <vector>

namespace bench {

namespace {

struct Mover {
    Position position;
    Velocity velocity;
};

template <std::size_t Bit>
struct Flag {};

struct State {
    explicit State(std::string_view /*work*/) {}
    /// How often each entity was moved, which doesn't depend on the size.
    [[nodiscard]] std::uint64_t hash(bool /*larger*/) const { return moves; }

    std::uint64_t moves = 0;
};

constexpr int frames = 10;
constexpr auto nudge = [](Position& at, const Velocity& by) { at.x += by.x; };

/// Spawns, lets `place` put each entity somewhere, runs some frames, and destroys.
void live(State& state, std::size_t count, auto place) {
    ontic::World world;
    std::vector<ontic::Entity> ids(count);
    for (std::size_t i = 0; i != count; ++i) {
        ids[i] = world.spawn(Mover{{}, {1, 0, 0}});
        place(world, ids[i], i);
    }
    for (int frame = 0; frame != frames; ++frame) ontic::each(world, nudge);
    for (const ontic::Entity id : ids) {
        state.moves += static_cast<std::uint64_t>(world.find<Position>(id)->x);
        world.destroy(id).value();
    }
    state.moves /= count;
}

template <std::size_t Count>
void many_entities(State& state) {
    live(state, Count, [](auto&&...) {});
}

/// Every entity has an archetype of its own, and as many components at either size.
template <std::size_t Count>
void many_archetypes(State& state) {
    live(state, Count, [](ontic::World& world, ontic::Entity id, std::size_t i) {
        [&]<std::size_t... N>(std::index_sequence<N...>) {
            const auto chosen = [&](std::size_t n) {
                return n % 10 == (n < 10 ? i : n < 20 ? i / 10 : i / 100) % 10;
            };
            ((chosen(N) ? world.set(id, Flag<N>{}).value() : void()), ...);
        }(std::make_index_sequence<30>{});
    });
}

template <std::size_t Count>
void many_pools(State& state) {
    live(state, Count, [](ontic::World& world, ontic::Entity id, std::size_t i) {
        world.set(id, Material{static_cast<std::uint32_t>(i)}).value();
    });
}

/// All of them write one component, so each conflicts with every other.
template <std::size_t Count, unsigned Threads>
void many_systems(State& state) {
    ontic::World world;
    const ontic::Entity id = world.spawn(Mover{{}, {1, 0, 0}});
    ontic::Schedule schedule{world, {.threads = Threads}};
    for (std::size_t i = 0; i != Count; ++i) schedule.add(std::to_string(i), nudge).parallel();
    for (int frame = 0; frame != frames; ++frame) schedule.run(0).value();
    state.moves = static_cast<std::uint64_t>(world.find<Position>(id)->x) / Count;
}

constexpr Counted<State> works[] = {
    {"entities", &many_entities<1'000'000>, &many_entities<100'000>},
    {"archetypes", &many_archetypes<1'000>, &many_archetypes<100>},
    {"pools", &many_pools<10'000>, &many_pools<1'000>},
    {"systems", &many_systems<1'000, 1>, &many_systems<100, 1>},
    {"systems_threaded", &many_systems<1'000, 2>, &many_systems<100, 2>}};

} // namespace

} // namespace bench

int main(int count, char** arguments) {
    return bench::run_counted<bench::State>(bench::works, count, arguments);
}
