// Work on a registry, through Ontic and by hand.

#include "adapter_kinds.hpp"
#include "counted.hpp"

#include <ontic/adapters/entt.hpp>
#include <ontic/ontic.hpp>

#include <optional>
#include <string_view>
#include <vector>

namespace {

using Health = ontic::Field<Mover, "health">;
using Tag = ontic::Kind<Mover>;
using Registry = entt::registry;
using Ids = std::vector<entt::entity>;

constexpr std::size_t entities = 20'000;

Mover make(std::size_t i) {
    Mover mover{{static_cast<float>(i), 1, 2}, {1, 2, 3}, static_cast<int>(i), std::nullopt};
    if (i % 2 == 0) mover.burning = Burning{3};
    return mover;
}

void advance(Position& at, const Velocity& by) { at = {at.x + by.x, at.y + by.y, at.z + by.z}; }

void spawn_by_hand(Registry& registry, Ids& ids) {
    for (std::size_t i = 0; i != entities; ++i) {
        const Mover mover = make(i);
        const entt::entity id = ids[i] = registry.create();
        registry.emplace<Position>(id, mover.position);
        registry.emplace<Velocity>(id, mover.velocity);
        registry.emplace<Health>(id, mover.health);
        if (mover.burning) registry.emplace<Burning>(id, *mover.burning);
        registry.emplace<Tag>(id);
    }
}

void spawn_by_ontic(Registry& registry, Ids& ids) {
    for (std::size_t i = 0; i != entities; ++i) ids[i] = *ontic::spawn_into(registry, make(i));
}

void spawn_n_by_hand(Registry& registry, Ids& ids) {
    auto& positions = registry.storage<Position>();
    auto& velocities = registry.storage<Velocity>();
    auto& healths = registry.storage<Health>();
    auto& fires = registry.storage<Burning>();
    auto& tags = registry.storage<Tag>();
    for (std::size_t i = 0; i != entities; ++i) {
        const Mover mover = make(i);
        const entt::entity id = ids[i] = registry.create();
        positions.emplace(id, mover.position);
        velocities.emplace(id, mover.velocity);
        healths.emplace(id, mover.health);
        if (mover.burning) fires.emplace(id, *mover.burning);
        tags.emplace(id);
    }
}

void spawn_n_by_ontic(Registry& registry, Ids& ids) {
    ontic::spawn_n(registry, ids, [](std::size_t i) { return make(i); }).value();
}

void update_by_hand(Registry& registry, Ids& ids) {
    for (std::size_t i = 0; i != entities; ++i) {
        const Mover mover = make(i + i / 2);
        const entt::entity id = ids[i];
        if (!registry.valid(id)) continue;
        registry.emplace_or_replace<Position>(id, mover.position);
        registry.emplace_or_replace<Velocity>(id, mover.velocity);
        registry.emplace_or_replace<Health>(id, mover.health);
        if (mover.burning) {
            registry.emplace_or_replace<Burning>(id, *mover.burning);
        } else {
            registry.remove<Burning>(id);
        }
    }
}

void update_by_ontic(Registry& registry, Ids& ids) {
    for (std::size_t i = 0; i != entities; ++i) ontic::update_in(registry, ids[i], make(i + i / 2));
}

void each_by_hand(Registry& registry, Ids& /*ids*/) {
    registry.view<Position, const Velocity>().each(
        [](Position& at, const Velocity& by) { advance(at, by); });
}

void each_by_ontic(Registry& registry, Ids& /*ids*/) {
    ontic::each(registry, [](Position& at, const Velocity& by) { advance(at, by); });
}

void each_one_by_hand(Registry& registry, Ids& /*ids*/) {
    registry.view<Position>().each([](Position& at) { at.y += 1; });
}

void each_one_by_ontic(Registry& registry, Ids& /*ids*/) {
    ontic::each(registry, [](Position& at) { at.y += 1; });
}

void each_filtered_by_hand(Registry& registry, Ids& /*ids*/) {
    const auto& fires = registry.storage<Burning>();
    registry.view<Health, Tag>(entt::exclude<Frozen>).each([&](entt::entity id, Health& health) {
        health.value -= fires.contains(id) ? fires.get(id).heat : 1;
    });
}

void each_filtered_by_ontic(Registry& registry, Ids& /*ids*/) {
    ontic::each(registry,
                [](Health& health, const Burning* fire, ontic::With<Tag>, ontic::Without<Frozen>) {
                    health.value -= fire != nullptr ? fire->heat : 1;
                });
}

struct State {
    explicit State(std::string_view work) {
        if (work.starts_with("spawn")) return;
        spawn_by_hand(registry, ids);
        for (std::size_t i = 0; i < entities; i += 10) registry.emplace<Frozen>(ids[i]);
    }
    [[nodiscard]] std::uint64_t hash(bool /*by_ontic*/) const {
        return ontic::hash(registry, ontic::schema<Mover>());
    }

    Registry registry;
    Ids ids = Ids(entities);
};

template <auto Work>
void on(State& state) {
    Work(state.registry, state.ids);
}

constexpr bench::Counted<State> works[] = {
    {"spawn", &on<spawn_by_ontic>, &on<spawn_by_hand>},
    {"spawn_n", &on<spawn_n_by_ontic>, &on<spawn_n_by_hand>},
    {"update", &on<update_by_ontic>, &on<update_by_hand>},
    {"each", &on<each_by_ontic>, &on<each_by_hand>},
    {"each_one", &on<each_one_by_ontic>, &on<each_one_by_hand>},
    {"each_filtered", &on<each_filtered_by_ontic>, &on<each_filtered_by_hand>},
};

} // namespace

int main(int count, char** arguments) { return bench::run_counted<State>(works, count, arguments); }
