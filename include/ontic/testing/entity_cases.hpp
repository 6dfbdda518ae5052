#pragma once

#include <ontic/ops/commands.hpp>
#include <ontic/ops/compose.hpp>
#include <ontic/ops/derived.hpp>
#include <ontic/query/hash.hpp>
#include <ontic/testing/kinds.hpp>
#include <ontic/testing/report.hpp>

#include <cstddef>
#include <utility>
#include <vector>

// Conformance: entities, components, handles and resources.

namespace ontic::detail::conformance {

using namespace testing;
using Health = Field<Actor, "health">;
using Shield = Field<Actor, "shield">;

inline Actor actor(int health) {
    Actor made;
    made.position = {static_cast<float>(health), 0};
    made.health = health;
    made.label.text = "a label that is too long for a string to keep in place";
    return made;
}

template <class B>
std::size_t population(B& backend) {
    std::size_t count = 0;
    Raw<B>::for_each_id(backend, [&](IdOf<B> id) { count += ontic::alive(backend, id) ? 1U : 0U; });
    return count;
}

/// The entity's health, or -1.
template <class B>
int health_of(const B& backend, Handle<B> entity) {
    return ontic::read<Health>(backend, entity).value_or(Health{-1}).value;
}

template <class B>
std::uint64_t state_of(const B& backend) {
    return ontic::hash(backend, schema<Actor, Crate, Vault, Frozen>());
}

template <class B>
void spawn_gives_each_field_a_component(Checker& check, B& backend) {
    const auto id = compose<Actor>()
                        .impute(Position{1, 2})
                        .impute(Velocity{3, 4})
                        .impute<"health">(7)
                        .spawn_into(backend);
    ONTIC_REQUIRE(id);
    const B& readable = backend;
    ONTIC_REQUIRE(ontic::alive(readable, *id) && population(backend) == 1);
    ONTIC_REQUIRE(ontic::read<Position>(readable, *id).value_or(Position{}).y == 2);
    ONTIC_REQUIRE(ontic::read<Velocity>(readable, *id).value_or(Velocity{}).x == 3);
    ONTIC_REQUIRE(health_of(readable, *id) == 7);
    ONTIC_REQUIRE(ontic::has<Kind<Actor>>(readable, *id) && !ontic::has<Kind<Rock>>(readable, *id));
    ONTIC_REQUIRE(!ontic::has<Shield>(readable, *id) && !ontic::read<Shield>(readable, *id));
}

template <class B>
void set_adds_or_replaces_and_erase_takes_away(Checker& check, B& backend) {
    const auto id = spawn_into(backend, actor(1));
    const auto other = spawn_into(backend, actor(2));
    ONTIC_REQUIRE(id && other);
    ONTIC_REQUIRE(ontic::set(backend, *id, Shield{5}));
    ONTIC_REQUIRE(ontic::set(backend, *id, Shield{6}));
    ONTIC_REQUIRE(ontic::read<Shield>(backend, *id).value_or(Shield{0}).value == 6);
    ONTIC_REQUIRE(ontic::set(backend, *id, Frozen{}));
    ONTIC_REQUIRE(ontic::set(backend, *id, Frozen{}));
    ONTIC_REQUIRE(ontic::find<Frozen>(backend, *id) != nullptr);
    ONTIC_REQUIRE(ontic::find<Frozen>(backend, *other) == nullptr);
    ONTIC_REQUIRE(ontic::erase<Shield>(backend, *id));
    ONTIC_REQUIRE(ontic::erase<Frozen>(backend, *id));
    ONTIC_REQUIRE(ontic::erase<Frozen>(backend, *id));
    ONTIC_REQUIRE(ontic::erase<Mesh>(backend, *id));
    ONTIC_REQUIRE(!ontic::has<Shield>(backend, *id) && !ontic::has<Frozen>(backend, *id));
    ONTIC_REQUIRE(health_of(backend, *id) == 1 && health_of(backend, *other) == 2);
    if constexpr (Raw<B>::template addressable<Health>) {
        ontic::find<Health>(backend, *id)->value = 9;
        ONTIC_REQUIRE(health_of(backend, *id) == 9);
    }
}

template <class B>
void a_component_outside_the_kind_is_held_or_refused(Checker& check, B& backend) {
    const auto id = spawn_into(backend, actor(1));
    ONTIC_REQUIRE(id);
    if constexpr (Raw<B>::fixed_kinds) {
        ONTIC_REQUIRE(
            refused(ontic::set(backend, *id, Secret{3}), ErrorCode::unsupported, "Actor"));
        ONTIC_REQUIRE(refused(ontic::erase<Label>(backend, *id), ErrorCode::unsupported, "Actor"));
        ONTIC_REQUIRE(!ontic::has<Secret>(backend, *id) && ontic::has<Label>(backend, *id));
    } else {
        ONTIC_REQUIRE(ontic::set(backend, *id, Secret{3}) && ontic::erase<Label>(backend, *id));
        ONTIC_REQUIRE(!ontic::has<Label>(backend, *id) && update_in(backend, *id, actor(2)));
        ONTIC_REQUIRE(ontic::read<Secret>(backend, *id).value_or(Secret{}).code == 3);
        ONTIC_REQUIRE(ontic::has<Label>(backend, *id));
    }
}

template <class B>
void dead_and_null_handles_are_refused(Checker& check, B& backend) {
    const auto first = spawn_into(backend, actor(1));
    const auto gone = spawn_into(backend, actor(2));
    ONTIC_REQUIRE(first && gone);
    ONTIC_REQUIRE(remove_from(backend, *gone));
    const std::uint64_t before = state_of(backend);
    // Narrowed to a small id type, the last of these would be the living entity's id.
    const Entity wide = Entity::from_bits(entity_of(backend, *first).bits() ^ (1ULL << 39U));
    for (const Entity bad : {entity_of(backend, *gone), Entity{}, wide}) {
        constexpr ErrorCode dead = ErrorCode::dead_entity;
        ONTIC_REQUIRE(!ontic::alive(backend, bad) && !ontic::has<Position>(backend, bad));
        ONTIC_REQUIRE(!ontic::read<Position>(backend, bad));
        ONTIC_REQUIRE(ontic::find<Kind<Actor>>(backend, bad) == nullptr);
        ONTIC_REQUIRE(refused(ontic::set(backend, bad, Position{}), dead, "Position"));
        ONTIC_REQUIRE(refused(ontic::erase<Position>(backend, bad), dead, "Position"));
        ONTIC_REQUIRE(refused(update_in(backend, bad, actor(3)), dead, "Actor"));
        ONTIC_REQUIRE(refused(extract<Actor>(backend, bad), dead, "Actor"));
        ONTIC_REQUIRE(refused(adopt<Rock>(backend, bad), dead, "Rock"));
        ONTIC_REQUIRE(refused(remove_from(backend, bad), dead));
    }
    ONTIC_REQUIRE(state_of(backend) == before && population(backend) == 1);
}

template <class B>
void a_dead_handle_does_not_find_the_next_entity(Checker& check, B& backend) {
    const auto gone = spawn_into(backend, actor(1));
    ONTIC_REQUIRE(gone);
    ONTIC_REQUIRE(remove_from(backend, *gone));
    const auto next = spawn_into(backend, actor(2));
    ONTIC_REQUIRE(next);
    ONTIC_REQUIRE(!ontic::alive(backend, *gone) && health_of(backend, *gone) == -1);
    ONTIC_REQUIRE(!remove_from(backend, *gone) && health_of(backend, *next) == 2);
}

template <class B>
void an_entity_stands_for_an_id(Checker& check, B& backend) {
    const auto id = spawn_into(backend, actor(1));
    const auto other = spawn_into(backend, actor(2));
    ONTIC_REQUIRE(id && other);
    const Entity entity = entity_of(backend, *id);
    ONTIC_REQUIRE(entity && entity != entity_of(backend, *other));
    ONTIC_REQUIRE(entity_of(backend, id_of(backend, entity)) == entity);
    ONTIC_REQUIRE(health_of(backend, entity) == 1);
    ONTIC_REQUIRE(!ontic::alive(backend, id_of(backend, Entity{})));
}

template <class B>
void spawn_n_makes_all_or_none(Checker& check, B& backend) {
    constexpr std::size_t count = 300;
    std::vector<IdOf<B>> ids(count);
    const auto make = [](std::size_t i) { return actor(static_cast<int>(i)); };
    ONTIC_REQUIRE(spawn_n(backend, count, make, ids));
    ONTIC_REQUIRE(spawn_n(backend, 0, make));
    for (std::size_t i = 0; i != count; ++i) {
        ONTIC_REQUIRE(health_of(backend, ids[i]) == static_cast<int>(i));
    }
    const std::uint64_t before = state_of(backend);
    ONTIC_REQUIRE(refused(spawn_n(backend, count + 1, make, ids), ErrorCode::invalid_argument));
    const auto vaults = [](std::size_t i) { return Vault{{i == 20 ? -1 : 1}, {}, {}}; };
    ONTIC_REQUIRE(
        refused(spawn_n(backend, 40, vaults), ErrorCode::invalid_argument, "Vault.secret"));
#if ONTIC_EXCEPTIONS
    const auto throwing = [](std::size_t i) { return i == 70 ? throw std::exception{} : actor(1); };
    ONTIC_REQUIRE(
        refused(catch_all([&] { return spawn_n(backend, 99, throwing); }), ErrorCode::exception));
#endif
    ONTIC_REQUIRE(state_of(backend) == before && population(backend) == count);
}

template <class B>
void a_component_is_released_exactly_once(Checker& check, B& backend) {
    // Static, since a failed check returns while the backend still holds owners.
    static thread_local int first;
    static thread_local int second;
    first = second = 0;
    const auto a = spawn_into(backend, Keeper{Owner{first}});
    const auto b = spawn_into(backend, Keeper{Owner{second}});
    ONTIC_REQUIRE(a && b && first == 1 && second == 1);
    ONTIC_REQUIRE(Raw<B>::fixed_kinds || ontic::set(backend, *b, Frozen{}));
    ONTIC_REQUIRE(remove_from(backend, *a));
    ONTIC_REQUIRE(first == 0 && second == 1);
    ONTIC_REQUIRE(update_in(backend, *b, Keeper{Owner{first}}));
    ONTIC_REQUIRE(first == 1 && second == 0);
    ONTIC_REQUIRE(ontic::set(backend, *b, Owner{second}));
    ONTIC_REQUIRE(first == 0 && second == 1);
    ONTIC_REQUIRE(Raw<B>::fixed_kinds ? remove_from(backend, *b)
                                      : ontic::erase<Owner>(backend, *b));
    ONTIC_REQUIRE(first == 0 && second == 0);
}

template <class B>
void a_backend_has_one_of_each_resource(Checker& check, [[maybe_unused]] B& backend) {
    if constexpr (Raw<B>::has_context) {
        const auto listed = schema<Resource<Score>>();
        const std::uint64_t without = ontic::hash(backend, listed);
        ONTIC_REQUIRE(resource<Score>(std::as_const(backend)) == nullptr);
        ONTIC_REQUIRE(set_resource(backend, Score{1}));
        const Score* score = resource<Score>(backend);
        const std::uint64_t with_one = ontic::hash(backend, listed);
        ONTIC_REQUIRE(set_resource(backend, Label{"other"}));
        ONTIC_REQUIRE(set_resource(backend, Score{2}));
        ONTIC_REQUIRE(score != nullptr && score == resource<Score>(backend) && score->points == 2);
        ONTIC_REQUIRE(with_one != without && with_one != ontic::hash(backend, listed));
    } else {
        check.skip("the adapter has no context");
    }
}

template <class B>
void hash_is_the_same_as_on_every_backend(Checker& check, B& backend) {
    // Handles differ between backends, and these two are used up to make sure of it.
    for (int i = 0; i != 2; ++i) {
        ONTIC_REQUIRE(spawn_into(backend, Rock{}).and_then([&](IdOf<B> id) {
            return remove_from(backend, id);
        }));
    }
    const auto prey = spawn_into(backend, actor(1));
    ONTIC_REQUIRE(prey && spawn_into(backend, Crate{}));
    Actor hunter = actor(2);
    hunter.target = entity_of(backend, *prey);
    const auto id = spawn_into(backend, hunter);
    ONTIC_REQUIRE(id && ontic::set(backend, *id, Frozen{}));
    ONTIC_REQUIRE(state_of(backend) == 0x03edd52db30fc148ULL);

    ONTIC_REQUIRE(remove_from(backend, *prey));
    const std::uint64_t dangling = state_of(backend);
    ONTIC_REQUIRE(ontic::set(backend, *id, Field<Actor, "target">{}));
    ONTIC_REQUIRE(state_of(backend) == dangling);
}

template <class B>
void commands_run_in_order_and_report_what_they_skip(Checker& check, B& backend) {
    const auto doomed = spawn_into(backend, actor(1));
    ONTIC_REQUIRE(doomed);
    const Entity entity = entity_of(backend, *doomed);
    Commands<Actor, Frozen, Health> commands;
    commands.set(entity, Frozen{});
    commands.destroy(entity);
    const SpawnToken heir = commands.spawn(actor(2));
    commands.set(entity, Health{50});
    commands.set(heir, Frozen{});
    commands.erase<Frozen>(heir);
    commands.set(heir, Health{3});
    ONTIC_REQUIRE(commands.size() == 7 && !ontic::has<Frozen>(backend, entity));

    ONTIC_REQUIRE(refused(commands.apply(backend), ErrorCode::dead_entity, "health"));
    ONTIC_REQUIRE(commands.empty() && commands.skipped().total() == 1);
    ONTIC_REQUIRE(commands.skipped().begin()->entity == entity && population(backend) == 1);
    bool as_expected = false;
    Raw<B>::for_each_id(backend, [&](IdOf<B> id) {
        as_expected = health_of(backend, id) == 3 && !ontic::has<Frozen>(backend, id);
    });
    ONTIC_REQUIRE(as_expected);
}

} // namespace ontic::detail::conformance
