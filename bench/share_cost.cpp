// Reading a share, and the same loop with a constant.

#include "counted.hpp"
#include "shares.hpp"

namespace bench {

namespace {

struct Gravity {
    float pull;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::global_share<ontic::linear>);
};
struct Drag {
    float factor;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};

void fall(ontic::World& world) {
    ontic::each(world, [](Velocity& by, const Gravity& gravity) { by.y -= gravity.pull; });
}
void fall_by_constant(ontic::World& world) {
    ontic::each(world, [](Velocity& by) { by.y -= 9.8F; });
}
void slow(ontic::World& world) {
    ontic::each(world, [](Velocity& by, const Drag& drag) { by.x *= drag.factor; });
}
void slow_by_constant(ontic::World& world) {
    ontic::each(world, [](Velocity& by) { by.x *= 0.9F; });
}

struct State {
    explicit State(std::string_view /*work*/) {
        world.set_share(Gravity{9.8F}).value();
        ontic::each(world, [&](ontic::Entity entity) { world.set(entity, Drag{0.9F}).value(); });
        for (const auto query : {&fall, &fall_by_constant, &slow, &slow_by_constant})
            query(world); // fills the cache
    }
    [[nodiscard]] std::uint64_t hash(bool /*by_ontic*/) const { return digest(world); }

    ontic::World world = sprites_with<Material>(50);
};

template <auto Query>
void on_world(State& state) {
    Query(state.world);
}

constexpr Counted<State> works[] = {{"world_share", &on_world<fall>, &on_world<fall_by_constant>},
                                    {"entity_share", &on_world<slow>, &on_world<slow_by_constant>}};

} // namespace

} // namespace bench

int main(int count, char** arguments) {
    return bench::run_counted<bench::State>(bench::works, count, arguments);
}
