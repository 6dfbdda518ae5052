#include "game.hpp"
#include "support.hpp"

namespace prefab_test {

using namespace saves;
using namespace test;
using ontic::Entity;
using ontic::ErrorCode;

constexpr std::string_view prefabs = R"("prefabs": {
    "guard": {"id": "self", "kind": "Player", "fields": {"place": {"x": 1, "y": 2}, "health": 300, "body": {"mass": 80}},
              "components": {"Frozen": {}},
              "children": [{"id": "dog", "kind": "Monster", "fields": {"target": "self", "mood": "angry"}},
                           {"id": "cat", "kind": "Monster", "fields": {"target": "king"}}]},
    "captain": {"prefab": "guard", "fields": {"title": "captain", "place": {"y": 5}},
                "children": [{"id": "dog", "fields": {"place": {"x": 7}}}, {"id": "aide", "prefab": "guard"}]}},)";

TEST(Prefabs, ValuesMergeLeafByLeafAndIdsArePerInstance) {
    ontic::World world;
    const auto report = load_text(
        world, schema,
        with_entities(
            {R"({"id": "a", "prefab": "guard", "parent": "king", "fields": {"place": {"x": 9}, "body": {"asleep": true}}})",
             R"({"id": "b", "prefab": "captain", "fields": {"body": null}, "without": ["Frozen"],
             "children": [{"id": "dog", "fields": {"target": "a/cat"}}, {"id": "page", "kind": "Player"}]})",
             R"({"id": "king", "kind": "Player"})"},
            prefabs));
    ASSERT_TRUE(ok(report));
    const auto find = [&](std::string_view id) { return report->find(id); };
    EXPECT_EQ(report->entities().size(), 11U);

    const Player a = ontic::extract<Player>(world, find("a")).value();
    EXPECT_EQ(std::tuple(a.place.x, a.place.y, a.health, a.title), std::tuple(9, 2, 300, "nobody"));
    EXPECT_EQ(std::tuple(a.body->mass, a.body->asleep), std::tuple(80, true));
    EXPECT_TRUE(world.has<Frozen>(find("a")));
    EXPECT_EQ(ontic::parent_of(world, find("a")), find("king"));
    EXPECT_EQ(world.find<Target>(find("a/dog"))->value, find("a"));
    EXPECT_EQ(world.find<Target>(find("a/cat"))->value, find("king"));

    const Player b = ontic::extract<Player>(world, find("b")).value();
    EXPECT_EQ(std::tuple(b.place.x, b.place.y, b.title, b.body.has_value()),
              std::tuple(1, 5, "captain", false));
    EXPECT_FALSE(world.has<Frozen>(find("b")));
    EXPECT_EQ(ontic::children(world, find("b")),
              (std::vector{find("b/dog"), find("b/cat"), find("b/aide"), find("page")}));
    const Monster dog = ontic::extract<Monster>(world, find("b/dog")).value();
    EXPECT_EQ(std::tuple(dog.place.x, dog.mood, dog.target),
              std::tuple(7, Mood::angry, find("a/cat")));
    EXPECT_EQ(world.find<Target>(find("b/aide/dog"))->value, find("b/aide"));
    EXPECT_FALSE(find("dog"));
    EXPECT_FALSE(find("a/horse"));
}

ontic::LoadReport with_king(ontic::World& world) {
    return load_text(world, schema, with_entities({R"({"id": "king", "kind": "Player"})"}, prefabs))
        .value();
}

TEST(Prefabs, AreSpawnedAtRunTimeWithOverrides) {
    ontic::World world;
    const ontic::LoadReport report = with_king(world);
    const Entity first = ontic::spawn_prefab(world, report, "guard").value();
    const Entity second =
        ontic::spawn_prefab(
            world, report, "guard",
            R"({"fields": {"health": 5}, "children": [{"id": "cat", "fields": {"mood": "afraid"}}]})")
            .value();
    const Entity third = ontic::spawn_prefab(world, report, "guard").value();
    EXPECT_EQ(world.size(), 10U);
    for (const Entity guard : {first, second, third}) {
        const std::vector<Entity> pets = ontic::children(world, guard);
        EXPECT_EQ(world.find<Health>(guard)->value, guard == second ? 5 : 300);
        EXPECT_EQ(world.find<Target>(pets.at(0))->value, guard);
        EXPECT_EQ(world.find<Target>(pets.at(1))->value, report.find("king"));
        EXPECT_EQ(*world.find<Mood>(pets.at(1)), guard == second ? Mood::afraid : Mood::calm);
    }
}

TEST(Prefabs, InAQueryTheHandleIsFinalAndTheEntitiesWait) {
    ontic::World world;
    const ontic::LoadReport report = with_king(world);
    Entity guard;
    ontic::each(world, [&](const Health&) {
        guard = ontic::spawn_prefab(world, report, "guard").value();
        EXPECT_TRUE(ok(world.set(guard, Place{4, 4})));
        EXPECT_EQ(world.size(), 1U);
    });
    EXPECT_EQ(world.size(), 4U);
    EXPECT_EQ(world.find<Place>(guard)->x, 4);
    EXPECT_TRUE(sound(world));
}

TEST(Prefabs, AWrongSpawnIsAnErrorThatChangesNothing) {
    ontic::World world;
    const ontic::LoadReport report = with_king(world);
    EXPECT_TRUE(fails(ontic::spawn_prefab(world, report, "gaurd"), ErrorCode::bad_format,
                      R"(there is no prefab "gaurd"; did you mean "guard"?)"));
    EXPECT_TRUE(fails(ontic::spawn_prefab(world, report, "guard", R"({"fields": {"health": "x"}})"),
                      ErrorCode::bad_format, "<overrides>:1: fields.health"));
    EXPECT_TRUE(fails(ontic::spawn_prefab(world, report, "guard", R"({"fields": {"helth": 1}})"),
                      ErrorCode::bad_format, R"(did you mean "health"?)"));
    EXPECT_TRUE(fails(ontic::spawn_prefab(world, report, "guard", "{"), ErrorCode::bad_format,
                      "<overrides>:1"));
    ontic::Tables<Player> other;
    EXPECT_TRUE(fails(ontic::spawn_prefab(other, report, "guard"), ErrorCode::invalid_argument));
    EXPECT_EQ(world.size(), 1U);
}

TEST(Prefabs, AFaultyOneIsFoundByTheLoadEvenIfNothingUsesIt) {
    const std::tuple<std::string_view, ErrorCode, std::string_view> cases[] = {
        {R"("p": {"kind": "Player", "fields": {"health": []}})", ErrorCode::bad_format,
         ":1: prefabs.p.fields.health"},
        {R"("p": {"children": [{"prefab": "q"}]}, "q": {"prefab": "p"})", ErrorCode::cycle,
         R"(the prefab "p" contains itself)"},
        {R"("p": {"prefab": "nothing"})", ErrorCode::bad_format,
         R"(prefabs.p.prefab: there is no prefab "nothing")"},
        {R"("p": {"children": [{"id": 1}, {"id": 1}]})", ErrorCode::bad_format,
         "prefabs.p.children[1].id: the id 1 is repeated"},
        {R"("p": {"parent": 1})", ErrorCode::bad_format, "prefabs.p.parent"}};
    for (const auto& [text, code, mention] : cases) {
        ontic::World world;
        EXPECT_TRUE(
            fails(load_text(world, schema,
                            with_entities({}, R"("prefabs": {)" + std::string{text} + "},")),
                  code, mention));
    }
}

} // namespace prefab_test
