#pragma once

#include "kinds.hpp"

#include <ontic/ontic.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

// The rules of the game. Backends visit entities in different orders, so no system reads what it
// writes on another entity, stops at the first match, or adds up floats.

namespace shooter {

using ontic::Commands, ontic::Entity, ontic::Kind, ontic::Resource, ontic::Time, ontic::With;

using Players = ontic::Query<Entity, const Place, With<Kind<Player>>>;
using Enemies = ontic::Query<Entity, const Place, With<Kind<Enemy>>>;
using Blocks = ontic::Query<const Place, const Tiles>;

inline bool touch(const Place& a, const Place& b) {
    return length(a.at - b.at) < a.radius + b.radius;
}

inline bool off_field(Vec at) { return std::min({at.x, at.y, field.x - at.x, field.y - at.y}) < 0; }

/// Whether something of this size would stick into a block.
inline bool blocked(Vec at, float radius, const Blocks& blocks) {
    for (const auto [block, tiles] : blocks) {
        const Vec half =
            Vec{static_cast<float>(tiles.columns), static_cast<float>(tiles.rows)} * block.radius;
        const Vec off = at - (block.at + half - Vec{block.radius, block.radius});
        if (std::abs(off.x) < half.x + radius && std::abs(off.y) < half.y + radius) return true;
    }
    return false;
}

inline void burst(Commands<Spark>& commands, const Place& from, const Look& look, int sparks) {
    for (int i = 0; i != sparks; ++i) {
        const float angle = from.angle + 2.4F * static_cast<float>(i);
        const float force = 0.4F + 0.15F * static_cast<float>(i % 5);
        commands.spawn(Spark{.place = {.at = from.at, .radius = 11 * force, .angle = angle},
                             .motion = {.velocity = towards(angle) * (340 * force)},
                             .look = {Shape::streak, look.colour},
                             .fuse = {.left = 0.7F * force}});
    }
}

inline constexpr auto pilot = [](Motion& motion, const Place& place, With<Kind<Player>>,
                                 Resource<const Controls> held, Resource<const Rules> rules,
                                 Commands<Spark>& commands) {
    motion.velocity = motion.velocity * 0.8F + unit(held->move) * (rules->speed * 0.2F);
    if (length(held->move) == 0) return;
    const Vec tail = place.at - towards(place.angle) * place.radius;
    commands.spawn(Spark{.place = {.at = tail, .radius = 7, .angle = place.angle},
                         .motion = {},
                         .look = {Shape::streak, {20, 110, 160}},
                         .fuse = {.left = 0.25F}});
};

inline constexpr auto shoot = [](Gun& gun, const Place& place, Resource<const Controls> held,
                                 Resource<const Rules> rules, Time time,
                                 Commands<Bullet>& commands) {
    gun.ready_in = std::max(gun.ready_in - time.delta, 0.F);
    const Vec aim = unit(held->fire_at_pointer ? held->pointer - place.at : held->aim);
    if (gun.ready_in > 0 || length(aim) == 0) return;
    gun.ready_in = rules->reload;
    const Vec muzzle = place.at + aim * place.radius;
    commands.spawn(Bullet{.place = {.at = muzzle, .radius = 12, .angle = angle_of(aim)},
                          .motion = {.velocity = aim * rules->bullet_speed}});
};

inline constexpr auto hatch = [](const Brood& brood, const Place& gate, Resource<const Score> score,
                                 const Players& players, const Enemies& enemies,
                                 Commands<Enemy>& commands) {
    const long period = std::lround(std::fmax(std::fmin(brood.period * steps_a_second, 1e9F), 1.F));
    if (score->steps % period != 0 || score->wave() < brood.first_wave) return;
    if (brood.count == 0 || players.empty() || enemies.size() >= 100) return;
    const unsigned count = std::min(brood.count + (score->wave() - brood.first_wave) / 2, 12U);
    for (unsigned i = 0; i != count; ++i) {
        Enemy enemy = brood.enemy;
        const Vec out = towards(full_turn * static_cast<float>(i) / static_cast<float>(count));
        enemy.place.at = gate.at + out;
        enemy.motion.velocity = out * enemy.hunter.speed;
        commands.spawn(enemy);
    }
};

/// Enemies make for the player, and keep out of each other's way.
inline constexpr auto hunt = [](Motion& motion, const Place& place, const Hunter& hunter,
                                const Players& players, const Enemies& enemies) {
    std::int64_t x = 0, y = 0; // Integers add up the same in any order.
    const auto pull = [&](Vec to, float strength) {
        const Vec part = unit(to - place.at) * strength;
        x += std::lround(part.x), y += std::lround(part.y);
    };
    for (const auto [entity, player] : players) pull(player.at, 100);
    for (const auto [entity, other] : enemies) {
        if (length(other.at - place.at) < 1.5F * (other.radius + place.radius))
            pull(other.at, -160);
    }
    const Vec wish = unit({static_cast<float>(x), static_cast<float>(y)}) * hunter.speed;
    motion.velocity = motion.velocity * 0.96F + wish * 0.04F;
};

/// Stops a step that would go out over the edge, or into a block. Whatever an edit has put inside
/// a block is free to leave it.
inline constexpr auto slide = [](Motion& motion, const Place& place, With<Health>,
                                 const Blocks& blocks, Time time) {
    Vec& v = motion.velocity;
    const Vec next = place.at + v * time.delta;
    if ((v.x < 0 ? next.x : field.x - next.x) < place.radius) v.x = 0;
    if ((v.y < 0 ? next.y : field.y - next.y) < place.radius) v.y = 0;
    if (blocked(place.at, place.radius, blocks)) return;
    if (blocked(place.at + Vec{v.x, 0} * time.delta, place.radius, blocks)) v.x = 0;
    if (blocked(place.at + v * time.delta, place.radius, blocks)) v.y = 0;
};

inline constexpr auto move = [](Place& place, const Motion& motion, Time time) {
    place.at = place.at + motion.velocity * time.delta;
    place.angle += motion.spin * time.delta;
    if (motion.spin == 0 && length(motion.velocity) > 10) place.angle = angle_of(motion.velocity);
};

inline constexpr auto strike = [](Entity self, const Place& place, const Look& look,
                                  With<Kind<Bullet>>, const Enemies& enemies, const Blocks& blocks,
                                  ontic::Writer<Hit> hits, Commands<Spark>& commands) {
    bool spent = off_field(place.at) || blocked(place.at, 0, blocks);
    for (const auto [enemy, other] : enemies) {
        if (!touch(place, other)) continue;
        hits.send(enemy, Hit{});
        spent = true;
    }
    if (!spent) return;
    burst(commands, place, look, 3);
    commands.destroy(self);
};

inline constexpr auto ram = [](Entity self, const Place& place, With<Kind<Enemy>>,
                               const Players& players, ontic::Writer<Hit> hits,
                               Commands<Spark>& commands) {
    bool spent = false;
    for (const auto [player, other] : players) {
        if (!touch(place, other)) continue;
        hits.send(player, Hit{});
        spent = true;
    }
    if (!spent) return;
    burst(commands, place, {.colour = {255, 40, 40}}, 30);
    commands.destroy(self);
};

inline constexpr auto perish = [](Entity self, const Health& health, const Place& place,
                                  const Look& look, const Hunter* hunter,
                                  ontic::Writer<Scored> scored, Commands<Spark>& commands) {
    if (health.left > 0) return;
    if (hunter != nullptr) scored.send({hunter->points});
    burst(commands, place, look, hunter != nullptr ? 24 : 120);
    commands.destroy(self);
};

inline constexpr auto burn = [](Entity self, Fuse& fuse, Time time, Commands<>& commands) {
    fuse.left -= time.delta;
    if (fuse.left <= 0) commands.destroy(self);
};

inline constexpr auto keep_score = [](const ontic::Reader<Scored>& scored, const Players& players,
                                      Resource<Score> score) {
    for (const Scored& kill : scored) score->points += kill.points;
    if (!players.empty()) ++score->steps;
};

template <class Backend>
void add_systems(ontic::Schedule<Backend>& schedule) {
    ontic::register_event_handlers<Player>(schedule.events());
    ontic::register_event_handlers<Enemy>(schedule.events());
    schedule.add("pilot", pilot);
    schedule.add("shoot", shoot);
    schedule.add("hatch", hatch);
    schedule.add("hunt", hunt);
    schedule.add("slide", slide);
    schedule.add("move", move);
    schedule.add("strike", strike);
    schedule.add("ram", ram);
    schedule.add("perish", perish).after("strike").after("ram");
    schedule.add("burn", burn);
    schedule.add("keep score", keep_score);
}

} // namespace shooter
