#pragma once

#include <ontic/query/recompute.hpp>
#include <ontic/testing/entity_cases.hpp>

// Conformance: the spawn strategies, and updating and reading back a whole kind.

namespace ontic::detail::conformance {

inline Crate crate(float x, int serial, int score) {
    Crate made;
    made.rock.position.x = x;
    made.serial = serial;
    made.score = score;
    return made;
}

template <class B>
void extract_gives_back_what_was_stored(Checker& check, B& backend) {
    Actor stored = actor(4);
    stored.shield = 2;
    const auto id = spawn_into(backend, stored);
    ONTIC_REQUIRE(id);
    const Result<Actor> back = extract<Actor>(std::as_const(backend), *id);
    ONTIC_REQUIRE(back);
    ONTIC_REQUIRE(back->position.x == 4 && back->health == 4 &&
                  back->label.text == stored.label.text);
    ONTIC_REQUIRE(back->shield == 2 && !back->velocity && !back->target);
    ONTIC_REQUIRE(
        refused(extract<Crate>(backend, *id), ErrorCode::missing_component, "Crate.area"));
}

template <class B>
void update_replaces_adds_and_erases(Checker& check, B& backend) {
    Actor start = actor(1);
    start.velocity = Velocity{1, 1};
    const auto id = spawn_into(backend, start);
    ONTIC_REQUIRE(id);
    Actor next = actor(2);
    next.shield = 8;
    ONTIC_REQUIRE(update_in(backend, *id, next));
    const Result<Actor> back = extract<Actor>(backend, *id);
    ONTIC_REQUIRE(back && back->health == 2 && back->shield == 8 && !back->velocity);

    const std::uint64_t before = state_of(backend);
    ONTIC_REQUIRE(refused(update_in(backend, *id, Crate{}), ErrorCode::missing_component, "Crate"));
    ONTIC_REQUIRE(state_of(backend) == before);
}

template <class B>
void computed_fields_follow_their_inputs(Checker& check, B& backend) {
    const auto id = spawn_into(backend, crate(2, 10, 1));
    ONTIC_REQUIRE(id);
    ONTIC_REQUIRE(ontic::has<Kind<Crate>>(backend, *id) && ontic::has<Kind<Rock>>(backend, *id));
    const auto area = [&] { return extract<Crate>(backend, *id).value_or(Crate{}).area; };
    ONTIC_REQUIRE(area() == 30);

    // The serial is kept, so it is the entity's own that the area is computed from.
    ONTIC_REQUIRE(update_in(backend, *id, crate(4, 99, 2)));
    const Result<Crate> back = extract<Crate>(backend, *id);
    ONTIC_REQUIRE(back && back->serial == 10 && back->score == 3 && back->area == 50);

    ONTIC_REQUIRE(ontic::set(backend, *id, Position{6, 0}) && area() == 50);
    ONTIC_REQUIRE(recompute<Crate>(backend));
    ONTIC_REQUIRE(area() == 70);
}

template <class B>
void a_lazy_field_is_made_once(Checker& check, B& backend) {
    meshes_built = 0;
    const auto id = spawn_into(backend, Crate{});
    ONTIC_REQUIRE(id && update_in(backend, *id, Crate{}));
    ONTIC_REQUIRE(meshes_built == 0 && !ontic::has<Mesh>(backend, *id));
    ONTIC_REQUIRE(extract<Crate>(backend, *id).value_or(Crate{}).mesh.triangles == 1);
    ONTIC_REQUIRE(!ontic::has<Mesh>(backend, *id));
    if constexpr (Raw<B>::template addressable<Mesh>) {
        const Result<Mesh*> mesh = ensure<Crate, "mesh">(backend, *id);
        ONTIC_REQUIRE(mesh && (*mesh)->triangles == 2 && *mesh == ontic::find<Mesh>(backend, *id));
        ONTIC_REQUIRE(ensure<Crate, "mesh">(backend, *id) == *mesh);
        ONTIC_REQUIRE(update_in(backend, *id, Crate{}));
        ONTIC_REQUIRE(extract<Crate>(backend, *id).value_or(Crate{}).mesh.triangles == 2);
        ONTIC_REQUIRE(
            refused(ensure<Crate, "mesh">(backend, Entity{}), ErrorCode::dead_entity, "mesh"));
        ONTIC_REQUIRE(meshes_built == 2);
    }
}

template <class B>
void custom_runs_after_its_needs_and_can_refuse(Checker& check, B& backend) {
    const auto id = spawn_into(backend, Vault{{5}, {100, 0}, {"first"}});
    ONTIC_REQUIRE(id && ontic::read<Secret>(backend, *id).value_or(Secret{}).code == 110);
    ONTIC_REQUIRE(update_in(backend, *id, Vault{{6}, {200, 0}, {"second"}}));
    ONTIC_REQUIRE(ontic::read<Secret>(backend, *id).value_or(Secret{}).code == 212);

    const std::uint64_t before = state_of(backend);
    const Vault bad{{-1}, {300, 0}, {"third"}};
    ONTIC_REQUIRE(refused(spawn_into(backend, bad), ErrorCode::invalid_argument, "Vault.secret"));
    ONTIC_REQUIRE(refused(update_in(backend, *id, bad), ErrorCode::invalid_argument, "bad secret"));
    ONTIC_REQUIRE(state_of(backend) == before && population(backend) == 1);
}

template <class B>
void set_checks_what_a_component_needs(Checker& check, B& backend) {
    if (Raw<B>::fixed_kinds) return check.skip("an entity can't change its kind");
    const auto id = spawn_into(backend, Rock{});
    ONTIC_REQUIRE(id && ontic::erase<Position>(backend, *id));
    ONTIC_REQUIRE(refused(ontic::set(backend, *id, Collider{}), ErrorCode::unmet_need, "Position"));
    ONTIC_REQUIRE(!ontic::has<Collider>(backend, *id));
    ONTIC_REQUIRE(ontic::set(backend, *id, Position{}) && ontic::set(backend, *id, Collider{}));
}

template <class B>
void adopt_tags_an_entity_that_has_the_components(Checker& check, B& backend) {
    if (Raw<B>::fixed_kinds) return check.skip("an entity can't change its kind");
    const auto id = spawn_into(backend, actor(3));
    ONTIC_REQUIRE(id);
    ONTIC_REQUIRE(refused(adopt<Crate>(backend, *id), ErrorCode::missing_component, "Collider"));
    ONTIC_REQUIRE(!ontic::has<Kind<Rock>>(backend, *id));
    ONTIC_REQUIRE(ontic::set(backend, *id, Collider{}));
    ONTIC_REQUIRE(ontic::set(backend, *id, Field<Crate, "serial">{2}));
    ONTIC_REQUIRE(ontic::set(backend, *id, Field<Crate, "score">{0}));
    ONTIC_REQUIRE(adopt<Crate>(backend, *id));
    ONTIC_REQUIRE(ontic::has<Kind<Crate>>(backend, *id) && ontic::has<Kind<Rock>>(backend, *id));
    ONTIC_REQUIRE(extract<Crate>(backend, *id).value_or(Crate{}).area == 8);
}

} // namespace ontic::detail::conformance
