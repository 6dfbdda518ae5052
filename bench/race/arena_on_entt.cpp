#include "arena.hpp"

#include <entt/entity/registry.hpp>

#include <vector>

// The arena as one would write it for EnTT. One group owns what every unit has, which lines those
// storages up. Storages are looked up once, and one pass finds the fallen of every kind.

namespace bench::battle {

namespace {

auto group_units(entt::registry& registry) {
    return registry.group<Identity, Position, Velocity, Wounds, Health, Speed, Target>();
}

class OnEntt : Native {
public:
    explicit OnEntt(std::size_t count) : Native(count) {
        for (std::uint32_t number = 0; number != count; ++number) spawn(number, 0);
    }

    void step() {
        field.clear();
        each_unit<Identity, Position>(
            [&](entt::entity id, auto& who, auto& at) { elect(entt::to_integral(id), who, at); });
        each_with<Weapon, Target, Identity, Position>([&](auto&, auto& aim, auto& who, auto& at) {
            if (!units_.contains(id_of(aim))) aim.value = field.elected(at, who.team == 0 ? 1 : 0);
        });
        each_with<Remedy, Target, Identity, Position>([&](auto&, auto& aim, auto& who, auto& at) {
            aim.value = field.elected(at, who.team);
        });
        each_unit<Velocity, Position, Speed, Target>(
            [&](entt::entity, auto& by, auto& at, auto& speed, auto& aim) {
                steer(by, at, speed, find<Position>(aim));
            });
        each_unit<Position, Velocity>(
            [move = mover()](entt::entity, auto& at, auto& by) { move(at, by); });
        each_with<Weapon, Identity, Position, Target>(
            [&](auto& weapon, auto& who, auto& at, auto& aim) {
                if (is_ready(weapon, who) && reaches(weapon, at, find<Position>(aim)))
                    storage<Wounds>().get(id_of(aim)).taken += weapon.damage;
            });
        each_with<Remedy, Target>([&](auto& remedy, auto& aim) {
            if (auto* patient = find<Wounds>(aim)) patient->taken -= remedy.strength;
        });
        for (const auto [id, shield] : shields_.each()) {
            if (absorb(storage<Wounds>().get(id), shield)) marked_.push_back(id);
        }
        shields_.erase(marked_.begin(), marked_.end());
        marked_.clear();
        each_unit<Health, Wounds>([&](entt::entity id, auto& health, auto& wounds) {
            arena::suffer(health, wounds);
            if (health.value <= 0) marked_.push_back(id);
        });
        for (const entt::entity id : marked_) {
            const Identity who = storage<Identity>().get(id);
            ++score.deaths[who.team];
            registry_.destroy(id);
            spawn(who.number, who.life + 1);
        }
        marked_.clear();
        ++frame;
    }

    std::uint64_t digest() {
        Digest all;
        for (const auto [id, who, at, by, wounds, health, speed, target] : group_.each()) {
            const Identity* aim = find<Identity>(target);
            add_unit(all, who, at, by, health, registry_.try_get<Shield>(id),
                     aim != nullptr ? aim->number : nobody);
        }
        return with_score(all, score);
    }

private:
    static entt::entity id_of(const Target& aim) {
        return static_cast<entt::entity>(aim.value.bits());
    }

    template <class C>
    entt::storage_for_t<C>& storage() {
        if constexpr (std::is_same_v<C, Weapon>) {
            return weapons_;
        } else if constexpr (std::is_same_v<C, Remedy>) {
            return remedies_;
        } else {
            return *group_.storage<C>();
        }
    }

    template <class C>
    C* find(const Target& aim) {
        auto& all = storage<C>();
        return all.contains(id_of(aim)) ? &all.get(id_of(aim)) : nullptr;
    }

    template <class... C>
    void each_unit(auto function) {
        [&](auto... next) {
            for (const entt::entity id : units_) function(id, *next++...);
        }(storage<C>().begin()...);
    }

    /// One search serves for all of the group's components.
    template <class Own, class... C>
    void each_with(auto function) {
        // NOLINTNEXTLINE(performance-unnecessary-value-param): copies can stay in registers
        [&](auto... first) {
            for (const auto [id, own] : storage<Own>().each()) {
                const auto row = static_cast<std::ptrdiff_t>(units_.index(id));
                function(own, first[row]...);
            }
        }(storage<C>().rbegin()...);
    }

    void spawn(std::uint32_t number, std::uint32_t life) {
        recruit(number, life, [&](const auto& kind) {
            const entt::entity id = registry_.create();
            const arena::Unit& unit = kind.unit;
            [&]<class... C>(C... part) {
                (storage<C>().emplace(id, part), ...);
            }(unit.identity, unit.position, unit.velocity, unit.wounds, Health{unit.health},
              Speed{unit.speed}, Target{unit.target});
            if constexpr (requires { kind.weapon; }) weapons_.emplace(id, kind.weapon);
            if constexpr (requires { kind.remedy; }) remedies_.emplace(id, kind.remedy);
            if constexpr (requires { kind.shield; }) shields_.emplace(id, *kind.shield);
        });
    }

    entt::registry registry_;
    decltype(group_units(registry_)) group_ = group_units(registry_);
    const entt::sparse_set& units_ = registry_.storage<Position>();
    entt::storage_for_t<Weapon>& weapons_ = registry_.storage<Weapon>();
    entt::storage_for_t<Remedy>& remedies_ = registry_.storage<Remedy>();
    entt::storage_for_t<Shield>& shields_ = registry_.storage<Shield>();
    std::vector<entt::entity> marked_;
};

} // namespace

} // namespace bench::battle

bench::Round bench::arena_on_entt(std::size_t count) {
    battle::OnEntt game{count};
    return {battle::time_battle(count, [&] { game.step(); }), game.digest()};
}
