#pragma once

#include <ontic/ontic.hpp>

#include <gtest/gtest.h>

#include <cstddef>
#include <span>
#include <vector>

// For engines whose ids come round again.

namespace test::dead_handles {

using ontic::Entity;

struct Spot {
    int x = 0;
};
struct Walker {
    Spot spot;
};
struct Target {
    Entity entity;
};
struct Knock {};

template <class B>
Entity spawn(B& backend, int x = 0) {
    return ontic::entity_of(backend, ontic::spawn_into(backend, Walker{{x}}).value());
}

/// Spawns, and gives each entity to `destroy`, until one has the id `old`.
template <class B, class Destroy>
Entity come_round(B& backend, ontic::IdOf<B> old, Destroy destroy) {
    for (int i = 0; i != 70'000; ++i) {
        const Entity made = spawn(backend, 7);
        if (ontic::id_of(backend, made) == old) return made;
        destroy(made);
    }
    ADD_FAILURE() << "the id never came round";
    return {};
}

template <class B>
void expect_apart(B& backend, Entity dead, Entity heir) {
    EXPECT_NE(dead, heir);
    EXPECT_FALSE(ontic::alive(backend, dead));
    EXPECT_FALSE(ontic::alive(backend, ontic::id_of(backend, dead)));
    EXPECT_EQ(ontic::find<Spot>(backend, dead), nullptr);
    EXPECT_FALSE(ontic::set(backend, dead, Spot{1}));
    EXPECT_FALSE(ontic::remove_from(backend, dead));
    EXPECT_EQ(ontic::read<Spot>(backend, heir).value().x, 7);

    std::vector<Entity> seen;
    ontic::each(backend, [&](Entity entity, const Spot&) {
        seen.push_back(entity);
        EXPECT_FALSE(ontic::erase<Spot>(backend, dead));
    });
    for (const auto [entity, spot] : ontic::query<Entity, const Spot>(backend))
        seen.push_back(entity);
    ontic::each_block(backend, [&](std::span<const Entity> run, std::span<const Spot>) {
        seen.push_back(run[0]);
    });
    ontic::Schedule schedule{backend};
    schedule.add("look", [&](Entity entity, const Spot&, ontic::Lookup<const Spot> spots) {
        seen.push_back(entity);
        EXPECT_EQ(spots.find(dead), nullptr);
    });
    EXPECT_TRUE(schedule.run(1));
    EXPECT_EQ(seen, std::vector<Entity>(4, heir));

    int heard = 0;
    ontic::EventBus bus{backend};
    const ontic::Subscription listening = bus.subscribe(heir, [&](const Knock&) { ++heard; });
    static_cast<void>(bus.send(dead, Knock{}));
    EXPECT_TRUE(bus.send(ontic::id_of(backend, heir), Knock{}));
    EXPECT_TRUE(bus.dispatch());
    EXPECT_EQ(heard, 1);

    const Entity child = spawn(backend);
    const auto hash_with = [&](Entity target) {
        EXPECT_TRUE(ontic::set(backend, child, Target{target}));
        return ontic::hash(backend, ontic::schema<Walker, Target>());
    };
    EXPECT_EQ(hash_with(dead), hash_with(Entity{}));
    EXPECT_NE(hash_with(dead), hash_with(heir));

    EXPECT_FALSE(ontic::set_parent(backend, child, dead));
    EXPECT_TRUE(ontic::set_parent(backend, child, ontic::id_of(backend, heir)));
    EXPECT_EQ(ontic::parent_of(backend, child), heir);
    ontic::each(backend, [&](const ontic::Parent& parent) { EXPECT_EQ(parent.entity, heir); });
    ontic::for_each_child(backend, dead, [](Entity) { ADD_FAILURE(); });
    EXPECT_TRUE(ontic::remove_from(backend, heir));
    EXPECT_FALSE(ontic::alive(backend, child));
}

/// `destroy(backend, entity)` is how the entities in between go.
template <class B, class Destroy>
void stays_dead(Destroy destroy) {
    B backend;
    const Entity dead = spawn(backend);
    const ontic::IdOf<B> id = ontic::id_of(backend, dead);
    ASSERT_TRUE(ontic::remove_from(backend, dead));
    EXPECT_EQ(ontic::entity_of(backend, id), dead);

    const Entity heir = come_round(backend, id, [&](Entity made) { destroy(backend, made); });
    EXPECT_TRUE(ontic::alive(backend, id)) << "the engine's own id keeps the engine's rule";
    expect_apart(backend, dead, heir);
}

} // namespace test::dead_handles
