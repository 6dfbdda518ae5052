#include "level.hpp"
#include "travel.hpp"

namespace reload_test {

using namespace saves;
using namespace test;
using ontic::Entity;
using ontic::ErrorCode;

TEST(HotReload, OnlyTheEditedLeavesChange) {
    WorldLevel level{with_entities(
        {R"({"id": "a", "kind": "Player", "fields": {"place": {"x": 1, "y": 2}, "health": 50, "body": {"mass": 2}}})",
         R"({"id": "b", "kind": "Monster", "fields": {"team": {"number": 1}}})"},
        R"("resources": {"Score": {"points": 1}}, "shares": {"Gravity": {"pull": 1}},)")};
    ontic::World& world = level.backend;
    const Entity a = level["a"];
    EXPECT_FALSE(level.watch->apply()->reloaded);
    ontic::update_in(world, a, Player{{10, 20}, 7, "played", Body{3, true}}).value();
    world.set(a, Stray{4});
    ontic::resource<Score>(world)->leader = a;

    EXPECT_EQ(
        level.edit(with_entities(
            {R"({"id": "b", "kind": "Monster", "fields": {"team": {"number": 2}, "target": "a"}})",
             R"({"id": "a", "kind": "Player", "fields": {"place": {"x": 1, "y": 3}, "health": 50.0, "title": "nobody",
                                            "body": {"mass": 4}}, "components": {"Frozen": {}}})"},
            R"("resources": {"Score": {"points": 2}},)")),
        "0 2 0");
    const Player player = ontic::extract<Player>(world, a).value();
    EXPECT_EQ(std::tuple(player.place.x, player.place.y, player.health, player.title),
              std::tuple(10, 3, 7, "played"));
    EXPECT_EQ(std::tuple(player.body->mass, player.body->asleep), std::tuple(4, true));
    EXPECT_TRUE(world.has<Frozen>(a) && world.has<Stray>(a));
    EXPECT_EQ(world.find<Team>(level["b"])->number, 2);
    EXPECT_EQ(world.find<Target>(level["b"])->value, a);
    EXPECT_EQ(
        std::tuple(ontic::resource<Score>(world)->points, ontic::resource<Score>(world)->leader),
        std::tuple(2U, a));
    EXPECT_EQ(world.find_share<Gravity>(), nullptr);
    EXPECT_FALSE(level.watch->apply()->reloaded);

    EXPECT_EQ(level.edit(with_entities(
                  {R"({"id": "a", "kind": "Player", "fields": {"place": {"x": 1, "y": 3}}})"})),
              "0 1 1");
    EXPECT_FALSE(world.has<Frozen>(a) || world.has<Body>(a));
    EXPECT_EQ(world.find<Health>(a)->value, 100);
    EXPECT_TRUE(sound(world));
}

TEST(HotReload, ABrokenHalfWrittenOrMissingFileIsReportedOnceAndChangesNothing) {
    const auto with_health = [](std::string_view health) {
        return with_entities(
            {R"({"id": 1, "kind": "Player", "fields": {"title": ")" + std::string{health} +
                 R"("}})",
             R"({"id": 2, "kind": "Player", "fields": {"health": )" + std::string{health} + "}}"});
    };
    WorldLevel level{with_health("1")};
    const std::string before = saved(level.backend, schema);
    const std::string next = with_health("2");
    for (const std::string& broken : {next.substr(0, 60), std::string{}, with_health("true")}) {
        EXPECT_NE(level.edit(broken).find("level.json:"), std::string::npos);
        EXPECT_FALSE(level.watch->apply().value().reloaded);
        EXPECT_EQ(saved(level.backend, schema), before);
    }
    std::filesystem::remove(level.path);
    EXPECT_TRUE(fails(level.watch->apply(), ErrorCode::io, "level.json"));
    EXPECT_FALSE(level.watch->apply().value().reloaded);
    EXPECT_EQ(level.edit(next), "0 2 0");
    EXPECT_EQ(level.backend.find<Health>(level["2"])->value, 2);
}

TEST(HotReload, AnEditThatLeavesSizeAndTimeAloneIsSeen) {
    WorldLevel level{with_entities({R"({"id": 1, "kind": "Player", "fields": {"health": 1}})"})};
    const auto time = std::filesystem::last_write_time(level.path);
    write_all(level.path,
              with_entities({R"({"id": 1, "kind": "Player", "fields": {"health": 2}})"}));
    std::filesystem::last_write_time(level.path, time);
    EXPECT_EQ(level.watch->apply().value().edited, 1U);
}

TEST(HotReload, EntitiesWithoutIdsKeepTheirHandles) {
    constexpr std::string_view twin = R"({"kind": "Player"})";
    constexpr std::string_view hurt = R"({"kind": "Player", "fields": {"health": 1}})";
    constexpr std::string_view monster = R"({"kind": "Monster"})";
    WorldLevel level{with_entities({twin, twin, twin, monster})};
    const std::vector<Entity> first = level.all();
    EXPECT_EQ(level.edit(with_entities({hurt, twin, twin, monster})), "0 1 0");
    EXPECT_EQ(level.all(), first);
    EXPECT_EQ(level.edit(with_entities({R"({"kind": "Monster", "fields": {"mood": "angry"}})", hurt,
                                        twin, twin, monster})),
              "1 0 0");
    EXPECT_TRUE(std::ranges::equal(std::span{level.watch->report().entities()}.subspan(1), first));
    EXPECT_EQ(level.edit(with_entities({R"({"id": "named", "kind": "Monster"})", hurt})), "0 0 3");
    EXPECT_EQ(level.all(), (std::vector{first[3], first[0]}));
}

TEST(HotReload, APrefabsEditReachesInstancesThatDoNotOverrideIt) {
    const auto with_prefab = [](std::string_view prefab) {
        return with_entities({R"({"id": "a", "prefab": "p"})",
                              R"({"id": "b", "prefab": "p", "fields": {"health": 9}})"},
                             R"("prefabs": {"p": )" + std::string{prefab} + "},");
    };
    WorldLevel level{with_prefab(
        R"({"kind": "Player", "fields": {"health": 1}, "children": [{"id": "x", "kind": "Monster"}]})")};
    const Entity kept = level["b/x"];
    EXPECT_EQ(
        level.edit(with_prefab(
            R"({"kind": "Player", "fields": {"health": 2}, "children": [{"id": "y", "kind": "Monster"}, {"id": "x", "kind": "Monster"}]})")),
        "2 1 0");
    EXPECT_EQ(level.backend.find<Health>(level["a"])->value, 2);
    EXPECT_EQ(level.backend.find<Health>(level["b"])->value, 9);
    EXPECT_EQ(ontic::children(level.backend, level["b"]), (std::vector{level["b/y"], kept}));
    EXPECT_EQ(
        level.backend
            .find<Health>(ontic::spawn_prefab(level.backend, level.watch->report(), "p").value())
            ->value,
        2);
}

TEST(HotReload, ParentsChangeOnlyWhereTheFileChangesThem) {
    WorldLevel level{with_entities({R"({"id": "a"})", R"({"id": "b", "parent": "a"})",
                                    R"({"id": "c", "parent": "a"})",
                                    R"({"id": "d", "children": [{"id": "e"}]})"})};
    ontic::World& world = level.backend;
    const Entity e = level["e"];
    ontic::set_parent(world, level["c"], Entity{}).value();
    EXPECT_EQ(level.edit(with_entities({R"({"id": "a", "parent": "b"})",
                                        R"({"id": "b", "children": [{"id": "e"}]})",
                                        R"({"id": "c", "parent": "a"})"})),
              "0 3 1");
    EXPECT_EQ(ontic::children(world, level["b"]), (std::vector{level["a"], e}));
    EXPECT_FALSE(ontic::parent_of(world, level["c"]));
}

TEST(HotReload, WhatTheGameDestroyedStaysDeadAndAKindChangesInPlace) {
    WorldLevel level{
        with_entities({R"({"id": "a", "kind": "Player"})", R"({"id": "b", "kind": "Player"})"})};
    ontic::World& world = level.backend;
    const Entity b = level["b"];
    world.destroy(level["a"]);
    world.set(b, Place{5, 5});
    EXPECT_EQ(level.edit(with_entities({R"({"id": "a", "kind": "Player", "fields": {"health": 1}})",
                                        R"({"id": "b", "kind": "Monster"})"})),
              "0 1 0");
    EXPECT_EQ(world.size(), 1U);
    EXPECT_EQ(ontic::extract<Monster>(world, b).value().place.x, 5);
    EXPECT_TRUE(world.has<ontic::Kind<Monster>>(b));
    EXPECT_FALSE(world.has<ontic::Kind<Player>>(b) || world.has<Health>(b));
}

TEST(HotReload, AnEditThatTheBackendRefusesHalfwayIsTakenBack) {
    constexpr std::string_view last =
        R"({"id": "c", "kind": "Player", "fields": {"title": "old", "body": {}}})";
    Level<ontic::Tables<Player, Monster>> level{
        with_entities({R"({"id": "a", "kind": "Player"})",
                       R"({"id": "b", "kind": "Monster", "parent": "a"})", last})};
    ontic::set(level.backend, level["a"], Title{"played"}).value();
    const std::string before = saved(level.backend, schema);
    const std::string outcome = level.edit(
        with_entities({R"({"id": "a", "kind": "Player", "fields": {"title": "new", "body": {}}})",
                       R"({"kind": "Monster"})",
                       R"({"id": "c", "kind": "Player", "components": {"Frozen": {}}})"}));
    EXPECT_NE(outcome.find("level.json:4: entities[2]: set Frozen"), std::string::npos) << outcome;
    EXPECT_EQ(saved(level.backend, schema), before);

    // The game has made a cycle of what the file asks for.
    ontic::set_parent(level.backend, level["c"], level["b"]).value();
    const std::string linked = saved(level.backend, schema);
    EXPECT_NE(level
                  .edit(with_entities({R"({"id": "a", "kind": "Player"})",
                                       R"({"id": "b", "kind": "Monster", "parent": "c"})", last}))
                  .find("set_parent"),
              std::string::npos);
    EXPECT_EQ(saved(level.backend, schema), linked);
}

TEST(HotReload, OnTablesAnotherKindIsAnotherEntityAndReferencesFollow) {
    constexpr std::string_view hunter =
        R"({"id": "b", "kind": "Monster", "fields": {"target": "a"}})";
    Level<ontic::Tables<Player, Monster>> level{
        with_entities({R"({"id": "a", "kind": "Player"})", hunter})};
    EXPECT_EQ(level.edit(with_entities({R"({"id": "a", "kind": "Monster"})", hunter})), "1 1 1");
    EXPECT_EQ(ontic::find<Target>(level.backend, level["b"])->value, level["a"]);
    EXPECT_NE(saved(level.backend, schema).find(R"("id": "a")"), std::string::npos);
}

TEST(HotReload, WorksForABinaryFileAndNotInAQuery) {
    ontic::World editor;
    populate(editor);
    WorldLevel level{saved(editor, schema, ontic::SaveFormat::binary)};
    ontic::each(editor, [](Health& health) { ++health.value; });
    ontic::each(level.backend,
                [&](const Health&) { EXPECT_TRUE(fails(level.watch->apply(), ErrorCode::busy)); });
    EXPECT_EQ(level.edit(saved(editor, schema, ontic::SaveFormat::binary)), "0 2 0");
    EXPECT_EQ(ontic::hash(level.backend, schema), ontic::hash(editor, schema));
}

} // namespace reload_test
