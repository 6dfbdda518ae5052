#include "level.hpp"

// Which entity of a watched file is which, from one version to the next.

namespace reload_matching_test {

using namespace saves;
using namespace test;
using ontic::Entity;
using ontic::World;

constexpr std::string_view cannot_tell = "can't tell which";

Entity add(World& editor, const char* title, int health = 100) {
    return editor.spawn(Player{{}, health, title, {}});
}

/// As a program saves them that builds its level from nothing each time.
std::string generated(std::initializer_list<const char*> titles) {
    World generator;
    for (const char* title : titles) add(generator, title);
    return saved(generator, schema);
}

std::string player(std::string_view title, int health = 100) {
    return R"("kind": "Player", "fields": {"title": ")" + std::string{title} + R"(", "health": )" +
           std::to_string(health) + "}";
}

std::string listed(const std::vector<std::string>& entities, bool numbered) {
    std::string text =
        numbered ? R"({"ontic": 1, "versions": {"Player": 1, "Monster": 1}, )" : R"({"ontic": 1, )";
    text += R"("entities": [)";
    for (std::size_t i = 0; i != entities.size(); ++i)
        text +=
            "\n{" + (numbered ? R"("id": )" + std::to_string(i) + ", " : "") + entities[i] + "},";
    return text + "]}";
}
/// As a save of format 1, in which each id is a place.
std::string by_place(const std::vector<std::string>& entities) { return listed(entities, true); }
std::string anonymous(const std::vector<std::string>& entities) { return listed(entities, false); }

TEST(ReloadMatching, AnEditorsDeletionDestroysThatEntity) {
    for (const ontic::SaveFormat format : both_formats) {
        World editor;
        const Entity ann = add(editor, "Ann");
        const Entity bob = add(editor, "Bob");
        const Entity cy = add(editor, "Cy");
        WorldLevel level{saved(editor, schema, format)};
        const std::vector<Entity> game = level.all();
        for (int i = 0; i != 3; ++i) level.backend.set(game[std::size_t(i)], Health{i});

        editor.destroy(ann);
        EXPECT_EQ(level.edit(saved(editor, schema, format)), "0 0 1");
        EXPECT_FALSE(ontic::alive(level.backend, game[0]));
        EXPECT_EQ(level.backend.find<Title>(game[2])->value, "Cy");
        EXPECT_EQ(level.backend.find<Health>(game[2])->value, 2);

        // Ids decide, whatever the entities say.
        std::swap(*editor.find<Title>(bob), *editor.find<Title>(cy));
        add(editor, "Ann");
        EXPECT_EQ(level.edit(saved(editor, schema, format)), "1 2 0");
        EXPECT_EQ(level.backend.find<Title>(game[2])->value, "Bob");
        EXPECT_EQ(level.backend.find<Health>(game[2])->value, 2);
    }
}

TEST(ReloadMatching, LastingIdsDecideWhenEveryValueBecomesItsNeighbours) {
    World editor;
    for (int health = 0; health != 3; ++health) add(editor, "twin", health);
    WorldLevel level{saved(editor, schema)};
    const std::vector<Entity> game = level.all();
    ontic::each(editor, [](Health& health) { ++health.value; });
    EXPECT_EQ(level.edit(saved(editor, schema)), "0 3 0");
    EXPECT_EQ(level.all(), game);
}

TEST(ReloadMatching, AWatchMatchesIdsWithinItsOwnFile) {
    World editor;
    const Entity ann = add(editor, "Ann");
    add(editor, "Bob");
    const std::string first = saved(editor, schema);
    WorldLevel level{first};
    World& world = level.backend;
    const std::vector<Entity> others = level.all();
    // Its entities' ids are taken, so they get fresh ones.
    write_all(level.folder / "second.json", first);
    ontic::Watch second = ontic::watch(world, schema, level.folder / "second.json").value();
    const Entity own = second.report().find(0);
    saved(world, schema);

    editor.destroy(ann);
    write_all(level.folder / "second.json", saved(editor, schema));
    EXPECT_EQ(second.apply().value().destroyed, 1U);
    EXPECT_FALSE(ontic::alive(world, own));
    EXPECT_TRUE(ontic::alive(world, others[0]) && ontic::alive(world, others[1]));
}

TEST(ReloadMatching, IdsThatAreOnlyPlacesSayNothing) {
    WorldLevel level{by_place({player("Ann"), player("Bob"), player("Cy")})};
    const std::vector<Entity> game = level.all();
    EXPECT_EQ(level.edit(by_place({player("Ann"), player("Bob", 5), player("Cy", 6)})), "0 2 0");
    EXPECT_EQ(level.edit(by_place({player("Cy", 6), player("Bob", 5)})), "0 0 1");
    EXPECT_EQ(level.all(), (std::vector{game[2], game[1]}));
    EXPECT_EQ(level["0"], game[2]);

    // Each of these could be an edit, or one entity going and another coming.
    for (const std::string& text :
         {by_place({player("Bob", 7)}), by_place({player("Bob", 5), player("Dee")}),
          by_place({player("Cy", 6), player("Dee")}),
          by_place({player("Bob", 6), player("Dee", 5)})})
        EXPECT_TRUE(level.refuses(text, cannot_tell)) << text;
    EXPECT_EQ(level.edit(by_place({player("Dee"), player("Cy", 6), player("Bob", 5)})), "1 0 0");
}

TEST(ReloadMatching, AReferenceOrParentThatIsNumberedAnewFoolsNothing) {
    for (const std::string start :
         {R"("kind": "Monster", "fields": {"target": )", R"("kind": "Monster", "parent": )"}) {
        const auto dog = [&](const char* owner) {
            return start + owner + (start.ends_with(R"("target": )") ? "}" : "");
        };
        WorldLevel level{by_place({player("Ann"), player("Bob"), dog("0"), dog("1")})};
        // Bob's dog now reads as Ann's did.
        EXPECT_TRUE(level.refuses(by_place({player("Bob"), dog("0")}), cannot_tell)) << start;
    }
    const std::string dog = R"("kind": "Monster", "fields": {"target": )";
    WorldLevel level{by_place({player("Ann"), player("Bob"), dog + "1}"})};
    const std::vector<Entity> game = level.all();
    EXPECT_EQ(level.edit(by_place({player("Bob"), dog + "0}"})), "0 0 1");
    EXPECT_EQ(level.backend.find<Target>(game[2])->value, game[1]);
}

TEST(ReloadMatching, AFileThatIsGeneratedAgainIsMatchedByWhatItSays) {
    WorldLevel level{generated({"Ann", "Bob", "Cy"})};
    const std::vector<Entity> game = level.all();
    EXPECT_TRUE(level.refuses(generated({"Bob", "Cy", "Dee"}), cannot_tell));
    EXPECT_EQ(level.edit(generated({"Bob", "Cy"})), "0 0 1");
    EXPECT_EQ(level.all(), (std::vector{game[1], game[2]}));
    EXPECT_EQ(level.edit(generated({"Dee", "Bob", "Cy"})), "1 0 0");
    EXPECT_EQ(level["2"], game[2]);
}

TEST(ReloadMatching, AnEditorsFirstSaveOfAHandWrittenFileKeepsItsEntities) {
    const std::string text = with_entities(
        {R"({"id": "boss", "prefab": "p"})", R"({"kind": "Player", "fields": {"title": "Ann"}})",
         R"({"kind": "Player", "fields": {"title": "Bob"}})"},
        R"("prefabs": {"p": {"kind": "Monster", "children": [{"id": "pet", "kind": "Monster"}]}},)");
    WorldLevel level{text};
    World editor;
    editor.set(load_text(editor, schema, text).value().entities()[3], Health{1});
    const Entity bob = level.all()[3];
    EXPECT_EQ(level.edit(saved(editor, schema)), "0 1 0");
    EXPECT_EQ(level.backend.find<Health>(bob)->value, 1);
}

TEST(ReloadMatching, AGameMaySaveToTheFileThatItWatches) {
    WorldLevel level{generated({"Ann", "Bob"})};
    World& world = level.backend;
    world.destroy(level["0"]);
    const Entity cy = add(world, "Cy");
    EXPECT_EQ(level.edit(saved(world, schema)), "0 0 0");
    EXPECT_EQ(world.size(), 2U);

    World editor;
    editor.set(load_text(editor, schema, read_all(level.path)).value().find(2), Health{1});
    EXPECT_EQ(level.edit(saved(editor, schema)), "0 1 0");
    EXPECT_EQ(world.find<Health>(cy)->value, 1);
}

TEST(ReloadMatching, AnEditThatLeavesEntitiesWithoutIdsInDoubtIsRefused) {
    const std::string twin = player("twin");
    WorldLevel level{anonymous({player("Ann"), player("Bob"), twin, twin, player("Cy"), twin})};
    const std::vector<Entity> game = level.all();
    EXPECT_TRUE(level.refuses(anonymous({player("Bob", 1), twin, twin, player("Cy"), twin}),
                              "level.json:2: entities[0]: can't tell which"));
    EXPECT_TRUE(level.refuses(anonymous({player("Ann"), player("Bob"), twin, player("Cy"), twin}),
                              "give ids"));
    EXPECT_TRUE(level.refuses(
        anonymous({player("Ann", 1), player("Bob"), twin, player("Cy"), twin}), "give ids"));
    EXPECT_TRUE(level.refuses(
        anonymous({player("Bob", 1), player("Dee", 2), twin, twin, player("Cy"), twin}),
        cannot_tell));

    // Its neighbours say which twin has gone.
    EXPECT_EQ(level.edit(anonymous({player("Ann"), player("Bob"), twin, twin, player("Cy")})),
              "0 0 1");
    EXPECT_FALSE(ontic::alive(level.backend, game[5]));

    // The advice works.
    const std::string second = R"("id": "second", )" + twin;
    EXPECT_EQ(level.edit(anonymous({player("Ann"), player("Bob"), R"("id": "first", )" + twin,
                                    second, player("Cy")})),
              "0 0 0");
    EXPECT_EQ(level.edit(anonymous({player("Ann"), player("Bob"), second, player("Cy")})), "0 0 1");
    EXPECT_EQ(level["second"], game[3]);
}

TEST(ReloadMatching, ANeighbourOfAnotherKindSaysWhichTwinHasGone) {
    const std::string twin = player("twin");
    const std::string other = R"("kind": "Monster")";
    WorldLevel level{anonymous({twin, other, twin, twin})};
    const std::vector<Entity> game = level.all();
    EXPECT_EQ(level.edit(anonymous({other, twin, twin})), "0 0 1");
    EXPECT_TRUE(level.refuses(anonymous({other, twin}), cannot_tell));
    EXPECT_EQ(level.all(), (std::vector{game[1], game[2], game[3]}));
}

TEST(ReloadMatching, AnEntityThatMovesAndChangesIsKnownByWhatItHasKept) {
    const auto at = [](const char* title, int x, int health) {
        return R"("kind": "Player", "fields": {"title": ")" + std::string{title} +
               R"(", "place": {"x": )" + std::to_string(x) + R"(}, "health": )" +
               std::to_string(health) + "}";
    };
    WorldLevel level{anonymous({at("Ann", 1, 9), at("Bob", 2, 9), at("Cy", 3, 9)})};
    const std::vector<Entity> game = level.all();
    EXPECT_EQ(level.edit(anonymous({at("Cy", 3, 8), at("Bob", 2, 7)})), "0 2 1");
    EXPECT_EQ(level.all(), (std::vector{game[2], game[1]}));
}

TEST(ReloadMatching, AMisspeltKeyOrNameChangesNothing) {
    WorldLevel level{anonymous({player("Ann"), player("Bob", 1)})};
    const auto with = [](std::string_view wrong, std::string_view right) {
        std::string text = anonymous({player("Ann"), player("Bob", 1)});
        return text.replace(text.rfind(right), right.size(), wrong);
    };
    EXPECT_TRUE(level.refuses(with("entites", "entities"), R"(did you mean "entities"?)"));
    EXPECT_TRUE(level.refuses(with("feilds", "fields"), R"(did you mean "fields"?)"));
    EXPECT_TRUE(level.refuses(with("helth", "health"), R"(did you mean "health"?)"));

    std::string game = saved(level.backend, schema);
    EXPECT_TRUE(level.refuses(game.replace(game.find("entities"), 8, "entites"),
                              R"(did you mean "entities"?)"));
    EXPECT_EQ(level.edit(anonymous({player("Ann"), player("Bob", 2)})), "0 1 0");
}

} // namespace reload_matching_test
