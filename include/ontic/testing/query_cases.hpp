#pragma once

#include <ontic/query/each.hpp>
#include <ontic/query/query.hpp>
#include <ontic/testing/entity_cases.hpp>

#include <span>
#include <vector>

// Conformance: queries, and changes made while one runs.

namespace ontic::detail::conformance {

inline constexpr int crowd = 200;

/// Actors of health 0 to 199, of which every second moves and every third is frozen, and a rock.
template <class B>
bool spawn_crowd(B& backend) {
    for (int i = 0; i != crowd; ++i) {
        Actor made = actor(i);
        if (i % 2 == 0) made.velocity = Velocity{1, 2};
        const auto id = spawn_into(backend, std::move(made));
        if (!id || (i % 3 == 0 && !ontic::set(backend, *id, Frozen{}))) return false;
    }
    return spawn_into(backend, Rock{}).has_value();
}

template <class B>
void each_matches_by_its_parameters(Checker& check, B& backend) {
    ontic::each(backend, [&](const Position&) { check.fail("an empty backend had a row"); });
    ONTIC_REQUIRE(spawn_crowd(backend));
    ontic::each(backend, [](Position& at, const Velocity& speed) { at.y += speed.y; });
    ontic::each<Position, const Velocity>(backend, [](auto& at, auto& speed) { at.y += speed.x; });

    int seen = 0;
    int right = 0;
    ontic::each(std::as_const(backend), [&](Entity entity, Position at, const Health& health,
                                            const Velocity* speed, With<Kind<Actor>>,
                                            Without<Frozen>) {
        const bool moves = health.value % 2 == 0;
        ++seen;
        right += health.value % 3 != 0 && (speed != nullptr) == moves &&
                 at.y == (moves ? 3.F : 0.F) && health_of(backend, entity) == health.value;
    });
    ONTIC_REQUIRE(seen == 133 && right == seen);

    seen = 0;
    ontic::each(backend, [&](Entity) { ++seen; });
    ONTIC_REQUIRE(seen == crowd + 1);
    seen = 0;
    ontic::each(backend, [&](Without<Velocity>, const Mesh* mesh) { seen += mesh == nullptr; });
    ONTIC_REQUIRE(seen == crowd / 2 + 1);
}

template <class B>
void query_and_each_block_agree_with_each(Checker& check, B& backend) {
    ONTIC_REQUIRE(spawn_crowd(backend));
    std::vector<Entity> by_each;
    std::vector<Entity> by_range;
    std::vector<Entity> by_block;
    ontic::each(backend, [&](Entity entity, const Health&, const Velocity&, Without<Frozen>) {
        by_each.push_back(entity);
    });
    for (auto [entity, health, speed] :
         query<Entity, Health, const Velocity, Without<Frozen>>(backend)) {
        by_range.push_back(entity);
        health.value = 1000 + static_cast<int>(speed.x);
    }
    each_block(backend, [&](std::span<const Entity> entities, std::span<Health> health,
                            std::span<const Velocity> speed, Without<Frozen>) {
        by_block.insert(by_block.end(), entities.begin(), entities.end());
        for (std::size_t i = 0; i != entities.size(); ++i) {
            health[i].value += static_cast<int>(speed[i].y);
        }
    });
    ONTIC_REQUIRE(by_each.size() == 66 && by_range == by_each && by_block == by_each);
    for (const Entity entity : by_each) ONTIC_REQUIRE(health_of(backend, entity) == 1003);
}

/// Runs `walk(visit)`, whose first visit destroys every actor. It should make `visits` of them.
template <class B, class Walk>
void destroy_all_from_inside(Checker& check, B& backend, int visits, Walk walk) {
    ONTIC_REQUIRE(spawn_crowd(backend));
    std::vector<int> seen(crowd);
    int intact = 0;
    bool first = true;
    walk([&](Entity entity, const Health& health, const Label& label) {
        if (std::exchange(first, false)) {
            ontic::each(backend, [&](Entity other, With<Health>) { remove_from(backend, other); });
        }
        intact += ++seen[static_cast<std::size_t>(health.value)] == 1 &&
                  label.text == actor(0).label.text && ontic::alive(backend, entity);
    });
    ONTIC_REQUIRE(intact == visits);
    ontic::each(backend, [&](With<Health>) { ++intact; });
    ONTIC_REQUIRE(intact == visits);
}

template <class B>
void entities_destroyed_in_a_query_go_when_it_ends(Checker& check, B& backend) {
    destroy_all_from_inside(check, backend, crowd,
                            [&](auto visit) { ontic::each(backend, visit); });
    destroy_all_from_inside(check, backend, 1, [&](auto visit) {
        for (auto [entity, health, label] : query<Entity, const Health, const Label>(backend)) {
            visit(entity, health, label);
            break;
        }
    });
#if ONTIC_EXCEPTIONS
    destroy_all_from_inside(check, backend, 1, [&](auto visit) {
        static_cast<void>(catch_all([&] {
            ontic::each(backend, [&](Entity entity, const Health& health, const Label& label) {
                visit(entity, health, label);
                throw std::exception{};
            });
        }));
    });
#endif
}

template <class B>
void changes_in_a_query_wait_and_keep_their_order(Checker& check, B& backend) {
    const auto id = spawn_into(backend, actor(1));
    const auto doomed = spawn_into(backend, actor(2));
    ONTIC_REQUIRE(id && doomed);
    Entity born;
    {
        const auto running = query<With<Health>>(backend).begin();
        ONTIC_REQUIRE(ontic::set(backend, *id, Health{5}) && health_of(backend, *id) == 5);
        ONTIC_REQUIRE(update_in(backend, *id, actor(6)) && health_of(backend, *id) == 6);
        ONTIC_REQUIRE(ontic::set(backend, *id, Frozen{}) && !ontic::has<Frozen>(backend, *id));
        ONTIC_REQUIRE(ontic::set(backend, *id, Health{7}) && health_of(backend, *id) == 7);

        const auto spawned = spawn_into(backend, actor(8));
        ONTIC_REQUIRE(spawned);
        born = entity_of(backend, *spawned);
        ONTIC_REQUIRE(!ontic::alive(backend, born) && population(backend) == 2);
        ONTIC_REQUIRE(ontic::set(backend, born, Shield{9}));
        ONTIC_REQUIRE(spawn_n(backend, 3, [](std::size_t) { return Rock{}; }));

        ONTIC_REQUIRE(remove_from(backend, *doomed) && ontic::set(backend, *doomed, Shield{1}));
        ONTIC_REQUIRE(refused(remove_from(backend, Entity{}), ErrorCode::dead_entity));
    }
    ONTIC_REQUIRE(ontic::has<Frozen>(backend, *id) && health_of(backend, *id) == 7);
    ONTIC_REQUIRE(health_of(backend, born) == 8 && ontic::has<Shield>(backend, born));
    ONTIC_REQUIRE(!ontic::alive(backend, *doomed) && population(backend) == 5);
    if constexpr (Raw<B>::has_context) {
        const SkippedCommands& skipped = skipped_commands(backend);
        ONTIC_REQUIRE(skipped.total() == 1 &&
                      skipped.begin()->entity == entity_of(backend, *doomed));
        ONTIC_REQUIRE(skipped.begin()->error.code() == ErrorCode::dead_entity);
    }
}

template <class B>
void spawns_wait_in_a_query_and_in_spawn_n(Checker& check, B& backend) {
    const auto id = spawn_into(backend, actor(1));
    ONTIC_REQUIRE(id);
    ontic::each(backend, [&](Health& health) {
        ONTIC_REQUIRE(spawn_n(backend, 100, [](std::size_t) { return actor(0); }));
        if constexpr (Raw<B>::template addressable<Health>) {
            ONTIC_REQUIRE(&health == ontic::find<Health>(backend, *id));
        }
        health.value = 2;
    });
    ONTIC_REQUIRE(health_of(backend, *id) == 2);

    int queued = 0;
    ONTIC_REQUIRE(spawn_n(backend, 2, [&](std::size_t) {
        const auto rock = spawn_into(backend, Rock{});
        queued += rock && !ontic::alive(backend, *rock);
        return actor(0);
    }));
    ONTIC_REQUIRE(queued == 2 && population(backend) == 105);
}

template <class B>
void ensure_in_a_query_makes_the_field_once(Checker& check, [[maybe_unused]] B& backend) {
    if constexpr (Raw<B>::template addressable<Mesh>) {
        meshes_built = 0;
        const auto id = spawn_into(backend, Crate{});
        ONTIC_REQUIRE(id);
        ontic::each(backend, [&](Entity entity, With<Kind<Crate>>) {
            const Result<Mesh*> mesh = ensure<Crate, "mesh">(backend, entity);
            ONTIC_REQUIRE(mesh && ensure<Crate, "mesh">(backend, entity) == *mesh);
            (*mesh)->triangles = 12;
        });
        ONTIC_REQUIRE(meshes_built == 1);
        ONTIC_REQUIRE(ontic::read<Mesh>(backend, *id).value_or(Mesh{}).triangles == 12);
    } else {
        check.skip("the adapter gives a Mesh no address");
    }
}

} // namespace ontic::detail::conformance
