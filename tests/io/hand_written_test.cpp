#include "support.hpp"

#include <utility>

// A file without "versions" was written by a person, so all that it says has to be understood.

namespace hand_written_test {

using namespace test;
using ontic::attributes;
using ontic::ErrorCode;
using ontic::field;
using ontic::upgrade;
using ontic::version;

struct Place {
    float x = 0;
    float y[2] = {};
};
struct Door {
    Place place;
    float open = 1;
    std::optional<float> lock;
    static constexpr auto ontic_attributes = attributes(
        field<"open">(version<2>, upgrade<1>([](float percent) { return percent / 100; })),
        field<"lock">(version<2>, upgrade<1>([](float old) { return -old; })));
};
struct OldLamp {
    bool on = false;
};
struct Lamp {
    int lumens = 5;
    static constexpr auto ontic_attributes() {
        return attributes(version<2>,
                          upgrade<1>([](OldLamp old) { return Lamp{old.on ? 800 : 0}; }));
    }
};
struct Heat {
    float degrees = 0;
    static constexpr auto ontic_attributes() {
        return attributes(version<2>, upgrade<1>([](float old) { return Heat{old + 273}; }));
    }
};
struct Wind {
    float speed = 0;
    static constexpr auto ontic_attributes = attributes(ontic::global_share<ontic::linear>);
};
constexpr auto schema = ontic::schema<Door, Lamp, Wind, ontic::Resource<Heat>>();

std::string file(std::string_view contents) {
    return R"({"ontic": 2, )" + std::string{contents} + "}";
}

std::string door(std::string_view fields) {
    return R"("entities": [{"kind": "Door", "fields": {)" + std::string{fields} + "}}]";
}

ontic::Result<ontic::LoadReport> refused(std::string_view contents) {
    ontic::World world;
    auto report = load_text(world, schema, file(contents));
    EXPECT_EQ(world.size(), 0U) << contents;
    return report;
}

using Case = std::pair<std::string, const char*>;

TEST(HandWritten, AnUnknownStructuralKeyIsAnErrorInAnyFile) {
    for (const auto& [contents, cause] : std::initializer_list<Case>{
             {R"("entites": [])", R"(entites: a save has no such key; did you mean "entities"?)"},
             {R"("entities": [{"knd": "Door"}])", R"(did you mean "kind"?)"},
             {R"("entities": [{"children": [{"Id": 1}]}])", R"(did you mean "id"?)"},
             {R"("prefabs": {"p": {"feilds": {}}})", R"(did you mean "fields"?)"},
             {R"("scopes": [{"scope": "pool", "share": {}}])", R"(did you mean "shares"?)"}}) {
        EXPECT_TRUE(fails(refused(contents), ErrorCode::bad_format, cause));
        EXPECT_TRUE(fails(refused(R"("versions": {}, )" + contents), ErrorCode::bad_format, cause));
    }
}

TEST(HandWritten, AnUnknownNameIsAnErrorWhereASaveHasANote) {
    for (const auto& [contents, cause] : std::initializer_list<Case>{
             {door(R"("plaec": {})"), R"(did you mean "place"?)"},
             {door(R"("place": {"X": 1})"), R"(did you mean "x"?)"},
             {door(R"("place": {"y": [1, 2, 3]})"), "it has 2 elements"},
             {R"("entities": [{"components": {"Plac": {}}}])", R"(did you mean "Place"?)"},
             {R"("entities": [{"kind": "Door", "without": ["opn"]}])", R"(did you mean "open"?)"},
             {R"("prefabs": {"p": {"kind": "Door", "fields": {"opn": 1}}})",
              R"(did you mean "open"?)"},
             {R"("resources": {"Haet": {}})", R"(did you mean "Heat"?)"},
             {R"("shares": {"Wnd": {}})", R"(did you mean "Wind"?)"},
             {R"("scopes": [{"scope": "archetype", "kind": "Dor"}])", R"(did you mean "Door"?)"},
             {R"("scopes": [{"scope": "archetype", "with": ["Plac"]}])",
              R"(did you mean "Place"?)"},
             {R"("scopes": [{"scope": "archetype", "kind": "Door", "without": ["opn"]}])",
              R"(did you mean "open"?)"}}) {
        EXPECT_TRUE(fails(refused(contents), ErrorCode::bad_format, cause));
        ontic::World world;
        const auto report = load_text(world, schema, file(R"("versions": {}, )" + contents));
        ASSERT_TRUE(ok(report));
        std::string said;
        for (const ontic::LoadNote& note : report->notes()) said += note.message;
        EXPECT_NE(said.find(cause), std::string::npos) << contents;
    }
}

TEST(HandWritten, AScopeMayNameOneOfItsEntities) {
    ontic::World world;
    EXPECT_TRUE(ok(load_text(world, schema, file(R"(
        "scopes": [{"scope": "archetype", "entities": ["a"], "shares": {"Wind": {"speed": 2}}}],
        "entities": [{"id": "a", "kind": "Door"}, {"kind": "Door"}])"))));
    EXPECT_EQ(world.size(), 2U);
}

TEST(HandWritten, ASlipLeavesAWatchedLevelAsItIs) {
    const TemporaryFolder folder;
    write_all(folder / "level.json", file(door("")));
    ontic::World world;
    ontic::Watch watch = ontic::watch(world, schema, folder / "level.json").value();
    for (const std::string& contents : {std::string{R"("entites": [{"kind": "Door"}])"},
                                        door(R"("plaec": {})"), door(R"("open": 0.5)")}) {
        write_all(folder / "level.json", file(contents));
        EXPECT_TRUE(fails(watch.apply(), ErrorCode::bad_format));
        EXPECT_EQ(ontic::extract<Door>(world, watch.report().entities()[0]).value().open, 1);
    }
}

TEST(HandWritten, AValueWithUpgradesIsAmbiguousAndEachLineInTheErrorSettlesIt) {
    const std::string contents = R"("resources": {"Heat": {}}, )" + door(R"("open": 0.5)");
    const auto report = refused(contents);
    ASSERT_TRUE(fails(report, ErrorCode::bad_format, "Door.open: this is ambiguous"));
    const std::string message = report.error().message();
    std::vector<std::pair<float, bool>> meanings;
    for (std::size_t at = 0;
         (at = message.find(R"("versions": {)", at + 1)) != std::string::npos;) {
        const std::string line = message.substr(at, message.find('}', at) + 1 - at);
        ontic::World world;
        const auto loaded =
            load_text(world, schema, file(line + ", " + door(R"("open": 0.5, "lock": 1)")));
        ASSERT_TRUE(ok(loaded));
        const Door read = ontic::extract<Door>(world, loaded->entities()[0]).value();
        meanings.emplace_back(read.open, read.lock == 1);
    }
    EXPECT_EQ(meanings, (std::vector{std::pair{0.5F, true}, {0.005F, false}}));

    for (const std::string& other :
         {door(R"("lock": 1)"), std::string{R"("resources": {"Heat": {"degrees": 1}})"},
          std::string{R"("entities": [{"components": {"Door.open": 1}}])"},
          std::string{R"("entities": [{"kind": "Lamp", "fields": {"lumens": 1}}])"},
          std::string{R"("prefabs": {"p": {"kind": "Lamp", "fields": {"on": true}}})"}})
        EXPECT_TRUE(fails(refused(other), ErrorCode::bad_format, "this is ambiguous")) << other;
}

TEST(HandWritten, WhatItLeavesOutHasTodaysDefault) {
    ontic::World world;
    const auto report = load_text(world, schema, file(R"(
        "resources": {"Heat": {}}, "prefabs": {"lamp": {"kind": "Lamp"}},
        "entities": [{"kind": "Door", "fields": {"lock": null}}, {"kind": "Lamp", "fields": {}}])"));
    ASSERT_TRUE(ok(report));
    EXPECT_EQ(ontic::extract<Door>(world, report->entities()[0]).value().open, 1);
    EXPECT_EQ(ontic::extract<Lamp>(world, report->entities()[1]).value().lumens, 5);
    EXPECT_EQ(ontic::resource<Heat>(world)->degrees, 0);
    const auto bright = ontic::spawn_prefab(world, *report, "lamp", R"({"fields": {"lumens": 9}})");
    EXPECT_EQ(ontic::extract<Lamp>(world, bright.value()).value().lumens, 9);
}

TEST(HandWritten, AScopeThatIsNamedInTwoWaysIsRefused) {
    EXPECT_TRUE(fails(refused(R"("entities": [{"id": "a", "kind": "Lamp"}],
                                 "scopes": [{"scope": "pool", "entities": ["a"], "kind": "Dor"}])"),
                      ErrorCode::bad_format, "scopes[0].kind: a scope is named by its"));
}

TEST(HandWritten, ASlipOfSyntaxIsNamed) {
    for (const auto& [typed, cause] : std::initializer_list<Case>{
             {R"("x": .5)", "a number needs a digit before its point; write 0.5"},
             {R"("x": -.5f)", "write -0.5"},
             {R"("x": 0.5f)", R"(a number has no suffix such as "f"; write 0.5)"},
             {R"("y": [1e3, 2u])", R"(no suffix such as "u"; write 2)"},
             {R"("x": 5.f)", "a digit after its point; write 5.0"},
             {R"("x": +5)", "no plus sign; write 5"},
             {R"("x": 007)", "no leading zero"},
             {R"("x": 0xff)", "only decimal numbers"},
             {R"("x": 1'000)", "no digit separators"},
             {R"("x": 0,5)", "no decimal comma"},
             {R"("x": 1,000)", "none between thousands"},
             {R"("x": -inf)", R"(write "-Infinity")"},
             {R"("x": NaN)", R"(write "NaN")"},
             {R"("x": True)", "JSON spells this true"},
             {R"("x": None)", "JSON spells this null"},
             {R"('x': 1)", "no single quotes"},
             {R"("x": 'it\'s')", "no single quotes"},
             {"\xe2\x80\x9cx\xe2\x80\x9d: 1", "no curly quotes"},
             {"\"x\":\xc2\xa0 1", "no-break space"},
             {R"(x: 1)", R"(a key needs double quotes; write "x")"},
             {R"("x" = 1)", "not an equals sign"},
             {"\"x\": 1 # metres\n", "a comment starts with //"}}) {
        const auto report = refused("\n" + door(R"("place": {)" + typed + "}"));
        EXPECT_TRUE(fails(report, ErrorCode::bad_format, cause));
        EXPECT_TRUE(fails(report, ErrorCode::bad_format, ":2: entities[0].fields.place"));
    }
}

TEST(HandWritten, AKindIsNoComponent) {
    constexpr std::string_view as_component = R"({"components": {"Lamp": {}}})";
    constexpr std::string_view cause = R"(Lamp is a kind, not a component; write "kind": "Lamp")";
    ontic::World world;
    EXPECT_TRUE(
        fails(load_text(world, schema, with_entities({as_component, R"({"kind": "Lamp"})"})),
              ErrorCode::bad_format, cause));
    const ontic::Entity lamp = world.spawn(Lamp{});
    for (const std::string& text :
         {with_entities({as_component}), with_entities({as_component}, R"("versions": {},)"),
          with_entities({}, R"("prefabs": {"p": {"children": [{"components": {"Lamp": {}}}]}},)")})
        EXPECT_TRUE(fails(load_text(world, schema, text), ErrorCode::bad_format, cause)) << text;
    const auto report = load_text(world, schema, file(R"("prefabs": {"p": {}})"));
    EXPECT_TRUE(fails(ontic::spawn_prefab(world, report.value(), "p", as_component),
                      ErrorCode::bad_format, cause));
    ontic::World unlit;
    const auto lamps = load_text(unlit, schema, file(R"("prefabs": {"p": {"kind": "Lamp"}})"));
    EXPECT_TRUE(fails(ontic::spawn_prefab(unlit, lamps.value(), "p", as_component),
                      ErrorCode::bad_format, cause));
    EXPECT_TRUE(fails(ontic::set(world, lamp, Lamp{}), ErrorCode::invalid_argument, "is a kind"));

    // What a game has saved loads as it was.
    ontic::World both;
    ASSERT_TRUE(ok(load_text(both, schema, with_entities({as_component}))));
    both.spawn(Lamp{});
    EXPECT_TRUE(ok(load_text(world, schema, saved(both, schema))));
}

TEST(HandWritten, AMisspeltVersionUpgradesNothing) {
    for (const std::string key : {"Door.opn", "open", "Gate.openness"}) {
        EXPECT_TRUE(
            fails(refused(R"("versions": {")" + key + R"(": 2}, )" + door(R"("open": 0.5)")),
                  ErrorCode::bad_format, "nothing has this name"))
            << key;
    }
    // A save may have had a field that is gone.
    ontic::World world;
    EXPECT_TRUE(ok(load_text(world, schema,
                             file(R"("versions": {"Door": 1, "Door.opn": 2}, "next_id": 1, )" +
                                  door(R"("open": 50)")))));
}

TEST(HandWritten, AReloadRefusesAnUnknownNameThatTheEditBrings) {
    const TemporaryFolder folder;
    const auto write = [&](std::string_view versions, std::string_view fields) {
        write_all(folder / "level.json", file(R"("next_id": 1, "versions": {)" +
                                              std::string{versions} + "}, " + door(fields)));
    };
    write(R"("Door.open": 2)", R"("gone": 1, "open": 0.5)");
    ontic::World world;
    ontic::Watch watch = ontic::watch(world, schema, folder / "level.json").value();
    write(R"("Door.open": 2)", R"("gone": 1, "opn": 0.5)");
    EXPECT_TRUE(fails(watch.apply(), ErrorCode::bad_format, R"(did you mean "open"?)"));
    for (const char* versions : {R"("Door.opn": 2)", R"("open": 2)"}) {
        write(versions, R"("gone": 1, "open": 0.5)");
        EXPECT_TRUE(fails(watch.apply(), ErrorCode::bad_format, "nothing has this name"));
    }
    EXPECT_EQ(ontic::extract<Door>(world, watch.report().entities()[0]).value().open, 0.5F);
    write(R"("Door.open": 2)", R"("gone": 1, "open": 0.25)");
    EXPECT_EQ(watch.apply().value().edited, 1U);
}

TEST(HandWritten, AValueIsNotBothGivenAndTakenAway) {
    for (const std::string entity :
         {R"({"kind": "Door", "fields": {"place": {}}, "without": ["place"]})",
          R"({"kind": "Door", "components": {"Place": {}}, "without": ["place"]})",
          R"({"components": {"Place": {}}, "without": ["Place"]})"})
        EXPECT_TRUE(
            fails(refused(R"("entities": [)" + entity + "]"), ErrorCode::bad_format, "keep one"))
            << entity;
    EXPECT_TRUE(fails(refused(R"("versions": {}, "entities": [
                          {"kind": "Lamp", "fields": {"lumens": 1}, "without": ["lumens"]}])"),
                      ErrorCode::bad_format, "keep one"));
}

TEST(HandWritten, AValueInTheWrongPlaceIsToldWhereItGoes) {
    EXPECT_TRUE(fails(refused(R"("entities": [{"kind": "Door", "hp": 1}])"), ErrorCode::bad_format,
                      R"(go in "fields")"));
    EXPECT_TRUE(fails(refused(R"("entities": [{"components": {"Heat": {}}}])"),
                      ErrorCode::bad_format, R"(the file's "resources")"));
}

TEST(HandWritten, AKindThatTheSchemaLacksIsToBeListed) {
    ontic::World world;
    world.spawn(Lamp{});
    std::vector<std::byte> bytes;
    EXPECT_TRUE(fails(ontic::save(world, ontic::schema<Door>(), bytes),
                      ErrorCode::unlisted_component, "Lamp in the schema, since a kind"));
}

} // namespace hand_written_test
