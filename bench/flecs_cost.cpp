// Work on a Flecs world, through Ontic and by hand.

#include "adapter_kinds.hpp"
#include "counted.hpp"

#include <ontic/adapters/flecs.hpp>
#include <ontic/ontic.hpp>

#include <optional>
#include <string_view>
#include <vector>

namespace flecs_cost {

struct Rock {
    Position position;
    Velocity velocity;
};
using Health = ontic::Field<Mover, "health">;
using Tag = ontic::Kind<Mover>;

constexpr std::size_t entities = 20'000;

Mover make(std::size_t i) {
    return {{static_cast<float>(i), 1, 2},
            {1, 2, 3},
            static_cast<int>(i),
            i % 2 == 0 ? std::optional{Burning{3}} : std::nullopt};
}

void advance(Position& at, const Velocity& by) { at = {at.x + by.x, at.y + by.y, at.z + by.z}; }
void burn(Health& health, const Burning* fire) { health.value -= fire != nullptr ? fire->heat : 1; }

/// Both routes start with their types registered, and their tables and queries made.
struct State {
    explicit State(std::string_view work);
    [[nodiscard]] std::uint64_t hash(bool /*by_ontic*/) const {
        return ontic::hash(world, ontic::schema<Mover, Rock>());
    }

    flecs::world world;
    std::vector<flecs::entity_t> ids = std::vector<flecs::entity_t>(entities);
    ecs_table_t* tables[2] = {}; ///< With Burning, and without.
    flecs::query<Position, const Velocity> moving;
    flecs::query<Health, const Burning*> burning;
};

void set_all(flecs::entity entity, const Mover& mover) {
    entity.set(mover.position).set(mover.velocity).set(Health{mover.health});
    if (mover.burning) entity.set(*mover.burning);
}

void spawn_by_hand(State& state) {
    for (std::size_t i = 0; i != entities; ++i) {
        state.ids[i] = ecs_new_w_table(state.world, state.tables[i % 2]);
        set_all(flecs::entity{state.world, state.ids[i]}, make(i));
    }
}
void spawn_by_ontic(State& state) {
    for (std::size_t i = 0; i != entities; ++i)
        state.ids[i] = *ontic::spawn_into(state.world, make(i));
}

void spawn_n_by_hand(State& state) {
    std::vector<Position> positions(entities);
    std::vector<Velocity> velocities(entities);
    for (std::size_t i = 0; i != entities; ++i) {
        positions[i] = make(i).position;
        velocities[i] = make(i).velocity;
    }
    void* data[] = {positions.data(), velocities.data(), nullptr};
    ecs_bulk_desc_t batch = {};
    batch.count = entities;
    batch.ids[0] = state.world.id<Position>();
    batch.ids[1] = state.world.id<Velocity>();
    batch.ids[2] = state.world.id<ontic::Kind<Rock>>();
    batch.data = data;
    ecs_bulk_init(state.world, &batch);
}
void spawn_n_by_ontic(State& state) {
    ontic::spawn_n(state.world, entities, [](std::size_t i) {
        return Rock{make(i).position, make(i).velocity};
    }).value();
}

void update_by_hand(State& state) {
    for (std::size_t i = 0; i != entities; ++i) {
        const Mover mover = make(i + i / 2);
        const flecs::entity entity{state.world, state.ids[i]};
        if (!entity.is_valid()) continue;
        set_all(entity, mover);
        if (!mover.burning) entity.remove<Burning>();
    }
}
void update_by_ontic(State& state) {
    for (std::size_t i = 0; i != entities; ++i)
        ontic::update_in(state.world, state.ids[i], make(i + i / 2));
}

void each_by_hand(State& state) {
    state.moving.each([](Position& at, const Velocity& by) { advance(at, by); });
}
void each_by_ontic(State& state) {
    ontic::each(state.world, [](Position& at, const Velocity& by) { advance(at, by); });
}

void each_filtered_by_hand(State& state) {
    state.burning.each([](Health& health, const Burning* fire) { burn(health, fire); });
}
void each_filtered_by_ontic(State& state) {
    ontic::each(state.world, [](Health& health, const Burning* fire, ontic::With<Tag>,
                                ontic::Without<Frozen>) { burn(health, fire); });
}

State::State(std::string_view work) {
    for (std::size_t i = 0; i != 2; ++i)
        tables[i] = ecs_get_table(world, *ontic::spawn_into(world, make(i)));
    ontic::spawn_into(world, Rock{}).value();
    if (work.starts_with("spawn")) return;
    moving = world.query_builder<Position, const Velocity>().cached().build();
    burning = world.query_builder<Health, const Burning*>()
                  .with<Tag>()
                  .without<Frozen>()
                  .cached()
                  .build();
    each_by_ontic(*this);
    each_filtered_by_ontic(*this);
    spawn_by_hand(*this);
    for (std::size_t i = 0; i < entities; i += 10) world.entity(ids[i]).add<Frozen>();
}

constexpr bench::Counted<State> works[] = {
    {"spawn", &spawn_by_ontic, &spawn_by_hand},
    {"spawn_n", &spawn_n_by_ontic, &spawn_n_by_hand},
    {"update", &update_by_ontic, &update_by_hand},
    {"each", &each_by_ontic, &each_by_hand},
    {"each_filtered", &each_filtered_by_ontic, &each_filtered_by_hand},
};

} // namespace flecs_cost

int main(int count, char** arguments) {
    return bench::run_counted<flecs_cost::State>(flecs_cost::works, count, arguments);
}
