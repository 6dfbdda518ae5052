#include "support/results.hpp"

#include <ontic/adapters/flecs.hpp>

#include <array>
#include <stdexcept>
#include <string>
#include <vector>

// Ontic and Flecs's own API on one world.

namespace flecs_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using Ids = std::vector<flecs::entity_t>;

struct Position {
    float x = 0;
    float y = 0;
};
struct Shield {
    int left = 0;
};
struct Heat {
    int degrees = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::tracked);
};
struct Unit {
    Position position;
    int health = 100;
    std::optional<Shield> shield;
};
struct Rock {
    Position position;
    Heat heat;
};
using Health = ontic::Field<Unit, "health">;

Ids rocks(flecs::world& world, std::size_t count) {
    Ids ids(count);
    ontic::spawn_n(world, ids, [](std::size_t i) {
        return Rock{{static_cast<float>(i), 0}, {}};
    }).value();
    return ids;
}

/// Notes the table that each entity is in when it gets its Position.
void note_tables(flecs::world& world, std::vector<const ecs_table_t*>& tables) {
    world.observer<Position>().event(flecs::OnAdd).each([&](flecs::entity entity, Position&) {
        tables.push_back(entity.table());
    });
}

TEST(Flecs, ASpawnLandsInItsFinalTable) {
    flecs::world world;
    std::vector<const ecs_table_t*> first_tables;
    note_tables(world, first_tables);
    Ids ids = rocks(world, 2);
    ids.push_back(*ontic::spawn_into(world, Unit{{}, 1, Shield{2}}));
    ontic::each(world, [&](const Shield&) { ids.push_back(*ontic::spawn_into(world, Unit{})); });
    world.defer([&] { ids.push_back(*ontic::spawn_into(world, Unit{{}, 1, Shield{2}})); });
    ASSERT_EQ(first_tables.size(), 5U);
    for (std::size_t i = 0; i != ids.size(); ++i)
        EXPECT_EQ(first_tables[i], ecs_get_table(world, ids[i])) << i;
}

TEST(Flecs, SpawningGoesOnAfterItsTableIsDeleted) {
    flecs::world world;
    ontic::remove_from(world, *ontic::spawn_into(world, Unit{})).value();
    world.shrink();
    const auto id = ontic::spawn_into(world, Unit{{1, 2}, 3, {}});
    EXPECT_EQ(world.entity(*id).get<Health>().value, 3);
}

TEST(Flecs, ItsSystemsAndOnticsShareTheColumns) {
    flecs::world world;
    const flecs::entity own = world.entity().set(Position{1, 0}).set(Health{7});
    ASSERT_TRUE(ok(ontic::adopt<Unit>(world, own)) &&
                ok(ontic::spawn_into(world, Unit{{2, 0}, 9, {}})));
    world.system<Position, const Health>().with<ontic::Kind<Unit>>().each(
        [](Position& at, const Health& health) { at.y = static_cast<float>(health.value); });
    world.progress();
    std::size_t runs = 0;
    ontic::each_block(world, [&](std::span<const Position> at) {
        ++runs;
        EXPECT_EQ(at.data(), &own.get<Position>());
        EXPECT_EQ(at[0].y + at[1].y, 16);
    });
    EXPECT_EQ(runs, 1U);
}

TEST(Flecs, AQueryIsCachedOnce) {
    flecs::world world;
    rocks(world, 1);
    const auto queries = [&] { return world.count(ecs_pair(ecs_id(EcsPoly), EcsQuery)); };
    const int before = queries();
    for (int i = 0; i != 3; ++i) ontic::each(world, [](Position&) {});
    EXPECT_EQ(queries(), before + 1);
}

TEST(Flecs, OnSetObserversSeeWholeEntitiesAndEveryWrite) {
    flecs::world world;
    std::vector<int> seen;
    world.observer<Position>().event(flecs::OnSet).each([&](flecs::entity entity, Position& at) {
        const auto* health = entity.try_get<Health>();
        seen.push_back(static_cast<int>(at.x) + (health != nullptr ? health->value : 0));
    });
    world.observer<Heat>().event(flecs::OnSet).each([&](Heat& heat) {
        seen.push_back(-heat.degrees);
    });
    const auto id = *ontic::spawn_into(world, Unit{{1, 0}, 10, {}});
    ontic::set(world, id, Position{2, 0}).value();
    ontic::update_in(world, id, Unit{{3, 0}, 10, {}}).value();
    ontic::Schedule schedule{world};
    schedule.add("push",
                 [&](ontic::Lookup<Position> where) { where.find(Entity::from_bits(id))->x = 4; });
    schedule.run(1).value();
    EXPECT_EQ(std::exchange(seen, {}), (std::vector{11, 12, 13, 14}));

    rocks(world, 2);
    EXPECT_EQ(std::exchange(seen, {}).size(), 4U);
    ontic::each(world, [](Heat& heat) { heat.degrees = 5; });
    EXPECT_EQ(seen, (std::vector{-5, -5}));
}

TEST(Flecs, ChangeDetectionSeesWritesAndNotReads) {
    flecs::world world;
    const auto watcher = world.query_builder<const Position>().detect_changes().build();
    const auto changed = [&] {
        const bool any = watcher.changed();
        watcher.each([](const Position&) {});
        return any;
    };
    const Ids ids = rocks(world, 3);
    EXPECT_TRUE(changed());
    ontic::each(world, [](const Position&, Heat&) {});
    EXPECT_FALSE(changed());
    ontic::each(world, [](Position& at) { ++at.x; });
    EXPECT_TRUE(changed());
    for (auto [at] : ontic::query<Position>(world)) ++at.x;
    EXPECT_TRUE(changed());
    ontic::set(world, ids[0], Position{}).value();
    EXPECT_TRUE(changed());
    EXPECT_FALSE(changed());
}

struct Fresh {
    std::string text;
};

TEST(Flecs, ItWorksInsideASystem) {
    flecs::world world;
    const Ids ids = rocks(world, 3);
    flecs::entity_t born = 0;
    int visits = 0;
    world.system().run([&](flecs::iter& it) {
        flecs::world stage = it.world();
        born = *ontic::spawn_into(stage, Unit{{}, 5, Shield{1}});
        ontic::spawn_n(stage, 2, [](std::size_t) { return Rock{}; }).value();
        ontic::each(stage, [&](Entity entity, Position& at) {
            ++visits;
            at.y = 1;
            ontic::set(stage, entity, Fresh{std::string(40, 'x')}).value();
        });
        ontic::set_parent(stage, born, ids[0]).value();
        ontic::set_parent(stage, ids[1], ids[0], 0).value();
        ontic::set_parent(stage, ids[0], born).value();
        ontic::remove_from(stage, ids[2]).value();
        EXPECT_FALSE(ontic::has<Health>(stage, born));
    });
    world.progress();
    EXPECT_EQ(visits, 3);
    EXPECT_EQ(ontic::extract<Unit>(world, born)->health, 5);
    EXPECT_EQ(ontic::find<Fresh>(world, ids[1])->text.size(), 40U);
    EXPECT_EQ(world.count<Position>(), 3 + 1 + 2 - 1);
    EXPECT_EQ(ontic::children(world, ids[0]),
              (std::vector{Entity::from_bits(ids[1]), Entity::from_bits(born)}));
    ASSERT_EQ(ontic::skipped_commands(world).total(), 1U);
    EXPECT_EQ(ontic::skipped_commands(world).begin()->error.code(), ErrorCode::cycle);
}

TEST(Flecs, ASetAfterADeferredEraseCounts) {
    flecs::world world;
    const auto id = *ontic::spawn_into(world, Unit{{}, 1, Shield{1}});
    world.defer([&] {
        ontic::erase<Shield>(world, id).value();
        ontic::set(world, id, Shield{9}).value();
    });
    EXPECT_EQ(ontic::read<Shield>(world, id).value_or(Shield{}).left, 9);
}

TEST(Flecs, OnSeveralThreadsItWritesAndRefusesToSpawn) {
    flecs::world world;
    rocks(world, 100);
    world.set_threads(2);
    world.system<const Heat>().multi_threaded().each([](flecs::entity entity, const Heat&) {
        flecs::world stage = entity.world();
        EXPECT_TRUE(ok(ontic::set(stage, entity, Position{0, 3})));
        EXPECT_TRUE(fails(ontic::spawn_into(stage, Rock{}), ErrorCode::busy, "several threads"));
    });
    world.progress();
    float sum = 0;
    ontic::each(world, [&](const Position& at) { sum += at.y; });
    EXPECT_EQ(sum, 300);
}

TEST(Flecs, ItsOwnCallsInsideAQueryWait) {
    flecs::world world;
    rocks(world, 50);
    int visits = 0;
    EXPECT_THROW(ontic::each(world,
                             [&](Entity entity, Position&) {
                                 world.entity(entity.bits()).remove<Position>();
                                 if (++visits == 40) throw std::runtime_error{"enough"};
                             }),
                 std::runtime_error);
    EXPECT_FALSE(world.is_deferred());
    EXPECT_EQ(world.count<Position>(), 10);
}

TEST(Flecs, ParentsAreChildOf) {
    flecs::world world;
    const Ids ids = rocks(world, 200);
    ASSERT_TRUE(ok(ontic::set_parent(world, ids[1], ids[0])));
    EXPECT_TRUE(world.entity(ids[1]).has(flecs::ChildOf, ids[0]));
    const flecs::entity own = world.entity().child_of(ids[1]).set_name("twin");
    EXPECT_EQ(ontic::parent_of(world, own).bits(), ids[1]);
    EXPECT_TRUE(fails(ontic::set_parent(world, world.entity("twin"), ids[1]),
                      ErrorCode::invalid_argument, "twin"));

    std::size_t depth = 2;
    while (ontic::set_parent(world, ids[depth], ids[depth - 1])) ++depth;
    EXPECT_EQ(depth, std::size_t{FLECS_DAG_DEPTH_MAX});
    ASSERT_TRUE(ok(ontic::remove_from(world, ids[0])));
    EXPECT_FALSE(own.is_alive() || ontic::alive(world, ids[depth - 1]));
}

TEST(Flecs, AParentThatFlecsMadeKeepsItsChildrenInOrder) {
    flecs::world world;
    const Ids ids = rocks(world, 4);
    for (const std::size_t i : {1U, 2U}) world.entity(ids[i]).child_of(ids[0]);
    ASSERT_TRUE(ok(ontic::set_parent(world, ids[3], ids[0], 0)));
    world.entity(ids[1]).destruct();
    EXPECT_EQ(ontic::children(world, ids[0]),
              (std::vector{Entity::from_bits(ids[3]), Entity::from_bits(ids[2])}));
}

TEST(Flecs, SparseAndInheritedComponents) {
    flecs::world world;
    world.component<Shield>().add(flecs::Sparse);
    world.component<Health>().add(flecs::DontFragment);
    world.component<Position>().add(flecs::OnInstantiate, flecs::Inherit);
    ontic::spawn_n(world, 4, [](std::size_t i) {
        return Unit{{}, 10, Shield{static_cast<int>(i)}};
    }).value();
    const flecs::entity instance = world.entity().is_a(world.prefab().set(Position{1, 1}));
    int sum = 0;
    ontic::each(world, [&](const Position&, const Shield& shield, const Health* health) {
        sum += shield.left + health->value;
    });
    ontic::each(world, [&](const Position&) { sum += 100; });
    EXPECT_EQ(sum, 6 + 40 + 400);
    EXPECT_EQ(ontic::find<Position>(world, instance), nullptr);
}

enum class Mood : std::uint8_t { calm, angry };
struct Profile {
    std::string name;
    Position home;
    std::array<std::int16_t, 2> range;
    std::vector<Position> path;
    std::optional<double> maybe;
    void* unknown;
    Mood mood;
    Entity friend_of;
    std::vector<Profile> others;
};

TEST(Flecs, ItsJsonShowsAndWritesTheFields) {
    flecs::world world;
    const flecs::entity entity =
        world.entity(*ontic::spawn_into(world, Unit{{1, 2}, 50, {}})).set_name("hero");
    const std::string json = entity.to_json().c_str();
    EXPECT_NE(json.find(R"("flecs_test.Position":{"x":1, "y":2})"), json.npos) << json;
    EXPECT_NE(json.find(R"("ontic.fields.health":{"value":50})"), json.npos) << json;

    const Profile profile{"a \"b\"", {1, 2},  {3, 4},      {{5, 6}},
                          7.5,       nullptr, Mood::angry, Entity::from_bits(entity),
                          {}};
    ontic::set(world, entity, profile).value();
    EXPECT_STREQ(
        world.to_json(&profile).c_str(),
        R"({"name":"a \"b\"", "home":{"x":1, "y":2}, "range":[3, 4], "path":[{"x":5, "y":6}], )"
        R"("maybe":[7.5], "mood":1, "friend_of":"hero", "others":[]})");
    Profile& stored = *ontic::find<Profile>(world, entity);
    ASSERT_NE(world.from_json(&stored, R"({"name":"c", "path":[{"x":8}, {"y":9}]})"), nullptr);
    EXPECT_EQ(stored.name, "c");
    ASSERT_NE(world.from_json(&stored, R"({"maybe":[2]})"), nullptr);
    EXPECT_EQ(stored.maybe, 2);
    ASSERT_NE(world.from_json(&stored, R"({"maybe":[]})"), nullptr);
    EXPECT_FALSE(stored.maybe);
    EXPECT_EQ(stored.path.at(1).y, 9);
}

TEST(Flecs, ResourcesAreTheWorldsAndEndWithIt) {
    const auto token = std::make_shared<int>();
    {
        flecs::world world;
        flecs::world same = world;
        ontic::set_resource(world, token).value();
        EXPECT_NE(ontic::resource<std::shared_ptr<int>>(same), nullptr);
        flecs::world other;
        EXPECT_EQ(ontic::resource<std::shared_ptr<int>>(other), nullptr);
    }
    EXPECT_EQ(token.use_count(), 1);
}

} // namespace flecs_test

namespace {
struct State {
    double wide[3];
};
} // namespace

void set_another_state(flecs::world& world, flecs::entity entity); // flecs_conformance_test.cpp

TEST(Flecs, TwoFileLocalTypesOfOneNameAreNotConfused) {
    flecs::world world;
    const flecs::entity entity = world.entity();
    set_another_state(world, entity);
    EXPECT_TRUE(
        test::fails(ontic::set(world, entity, State{}), ontic::ErrorCode::type_conflict, "State"));
    ontic::each(world, [](State&) { ADD_FAILURE(); });
}
