#pragma once

#include "components.hpp"

#include <entt/entt.hpp>
#include <nlohmann/json.hpp>

#include <optional>
#include <string>

namespace by_hand {

// Save and load

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Position, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Velocity, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Identity, number, life, team)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Wounds, taken)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Weapon, reach, damage, period)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Remedy, strength)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shield, left)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Health, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Speed, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Score, deaths)

// Declarations

} // namespace by_hand

namespace by_hand::on_entt {

struct Target {
    entt::entity value = entt::null;
};

struct Unit {
    Identity identity;
    Position position;
    Velocity velocity;
    Wounds wounds;
    std::int32_t health = 100;
    float speed = 1;
    entt::entity target = entt::null;
};

struct Soldier {
    Unit unit;
    Weapon weapon = {1.5F, 14, 2};
};

struct Archer {
    Unit unit;
    Weapon weapon = {7, 18, 5};
};

struct Knight {
    Unit unit;
    Weapon weapon = {2, 30, 4};
    std::optional<Shield> shield = Shield{60};
};

struct Healer {
    Unit unit;
    Remedy remedy = {3};
};

// Update

inline void update(entt::handle entity, const Unit& unit) {
    entity.emplace_or_replace<Identity>(unit.identity);
    entity.emplace_or_replace<Position>(unit.position);
    entity.emplace_or_replace<Velocity>(unit.velocity);
    entity.emplace_or_replace<Wounds>(unit.wounds);
    entity.emplace_or_replace<Health>(unit.health);
    entity.emplace_or_replace<Speed>(unit.speed);
    entity.emplace_or_replace<Target>(unit.target);
}

inline void update(entt::handle entity, const Soldier& soldier) {
    update(entity, soldier.unit);
    entity.emplace_or_replace<Weapon>(soldier.weapon);
}

inline void update(entt::handle entity, const Archer& archer) {
    update(entity, archer.unit);
    entity.emplace_or_replace<Weapon>(archer.weapon);
}

inline void update(entt::handle entity, const Knight& knight) {
    update(entity, knight.unit);
    entity.emplace_or_replace<Weapon>(knight.weapon);
    if (knight.shield)
        entity.emplace_or_replace<Shield>(*knight.shield);
    else
        entity.remove<Shield>();
}

inline void update(entt::handle entity, const Healer& healer) {
    update(entity, healer.unit);
    entity.emplace_or_replace<Remedy>(healer.remedy);
}

// Spawn

template <class Kind>
entt::entity spawn(entt::registry& world, const Kind& kind) {
    const entt::handle entity{world, world.create()};
    entity.emplace<Is<Kind>>();
    update(entity, kind);
    return entity;
}

// Read

inline Unit read_unit(entt::const_handle entity) {
    const auto [identity, position, velocity, wounds, health, speed, target] =
        entity.get<Identity, Position, Velocity, Wounds, Health, Speed, Target>();
    return {identity, position, velocity, wounds, health.value, speed.value, target.value};
}

inline void read(entt::const_handle entity, Soldier& soldier) {
    soldier = {read_unit(entity), entity.get<Weapon>()};
}

inline void read(entt::const_handle entity, Archer& archer) {
    archer = {read_unit(entity), entity.get<Weapon>()};
}

inline void read(entt::const_handle entity, Knight& knight) {
    knight = {read_unit(entity), entity.get<Weapon>(), std::nullopt};
    if (const Shield* shield = entity.try_get<Shield>()) knight.shield = *shield;
}

inline void read(entt::const_handle entity, Healer& healer) {
    healer = {read_unit(entity), entity.get<Remedy>()};
}

// Save and load

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Target, value)

template <class... Component>
void archive_each(auto& snapshot, auto& archive) {
    (snapshot.template get<Component>(archive), ...);
}

void archive_all(auto&& snapshot, auto&& archive) {
    archive_each<entt::entity, Identity, Position, Velocity, Wounds, Health, Speed, Target, Weapon,
                 Remedy, Shield, Is<Soldier>, Is<Archer>, Is<Knight>, Is<Healer>>(snapshot,
                                                                                  archive);
}

inline std::string save(const entt::registry& world) {
    nlohmann::json values = nlohmann::json::array({world.ctx().get<Score>()});
    archive_all(entt::snapshot{world}, [&](const auto& value) { values.push_back(value); });
    return values.dump();
}

inline void load(entt::registry& world, const std::string& text) {
    const nlohmann::json values = nlohmann::json::parse(text);
    std::size_t next = 0;
    world.ctx().insert_or_assign(values.at(next++).get<Score>());
    archive_all(entt::snapshot_loader{world},
                [&](auto& value) { values.at(next++).get_to(value); });
}

// Declarations

} // namespace by_hand::on_entt
