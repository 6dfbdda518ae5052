#include "game.hpp"
#include "support.hpp"

namespace json_test {

using namespace saves;
using namespace test;
using ontic::Entity;
using ontic::ErrorCode;

constexpr std::string_view clean = R"({"ontic": 1, "entities": [
{"id": 7, "kind": "Player", "fields": {"place": {"x": 1, "y": 2}, "health": 50, "title": "é😀 // /* ,]", "body": null}},
{"kind": "Monster", "parent": 7, "fields": {"target": 7, "mood": "angry"}}]})";

std::uint64_t hash_of(std::string_view text) {
    ontic::World world;
    EXPECT_TRUE(ok(load_text(world, schema, text, {.strict = true}))) << text;
    return ontic::hash(world, schema);
}

std::string replaced(std::string_view text, std::string_view part, std::string_view with) {
    std::string result{text};
    for (std::size_t at = 0; (at = result.find(part, at)) != std::string::npos; at += with.size())
        result.replace(at, part.size(), with);
    return result;
}

std::string utf16(std::string_view text, bool big_endian, bool mark) {
    std::string bytes;
    const std::u16string units =
        std::filesystem::path{std::u8string{text.begin(), text.end()}}.u16string();
    for (const char16_t unit : (mark ? u"\ufeff" : u"") + units) {
        bytes += static_cast<char>(big_endian ? unit >> 8U : unit & 0xffU);
        bytes += static_cast<char>(big_endian ? unit & 0xffU : unit >> 8U);
    }
    return bytes;
}

TEST(TypedJson, LoadsLikeCleanJson) {
    const std::uint64_t expected = hash_of(clean);
    const std::string typed = R"(// A level.
{ /* keys in any order, */ "entities": [
    {"fields": {"body": null, "health": 5.0e1, "title": "\u00e9\ud83d\ude00 // /* ,]", "place": {"y": 2.0, "x": 1,},},
     "kind": "Player", "id": "7", }, // and "quotes" in a comment
    {"fields": {"mood": "angry", "target": 7.0}, "parent": "7", "kind": "Monster"} , /**/
  ], "ontic": 1.0,
} // the end)";
    for (const std::string& text :
         {"\xef\xbb\xbf" + std::string{clean}, typed, replaced(typed, "\n", "\r\n"),
          replaced(typed, "\n", "\r"), utf16(typed, false, true), utf16(typed, true, true),
          utf16(clean, false, false), utf16(clean, true, false)})
        EXPECT_EQ(hash_of(text), expected);
}

TEST(TypedJson, AFaultHasItsFileLineAndPathAndChangesNothing) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {R"({"kind": "Player", "fields": {"health": "full"}})",
         R"(:3: entities[1].fields.health: Player.health: expected an integer, found "full")"},
        {R"({"kind": "Player", "fields": {"health": null}})",
         ":3: entities[1].fields.health: Player.health: expected an integer, found null"},
        {R"({"kind": "Player", "fields": {"health": 1.5}})", "expected an integer, found 1.5"},
        {R"({"kind": "Player", "fields": {"health": 2147483648}})",
         ":3: entities[1].fields.health: Player.health: 2147483648 is out of range"},
        {R"({"kind": "Player", "fields": {"health": -2147483649}})",
         "out of range: expected an integer from -2147483648 to 2147483647"},
        {R"({"kind": "Player", "fields": {"health": 1e30}})", "out of range"},
        {"{\"kind\": \"Player\", \"fields\": {\"place\": {\"x\":\n1e39\n}}}",
         ":4: entities[1].fields.place.x: Player.place.x: 1e+39 is out of range"},
        {R"({"kind": "Player", "fields": {"place": {"x": 1e999}}})",
         ":3: entities[1].fields.place.x: number overflow"},
        {R"({"kind": "Player", "fields": {"place": [1, 2]}})", "expected an object, found a list"},
        {R"({"kind": "Player", "fields": {"body": {"asleep": 1}}})",
         "expected true or false, found 1"},
        {R"({"kind": "Player", "fields": {"title": 5}})", "expected a string, found 5"},
        {"{\"kind\": \"Player\", \"fields\": {\"health\": 1,\n\"health\": 2}}",
         ":4: entities[1].fields.health: this key is repeated"},
        {R"({"id": "a", "kind": "Player"})", R"(:3: entities[1].id: the id "a" is repeated)"},
        {R"({"kind": "Palyer"})",
         R"(:3: entities[1].kind: the schema has no kind "Palyer"; did you mean "Player"?)"},
        {R"({"kind": "Monster", "fields": {"mood": "angy"}})",
         R"(there is no value "angy"; did you mean "angry"?)"},
        {R"({"kind": "Monster", "fields": {"target": "b"}})",
         R"(:3: entities[1].fields.target: Monster.target: no entity has the id "b")"},
        {R"({"kind": "Monster", "parent": "A"})",
         R"(:3: entities[1].parent: no entity has the id "A"; did you mean "a"?)"},
        {R"({"fields": {"health": 1}})", R"(needs a "kind")"},
        {R"({"kind": ["Player"]})", ":3: entities[1].kind: expected a name in quotes"},
        {R"({"id": true})", "expected an id"},
        {"[]", ":3: entities[1]: expected an object, found a list"},
        {R"({"kind": "Player" "id": 2})",
         ":3: entities[1]: unexpected string literal; expected '}', or a comma ahead of this"},
        {R"({} {})", ":3: entities[2]: unexpected '{'; expected ']', or a comma"},
        {R"({"kind": "C:\docs"})", R"(write a backslash as \\)"},
        {R"({"children": [,]})", ":3: entities[1].children[0]: unexpected ','"},
        {R"({"kind": Player})", ":3: entities[1].kind: invalid literal"},
        {"{\"kind\": \"caf\xe9\"}", ":3: entities[1].kind: invalid string: ill-formed UTF-8"},
        {"/* never closed", ":3: this comment never ends"},
        {std::string_view{"{}\0", 3}, ":3: a zero byte"}};
    for (const auto& [entity, mention] : cases) {
        for (const char* line_end : {"\n", "\r\n", "\r"}) {
            ontic::World world;
            int added = 0;
            const auto observer = world.on_add<Place>([&](Entity, const Place&) { ++added; });
            const std::string text = with_entities({R"({"id": "a", "kind": "Player"})", entity},
                                                   R"("resources": {"Score": {}},)");
            EXPECT_TRUE(fails(load_text(world, schema, replaced(text, "\n", line_end)),
                              ErrorCode::bad_format, mention))
                << mention;
            EXPECT_EQ(added, 0);
            EXPECT_EQ(ontic::resource<Score>(world), nullptr);
            EXPECT_EQ(world.spawn(Player{}), ontic::World{}.spawn(Player{}));
        }
    }
}

TEST(TypedJson, WhatIsNoSaveIsRefused) {
    ontic::World world;
    EXPECT_TRUE(fails(load_text(world, schema, ""), ErrorCode::bad_format, "the file is empty"));
    EXPECT_TRUE(fails(load_text(world, schema, "[1]"), ErrorCode::bad_format, "no Ontic save"));
    EXPECT_TRUE(fails(load_text(world, schema, R"({"entities": []})"), ErrorCode::bad_format,
                      "no Ontic save"));
    EXPECT_TRUE(fails(load_text(world, schema, R"({"Ontic": 2})"), ErrorCode::bad_format,
                      R"(did you mean "ontic"?)"));
    EXPECT_TRUE(fails(load_text(world, schema, "```json\n{}\n```"), ErrorCode::bad_format,
                      "fence of Markdown"));
    EXPECT_TRUE(fails(load_text(world, schema, R"({"ontic": 1} {})"), ErrorCode::bad_format,
                      "expected end of input"));
    EXPECT_TRUE(fails(load_text(world, schema, R"({"ontic": 3, "entities": 5})"),
                      ErrorCode::newer_version, "format 3"));
    EXPECT_TRUE(
        fails(load_text(world, schema,
                        with_entities({R"({"id": 1, "parent": 2})", R"({"id": 2, "parent": 1})"})),
              ErrorCode::cycle, ":2: entities[0].parent"));
    for (std::size_t size = 0; size != clean.size(); ++size)
        EXPECT_TRUE(fails(load_text(world, schema, clean.substr(0, size)), ErrorCode::bad_format));
    EXPECT_EQ(world.size(), 0U);
}

TEST(TypedJson, AMisspellingIsReportedWithTheNearestName) {
    ontic::World world;
    const auto report =
        load_text(world, schema,
                  with_entities({R"({"kind": "Player", "fields": {"helth": 5, "place": {"X": 1}}})",
                                 R"({"kind": "Player", "components": {"Frozn": {}}})"},
                                R"("versions": {}, "resources": {"Scores": {}},)"));
    ASSERT_TRUE(ok(report));
    std::vector<std::string> messages;
    for (const ontic::LoadNote& note : report->notes()) {
        if (note.cause == ontic::LoadNote::Cause::not_understood) messages.push_back(note.message);
    }
    EXPECT_EQ(
        messages,
        (std::vector<std::string>{
            R"(<memory>:2: Player.helth: there is no such field; did you mean "health"?)",
            R"(<memory>:2: Player.place.X: there is no such field; did you mean "x"?)",
            R"(<memory>:3: Frozn: the schema has no such component; did you mean "Frozen"?)",
            R"(<memory>:1: Scores: the schema has no such resource; did you mean "Score"?)"}));
}

TEST(TypedJson, LargeIntegersAreExactHoweverTheyAreSpelt) {
    const auto points = [](std::string_view spelt) {
        ontic::World world;
        return load_text(world, schema,
                         with_entities({}, R"("resources": {"Score": {"points": )" +
                                               std::string{spelt} + "}},"))
            .transform([&](auto&&) { return ontic::resource<Score>(world)->points; });
    };
    EXPECT_EQ(points("9007199254740993.0").value(), 9007199254740993U);
    EXPECT_EQ(points("1.8446744073709551615e19").value(), ~std::uint64_t{0});
    EXPECT_EQ(points("-0").value(), 0U);
    for (const char* spelt : {"18446744073709551616", "9007199254740993.5", "-1"})
        EXPECT_TRUE(fails(points(spelt), ErrorCode::bad_format, "out of range"));
}

TEST(TypedJson, TheLimitsAreRefusedBeforeAnythingIsExpanded) {
    ontic::World world;
    const auto refused = [&](const std::string& text, std::string_view mention,
                             ontic::SaveLimits limits = {}) {
        return fails(load_text(world, schema, text, {.limits = limits}), ErrorCode::out_of_capacity,
                     mention);
    };
    EXPECT_TRUE(refused(std::string(1'000'000, '['), "128 deep"));
    EXPECT_TRUE(refused(std::string{clean}, "limit of 50 bytes", {.bytes = 50}));
    EXPECT_TRUE(refused(std::string{clean}, "limit of 1 entities", {.entities = 1}));

    const auto prefabs = [](int levels, int width) {
        std::string text = R"("prefabs": {"0": {"kind": "Player"})";
        for (int level = 1; level <= levels; ++level) {
            text += ", \"" + std::to_string(level) + R"(": {"children": [)";
            for (int i = 0; i != width; ++i)
                text += R"({"prefab": ")" + std::to_string(level - 1) + "\"},";
            text += "]}";
        }
        return text + "},";
    };
    EXPECT_TRUE(
        refused(with_entities({R"({"prefab": "40"})"}, prefabs(40, 10)), "16777216 entities"));
    EXPECT_TRUE(refused(with_entities({}, prefabs(5000, 1)), "128 deep"));
    EXPECT_TRUE(refused(with_entities({R"({"prefab": "3"})"}, prefabs(3, 10)), "expansion",
                        {.expansion = 5000}));
    EXPECT_EQ(world.size(), 0U);
    EXPECT_TRUE(
        ok(load_text(world, schema, with_entities({R"({"prefab": "3"})"}, prefabs(3, 10)))));
    EXPECT_EQ(world.size(), 1111U);

    std::vector<std::byte> bytes;
    EXPECT_TRUE(fails(ontic::save(world, schema, bytes, {.limits = {.entities = 1000}}),
                      ErrorCode::out_of_capacity, "1000 entities"));
    EXPECT_TRUE(fails(ontic::save(world, schema, bytes, {.limits = {.bytes = 1000}}),
                      ErrorCode::out_of_capacity, "1000 bytes"));
}

} // namespace json_test
