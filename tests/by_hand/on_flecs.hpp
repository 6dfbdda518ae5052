#pragma once

#include "components.hpp"

#include <flecs.h>

#include <optional>
#include <string>

namespace by_hand::on_flecs {

struct Target {
    flecs::entity value;
};

struct Unit {
    Identity identity;
    Position position;
    Velocity velocity;
    Wounds wounds;
    std::int32_t health = 100;
    float speed = 1;
    flecs::entity target;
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

inline void update(flecs::entity entity, const Unit& unit) {
    entity.set(unit.identity).set(unit.position).set(unit.velocity).set(unit.wounds);
    entity.set(Health{unit.health}).set(Speed{unit.speed}).set(Target{unit.target});
}

inline void update(flecs::entity entity, const Soldier& soldier) {
    update(entity.set(soldier.weapon), soldier.unit);
}

inline void update(flecs::entity entity, const Archer& archer) {
    update(entity.set(archer.weapon), archer.unit);
}

inline void update(flecs::entity entity, const Knight& knight) {
    update(entity.set(knight.weapon), knight.unit);
    knight.shield ? entity.set(*knight.shield) : entity.remove<Shield>();
}

inline void update(flecs::entity entity, const Healer& healer) {
    update(entity.set(healer.remedy), healer.unit);
}

// Spawn

template <class Kind>
flecs::entity spawn(flecs::world& world, const Kind& kind) {
    const flecs::entity entity = world.entity().add<Is<Kind>>();
    update(entity, kind);
    return entity;
}

// Read

inline Unit read_unit(flecs::entity entity) {
    return {entity.get<Identity>(),    entity.get<Position>(),     entity.get<Velocity>(),
            entity.get<Wounds>(),      entity.get<Health>().value, entity.get<Speed>().value,
            entity.get<Target>().value};
}

inline void read(flecs::entity entity, Soldier& soldier) {
    soldier = {read_unit(entity), entity.get<Weapon>()};
}

inline void read(flecs::entity entity, Archer& archer) {
    archer = {read_unit(entity), entity.get<Weapon>()};
}

inline void read(flecs::entity entity, Knight& knight) {
    knight = {read_unit(entity), entity.get<Weapon>(), std::nullopt};
    if (const auto* shield = entity.try_get<Shield>()) knight.shield = *shield;
}

inline void read(flecs::entity entity, Healer& healer) {
    healer = {read_unit(entity), entity.get<Remedy>()};
}

// Save and load

inline void describe(flecs::world& world) {
    world.component<Position>().member<float>("x").member<float>("y");
    world.component<Velocity>().member<float>("x").member<float>("y");
    world.component<Identity>()
        .member<std::uint32_t>("number")
        .member<std::uint32_t>("life")
        .member<std::uint8_t>("team");
    world.component<Wounds>().member<std::int32_t>("taken");
    world.component<Weapon>()
        .member<float>("reach")
        .member<std::int32_t>("damage")
        .member<std::uint32_t>("period");
    world.component<Remedy>().member<std::int32_t>("strength");
    world.component<Shield>().member<std::int32_t>("left");
    world.component<Health>().member<std::int32_t>("value");
    world.component<Speed>().member<float>("value");
    world.component<Target>().member<flecs::entity>("value");
    world.component<Score>().member<std::uint64_t>("deaths", 2);
    world.component<Is<Soldier>>();
    world.component<Is<Archer>>();
    world.component<Is<Knight>>();
    world.component<Is<Healer>>();
}

inline std::string save(flecs::world& world) {
    describe(world);
    // A world's JSON leaves out singletons.
    return std::string{world.to_json(&world.get<Score>()).c_str()} + world.to_json().c_str();
}

inline void load(flecs::world& world, const std::string& text) {
    describe(world);
    world.from_json(world.from_json(&world.ensure<Score>(), text.c_str()));
}

// Declarations

} // namespace by_hand::on_flecs
