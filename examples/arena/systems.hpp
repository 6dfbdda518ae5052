#pragma once

#include "battlefield.hpp"
#include "units.hpp"

#include <ontic/ontic.hpp>

#include <algorithm>
#include <cstdint>

// The arena's systems. None reads what it writes on another entity, so the result doesn't depend on
// the order in which a backend visits them. They are lambdas so that the schedule can inline them.

namespace arena {

using ontic::Lookup;
using ontic::Resource;

struct Rules {
    std::uint32_t units = 0;
    std::uint64_t seed = 0;
    float width = 0;
};

struct Fell {
    std::uint8_t team;
};

inline constexpr std::int32_t full_health = 100;

template <class K>
K recruit(std::uint32_t number, std::uint32_t life, const Rules& rules) {
    const std::uint64_t bits = dice(dice(rules.seed, number), life);
    const auto fraction = [&](unsigned shift) {
        return static_cast<float>((bits >> shift) & 0xffffU) / 65536.F;
    };
    return ontic::compose<K>()
        .impute(Identity{number, life, static_cast<std::uint8_t>(number % 2)})
        .impute(Position{fraction(0) * rules.width, fraction(16) * rules.width})
        .template impute<"speed">(0.2F + fraction(32) * 0.4F)
        .value();
}

inline constexpr auto open_vote = [](Resource<Battlefield> field) { field->clear(); };

inline constexpr auto elect = [](ontic::Entity self, const Identity& who, const Position& at,
                                 Resource<Battlefield> field, Resource<const Rules> rules,
                                 ontic::Time time) {
    field->nominate(at, who.team, self, dice(dice(rules->seed, ~(time.frame + 1)), who.number));
};

/// Fighters keep an enemy until it dies.
inline constexpr auto choose_enemy = [](Target& target, const Identity& who, const Position& at,
                                        ontic::With<Weapon>, Lookup<const Identity> living,
                                        Resource<const Battlefield> field) {
    if (living.find(target.value) == nullptr)
        target.value = field->elected(at, who.team == 0 ? 1 : 0);
};

/// Healers pick a friend afresh each frame.
inline constexpr auto choose_friend = [](Target& target, const Identity& who, const Position& at,
                                         ontic::With<Remedy>, Resource<const Battlefield> field) {
    target.value = field->elected(at, who.team);
};

inline constexpr auto steer = [](Velocity& velocity, const Position& at, const Speed& speed,
                                 const Target& target, Lookup<const Position> places,
                                 Resource<const Rules> rules) {
    const Position* aim = places.find(target.value);
    const Position goal = aim != nullptr ? *aim : Position{rules->width / 2, rules->width / 2};
    velocity = {std::clamp(goal.x - at.x, -speed.value, speed.value),
                std::clamp(goal.y - at.y, -speed.value, speed.value)};
};

inline constexpr auto move = [](Position& at, const Velocity& velocity,
                                Resource<const Rules> rules) {
    at = {std::clamp(at.x + velocity.x, 0.F, rules->width),
          std::clamp(at.y + velocity.y, 0.F, rules->width)};
};

inline constexpr auto strike = [](const Weapon& weapon, const Identity& who, const Position& at,
                                  const Target& target, Lookup<const Position> places,
                                  Lookup<Wounds> wounds, ontic::Time time) {
    if ((time.frame + 1 + who.number) % weapon.period != 0) return;
    const Position* enemy = places.find(target.value);
    if (enemy == nullptr) return;
    const float dx = enemy->x - at.x;
    const float dy = enemy->y - at.y;
    if (dx * dx + dy * dy <= weapon.reach * weapon.reach)
        wounds.find(target.value)->taken += weapon.damage;
};

inline constexpr auto heal = [](const Remedy& remedy, const Target& target, Lookup<Wounds> wounds) {
    if (Wounds* patient = wounds.find(target.value)) patient->taken -= remedy.strength;
};

inline constexpr auto absorb = [](ontic::Entity self, Wounds& wounds, Shield& shield,
                                  ontic::Commands<Shield>& commands) {
    const std::int32_t absorbed = std::clamp(wounds.taken, 0, shield.left);
    wounds.taken -= absorbed;
    shield.left -= absorbed;
    if (shield.left == 0) commands.erase<Shield>(self);
};

inline constexpr auto suffer = [](Health& health, Wounds& wounds) {
    health.value = std::min(health.value - wounds.taken, full_health);
    wounds.taken = 0;
};

template <class K>
inline constexpr auto replace_fallen =
    [](ontic::Entity self, const Health& health, const Identity& who, ontic::With<ontic::Kind<K>>,
       Resource<const Rules> rules, ontic::Commands<K>& commands, ontic::Writer<Fell> fallen) {
        if (health.value > 0) return;
        fallen.send({who.team});
        commands.destroy(self);
        commands.spawn(recruit<K>(who.number, who.life + 1, *rules));
    };

inline constexpr auto count_fallen = [](const ontic::Reader<Fell>& fallen, Resource<Score> score) {
    for (const Fell& unit : fallen) ++score->deaths[unit.team];
};

} // namespace arena
