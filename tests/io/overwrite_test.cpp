#include "level.hpp"

// Saves that take the place of a level's file.

namespace overwrite_test {

using namespace saves;
using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::World;

constexpr std::string_view hero = R"({"id": "hero", "kind": "Player"})";

TEST(Overwriting, AFileWithPrefabsIsLeftAsItIs) {
    const TemporaryFolder folder;
    const std::string level = with_entities({hero}, R"("prefabs": {"orc": {"kind": "Monster"}},)");
    std::string wide = "\xff\xfe";
    for (const char c : level) wide += {c, '\0'};
    const std::string binary = read_all(TEST_SOURCE_DIR "/corpus/prefabs.ontic");
    World editor;
    load_text(editor, schema, level).value();
    const std::string unclosed = R"({"ontic": 2, "next_id": 9, "versions": {"Monster": 1,
        "prefabs": {"orc": {"kind": "Monster"}}})";
    for (const std::string& bytes :
         {level, wide, binary, level.substr(0, level.size() - 2), unclosed}) {
        write_all(folder / "level", bytes);
        EXPECT_TRUE(fails(ontic::save(editor, schema, folder / "level"),
                          ErrorCode::invalid_argument, "save to another file"));
        EXPECT_TRUE(read_all(folder / "level") == bytes);
    }
}

TEST(Overwriting, AnyOtherFileIsReplaced) {
    const TemporaryFolder folder;
    World world;
    world.spawn(Player{{}, 1, "prefabs", {}});
    const std::string save = saved(world, schema);
    const std::string binary = saved(world, schema, ontic::SaveFormat::binary);
    for (const std::string& bytes :
         {save, binary, save.substr(0, save.size() - 3), binary.substr(0, 40), std::string{},
          std::string{R"(["prefabs"])"}, with_entities({}, R"("prefabs": {},)")}) {
        write_all(folder / "slot", bytes);
        EXPECT_TRUE(ok(ontic::save(world, schema, folder / "slot")));
    }
}

template <class B>
void check_own_save_changes_nothing(bool loads_more) {
    Level<B> level{with_entities({hero, R"({"id": "pet", "kind": "Monster"})"})};
    B& game = level.backend;
    const Entity player = level["hero"];
    const Entity pet = level["pet"];
    const Entity shot = ontic::spawn_into(game, Monster{}).value();
    ontic::set(game, player, Health{1}).value();
    ontic::set_parent(game, pet, player).value();
    ontic::set_resource(game, Score{1, {}}).value();
    ontic::save(game, schema, level.path).value();

    ontic::set(game, player, Health{2}).value();
    ontic::set_parent(game, pet, Entity{}).value();
    ontic::resource<Score>(game)->points = 2;
    ontic::remove_from(game, shot).value();
    if (loads_more) load_text(game, schema, with_entities({R"({"kind": "Player"})"})).value();
    const std::string before = saved(game, schema);
    EXPECT_EQ(level.apply(), "0 0 0");
    EXPECT_EQ(saved(game, schema), before);

    std::string text = read_all(level.path);
    EXPECT_EQ(level.edit(text.replace(text.find("nobody"), 6, "edited")), "0 1 0");
    EXPECT_EQ(ontic::find<Title>(game, player)->value, "edited");
    EXPECT_EQ(ontic::find<Health>(game, player)->value, 2);
}

TEST(Overwriting, AGamesOwnSaveToItsWatchedFileChangesNothing) {
    for (const bool loads_more : {false, true}) {
        check_own_save_changes_nothing<World>(loads_more);
        check_own_save_changes_nothing<ontic::Tables<Player, Monster>>(loads_more);
    }
}

TEST(Overwriting, AnEditOfASaveThatTheWatchHasNotSeenIsOnlyThatEdit) {
    WorldLevel level{with_entities({hero})};
    World& game = level.backend;
    game.spawn(Monster{});
    game.set(level["hero"], Health{1});
    ontic::save(game, schema, level.path).value();
    game.set(level["hero"], Health{2});
    const std::string own = read_all(level.path);
    EXPECT_EQ(level.edit(std::string{own}.replace(own.find("nobody"), 6, "edited")), "0 1 0");
    EXPECT_EQ(game.find<Health>(level["hero"])->value, 2);

    // Undoing it in the file is an edit too, though the game once wrote those bytes.
    EXPECT_EQ(level.edit(own), "0 1 0");
    EXPECT_EQ(game.find<Title>(level["hero"])->value, "nobody");
}

} // namespace overwrite_test
