#pragma once

#include <ontic/query/each.hpp>
#include <ontic/query/query.hpp>
#include <ontic/testing/entity_cases.hpp>

#include <optional>

// Conformance: in a query, a read sees every earlier write.

namespace ontic::detail::conformance {

template <class B>
float x_of(B& backend, Handle<B> entity) {
    return ontic::read<Position>(backend, entity).value_or(Position{-1, -1}).x;
}

template <class B>
void writes_add_up_whatever_is_queued(Checker& check, B& backend) {
    const auto target = spawn_into(backend, actor(500));
    ONTIC_REQUIRE(target && spawn_n(backend, 3, [](std::size_t) { return Rock{}; }));
    const float x = x_of(backend, *target);
    ontic::each(backend, [&](With<Kind<Rock>>) {
        ONTIC_REQUIRE(ontic::set(backend, *target, Health{health_of(backend, *target) - 100}));
        ONTIC_REQUIRE(ontic::set(backend, *target, Position{x_of(backend, *target) + 1, 0}));
        ONTIC_REQUIRE(ontic::set(backend, *target, Frozen{}));
    });
    ONTIC_REQUIRE(health_of(backend, *target) == 200 && x_of(backend, *target) == x + 3);
    ONTIC_REQUIRE(ontic::has<Frozen>(backend, *target));

    ontic::each(backend, [&](With<Kind<Rock>>) {
        Actor next = actor(health_of(backend, *target) - 50);
        next.shield = next.health;
        ONTIC_REQUIRE(update_in(backend, *target, std::move(next)));
    });
    ONTIC_REQUIRE(health_of(backend, *target) == 50 && !ontic::has<Frozen>(backend, *target));
    ONTIC_REQUIRE(ontic::read<Shield>(backend, *target).value_or(Shield{}).value == 50);
}

template <class B>
void a_set_after_an_erase_is_seen_and_kept(Checker& check, B& backend) {
    const auto id = spawn_into(backend, actor(1));
    ONTIC_REQUIRE(id && ontic::set(backend, *id, Velocity{1, 0}));
    const auto speed = [&] { return ontic::read<Velocity>(backend, *id).value_or(Velocity{}).x; };
    ontic::each(backend, [&](Velocity& own) {
        ONTIC_REQUIRE(ontic::erase<Velocity>(backend, *id));
        ONTIC_REQUIRE(ontic::set(backend, *id, Velocity{2, 0}) && speed() == 2);
        own.x += 10;
    });
    ONTIC_REQUIRE(speed() == 12);

    ontic::each(backend, [&](With<Velocity>) {
        ONTIC_REQUIRE(ontic::erase<Velocity>(backend, *id));
        ONTIC_REQUIRE(ontic::set(backend, *id, Velocity{3, 0}));
        ONTIC_REQUIRE(ontic::erase<Velocity>(backend, *id) && speed() == 3);
    });
    ONTIC_REQUIRE(!ontic::has<Velocity>(backend, *id));
}

template <class B>
void nested_queries_and_operations_share_one_value(Checker& check, B& backend) {
    const auto id = spawn_into(backend, Rock{});
    ONTIC_REQUIRE(id);
    if constexpr (Raw<B>::template addressable<Position>) {
        // An adapter's `set` may move the value, and then no reference outlasts it.
        const Position* before = ontic::find<const Position>(backend, *id);
        ONTIC_REQUIRE(ontic::set(backend, *id, Position{}));
        if (ontic::find<const Position>(backend, *id) != before) return;
    }
    ontic::each(backend, [&](Position& outer) {
        outer.x += 1;
        ONTIC_REQUIRE(ontic::set(backend, *id, Position{x_of(backend, *id) + 10, 0}));
        for (auto [inner] : query<Position>(backend)) {
            inner.x += 100;
            outer.x += 1000;
        }
    });
    ONTIC_REQUIRE(x_of(backend, *id) == 1111);

    ontic::each(backend, [&](const Position& seen) {
        ONTIC_REQUIRE(ontic::set(backend, *id, Position{1, 0}) && seen.x == 1);
        ontic::each(backend, [](Position& at) { at.x += 1; });
        ONTIC_REQUIRE(seen.x == 2);
    });
    ONTIC_REQUIRE(x_of(backend, *id) == 2);
}

} // namespace ontic::detail::conformance
