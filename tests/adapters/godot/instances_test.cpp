#include "files.hpp"
#include "support/results.hpp"

#include <ontic/adapters/godot.hpp>

// What a node has from the scene that it is an instance of.

namespace godot_instances_test {
struct Height {
    float y = 0;
};
} // namespace godot_instances_test

template <>
struct ontic::godot::Conversion<godot_instances_test::Height> {
    using Native = Transform2D;
    static godot_instances_test::Height read(const Native& native) { return {native.position.y}; }
    static void write(const godot_instances_test::Height& height, Native& native) {
        native.position.y = height.y;
    }
};

namespace godot_instances_test {

using namespace test;
using namespace ontic::godot;
using ontic::Entity;
using ontic::ErrorCode;

struct Coin {
    Transform2D transform;
    int worth = 1;
};

const std::string coin = R"([gd_scene format=3 uid="uid://coin"]
[ext_resource type="Texture2D" path="res://coin.png" id="1"]
[node name="Coin" type="Sprite2D"]
position = Vector2(100, 100)
scale = Vector2(2, 2)
texture = ExtResource("1")
metadata/ontic_kinds = ["Coin"]
metadata/worth = 5
[node name="Ring" type="AudioStreamPlayer2D" parent="."]
volume_db = -6.0
metadata/ontic_part = true
)";

const std::string level = R"([gd_scene format=3]
[ext_resource type="PackedScene" path="res://things/coin.tscn" id="1"]
[node name="Level" type="Node"]
[node name="Coin" parent="." instance=ExtResource("1")]
rotation = 1.0
)";

struct GodotInstances : ::testing::Test {
    GodotInstances() {
        project.write("project.godot", "");
        project.write("things/coin.tscn", coin);
    }
    Entity load(const std::string& text) {
        project.write("levels/level.tscn", text);
        scene = Scene::load(project.path / "levels" / "level.tscn").value();
        return scene.find_node("Coin");
    }

    Folder project;
    Scene scene;
};

TEST_F(GodotInstances, HaveTheirScenesTransformComponentsAndKinds) {
    const Entity entity = load(level);
    ASSERT_TRUE(ok(scene.read_kinds<Coin>()));
    const Coin read = ontic::extract<Coin>(scene, entity).value();
    EXPECT_EQ(std::tuple(read.transform.position.x, read.transform.rotation, read.transform.scale.y,
                         read.worth),
              std::tuple(100.F, 1.F, 2.F, 5));
    EXPECT_EQ(ontic::find<Sprite>(scene, entity)->texture, "res://coin.png");
    EXPECT_EQ(ontic::find<Audio>(scene, entity)->volume_db, -6);
    EXPECT_TRUE(scene.unread().empty());
    EXPECT_EQ(scene.text().value(), level);

    ontic::each(scene, [](Transform2D& flat, Sprite& sprite, ontic::Field<Coin, "worth">& worth) {
        flat.position.y += 7;
        sprite.flip_h = true;
        worth.value = 1;
    });
    EXPECT_EQ(scene.text().value(),
              level + "position = Vector2(100, 107)\nflip_h = true\nmetadata/worth = 1\n");
    EXPECT_EQ(contents_of(project.path / "things" / "coin.tscn"), coin);
}

TEST_F(GodotInstances, WhatOnlyTheOtherSceneCanChangeStopsTheSave) {
    ontic::erase<Sprite>(scene, load(level)).value();
    EXPECT_TRUE(fails(scene.text(), ErrorCode::unsupported, "another scene makes it a Sprite2D"));
    ontic::set(scene, load(level), Audio{}).value();
    EXPECT_TRUE(fails(scene.text(), ErrorCode::unsupported, "a child node in another scene"));
    ontic::erase<ontic::Field<Coin, "worth">>(scene, load(level)).value();
    EXPECT_TRUE(fails(scene.text(), ErrorCode::unsupported, "metadata/worth is another scene's"));
}

TEST_F(GodotInstances, ANewChildDoesNotTakeAnInheritedOnesName) {
    const Entity entity = load(level + "[node name=\"Own\" type=\"Node\" parent=\"Coin\"]\n");
    ontic::set(scene, scene.find_node("Coin/Own"), ontic::ObjectName{"Ring"}).value();
    EXPECT_EQ(ontic::parent_of(scene, scene.find_node("Coin/Ring2")), entity);
}

TEST_F(GodotInstances, TheSceneIsFoundByItsUidARelativePathOrAsAPlaceholder) {
    project.write("other.tscn", "[gd_scene format=3]\n[node name=\"Other\" type=\"Node2D\"]\n");
    project.write("m\xc3\xbcnze.tscn", replaced(coin, " uid=\"uid://coin\"", ""));
    project.write(
        "old.tscn",
        "[gd_scene format=2]\n[node name=\"Old\" type=\"Sprite\"]\nposition = Vector2( 0, 100 )");
    for (const std::string& text :
         {replaced(level, "path=\"res://things/coin", R"(uid="uid://coin" path="res://moved)"),
          replaced(level, "path=\"res://things/coin", R"(uid="uid://coin" path="res://other)"),
          replaced(level, "path=", "uid=\"uid://none\" path="),
          replaced(level, "res://things/coin.tscn", "uid://coin"), replaced(level, "res://", "../"),
          replaced(level, "things/coin", R"(/things\\coin)"), replaced(level, "things/coin", "old"),
          replaced(level, "things/coin", "m\xc3\xbcnze"),
          replaced(level, "instance=ExtResource(\"1\")",
                   "instance_placeholder=\"res://things/coin.tscn\"")}) {
        const Entity entity = load(text);
        EXPECT_EQ(ontic::read<Height>(scene, entity).value_or(Height{}).y, 100) << text;
    }
}

TEST_F(GodotInstances, OnlyTheTransformFailsWhereTheSceneCannotBeRead) {
    project.write("broken.tscn", "[gd_scene format=3]\n[node");
    project.write("loop.tscn", R"([gd_scene format=3]
[ext_resource type="PackedScene" path="res://loop.tscn" id="1"]
[node name="Loop" instance=ExtResource("1")])");
    for (const auto& [name, cause] : {std::pair{"none.tscn", "res://none.tscn is not found"},
                                      {"model.glb", "is no text scene"},
                                      {"broken.tscn", "res://broken.tscn:2: expected"},
                                      {"loop.tscn", "is an instance of itself"},
                                      {"../out.tscn", "is not in the project"}}) {
        const std::string text = replaced(level, "things/coin.tscn", name) +
                                 "metadata/ontic_kinds = [\"Coin\"]\nmetadata/worth = 3\n";
        const Entity entity = load(text);
        ASSERT_TRUE(ok(scene.read_kinds<Coin>()));
        EXPECT_TRUE(ontic::has<ontic::Kind<Coin>>(scene, entity));
        EXPECT_EQ((ontic::find<ontic::Field<Coin, "worth">>(scene, entity)->value), 3);
        EXPECT_TRUE(fails(ontic::extract<Coin>(scene, entity), ErrorCode::missing_component));
        EXPECT_TRUE(
            fails(ontic::set(scene, entity, Height{7}), ErrorCode::invalid_argument, cause));
        ASSERT_EQ(scene.unread().size(), 1U);
        EXPECT_NE(scene.unread()[0].error.message().find(
                      "level.tscn:4: the transform of the node Coin is unknown"),
                  text.npos);
        EXPECT_EQ(scene.text().value(), text);

        ontic::set(scene, entity, Transform2D{}).value();
        EXPECT_EQ(scene.text().value(), replaced(text, "1.0", "0.0") +
                                            "position = Vector2(0, 0)\nscale = Vector2(1, 1)\n");
        EXPECT_TRUE(scene.unread().empty());
        const Scene again = Scene::parse(*scene.text()).value();
        EXPECT_TRUE(ontic::has<Transform2D>(again, again.find_node("Coin")));
    }
}

TEST_F(GodotInstances, AQueryLogsWhatItPassesOverForAnUnknownTransform) {
    const Entity entity =
        load(replaced(level, "things/coin.tscn", "model.glb") + "metadata/worth = 3\n");
    ASSERT_TRUE(ok(scene.read_kinds<Coin>()));
    EXPECT_TRUE(ontic::has<ontic::Kind<Coin>>(scene, entity));
    ontic::SkippedCommands& skipped = ontic::skipped_commands(scene);
    ontic::each(scene, [](ontic::Field<Coin, "worth">& worth) { ++worth.value; });
    ontic::each(scene, [](Transform2D&, Sprite&) { ADD_FAILURE(); });
    ontic::each(scene, [](Transform3D&) { ADD_FAILURE(); });
    EXPECT_TRUE(skipped.empty());

    ontic::each(scene, [](Height&, const ontic::Field<Coin, "worth">&) { ADD_FAILURE(); });
    const auto move = [](Transform2D& flat) { flat.position.y += 7; };
    ontic::each(scene, move);
    ASSERT_EQ(skipped.total(), 2U);
    EXPECT_EQ(skipped.begin()->entity, entity);
    EXPECT_EQ(skipped.begin()->error.message(), scene.unread().at(0).error.message());

    ontic::set(scene, entity, Transform2D{}).value();
    ontic::each(scene, move);
    EXPECT_EQ(skipped.total(), 2U);
    EXPECT_EQ(ontic::find<Transform2D>(scene, entity)->position.y, 7);
}

TEST_F(GodotInstances, Godot3sMetadataNeverHidesThatOfASceneThatWasNotRead) {
    using Worth = ontic::Field<Coin, "worth">;
    const auto edited = [&](const char* file, const char* rest = "") {
        const Entity entity =
            load(replaced(replaced(level, "=3", "=2"), "things/coin.tscn", file) + rest);
        ontic::set(scene, entity, Worth{2}).value();
        return scene.text();
    };
    project.write("plain.glb.import", "nodes/custom_script=\"\"\n");
    project.write("scripted.glb.import", "nodes/custom_script=\"res://tag.gd\"\n");
    for (const char* file : {"none.tscn", "binary.scn", "scripted.glb"})
        EXPECT_TRUE(fails(edited(file), ErrorCode::unsupported, "metadata would hide")) << file;
    for (const char* file : {"plain.glb", "new.dae"}) EXPECT_TRUE(ok(edited(file))) << file;

    // Without the empty dictionary, the other scene's would be back.
    ASSERT_TRUE(ok(edited("none.tscn", "__meta__ = {\"worth\": 1}\n")));
    ontic::erase<Worth>(scene, scene.find_node("Coin")).value();
    EXPECT_TRUE(scene.text().value().ends_with("__meta__ = {}\n"));
}

// Each scene has two instances of the next, by paths that differ.
TEST_F(GodotInstances, EachFileIsReadOnceHoweverManyWaysLeadToIt) {
    std::error_code unsupported;
    for (const char* link : {"a", "b"})
        std::filesystem::create_directory_symlink(".", project.path / link, unsupported);
    if (unsupported) GTEST_SKIP() << "links can't be made here";
    for (int i = 0; i != 30; ++i)
        project.write(std::to_string(i) + ".tscn",
                      replaced(R"([gd_scene format=3]
[ext_resource path="a/NEXT.tscn" id="1"]
[ext_resource path="b/NEXT.tscn" id="2"]
[node name="N" instance=ExtResource("1")]
[node name="M" parent="." instance=ExtResource("2")])",
                               "NEXT", i == 0 ? "things/coin" : std::to_string(i - 1)));
    const Entity entity = load(replaced(level, "things/coin", "29"));
    EXPECT_EQ(ontic::read<Height>(scene, entity).value().y, 100);
}

TEST_F(GodotInstances, NoPathLeadsOutOfTheProjectOrToWhatIsNoFile) {
    const Folder outside;
    outside.write("coin.tscn", coin);
    std::filesystem::create_directory(project.path / "folder.tscn");
    const std::string beside = outside.path.filename().string() + "/coin.tscn";
    for (const std::string& path :
         {"res://../" + beside, "../../" + beside, "res://things/../../" + beside,
          (outside.path / "coin.tscn").generic_string(), std::string{"res://folder.tscn"}}) {
        load(replaced(level, "res://things/coin.tscn", path));
        EXPECT_EQ(scene.unread().size(), 1U) << path;
    }
}

TEST_F(GodotInstances, ARelativePathNamesTheSameFileFromAnotherFolder) {
    const std::string text = replaced(level, "res://", "../");
    load(text);
    const Folder outside;
    for (const auto& [path, expected] : {std::pair{project.path / "levels" / "copy.tscn", text},
                                         {outside.path / "backup.tscn", text},
                                         {project.path / "copy.tscn", level}}) {
        ASSERT_TRUE(ok(scene.save(path)));
        EXPECT_EQ(contents_of(path), expected) << path;
    }
}

TEST_F(GodotInstances, ScenesNestOnlySoDeep) {
    for (int i = 0; i != 64; ++i)
        project.write(std::to_string(i) + ".tscn",
                      "[gd_scene format=3]\n[ext_resource path=\"res://" +
                          (i == 0 ? "things/coin" : std::to_string(i - 1)) +
                          ".tscn\" id=\"1\"]\n[node name=\"N\" instance=ExtResource(\"1\")]");
    const Entity deepest = load(replaced(level, "things/coin", "62"));
    EXPECT_TRUE(ontic::has<Height>(scene, deepest));
    const Entity entity = load(replaced(level, "things/coin", "63"));
    EXPECT_TRUE(
        fails(ontic::set(scene, entity, Height{}), ErrorCode::invalid_argument, "64 scenes deep"));
}

} // namespace godot_instances_test
