#include "arena.hpp"

#include <flecs.h>

#include <vector>

// The arena as one would write it for Flecs: cached queries, run without the pipeline, and entities
// made straight in their table. Changes wait in a vector, which is faster than Flecs's own queue,
// and one pass finds the fallen of every kind.

namespace bench::battle {

namespace {

class OnFlecs : Native {
public:
    explicit OnFlecs(std::size_t count) : Native(count) {
        for (std::uint32_t number = 0; number != count; ++number) spawn(number, 0);
    }

    void step() {
        field.clear();
        voters_.each([&](flecs::entity id, auto& who, auto& at) { elect(id, who, at); });
        fighters_.each([&](Target& aim, const Identity& who, const Position& at) {
            if (!is_alive(aim)) aim.value = field.elected(at, who.team == 0 ? 1 : 0);
        });
        healers_.each([&](Target& aim, const Identity& who, const Position& at) {
            aim.value = field.elected(at, who.team);
        });
        steering_.each(
            [&](Velocity& by, const Position& at, const Speed& speed, const Target& aim) {
                steer(by, at, speed, find<Position>(aim, position_));
            });
        moving_.each(mover());
        striking_.each(
            [&](const Weapon& weapon, const Identity& who, const Position& at, const Target& aim) {
                if (is_ready(weapon, who) && reaches(weapon, at, find<Position>(aim, position_)))
                    get<Wounds>(aim.value.bits(), wounds_)->taken += weapon.damage;
            });
        healing_.each([&](const Remedy& remedy, const Target& aim) {
            if (auto* patient = find<Wounds>(aim, wounds_)) patient->taken -= remedy.strength;
        });
        shielded_.each([&](flecs::entity id, Wounds& wounds, Shield& shield) {
            if (absorb(wounds, shield)) marked_.push_back(id);
        });
        for (const flecs::entity_t id : marked_) ecs_remove_id(world_, id, shield_);
        marked_.clear();
        suffering_.each([&](flecs::iter& table, std::size_t row, Health& health, Wounds& wounds) {
            arena::suffer(health, wounds);
            if (health.value <= 0) marked_.push_back(table.entity(row));
        });
        for (const flecs::entity_t id : marked_) {
            const Identity who = *get<Identity>(id, identity_);
            ++score.deaths[who.team];
            ecs_delete(world_, id);
            spawn(who.number, who.life + 1);
        }
        marked_.clear();
        ++frame;
    }

    std::uint64_t digest() {
        Digest all;
        world_.each([&](const Identity& who, const Position& at, const Velocity& by,
                        const Health& health, const Shield* shield, const Target& target) {
            const Identity* aim = find<Identity>(target, identity_);
            add_unit(all, who, at, by, health, shield, aim != nullptr ? aim->number : nobody);
        });
        return with_score(all, score);
    }

private:
    [[nodiscard]] bool is_alive(const Target& aim) const {
        return aim.value && ecs_is_alive(world_, aim.value.bits());
    }
    template <class C>
    C* get(flecs::entity_t id, flecs::entity_t component) {
        return static_cast<C*>(ecs_get_mut_id(world_, id, component));
    }
    template <class C>
    C* find(const Target& aim, flecs::entity_t component) {
        return is_alive(aim) ? get<C>(aim.value.bits(), component) : nullptr;
    }

    template <class... C>
    void spawn_in(ecs_table_t*& table, C... part) {
        if (table == nullptr) ((table = ecs_table_add_id(world_, table, world_.id<C>())), ...);
        const flecs::entity_t id = ecs_new_w_table(world_, table);
        ((*get<C>(id, world_.id<C>()) = part), ...);
    }

    void spawn(std::uint32_t number, std::uint32_t life) {
        recruit(number, life, [&](const auto& kind) {
            const auto with = [&, &unit = kind.unit](ecs_table_t*& table, auto... more) {
                spawn_in(table, unit.identity, unit.position, unit.velocity, unit.wounds,
                         Health{unit.health}, Speed{unit.speed}, Target{unit.target}, more...);
            };
            if constexpr (requires { kind.shield; }) {
                with(tables_[0], kind.weapon, *kind.shield);
            } else if constexpr (requires { kind.weapon; }) {
                with(tables_[1], kind.weapon);
            } else {
                with(tables_[2], kind.remedy);
            }
        });
    }

    template <class... C>
    struct Cached : flecs::query<C...> {
        template <class... Filter>
        explicit Cached(flecs::world& world, Filter... /*with*/)
            : flecs::query<C...>([&] {
                  auto builder = world.query_builder<C...>();
                  (builder.template with<Filter>().inout_none(), ...);
                  return builder.cached().build();
              }()) {}
    };

    flecs::world world_;
    flecs::entity_t identity_ = world_.id<Identity>();
    flecs::entity_t position_ = world_.id<Position>();
    flecs::entity_t wounds_ = world_.id<Wounds>();
    flecs::entity_t shield_ = world_.id<Shield>();
    Cached<const Identity, const Position> voters_{world_};
    Cached<Target, const Identity, const Position> fighters_{world_, Weapon{}};
    Cached<Target, const Identity, const Position> healers_{world_, Remedy{}};
    Cached<Velocity, const Position, const Speed, const Target> steering_{world_};
    Cached<Position, const Velocity> moving_{world_};
    Cached<const Weapon, const Identity, const Position, const Target> striking_{world_};
    Cached<const Remedy, const Target> healing_{world_};
    Cached<Wounds, Shield> shielded_{world_};
    Cached<Health, Wounds> suffering_{world_};
    ecs_table_t* tables_[3] = {};
    std::vector<flecs::entity_t> marked_;
};

} // namespace

} // namespace bench::battle

bench::Round bench::arena_on_flecs(std::size_t count) {
    battle::OnFlecs game{count};
    return {battle::time_battle(count, [&] { game.step(); }), game.digest()};
}
