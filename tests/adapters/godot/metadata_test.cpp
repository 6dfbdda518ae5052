#include "files.hpp"
#include "frozen.hpp"
#include "support/results.hpp"

#include <array>
#include <set>

// Typed containers, the kinds that nodes name, and what earlier releases wrote.

namespace godot_metadata_test {

using namespace test;
using namespace ontic::godot;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::ObjectName;

const std::string root = "[gd_scene format=4]\n[node name=\"Root\" type=\"Node\"]\n";

struct Values {
    std::vector<double> numbers;
    std::string text;
    std::vector<Vector3> triples;
    std::vector<std::array<int, 2>> pairs;
    std::set<std::string> words;
    std::map<std::string, std::vector<int>> table;
};

/// The member's text after an edit, or the error.
std::string edited(const std::string& member, void (*edit)(Values&)) {
    Scene scene = Scene::parse(root + "metadata/Values = {" + member + "}").value();
    if (const ontic::Result<void> read = scene.read_components<Values>(); !read)
        return read.error().message();
    edit(*ontic::find<Values>(scene, scene.find_node(".")));
    const ontic::Result<std::string> text = scene.text();
    if (!text) return text.error().message();
    std::string value = text->substr(text->find(": ") + 2);
    std::erase(value, '\n');
    return value.substr(0, value.size() - 1);
}

TEST(GodotMetadata, AnEditKeepsAContainersType) {
    const auto number = [](Values& v) { v.numbers.push_back(v.numbers.back() + 1); };
    EXPECT_EQ(edited(R"("numbers": Array[int]([1, 2]))", number), "Array[int]([1, 2, 3])");
    EXPECT_EQ(edited(R"("numbers": Array[float]([0.5]))", number), "Array[float]([0.5, 1.5])");
    EXPECT_EQ(edited(R"("numbers": PackedInt32Array(99999))", number),
              "PackedInt32Array(99999, 100000)");
    EXPECT_EQ(edited(R"("numbers": PackedByteArray(1))", number), "PackedByteArray(1, 2)");
    EXPECT_EQ(edited(R"("numbers": PackedByteArray("AQID"))", number),
              R"(PackedByteArray("AQIDBA=="))");
    EXPECT_EQ(edited(R"("numbers": PackedByteArray("AQIDBA=="))", number),
              R"(PackedByteArray("AQIDBAU="))");
    EXPECT_EQ(edited(R"("numbers": PackedByteArray("AQID"))", [](Values& v) { v.numbers.clear(); }),
              "PackedByteArray()");
    EXPECT_EQ(edited(R"("numbers": PackedVector2Array(1, 2))", [](Values& v) { v.numbers[1] = 5; }),
              "PackedVector2Array(1, 5.0)");

    const auto letter = [](Values& v) { v.text += 'i'; };
    EXPECT_EQ(edited(R"("text": &"h")", letter), R"(&"hi")");
    EXPECT_EQ(edited(R"("text": PackedByteArray("aA=="))", letter), R"(PackedByteArray("aGk="))");

    const auto triple = [](Values& v) { v.triples.push_back({4, 5, 6}); };
    EXPECT_EQ(edited(R"("triples": PackedVector3Array())", triple),
              "PackedVector3Array(4.0, 5.0, 6.0)");
    EXPECT_EQ(edited(R"("triples": PackedColorArray(1, 0, 0, 0.5))", triple),
              "PackedColorArray(1, 0, 0, 0.5, 4.0, 5.0, 6.0, 1)");
    EXPECT_EQ(edited(R"("triples": Array[Vector3i]([]))", triple),
              "Array[Vector3i]([Vector3i(4, 5, 6)])");
    EXPECT_EQ(edited(R"("triples": [Vector3(1, 2, 3)])", triple),
              "[Vector3(1, 2, 3), Vector3(4.0, 5.0, 6.0)]");
    EXPECT_EQ(edited(R"("pairs": PackedVector2Array(1, 2, 3, 4))",
                     [](Values& v) { v.pairs[1][0] += v.pairs[0][1]; }),
              "PackedVector2Array(1, 2, 5, 4)");

    const auto word = [](Values& v) { v.words.insert("b"); };
    EXPECT_EQ(edited(R"("words": PackedStringArray("a"))", word), R"(PackedStringArray("a", "b"))");
    EXPECT_EQ(edited(R"("words": Array[StringName]([]))", word), R"(Array[StringName]([&"b"]))");
    EXPECT_EQ(
        edited(R"("table": Dictionary[StringName, PackedInt64Array]({&"z": PackedInt64Array(1)}))",
               [](Values& v) { v.table["a"] = {2}; }),
        R"(Dictionary[StringName, PackedInt64Array]({&"z": PackedInt64Array(1),&"a": PackedInt64Array(2)}))");
    EXPECT_EQ(edited(R"("table": {"k": Array[int]([1])})", [](Values& v) { v.table["k"][0] = 2; }),
              R"({"k": Array[int]([2])})");
}

TEST(GodotMetadata, AnEditedItemKeepsItsOtherKeysThoughOthersHaveGone) {
    const std::string list = R"("triples": [{"x": 1, "n": 1}, {"x": 2, "y": 5, "n": 2}, {"x": 3}])";
    EXPECT_EQ(edited(list,
                     [](Values& v) {
                         v.triples.erase(v.triples.begin());
                         v.triples[0].y = 6;
                     }),
              R"([{"x": 2,"y": 6.0,"n": 2}, {"x": 3}])");
}

TEST(GodotMetadata, WhatAContainerCannotHoldIsAnError) {
    const auto expect = [](const std::string& found, const char* part) {
        EXPECT_NE(found.find(part), found.npos) << found;
    };
    const auto halve = [](Values& v) { v.numbers[0] /= 2; };
    const auto grow = [](Values& v) { v.numbers.push_back(3e9); };
    expect(edited(R"("numbers": Array[int]([1]))", halve), "doesn't fit the file's Array[int]");
    expect(edited(R"("numbers": PackedInt32Array())", grow), "the file's PackedInt32Array");
    expect(edited(R"("numbers": PackedByteArray("AQID"))", grow), "the file's PackedByteArray");
    expect(edited(R"("numbers": PackedVector2Array(1, 2))", grow), "the file's PackedVector2Array");
    expect(edited(R"("numbers": PackedFloat32Array())", [](Values& v) { v.numbers = {1e300}; }),
           "the file's PackedFloat32Array");
    expect(edited(R"("pairs": PackedVector2Array(1, 2))",
                  [](Values& v) { v.pairs[0][0] = 16'777'217; }),
           "the file's Vector2");
    expect(edited(R"("triples": [Vector3i(1, 2, 3)])", [](Values& v) { v.triples[0].x = 1.5F; }),
           "the file's Vector3i");
    expect(edited(R"("numbers": PackedByteArray("A!=="))", grow),
           ":3: in the node Root, Values.numbers should be a well-formed PackedByteArray");
    expect(edited(R"("triples": PackedVector3Array(1, 2))", grow),
           "well-formed PackedVector3Array");
}

struct Percent {
    int part = 0;
};
struct WrittenPercent {
    int percent = 0;
};

} // namespace godot_metadata_test

template <>
inline constexpr auto ontic::attributes_of<godot_metadata_test::Percent> =
    ontic::attributes(ontic::saved_as(
        [](const godot_metadata_test::Percent& value) {
            return godot_metadata_test::WrittenPercent{value.part};
        },
        [](godot_metadata_test::WrittenPercent written)
            -> ontic::Result<godot_metadata_test::Percent> {
            if (written.percent > 100)
                return ontic::Error{ontic::ErrorCode::bad_format, "over 100"};
            return godot_metadata_test::Percent{written.percent};
        }));

namespace godot_metadata_test {

struct Label {
    Percent opacity;
    std::u8string caption;
};

TEST(GodotMetadata, AStandInsFaultIsReportedAndBytesAreReadAsText) {
    const auto read = [](const std::string& members) -> ontic::Result<Label> {
        Scene scene = Scene::parse(root + "metadata/Label = {" + members + "}").value();
        return scene.read_components<Label>().transform(
            [&] { return *ontic::find<Label>(scene, scene.find_node(".")); });
    };
    EXPECT_EQ(read(R"("opacity": {"percent": 40})").value().opacity.part, 40);
    EXPECT_EQ(read(R"("opacity": {"part": 30})").value().opacity.part, 30);
    EXPECT_TRUE(
        fails(read(R"("opacity": {"percent": 140})"), ErrorCode::invalid_argument, "over 100"));
    EXPECT_TRUE(fails(read(R"("opacity": {"percent": "x"})"), ErrorCode::invalid_argument,
                      "opacity.percent should be a whole number"));
    EXPECT_TRUE(read(R"("caption": [104, 195, 169])").value().caption == u8"h\u00e9");
}

struct Ball {
    ObjectName name = {"Round"};
    int bounce = 1;
};

TEST(GodotMetadata, AKindWithAnEmptyNameIsReadBack) {
    Scene scene;
    const Entity made = *ontic::spawn_into(scene, Ball{{""}, 2});
    EXPECT_EQ(ontic::extract<Ball>(scene, made).value().name.value, "");
    // The second is how 0.1.0 wrote it.
    for (const std::string& text :
         {*scene.text(), replaced(*scene.text(), "\"\", true]", "\"\"]")}) {
        Scene again = Scene::parse(text).value();
        ASSERT_TRUE(ok(again.read_kinds<Ball>()));
        const Ball ball = ontic::extract<Ball>(again, again.find_node("Ball")).value();
        EXPECT_EQ(std::pair(ball.name.value, ball.bounce), std::pair(std::string{}, 2));
        EXPECT_EQ(again.text().value(), text);
    }
    ontic::erase<ObjectName>(scene, made).value();
    EXPECT_FALSE(ontic::has<ObjectName>(scene, made));
}

TEST(GodotMetadata, AMisspeltKindIsAnError) {
    const auto naming = [](const std::string& kind) {
        return Scene::parse(root + "metadata/ontic_kinds = [\"" + kind + "\"]", "a.tscn").value();
    };
    for (const std::string typo : {"Bal", "ball", "Blal", "Balll", "Bakl", "Ball "}) {
        Scene scene = naming(typo);
        EXPECT_TRUE(fails(scene.read_kinds<Ball>(), ErrorCode::invalid_argument,
                          "a.tscn:3: in the node Root, \"" + typo +
                              "\" is no kind that is being read; write \"Ball\""));
        EXPECT_TRUE(ok(scene.read_kinds<Ball>({typo})));
    }
    for (const std::string other : {"Gall", "Ball2", "Dragon"}) {
        Scene scene = naming(other);
        ASSERT_TRUE(ok(scene.read_kinds<Ball>()));
        ASSERT_EQ(scene.unread().size(), 1U);
        EXPECT_EQ(scene.unread()[0].error.message(),
                  "a.tscn:2: the node Root is a \"" + other + "\", which hasn't been read");
    }
    for (const auto& [text, cause] :
         {std::pair{root + R"(metadata/ontic_kind = ["Ball"])",
                    "ontic_kind is none of Ontic's keys"},
          {replaced(root, "=4", "=2") + R"(__meta__ = {"ontic_knids": [], "a": 1})",
           "ontic_knids is none"},
          {root + "metadata/ontic_kinds = [1]", "should be an array of strings"}})
        EXPECT_TRUE(
            fails(Scene::parse(text)->read_kinds<Ball>(), ErrorCode::invalid_argument, cause));
}

struct Orc {
    int rage = 1;
};
struct Ork {
    int rage = 2;
};
struct Orb {
    int glow = 3;
};
struct Player {
    int lives = 3;
};

TEST(GodotMetadata, TheProgramsOwnKindsAreNoMisspellings) {
    Scene made;
    ontic::spawn_into(made, Orc{}).value();
    ontic::spawn_into(made, Orb{}).value();
    Scene scene = Scene::parse(*made.text() + R"([node name="Ork" type="Node" parent="."]
metadata/ontic_kinds = ["Ork"])")
                      .value();
    ASSERT_TRUE(ok(scene.read_kinds<Orc>()));
    EXPECT_EQ(scene.unread().size(), 2U);
    ASSERT_TRUE(ok(scene.read_kinds<Ork>()));
    EXPECT_EQ(ontic::extract<Ork>(scene, scene.find_node("Ork")).value().rage, 2);
}

TEST(GodotMetadata, ALessLikelyMisspellingNeedsOneOfTheKindsFields) {
    for (const char* name : {"Olayer", "Planet"}) {
        const std::string text = root + "metadata/ontic_kinds = [\"" + name + "\"]\n";
        EXPECT_TRUE(ok(Scene::parse(text + "metadata/mass = 1")->read_kinds<Player>()));
        EXPECT_TRUE(fails(Scene::parse(text + "metadata/lives = 1")->read_kinds<Player>(),
                          ErrorCode::invalid_argument, "write \"Player\""));
    }
}

TEST(GodotMetadata, ATransformThatIsThereStaysThere) {
    for (const char* heading : {R"(type="Node")", R"(instance_placeholder="res://a.tscn")"}) {
        const std::string text = root + R"([node name="A" parent="." )" + heading + R"(]
metadata/ontic_transform_2d = {"rotation": 2.0})";
        const Scene scene = Scene::parse(text).value();
        EXPECT_EQ(ontic::find<Transform2D>(scene, scene.find_node("A"))->rotation, 2);
        EXPECT_EQ(scene.text().value(), text);
    }
}

const std::filesystem::path fixtures = TEST_SOURCE_DIR "/godot/fixtures";

TEST(GodotMetadata, ScenesThatTheFirstReleaseMadeOpenWhole) {
    using namespace godot_frozen;
    constexpr auto schema = ontic::schema<Hero, Crate, Badge, Asleep, ontic::Parent>();
    Scene expected;
    fill(expected);
    for (const char* name : {"made_2.tscn", "made_3.tscn", "made_4.tscn"}) {
        Scene scene = Scene::load(fixtures / name).value();
        ASSERT_TRUE(ok(scene.read_kinds<Hero, Crate, Badge>()) &&
                    ok(scene.read_components<Asleep>()));
        EXPECT_EQ(ontic::hash(scene, schema), ontic::hash(expected, schema)) << name;
        EXPECT_TRUE(scene.unread().empty());
        EXPECT_EQ(scene.text().value(), contents_of(fixtures / name));
    }
}

TEST(GodotMetadata, ScenesThatTheFirstReleaseEditedOpenWhole) {
    using namespace godot_frozen;
    for (const std::string format : {"2", "3", "4"}) {
        const Folder project;
        project.write("look.tscn", "[gd_scene format=" + format + "]\n[node name=\"Look\" type=\"" +
                                       (format == "2" ? "Sprite" : "Sprite2D") + "\"]");
        const std::string text = contents_of(fixtures / ("edited_" + format + ".tscn"));
        for (const std::filesystem::path& folder : {project.path, {}}) {
            Scene scene = Scene::parse(text, "edited.tscn", folder).value();
            ASSERT_TRUE(ok(scene.read_kinds<Badge>()) && ok(scene.read_components<Stats>()));
            const Entity look = scene.find_node("Look");
            EXPECT_EQ(ontic::extract<Badge>(scene, look).value().sprite.texture, "res://badge.png");
            EXPECT_EQ(ontic::find<Stats>(scene, look)->life, 3);
            EXPECT_EQ(ontic::find<Transform2D>(scene, look)->position.y, 10);
            EXPECT_EQ(ontic::find<Transform2D>(scene, scene.find_node("Clock"))->position.y, 8);
            EXPECT_EQ(scene.text().value(), text);

            // That release didn't know that the class has a transform. An edit puts it there.
            ontic::find<Transform3D>(scene, scene.find_node("Fog"))->origin.x += 1;
            EXPECT_NE(scene.text()->find("0, 0, 1, 5, 5, 6"), text.npos);
            EXPECT_EQ(scene.text()->find("ontic_transform_3d"), text.npos);
        }
    }
}

} // namespace godot_metadata_test
