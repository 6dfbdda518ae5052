#include "support/minimal_ecs.hpp"
#include "travel.hpp"

namespace backends_test {

using namespace saves;
using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using Tables = ontic::Tables<Player, Monster>;

TEST(Saves, WorkOnWorld) {
    check_saves<ontic::World>();
    check_unlisted<ontic::World>();
}

TEST(Saves, WorkOnTables) { check_saves<Tables>(); }

TEST(Saves, TablesNameAKindThatTheSchemaLacks) {
    Tables tables;
    ontic::spawn_into(tables, Player{}).value();
    std::vector<std::byte> bytes;
    EXPECT_TRUE(ok(ontic::save(tables, ontic::schema<Player>(), bytes)));
    ontic::spawn_into(tables, Monster{}).value();
    EXPECT_TRUE(fails(ontic::save(tables, ontic::schema<Player>(), bytes),
                      ErrorCode::unlisted_component, "Mood"));
}

TEST(Saves, WhatTablesCannotHoldIsRefusedByNameAndChangesNothing) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {R"({"kind": "Player", "components": {"Frozen": {}}})", "Frozen"},
        {R"({"kind": "Player", "without": ["place"]})", "Place"},
        {R"({"components": {"Frozen": {}}})", "without a kind"},
        {R"({"kind": "Frozen"})", "kind Frozen"}};
    for (const auto& [entity, mention] : cases) {
        Tables tables;
        populate(tables);
        const std::string before = saved(tables, schema);
        EXPECT_TRUE(fails(load_text(tables, schema,
                                    with_entities({R"({"kind": "Monster"})", entity},
                                                  R"("resources": {"Score": {}},)")),
                          ErrorCode::unsupported, mention));
        EXPECT_EQ(saved(tables, schema), before);
    }
}

TEST(Saves, TheRequiredMembersOfAnAdapterAreEnough) {
    constexpr auto entities_only =
        ontic::schema<Player, Monster, ontic::Parent, ontic::Transient<Gravity>,
                      ontic::Transient<ontic::Resource<Score>>>();
    ontic::World world;
    populate(world);
    for (const ontic::SaveFormat format : both_formats) {
        MinimalEcs ecs;
        ASSERT_TRUE(ok(load_text(ecs, entities_only, saved(world, entities_only, format))));
        ontic::World back;
        ASSERT_TRUE(ok(load_text(back, entities_only, saved(ecs, entities_only, format))));
        EXPECT_EQ(ontic::hash(back, entities_only), ontic::hash(world, entities_only));
    }
    MinimalEcs ecs;
    EXPECT_TRUE(
        fails(load_text(ecs, schema, saved(world, schema)), ErrorCode::unsupported, "Gravity"));
    EXPECT_TRUE(ecs.entities.empty());
}

struct Follows {
    SmallId leader = {};
    int rank = 0;
};

TEST(Saves, AnEcsOwnIdTypeIsAReference) {
    constexpr auto follows = ontic::schema<Follows>();
    MinimalEcs from;
    const auto make = [](MinimalEcs& ecs) { return ontic::Adapter<MinimalEcs>::create(ecs); };
    const SmallId leader = make(from);
    ontic::set(from, leader, Follows{leader, 1}).value();
    ontic::set(from, make(from), Follows{leader, 2}).value();
    for (const ontic::SaveFormat format : both_formats) {
        MinimalEcs to;
        make(to);
        const auto report = load_text(to, follows, saved(from, follows, format));
        ASSERT_TRUE(ok(report));
        EXPECT_EQ(ontic::entity_of(to, ontic::find<Follows>(to, report->find(1))->leader),
                  report->find(0));
        EXPECT_EQ(ontic::hash(to, follows), ontic::hash(from, follows));
    }
}

TEST(Saves, ReferencesGoToTheLoadedCopyOrNullAndObserversSeeThem) {
    ontic::World from;
    const Entity dead = from.spawn(Player{});
    const Entity empty = from.create();
    const Entity hunter = from.spawn(Monster{});
    from.spawn(Monster{.place = {1, 0}, .team = {}, .target = empty, .frozen = {}});
    from.spawn(Monster{.place = {2, 0}, .team = {}, .target = dead, .frozen = {}});
    from.set(hunter, Target{from.spawn(Player{.place = {}, .title = "prey", .body = {}})});
    from.destroy(dead);

    for (const ontic::SaveFormat format : both_formats) {
        ontic::World to;
        populate(to);
        std::map<float, std::pair<Entity, Entity>> seen;
        const auto observer = to.on_add<Target>([&](Entity entity, const Target& target) {
            seen[to.find<Place>(entity)->x] = {entity, target.value};
        });
        const auto report = load_text(to, schema, saved(from, schema, format));
        ASSERT_TRUE(ok(report));
        EXPECT_EQ(to.size(), 10U);
        ASSERT_EQ(seen.size(), 3U);
        EXPECT_EQ(to.find<Title>(seen[0].second)->value, "prey");
        EXPECT_EQ(std::ranges::count(report->entities(), seen[0].first), 1);
        EXPECT_EQ(std::ranges::count(report->entities(), seen[0].second), 1);
        EXPECT_EQ(std::ranges::count(report->entities(), seen[1].second), 1);
        EXPECT_FALSE(seen[2].second);
        EXPECT_TRUE(sound(to));
    }
}

TEST(Saves, AnEntityKeepsWhatTheGameDidToIt) {
    ontic::World from;
    const Entity stripped = from.spawn(Player{});
    from.erase<Place>(stripped);
    from.set(stripped, Frozen{});
    from.set(stripped, Target{stripped});
    const Entity both = from.spawn(Monster{});
    from.set(both, Health{7});
    from.set(both, Title{"two kinds"});
    ontic::adopt<Player>(from, both).value();
    const Entity untagged = from.spawn(Player{.place = {}, .body = Body{}});
    from.erase<ontic::Kind<Player>>(untagged);
    from.erase<ontic::Kind<Player>>(from.spawn(Player{}));
    from.disable(from.spawn(Player{.place = {}, .health = -1, .body = {}}));
    const Entity pivot = from.create();
    ontic::set_parent(from, pivot, from.create()).value();
    ontic::set_parent(from, both, pivot).value();

    constexpr auto no_parents = ontic::schema<Player, Monster, Frozen>();
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World to;
        const auto report = load_text(to, no_parents, saved(from, no_parents, format));
        ASSERT_TRUE(ok(report));
        EXPECT_TRUE(report->notes().empty());
        EXPECT_EQ(to.size(), from.size());
        EXPECT_EQ(ontic::hash(to, schema), ontic::hash(from, schema));
        EXPECT_EQ(
            std::ranges::count_if(report->entities(),
                                  [&](Entity entity) { return to.has<ontic::Disabled>(entity); }),
            1);
    }
}

TEST(Saves, TheSameHistoryGivesTheSameBytes) {
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World first;
        ontic::World second;
        populate(first);
        populate(second);
        const std::string bytes = saved(first, schema, format);
        EXPECT_EQ(saved(second, schema, format), bytes);
    }
}

TEST(Saves, ALoadInAQueryIsRefusedAndASaveIsNot) {
    ontic::World world;
    world.spawn(Player{});
    const std::string text = saved(world, schema);
    ontic::each(world, [&](const Place&) {
        EXPECT_TRUE(fails(load_text(world, schema, text), ErrorCode::busy));
        EXPECT_EQ(saved(world, schema), text);
    });
    EXPECT_EQ(world.size(), 1U);
}

struct Rock {
    Place place;
    std::uint8_t size = 0;
    int weight = 0;
};

TEST(Saves, PlainColumnsJoinThoseThatAreThereAndObserversStillHear) {
    constexpr auto rocks = ontic::schema<Rock, ontic::Transient<Gravity>>();
    constexpr std::size_t count = 300'000; // more than any one chunk holds
    const auto rock = [](std::size_t i) {
        return Rock{{static_cast<float>(i), 1}, static_cast<std::uint8_t>(i), 2};
    };
    ontic::World from;
    ontic::spawn_n(from, count, rock).value();
    const std::string bytes = saved(from, rocks, ontic::SaveFormat::binary);
    for (const bool observed : {false, true}) {
        ontic::World to;
        std::vector<Entity> first(7);
        ontic::spawn_n(to, std::span{first}, rock).value();
        for (const std::size_t i : {1U, 4U}) to.destroy(first[i]);
        std::size_t heard = 0;
        auto observer = to.on_add<Place>([&](Entity, const Place&) { ++heard; });
        if (!observed) observer = {};
        const auto report = load_text(to, rocks, bytes);
        ASSERT_TRUE(ok(report));
        EXPECT_EQ(heard, observed ? count : 0);
        EXPECT_TRUE(sound(to));
        for (const std::size_t i : {std::size_t{0}, std::size_t{2}, count - 1})
            EXPECT_EQ(to.find<Place>(report->entities()[i])->x, static_cast<float>(i));
        for (const Entity entity : first) to.destroy(entity);
        EXPECT_EQ(ontic::hash(to, rocks), ontic::hash(from, rocks));
    }
}

TEST(Saves, ADeepChainOfParentsLoads) {
    ontic::World from;
    Entity last = from.spawn(Player{});
    for (int i = 0; i != 20'000; ++i) {
        const Entity child = from.spawn(Player{});
        ontic::set_parent(from, child, last).value();
        last = child;
    }
    ontic::World to;
    ASSERT_TRUE(ok(load_text(to, schema, saved(from, schema, ontic::SaveFormat::binary))));
    EXPECT_EQ(ontic::hash(to, schema), ontic::hash(from, schema));
}

} // namespace backends_test
