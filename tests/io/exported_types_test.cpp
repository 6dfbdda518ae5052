#include "../../examples/shooter/kinds.hpp"
#include "everything.hpp"
#include "frozen.hpp"
#include "game.hpp"
#include "io/json/json.hpp"
#include "io/types/load_types.hpp"
#include "support.hpp"

#include <cstdlib>

// A strict load is the judge. `ontic check --types` has to agree with it word for word, and a JSON
// Schema has to take whatever it takes.

namespace exported_types_test {

using namespace test;
namespace io = ontic::detail::io;

const std::filesystem::path here = TEST_SOURCE_DIR;

std::string verdict_of(const auto& outcome) { return outcome ? "" : outcome.error().message(); }

/// The first `valid` files are. A JSON Schema can't see what is wrong with the last `subtle`.
void expect_verdicts(const ontic::DynamicSchema& types, const std::vector<std::string>& files,
                     std::size_t valid, [[maybe_unused]] std::size_t subtle = 0) {
    const TemporaryFolder folder;
    write_all(folder / "game.types.json", ontic::export_types(types).value());
    write_all(folder / "schema.json", ontic::json_schema(types).value());
    io::ExportedTypes exported;
    ASSERT_TRUE(ok(exported.add(folder / "game.types.json")));
    std::string names;
    std::string expected;
    for (std::size_t i = 0; i != files.size(); ++i) {
        ontic::World world;
        const std::string loaded = verdict_of(load_text(world, types, files[i], {.strict = true}));
        EXPECT_EQ(loaded.empty(), i < valid) << i << ": " << loaded;
        io::DocumentPointer document = io::read_document(files[i], "<memory>", {}).value();
        if (document->format == ontic::SaveFormat::json && i + subtle < files.size()) {
            write_all(folder / std::to_string(i), io::json_line(document->root)); // no comments
            names += " " + std::to_string(i);
            expected += i < valid ? "valid\n" : "invalid\n";
        }
        // A load may add advice about the C++.
        ontic::World empty;
        const std::string checked =
            verdict_of(io::check_strictly({empty, exported.schema()}, std::move(document), {}));
        EXPECT_EQ(checked, checked.empty() ? loaded : loaded.substr(0, checked.size())) << i;
    }
#ifdef TEST_PYTHON
    const std::string command = "cd '" + folder.path.string() + "' && '" TEST_PYTHON "' -B '" +
                                (here / "validate_level.py").string() + "' schema.json" + names;
    EXPECT_EQ(std::system((command + " >out").c_str()), 0);
    EXPECT_EQ(read_all(folder / "out"), expected);
#endif
}

std::vector<std::string> fixtures(std::initializer_list<std::string> names) {
    std::vector<std::string> files;
    for (const std::string& name : names) {
        for (const char* ending : {".json", ".ontic"})
            files.push_back(read_all(here / (name + ending)));
    }
    return files;
}

std::string thing(std::string_view fields) {
    return with_entities({R"({"kind": "Thing", "fields": {)" + std::string{fields} + "}}"});
}

TEST(ExportedTypes, CoverEverySortOfValue) {
    std::vector<std::string> files =
        fixtures({"fixtures/format_1", "fixtures/format_2", "corpus/game", "corpus/prefabs"});
    files.emplace_back(
        R"({"$schema": "schema.json", "ontic": 2, "objects": {"one": 1}, "entities": [
        {"kind": "Thing", "fields": {"others": {"shared": {"$object": "one"}, "choices": [{"Point": {}}]},
                                     "containers": {"by_number": {"4": "red"}}}},
        {"components": {"Player.health": 3, "Kind<Monster>": {}, "Disabled": {}}}]})");
    const std::size_t valid = files.size();
    for (const char* wrong :
         {R"("number": {})", R"("numbers": {"tiny": 128})", R"("numbers": {"colours": ["rde"]})",
          R"("numbers": {"points": [{}, {}, {}]})", R"("numbers": {"toggle": 2})", R"("code": 1)",
          R"("containers": {"tree": {"branches": [{"branches": [{"valeu": 1}]}]}})",
          R"("containers": {"by_name": {"a": "b"}})", R"("containers": {"threat": [[null]]})",
          R"("others": {"choices": [{"Pont": {}}]})",
          R"("others": {"choices": [{"Point": {"z": 1}}]})", R"("others": {"tuple": [1, 2]})",
          R"("others": {"unique": {"z": 1}})", R"("others": {"shared": "eight"})",
          R"("others": {"hidden": {"secrets": 1}})"})
        files.push_back(thing(wrong));
    for (const char* wrong : {R"({"kind": "Palyer"})", R"({"components": {"Froze": {}}})",
                              R"({"kind": "Player", "without": ["bodie"]})",
                              R"({"kind": "Player", "fields": {"mood": 0}})"})
        files.push_back(with_entities({wrong}));
    files.push_back(with_entities({}, R"("resources": {"Score": {"pionts": 1}},)"));
    files.push_back(with_entities({}, R"("shares": {"Score": {}},)"));
    files.push_back(with_entities({R"({"prefab": "a", "fields": {"helth": 1}})"},
                                  R"("prefabs": {"a": {"kind": "Player"}},)"));

    files.push_back(thing(R"("containers": {"set": [1, 1]})"));
    files.push_back(thing(R"("link": "nobody")"));
    files.push_back(thing(R"("others": {"choices": [{"integer": 1}]})"));
    files.push_back(with_entities({R"({"kind": "Player"})", R"({"components": {"Player": {}}})"}));
    ontic::DynamicSchema types{everything::schema};
    ASSERT_TRUE(ok(types.add(saves::schema)));
    expect_verdicts(types, files, valid, 4);
}

TEST(ExportedTypes, TakeTheFrozenFilesAndTheExamplesLevels) {
    expect_verdicts(ontic::schema<frozen::Soldier, frozen::Walker>(),
                    fixtures({"fixtures/format_1_choices", "fixtures/format_2_choices",
                              "fixtures/format_2_history"}),
                    6);
    std::string level = read_all(here / "../../examples/shooter/level.json");
    std::string wrong = level;
    expect_verdicts(shooter::level_schema, {level, wrong.replace(wrong.find("spin"), 4, "spn")}, 1);
}

TEST(ExportedTypes, KnowAFloatsRangeAndWhichEnumsAreFlags) {
    const std::string_view text = R"({"ontic_types": 1,
        "enums": {"School": ["fire", "frost"], "Gifts": {"wings": 1, "horns": 4}},
        "components": {"Mana": {"small": "f32", "large": "f64", "school": "School", "gifts": "Gifts"}}})";
    ontic::DynamicSchema types;
    ASSERT_TRUE(ok(ontic::load_types(types, std::as_bytes(std::span{text}))));
    std::vector<std::string> files;
    for (const std::string members :
         {R"("small": 3.4028235e38, "large": 1e39)", R"("small": "-Infinity")",
          R"("gifts": "wings|horns")", R"("small": 1e39)", R"("small": -1e39)",
          R"("school": "fire|frost")"})
        files.push_back(with_entities({R"({"components": {"Mana": {)" + members + "}}}"}));
    expect_verdicts(types, files, 3);
}

struct Cold {
    int celsius = 0;
};
struct Heat {
    float kelvin = 0;
    static constexpr auto ontic_attributes() {
        return ontic::attributes(
            ontic::was<"Warmth">, ontic::version<2>,
            ontic::upgrade<1>([](Cold old) { return Heat{static_cast<float>(old.celsius)}; }));
    }
};
struct Smoke {
    static constexpr auto ontic_attributes = ontic::attributes(ontic::needs<Heat>);
};
struct Stove {
    float fuel = 0;
    int cache = 0;
    std::multiset<int> logs;
    char label[4] = {};
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"cache">(ontic::transient),
        ontic::field<"fuel">(ontic::was<"coal">, ontic::version<2>,
                             ontic::upgrade<1>([](bool full) { return full ? 1.F : 0.F; })));
};

TEST(ExportedTypes, KnowEarlierNamesVersionsAndNeeds) {
    constexpr std::string_view first = R"("versions": {},)";
    const char* const old_heat = R"({"components": {"Warmth": {"celsius": 1}}})";
    expect_verdicts(
        ontic::schema<Heat, Smoke, Stove>(),
        {with_entities({old_heat, R"({"kind": "Stove", "fields": {"coal": true}})"}, first),
         with_entities({R"({"components": {"Heat": {"kelvin": 1}}})"},
                       R"("versions": {"Heat": 2},)"),
         with_entities({R"({"kind": "Stove", "without": ["cache"],
                            "fields": {"logs": [1, 1], "label": "hot"}})"}),
         with_entities({R"({"components": {"Heat": {"celcius": 1}}})"}, first),
         with_entities({R"({"kind": "Stove", "fields": {"cache": 1}})"}), with_entities({old_heat}),
         with_entities({old_heat}, R"("versions": {"Heat": 3},)"),
         with_entities({R"({"components": {"Smoke": {}}})"})},
        3, 3);
}

enum class Draught { low, high };
struct Flue {
    int width = 0;
    static constexpr auto ontic_attributes() {
        return ontic::attributes(ontic::retired<"soot">, ontic::version<2>,
                                 ontic::upgrade<1>([](Cold old) { return Flue{old.celsius}; }));
    }
};
struct Hearth {
    int size = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::retired<"ash">);
};
struct Oven {
    Hearth hearth;
    Flue flue;
    Draught draught = {};
    std::variant<int, float> timer;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"hearth">(ontic::flatten), ontic::retired<"door">, ontic::retired<"tray">);
};

} // namespace exported_types_test

template <>
inline constexpr auto ontic::attributes_of<exported_types_test::Draught> =
    attributes(retired<"gale">);

namespace exported_types_test {

TEST(ExportedTypes, KnowRetiredNames) {
    const auto oven = [](std::string_view fields,
                         std::string_view more = R"("versions": {"Flue": 2},)") {
        return with_entities({R"({"kind": "Oven", "fields": {)" + std::string{fields} + "}}"},
                             more);
    };
    expect_verdicts(
        ontic::schema<Oven>(ontic::retired<"Kiln">, ontic::retired<"Clock">),
        {oven(R"("door": 1, "tray": {}, "ash": [], "flue": {"soot": 1}, "draught": "gale")"),
         oven(R"("flue": {"celsius": 1, "soot": 1})", R"("versions": {},)"),
         oven(R"("timer": {"Clock": {"hands": 2}})",
              R"("resources": {"Clock": {}}, "shares": {"Clock": 1},)"),
         with_entities(
             {R"({"kind": "Kiln", "fields": {"bricks": 9}})",
              R"({"kind": "Oven", "without": ["door", "Clock", "Kiln.bricks"]})",
              R"({"components": {"Clock": {}, "Kind<Kiln>": {}, "Kiln.bricks": 1, "Oven.door": 1}})"}),
         oven(R"("soot": 1)"), oven(R"("flue": {"door": 1})"), oven(R"("draught": "gales")"),
         oven(R"("timer": {"Clocks": {}})"), with_entities({R"({"kind": "Kilns"})"}),
         with_entities({R"({"components": {"Clocks": {}}})"}),
         with_entities({R"({"kind": "Oven", "without": ["doors"]})"})},
        4);
}

TEST(ExportedTypes, HaveTheDefaults) {
    constexpr auto game = ontic::schema<saves::Player, ontic::Resource<saves::Score>>();
    const std::string text = ontic::export_types(game).value();
    EXPECT_NE(text.find(R"("title": {"type": "string", "default": "nobody"})"), std::string::npos)
        << text;
}

} // namespace exported_types_test
