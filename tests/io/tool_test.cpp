#include "everything.hpp"
#include "game.hpp"
#include "support.hpp"

#include <cstdlib>

#include <sys/wait.h>

namespace tool_test {

using namespace test;

class Tool : public testing::Test {
protected:
    /// Gives the exit code, and keeps what was printed.
    int run(const std::string& arguments) {
        const int status = std::system(
            ("cd '" + folder.path.string() + "' && '" TEST_TOOL "' " + arguments + " >out 2>err")
                .c_str());
        out = read_all(folder / "out");
        err = read_all(folder / "err");
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

    void SetUp() override {
        write_all(folder / "level.json", R"({"ontic": 1, "resources": {"Score": {"leader": "hero"}},
  "prefabs": {"pack": {"kind": "Monster", "children": [{"kind": "Monster"}]}},
  "entities": [
    {"id": "hero", "kind": "Player", "fields": {"health": 50}, "components": {"Frozen": {}}},
    {"id": "b", "kind": "Monster", "parent": "hero", "fields": {"target": "a"}},
    {"id": "a", "kind": "Monster", "parent": "hero", "fields": {"target": null}},
    {"prefab": "pack"}]})");
    }

    void edit(const char* name, std::string_view part, std::string_view with) const {
        std::string text = read_all(folder / "level.json");
        write_all(folder / name, text.replace(text.find(part), part.size(), with));
    }

    TemporaryFolder folder;
    std::string out;
    std::string err;
};

TEST_F(Tool, ExplainsItselfAndWrongUsage) {
    EXPECT_EQ(run("--help"), 0);
    for (const char* word : {"inspect", "check", "diff", "convert", "Exit codes"})
        EXPECT_NE(out.find(word), std::string::npos);
    EXPECT_EQ(run("convert --help"), 0);
    EXPECT_NE(out.find("--format"), std::string::npos);
    for (const char* wrong :
         {"", "frobnicate", "check", "diff level.json", "convert level.json x --format xml"}) {
        EXPECT_EQ(run(wrong), 2) << wrong;
        EXPECT_NE(err.find("--help"), std::string::npos);
    }
    EXPECT_EQ(run("check --json"), 2);
    EXPECT_TRUE(out.starts_with(R"({"ok": false, "error": )"));
}

TEST_F(Tool, ChecksAgainstTheGamesTypesAndAMods) {
    write_all(folder / "game.types.json", ontic::export_types(saves::schema).value());
    write_all(folder / "mod.types.json",
              R"({"ontic_types": 1, "components": {"Home": {"at": "Place"}}})");
    EXPECT_EQ(run("check --types game.types.json level.json"), 0) << err;
    edit("wrong.json", "health", "helth");
    EXPECT_EQ(run("check wrong.json --types game.types.json"), 3);
    EXPECT_EQ(err, "ontic: wrong.json:4: Player.helth: there is no such field; did you mean "
                   "\"health\"?\n");
    edit("modded.json", R"("Frozen": {})", R"("Home": {"at": {"x": 1}})");
    EXPECT_EQ(run("check --types game.types.json modded.json"), 3);
    EXPECT_EQ(run("check --types game.types.json --types mod.types.json modded.json"), 0) << err;
    EXPECT_EQ(run("check --types mod.types.json modded.json"), 3);
    EXPECT_TRUE(err.starts_with("ontic: mod.types.json:1: components.Home.at: there is no type"));
    EXPECT_EQ(run("check --types absent.json level.json"), 4);
}

TEST_F(Tool, Inspects) {
    EXPECT_EQ(run("inspect level.json"), 0);
    EXPECT_NE(out.find("entities    5\n"), std::string::npos) << out;
    EXPECT_NE(out.find("4  Monster: target\n"), std::string::npos) << out;
    EXPECT_EQ(run("inspect level.json --json"), 0);
    EXPECT_EQ(
        out,
        R"({"format": "json", "version": 1, "entities": 5, "children": 3, "scopes": 0, "prefabs": ["pack"], "resources": ["Score"], )"
        R"("shares": [], "versions": {}, "kinds": [{"name": "Monster", "count": 4, "fields": ["target"]}, )"
        R"({"name": "Player", "count": 1, "fields": ["health"]}], "components": [{"name": "Frozen", "count": 1}]})"
        "\n");
    EXPECT_EQ(run("inspect level.json --id a"), 0);
    EXPECT_EQ(out, R"({"id": "a", "kind": "Monster", "parent": "hero", "fields": {"target": null}})"
                   "\n");
    EXPECT_EQ(run("inspect level.json --id z"), 2);
}

TEST_F(Tool, Checks) {
    EXPECT_EQ(run("--json check level.json"), 0);
    EXPECT_EQ(out, R"({"ok": true, "entities": 5, "notes": []})"
                   "\n");
    edit("twice.json", R"("id": "a")", R"("id": "b")");
    EXPECT_EQ(run("check twice.json"), 3);
    EXPECT_EQ(err, R"(ontic: twice.json:6: entities[2].id: the id "b" is repeated)"
                   "\n");
    edit("typo.json", "components", "compnents");
    EXPECT_EQ(run("check typo.json"), 3);
    EXPECT_NE(err.find(R"(did you mean "components"?)"), std::string::npos);
    EXPECT_EQ(run("check level.json --strict"), 0);
    EXPECT_EQ(run("check level.json --max-entities 4"), 3);
    EXPECT_EQ(run("check missing.json"), 4);
}

TEST_F(Tool, PrintsNoControlCharacterOfAFileOrOfItsName) {
    const std::string escapes = R"(\u009b2J\u202e\u007f\u2066\u2028\u001b)";
    write_all(folder / "odd.json", R"({"ontic": 1, "entities": [{"id": "a", "kind": "K)" + escapes +
                                       R"(", "fields": {"f)" + escapes + R"(": "é)" + escapes +
                                       R"("}}]})");
    for (const std::string command :
         {"inspect odd.json", "inspect odd.json --id a", "diff level.json odd.json"}) {
        for (const char* form : {"", " --json"}) {
            EXPECT_LE(run(command + form), 1) << err;
            EXPECT_NE(out.find(escapes), std::string::npos) << out;
            for (const char* raw : {"\xc2\x9b", "\xe2\x80", "\xe2\x81", "\x7f", "\x1b"})
                EXPECT_EQ(out.find(raw), std::string::npos) << command << form;
        }
    }
    EXPECT_EQ(run("inspect odd.json --id a"), 0);
    EXPECT_NE(out.find("\"é" + escapes + '"'), std::string::npos) << out;
    EXPECT_EQ(run("check '\xc2\x9b\n\xff.json'"), 4);
    EXPECT_TRUE(err.starts_with("ontic: \\u009b\\u000a\xef\xbf\xbd.json: can't be read")) << err;
}

TEST_F(Tool, Compares) {
    EXPECT_EQ(run("diff level.json level.json"), 0);
    EXPECT_EQ(out, "");
    edit("hurt.json", R"("health": 50}, "components": {"Frozen": {}}})",
         R"("health": 5}}, {"id": "c"})");
    EXPECT_EQ(run("diff level.json hurt.json"), 1);
    EXPECT_EQ(out, R"(~ entities[id="hero"].fields.health: 50 -> 5
- entities[id="hero"].components: {"Frozen": {}}
+ entities[id="c"]: {"id": "c"}
)");
    edit("swapped.json", R"("id": "a",)", R"("id": "a", "order": 0,)");
    EXPECT_EQ(run("diff level.json swapped.json --json"), 1);
    EXPECT_NE(out.find(R"("before": ["b", "a"], "after": ["a", "b"])"), std::string::npos) << out;
}

TEST_F(Tool, ComparesEntitiesAndNotTheirPlaces) {
    ontic::World editor;
    const ontic::Entity ann = editor.spawn(saves::Player{{}, 1, "Ann", {}});
    editor.spawn(saves::Player{{}, 2, "Bob", {}});
    editor.spawn(saves::Player{{}, 3, "Cy", {}});
    ASSERT_TRUE(ok(ontic::save(editor, saves::schema, folder / "three.ontic")));
    editor.destroy(ann);
    const ontic::Entity passing = editor.spawn(saves::Player{});
    saved(editor, saves::schema);
    editor.destroy(passing);
    ASSERT_TRUE(ok(ontic::save(editor, saves::schema, folder / "two.json")));
    EXPECT_EQ(run("diff three.ontic two.json"), 1);
    EXPECT_TRUE(out.starts_with("- entities[id=0]") && std::ranges::count(out, '\n') == 1) << out;

    // A Watch couldn't tell which of the two this is.
    write_all(folder / "a.json", with_entities({R"({"components": {"A": 1}})", "{}"}));
    write_all(folder / "b.json", with_entities({R"({"components": {"A": 2}})"}));
    EXPECT_EQ(run("diff a.json b.json"), 1);
    EXPECT_EQ(out, "~ entities[0].components.A: 1 -> 2\n- entities[1]: {}\n");
}

TEST_F(Tool, ConvertsATypedFileBothWaysWithoutLoss) {
    EXPECT_EQ(run("convert level.json level.ontic"), 0);
    EXPECT_EQ(run("convert level.ontic back.txt --format json"), 0);
    EXPECT_EQ(run("diff level.json level.ontic"), 0) << out;
    EXPECT_EQ(run("diff level.json back.txt"), 0) << out;
    ontic::World worlds[2];
    ASSERT_TRUE(ok(ontic::load(worlds[0], saves::schema, folder / "level.json")));
    const auto report = ontic::load(worlds[1], saves::schema, folder / "level.ontic");
    ASSERT_TRUE(ok(report));
    EXPECT_EQ(worlds[1].find<saves::Target>(report->find("b"))->value, report->find("a"));
    EXPECT_EQ(saved(worlds[1], saves::schema), saved(worlds[0], saves::schema));

    write_all(folder / "broken.json", "{");
    EXPECT_EQ(run("convert broken.json level.ontic"), 3);
    EXPECT_EQ(run("check level.ontic"), 0);
    EXPECT_EQ(run("convert level.json no/such/folder.ontic"), 4);
}

TEST_F(Tool, ConvertsASaveWhoseValuesHaveOrigins) {
    write_all(folder / "kept.json", R"({"ontic": 2, "versions": {"Monster": 1}, "next_id": 9,
        "origins": [{"ontic": 1, "versions": {}, "ids": {"0": 7}}],
        "resources": {"Score": {"$from": 0, "$value": {"leader": 0}}},
        "entities": [{"id": 7, "kind": "Player"},
                     {"id": 0, "from": 0, "kind": "Monster", "fields": {"target": 0}},
                     {"id": 1, "kind": "Monster", "fields": {"target": 0}}]})");
    write_all(folder / "game.types.json", ontic::export_types(saves::schema).value());
    ASSERT_EQ(run("convert kept.json kept.ontic"), 0) << err;
    EXPECT_EQ(run("diff kept.json kept.ontic"), 0) << out;
    EXPECT_EQ(run("inspect kept.ontic"), 0) << err;
    EXPECT_EQ(run("check --types game.types.json kept.ontic"), 0) << err;
    ontic::World world;
    const ontic::LoadReport report =
        ontic::load(world, saves::schema, folder / "kept.ontic").value();
    EXPECT_EQ(ontic::resource<saves::Score>(world)->leader, report.find(7));
    EXPECT_EQ(world.find<saves::Target>(report.find(0))->value, report.find(7));
    EXPECT_EQ(world.find<saves::Target>(report.find(1))->value, report.find(0));
}

TEST_F(Tool, ConvertsEverySortOfValue) {
    const std::string fixtures = "'" TEST_SOURCE_DIR "/fixtures/format_1";
    EXPECT_EQ(run("diff " + fixtures + ".json' " + fixtures + ".ontic'"), 0) << out;
    EXPECT_EQ(run("convert " + fixtures + ".json' a.ontic"), 0);
    EXPECT_EQ(run("convert " + fixtures + ".ontic' a.json"), 0);
    ontic::World expected;
    everything::fill(expected);
    for (const char* name : {"a.ontic", "a.json"}) {
        ontic::World world;
        ASSERT_TRUE(ok(ontic::load(world, everything::schema, folder / name)));
        EXPECT_EQ(ontic::hash(world, everything::schema),
                  ontic::hash(expected, everything::schema));
    }
}

} // namespace tool_test
