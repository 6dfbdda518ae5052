#include "world/plugin.hpp"

// Built with hidden symbols, and with a copy of the library of its own.

namespace shared {
struct Versioned {
    double fields[4];
};
} // namespace shared

namespace {

using namespace shared;

struct State {
    int value[2];
};

int step(ontic::World& world) {
    int seen = 0;
    ontic::each(world,
                [&](ontic::Entity entity, Position& at, ontic::Field<Monster, "health">& health,
                    ontic::With<ontic::Kind<Monster>>) {
                    at.x += ++health.value;
                    world.set(entity, Burning{});
                    ++seen;
                });
    if (auto* score = ontic::resource<Score>(world)) score->points += seen;
    return seen;
}

} // namespace

#if defined(_WIN32)
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED [[gnu::visibility("default")]]
#endif

extern "C" EXPORTED const Plugin plugin = {
    &ontic::detail::type_info_of<Position>,
    [](ontic::World& world) { return world.spawn(Monster{{10}, {"from the plug-in"}, 1}); }, &step,
    [](ontic::World& world, ontic::Entity entity) {
        world.set(entity, State{});
        world.set(entity, Versioned{});
    }};
