#include "level.hpp"

// Saves that take the place of a level's file.

namespace {

using namespace saves;
using namespace test;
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
    for (const std::string& bytes : {level, wide, binary, level.substr(0, level.size() - 2)}) {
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

} // namespace
