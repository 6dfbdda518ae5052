#pragma once

#include <ontic/events/handlers.hpp>
#include <ontic/ops/hierarchy.hpp>
#include <ontic/query/each.hpp>
#include <ontic/query/parent_first.hpp>
#include <ontic/testing/entity_cases.hpp>

#include <vector>

// Conformance: the hierarchy, and a kind's event handlers.

namespace ontic::detail::conformance {

/// Six rocks at x = 0 to 5, in the tree 3(1(4), 5, 0), and 2 by itself.
template <class B>
std::vector<Entity> spawn_tree(B& backend) {
    std::vector<Entity> rocks;
    for (int i = 0; i != 6; ++i) {
        const auto id = spawn_into(backend, Rock{{static_cast<float>(i), 0}});
        if (!id) return {};
        rocks.push_back(entity_of(backend, *id));
    }
    const bool linked =
        set_parent(backend, rocks[4], rocks[1]) && set_parent(backend, rocks[1], rocks[3]) &&
        set_parent(backend, rocks[0], rocks[3]) && set_parent(backend, rocks[5], rocks[3], 1);
    return linked ? rocks : std::vector<Entity>{};
}

template <class B>
void children_keep_their_order_and_go_with_their_parent(Checker& check, B& backend) {
    const std::vector<Entity> rocks = spawn_tree(backend);
    ONTIC_REQUIRE(!rocks.empty() &&
                  children(backend, rocks[3]) == std::vector{rocks[1], rocks[5], rocks[0]});
    ONTIC_REQUIRE(read<Parent>(backend, rocks[4])->entity == rocks[1] &&
                  !parent_of(backend, rocks[3]));

    ONTIC_REQUIRE(set_parent(backend, rocks[1], Entity{}) && !has<Parent>(backend, rocks[1]));
    ONTIC_REQUIRE(set_parent(backend, rocks[1], rocks[3]) && remove_from(backend, rocks[5]));
    ONTIC_REQUIRE(children(backend, rocks[3]) == std::vector{rocks[0], rocks[1]});

    ONTIC_REQUIRE(remove_from(backend, rocks[3]) && children(backend, rocks[3]).empty());
    for (const Entity rock : rocks) ONTIC_REQUIRE(alive(backend, rock) == (rock == rocks[2]));
    ONTIC_REQUIRE(refused(set_parent(backend, rocks[2], rocks[3]), ErrorCode::dead_entity));
}

template <class B>
void no_entity_becomes_its_own_ancestor(Checker& check, B& backend) {
    const std::vector<Entity> rocks = spawn_tree(backend);
    ONTIC_REQUIRE(!rocks.empty() &&
                  refused(set_parent(backend, rocks[2], rocks[2]), ErrorCode::cycle));
    ONTIC_REQUIRE(
        refused(set_parent(backend, rocks[3], rocks[4]), ErrorCode::cycle, "own ancestor"));
    ONTIC_REQUIRE(!parent_of(backend, rocks[3]) && children(backend, rocks[4]).empty());

    Commands<Rock> commands;
    const SpawnToken made = commands.spawn(Rock{});
    commands.set_parent(rocks[2], made);
    commands.set_parent(made, rocks[4]);
    commands.set_parent(rocks[3], rocks[2]);
    ONTIC_REQUIRE(refused(commands.apply(backend), ErrorCode::cycle) &&
                  commands.skipped().total() == 1);
    ONTIC_REQUIRE(parent_of(backend, parent_of(backend, rocks[2])) == rocks[4] &&
                  !parent_of(backend, rocks[3]));
}

template <class B>
void parent_first_puts_each_entity_after_its_ancestors(Checker& check, B& backend) {
    const std::vector<Entity> rocks = spawn_tree(backend);
    std::vector<float> order;
    ontic::each(backend, parent_first, [&](Position& at, const Parent* parent) {
        at.y = at.x + (parent != nullptr ? ontic::read<Position>(backend, parent->entity)->y : 0);
        if (parent != nullptr) order.push_back(at.x);
    });
    ONTIC_REQUIRE(order == std::vector<float>{1, 4, 5, 0});
    ONTIC_REQUIRE(ontic::read<Position>(backend, rocks[4])->y == 3 + 1 + 4);
}

template <class B>
void handlers_change_erase_and_destroy(Checker& check, B& backend) {
    EventBus bus{backend};
    register_event_handlers<Fighter>(bus);
    const auto a = spawn_into(backend, Fighter{10, 2});
    const auto b = spawn_into(backend, Fighter{3, {}});
    ONTIC_REQUIRE(a && b && bus.publish(*a, Blow{1}));
    ONTIC_REQUIRE(extract<Fighter>(backend, *a)->life == 9 &&
                  extract<Fighter>(backend, *a)->armour == 1);
    ONTIC_REQUIRE(extract<Fighter>(backend, *b)->life == 3);

    ONTIC_REQUIRE(bus.send(Blow{3}) && bus.send(*b, Blow{1}) && bus.dispatch());
    ONTIC_REQUIRE(extract<Fighter>(backend, *a)->life == 6 &&
                  !extract<Fighter>(backend, *a)->armour);
    ONTIC_REQUIRE(!alive(backend, *b) && bus.skipped() == 1);

    // A destroy that a query has queued waits for the event, and a reader gets it afterwards.
    const Reader<Blow> blows = bus.template reader<Blow>();
    int life_left = 0;
    const Subscription watcher = bus.subscribe([&](Entity target, const Blow& /*blow*/) {
        life_left = extract<Fighter>(backend, target).value_or(Fighter{}).life;
    });
    ontic::each(backend, [&](Entity fighter, With<Kind<Fighter>> /*kind*/) {
        if (bus.send(fighter, Blow{2})) remove_from(backend, fighter);
    });
    ONTIC_REQUIRE(life_left == 4 && !alive(backend, *a));
    ONTIC_REQUIRE(blows.unread() == 1 && blows.begin()->force == 2);
}

} // namespace ontic::detail::conformance
