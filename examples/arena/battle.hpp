#pragma once

#include "battlefield.hpp"
#include "units.hpp"

#include <ontic/ontic.hpp>

#include <algorithm>
#include <cstdint>

// The battle, written once for any backend. No system reads what it writes on another entity, so
// the result doesn't depend on the order in which a backend visits them.

namespace arena {

template <class Backend>
class Battle {
public:
    Battle(Backend& backend, std::uint32_t units, std::uint64_t seed)
        : backend_(backend), units_(units), seed_(seed) {}

    ontic::Result<void> start() {
        if (auto set = ontic::set_resource(backend_, Score{}); !set) return set;
        if (auto set = ontic::set_resource(backend_, Battlefield{units_}); !set) return set;
        return enlist<Soldier>(0, 40)
            .and_then([&] { return enlist<Archer>(40, 70); })
            .and_then([&] { return enlist<Knight>(70, 90); })
            .and_then([&] { return enlist<Healer>(90, 100); });
    }

    ontic::Result<void> step() {
        ++frame_;
        elect();
        choose_targets();
        steer();
        move();
        fight();
        suffer();
        replace_fallen<Soldier>();
        replace_fallen<Archer>();
        replace_fallen<Knight>();
        replace_fallen<Healer>();
        return commands_.apply(backend_);
    }

private:
    static constexpr std::int32_t full_health = 100;

    Battlefield& field() { return *ontic::resource<Battlefield>(backend_); }

    template <class K>
    static K recruit(std::uint32_t number, std::uint32_t life, std::uint64_t seed, float width) {
        const std::uint64_t bits = dice(dice(seed, number), life);
        const auto fraction = [&](unsigned shift) {
            return static_cast<float>((bits >> shift) & 0xffffU) / 65536.F;
        };
        return ontic::compose<K>()
            .impute(Identity{number, life, static_cast<std::uint8_t>(number % 2)})
            .impute(Position{fraction(0) * width, fraction(16) * width})
            .template impute<"speed">(0.2F + fraction(32) * 0.4F)
            .value();
    }

    /// Spawns the units whose numbers lie between two percentages of all.
    template <class K>
    ontic::Result<void> enlist(std::uint64_t from, std::uint64_t to) {
        const auto first = static_cast<std::uint32_t>(units_ * from / 100);
        const auto last = static_cast<std::uint32_t>(units_ * to / 100);
        return ontic::spawn_n(backend_, last - first, [&, width = field().width()](std::size_t i) {
            return recruit<K>(first + static_cast<std::uint32_t>(i), 0, seed_, width);
        });
    }

    void elect() {
        Battlefield& grid = field();
        grid.clear();
        const std::uint64_t ballot = dice(seed_, ~frame_);
        ontic::each(backend_, [&](ontic::Entity self, const Identity& who, const Position& at) {
            grid.nominate(at, who.team, self, dice(ballot, who.number));
        });
    }

    /// Fighters keep an enemy until it dies. Healers pick a friend afresh each frame.
    void choose_targets() {
        const Battlefield& grid = field();
        ontic::each(backend_, [&](Target& target, const Identity& who, const Position& at,
                                  ontic::With<Weapon>) {
            if (ontic::alive(backend_, target.value)) return;
            target.value = grid.elected(at, who.team == 0 ? 1 : 0);
        });
        ontic::each(backend_,
                    [&](Target& target, const Identity& who, const Position& at,
                        ontic::With<Remedy>) { target.value = grid.elected(at, who.team); });
    }

    void steer() {
        const float middle = field().width() / 2;
        ontic::each(backend_, [&](Velocity& velocity, const Position& at, const Speed& speed,
                                  const Target& target) {
            const Position goal =
                ontic::read<Position>(backend_, target.value).value_or(Position{middle, middle});
            velocity = {std::clamp(goal.x - at.x, -speed.value, speed.value),
                        std::clamp(goal.y - at.y, -speed.value, speed.value)};
        });
    }

    void move() {
        ontic::each(backend_, [width = field().width()](Position& at, const Velocity& velocity) {
            at = {std::clamp(at.x + velocity.x, 0.F, width),
                  std::clamp(at.y + velocity.y, 0.F, width)};
        });
    }

    void fight() {
        ontic::each(backend_, [&](const Weapon& weapon, const Identity& who, const Position& at,
                                  const Target& target) {
            if ((frame_ + who.number) % weapon.period != 0) return;
            const auto enemy = ontic::read<Position>(backend_, target.value);
            if (!enemy) return;
            const float dx = enemy->x - at.x;
            const float dy = enemy->y - at.y;
            if (dx * dx + dy * dy <= weapon.reach * weapon.reach) wound(target, weapon.damage);
        });
        ontic::each(backend_, [&](const Remedy& remedy, const Target& target) {
            wound(target, -remedy.strength);
        });
    }

    void wound(const Target& target, std::int32_t amount) {
        if (auto* wounds = ontic::find<Wounds>(backend_, target.value)) wounds->taken += amount;
    }

    void suffer() {
        ontic::each(backend_, [&](ontic::Entity self, Wounds& wounds, Shield& shield) {
            const std::int32_t absorbed = std::clamp(wounds.taken, 0, shield.left);
            wounds.taken -= absorbed;
            shield.left -= absorbed;
            if (shield.left == 0) commands_.template erase<Shield>(self);
        });
        ontic::each(backend_, [](Health& health, Wounds& wounds) {
            health.value = std::min(health.value - wounds.taken, full_health);
            wounds.taken = 0;
        });
    }

    template <class K>
    void replace_fallen() {
        Score& score = *ontic::resource<Score>(backend_);
        const float width = field().width();
        ontic::each(backend_, [&](ontic::Entity self, const Health& health, const Identity& who,
                                  ontic::With<ontic::Kind<K>>) {
            if (health.value > 0) return;
            ++score.deaths[who.team];
            commands_.destroy(self);
            commands_.spawn(recruit<K>(who.number, who.life + 1, seed_, width));
        });
    }

    Backend& backend_;
    ontic::Commands<Soldier, Archer, Knight, Healer, Shield> commands_;
    std::uint32_t units_;
    std::uint64_t seed_;
    std::uint64_t frame_ = 0;
};

} // namespace arena
