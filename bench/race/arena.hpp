#pragma once

#include "../../examples/arena/systems.hpp"
#include "rows.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

// The arena example as a row. Ontic runs the example itself. The versions for EnTT and Flecs use
// its plain structs, its grid and its starting values, and otherwise only their own engine; an
// `ontic::Entity` in them is just the 64 bits of one of its ids.

namespace bench::battle {

using arena::Battlefield, arena::Identity, arena::Remedy, arena::Rules, arena::Shield;
using arena::Health, arena::Speed, arena::Target;
using arena::Position, arena::Velocity, arena::Weapon, arena::Wounds;

inline constexpr std::uint64_t seed = 1;
inline constexpr std::uint32_t nobody = ~0U;

/// `step` runs one frame. Units have begun to fall by the time the clock starts.
double time_battle(std::size_t count, auto&& step) {
    for (int frame = 0; frame != 5; ++frame) step();
    return time_passes(step, std::max<std::size_t>(passes_for(count) / 3, 4));
}

/// `aim` is the number of its target, or `nobody`.
inline void add_unit(Digest& all, const Identity& who, const Position& at, const Velocity& by,
                     const Health& health, const Shield* shield, std::uint32_t aim) {
    all.add_numbers(who.number, who.life, at.x, at.y, by.x, by.y, health.value,
                    shield != nullptr ? shield->left : -1, aim);
}

/// What the two native versions share: the state outside the entities, and each system's
/// arithmetic.
struct Native {
    explicit Native(std::size_t count)
        : field(count), rules{static_cast<std::uint32_t>(count), seed, field.width()} {}

    /// Calls `spawn` with the unit that has this number: a Soldier, Archer, Knight or Healer.
    void recruit(std::uint32_t number, std::uint32_t life, auto&& spawn) const {
        const auto within = [&](std::uint64_t percent) {
            return number < rules.units * percent / 100;
        };
        if (within(40)) return spawn(arena::recruit<arena::Soldier>(number, life, rules));
        if (within(70)) return spawn(arena::recruit<arena::Archer>(number, life, rules));
        if (within(90)) return spawn(arena::recruit<arena::Knight>(number, life, rules));
        spawn(arena::recruit<arena::Healer>(number, life, rules));
    }

    void elect(std::uint64_t id, const Identity& who, const Position& at) {
        field.nominate(at, who.team, ontic::Entity::from_bits(id),
                       arena::dice(arena::dice(rules.seed, ~(frame + 1)), who.number));
    }
    void steer(Velocity& by, const Position& at, Speed speed, const Position* aim) const {
        const Position goal = aim != nullptr ? *aim : Position{rules.width / 2, rules.width / 2};
        by = {std::clamp(goal.x - at.x, -speed.value, speed.value),
              std::clamp(goal.y - at.y, -speed.value, speed.value)};
    }
    [[nodiscard]] auto mover() const {
        return [width = rules.width](Position& at, const Velocity& by) {
            at = {std::clamp(at.x + by.x, 0.F, width), std::clamp(at.y + by.y, 0.F, width)};
        };
    }
    [[nodiscard]] bool is_ready(const Weapon& weapon, const Identity& who) const {
        return (frame + 1 + who.number) % weapon.period == 0;
    }
    static bool reaches(const Weapon& weapon, const Position& at, const Position* enemy) {
        if (enemy == nullptr) return false;
        const float dx = enemy->x - at.x;
        const float dy = enemy->y - at.y;
        return dx * dx + dy * dy <= weapon.reach * weapon.reach;
    }
    /// True if the shield broke.
    static bool absorb(Wounds& wounds, Shield& shield) {
        const std::int32_t absorbed = std::clamp(wounds.taken, 0, shield.left);
        wounds.taken -= absorbed;
        shield.left -= absorbed;
        return shield.left == 0;
    }

    Battlefield field;
    Rules rules;
    arena::Score score;
    std::uint64_t frame = 0;
};

inline std::uint64_t with_score(Digest all, const arena::Score& score) {
    all.add_numbers(score.deaths[0], score.deaths[1]);
    return all.value;
}

} // namespace bench::battle
