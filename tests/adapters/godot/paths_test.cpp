#include "files.hpp"
#include "support/results.hpp"

#include <ontic/adapters/godot.hpp>

// Node paths and names, as a save spells them and as `find_node` takes them.

namespace godot_paths_test {

using namespace test;
using namespace ontic::godot;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::ObjectName;

struct Aim {
    Entity target;
    Entity named;
    int shots = 0;
};
struct Label {
    ObjectName name;
};

const std::string armed = R"([gd_scene load_steps=4 format=3]
[sub_resource type="Animation" id="fire"]
tracks/0/path = NodePath("%Gun/Tip:position:x")
tracks/1/path = NodePath("Hero/Gun:remote_path")
tracks/1/keys = {"values": [NodePath("Tip")]}
tracks/2/path = NodePath("Missing:scale")
[sub_resource type="AnimationLibrary" id="library"]
_data = {&"fire": SubResource("fire")}
[sub_resource type="Resource" id="settings"]
muzzle = NodePath("Gun/Tip")
[node name="Level" type="Node"]
[node name="Hero" type="Node" parent="."]
settings = SubResource("settings")
outside = NodePath("../../Menu")
absolute = NodePath("/root/Level/Hero/Gun")
other = NodePath("/root/Other/Hero")
dotted = NodePath("./Gun")
metadata/Aim = {"target": NodePath("%Gun/Tip"), "named": "Gun", "shots": 1}
[node name="Gun" type="Node" parent="Hero"]
unique_name_in_owner = true
[node name="Tip" type="Node" parent="Hero/Gun"]
[node name="Player" type="AnimationPlayer" parent="."]
libraries = {&"": SubResource("library")}
[node name="Shield" type="Node" parent="."]
unique_name_in_owner = true
[connection signal="s" from="Player" to="Hero" method="m" binds= [NodePath("Gun/Tip")]]
)";

struct GodotPaths : ::testing::Test {
    void rename(std::string_view path, const char* name) {
        ontic::set(scene, scene.find_node(path), ObjectName{name}).value();
    }
    void expect_text(std::initializer_list<const char*> parts) const {
        const std::string text = scene.text().value();
        for (const char* part : parts)
            EXPECT_NE(text.find(part), text.npos) << part << " in " << text;
    }

    Scene scene = Scene::parse(armed).value();
};

TEST_F(GodotPaths, AUniqueNameIsAnEntity) {
    ASSERT_TRUE(ok(scene.read_components<Aim>()));
    const Entity tip = scene.find_node("Hero/Gun/Tip");
    EXPECT_TRUE(tip && scene.find_node("%Gun/Tip") == tip && !scene.find_node("%Hero"));
    EXPECT_EQ(ontic::find<Aim>(scene, scene.find_node("Hero"))->target, tip);
    EXPECT_EQ(scene.text().value(), armed);
}

TEST_F(GodotPaths, ARenameChangesOnlyThatStepOfEachPath) {
    rename("Hero/Gun/Tip", "End");
    EXPECT_EQ(scene.text().value(), replaced(armed, "Tip", "End"));
    rename("Hero/Gun", "Bow");
    expect_text({"%Bow/End:position:x", "\"Hero/Bow:remote_path", "muzzle = NodePath(\"Bow/End\")",
                 "/root/Level/Hero/Bow", "binds= [NodePath(\"Bow/End\")]"});
    rename("Hero", "Knight");
    rename(".", "Stage");
    expect_text({"/root/Stage/Knight/Bow", "/root/Other/Hero", "Missing:scale"});
}

TEST_F(GodotPaths, AComponentsPathKeepsItsSpelling) {
    ASSERT_TRUE(ok(scene.read_components<Aim>()));
    rename("Hero/Gun", "Bow");
    ++ontic::find<Aim>(scene, scene.find_node("Hero"))->shots;
    expect_text(
        {R"("target": NodePath("%Bow/Tip"))", R"("named": NodePath("Bow"))", "\"shots\": 2"});
}

TEST_F(GodotPaths, AMoveKeepsEachPathsStartAndTarget) {
    ontic::set_parent(scene, scene.find_node("Player"), scene.find_node("Hero")).value();
    ontic::set_parent(scene, scene.find_node("Hero"), scene.find_node("Shield")).value();
    expect_text({"root_node = NodePath(\"../../..\")", "\"Shield/Hero/Gun:remote_path",
                 "%Gun/Tip:position:x", "../../../Menu", "./Gun"});
    ontic::set_parent(scene, scene.find_node("%Gun/Tip"), scene.find_node(".")).value();
    expect_text({"NodePath(\"Tip:position:x\")", "[NodePath(\"../../../Tip\")]}"});
}

TEST_F(GodotPaths, TwoUniqueNodesNeverShareAName) {
    rename("Shield", "Gun");
    expect_text({R"([node name="Gun2" type="Node" parent="."])", "%Gun/Tip"});
    EXPECT_EQ(scene.find_node("%Gun"), scene.find_node("Hero/Gun"));
    EXPECT_TRUE(scene.find_node("Gun2") && !scene.find_node("Gun"));
}

TEST_F(GodotPaths, AResourceIsCopiedForAUserThatNeedsOtherPaths) {
    scene = Scene::parse(armed + R"([node name="Twin" type="Node" parent="."]
settings = SubResource("settings")
)")
                .value();
    rename("Hero", "Knight");
    expect_text({"load_steps=4"});
    rename("Knight/Gun", "Bow");
    expect_text({"load_steps=5", "id=\"settings\"]\nmuzzle = NodePath(\"Bow/Tip\")",
                 "id=\"Resource_1\"]\nmuzzle = NodePath(\"Gun/Tip\")",
                 "settings = SubResource(\"Resource_1\")"});
}

TEST_F(GodotPaths, APathInAnotherFileIsOverriddenOrStopsTheSave) {
    const Folder project;
    project.write("walk.tres", "[gd_resource type=\"Animation\" format=3]\n[resource]\n"
                               "tracks/0/path = NodePath(\"Hero:position\")\n");
    project.write("eye.tscn", "[gd_scene format=3]\n[node name=\"Eye\" type=\"Node\"]\n"
                              "watches = NodePath(\"../Door\")\n");
    scene = Scene::parse(R"([gd_scene format=3]
[ext_resource type="Animation" path="res://walk.tres" id="1"]
[ext_resource type="PackedScene" path="res://eye.tscn" id="2"]
[sub_resource type="AnimationLibrary" id="3"]
_data = {"walk": ExtResource("1")}
[node name="Level" type="Node"]
[node name="Hero" type="Node" parent="."]
[node name="Door" type="Node" parent="."]
[node name="Eye" parent="." instance=ExtResource("2")]
[node name="Player" type="AnimationPlayer" parent="."]
libraries/ = SubResource("3")
)",
                         "level.tscn", project.path)
                .value();
    rename("Door", "Gate");
    expect_text({"instance=ExtResource(\"2\")]\nwatches = NodePath(\"../Gate\")"});
    rename("Hero", "Knight");
    EXPECT_TRUE(fails(scene.text(), ErrorCode::unsupported,
                      "res://walk.tres:3 has the path Hero:position, which would be stale"));
}

TEST_F(GodotPaths, APathOutOfAnInstanceIsOverriddenOrStopsTheSave) {
    const Folder project;
    project.write("arm.tscn", R"([gd_scene format=3]
[sub_resource type="ViewportTexture" id="1"]
viewport_path = NodePath("Door")
[node name="Arm" type="Sprite2D" node_paths=PackedStringArray("many")]
texture = SubResource("1")
many = [NodePath("../Door")]
[node name="Remote" type="RemoteTransform2D" parent="."]
remote_path = NodePath("../../../Hero")
missing = NodePath("../../../Hero/None")
)");
    project.write("body.tscn", R"([gd_scene format=3]
[ext_resource path="res://arm.tscn" id="1"]
[node name="Body" type="Node"]
[node name="Arm" parent="." instance=ExtResource("1")]
)");
    project.write("player.tscn", R"([gd_scene format=3]
[sub_resource type="Animation" id="1"]
tracks/0/path = NodePath("Lamp:position")
tracks/1/path = NodePath("Door/None:position")
[node name="Player" type="AnimationPlayer"]
anims/a = SubResource("1")
)");
    project.write("rule.tres", "[gd_resource type=\"Resource\" format=3]\n[resource]\n"
                               "key = NodePath(\"Key\")\n");
    const auto renamed = [&](const char* path) {
        scene = Scene::parse(R"([gd_scene format=3]
[ext_resource path="res://arm.tscn" id="1"]
[ext_resource path="res://body.tscn" id="2"]
[ext_resource path="res://player.tscn" id="3"]
[ext_resource type="Resource" path="res://rule.tres" id="4"]
[node name="Level" type="Node"]
rule = ExtResource("4")
[node name="Hero" type="Node" parent="."]
[node name="Lamp" type="Node" parent="."]
[node name="Key" type="Node" parent="."]
[node name="Door" type="Node" parent="."]
[node name="Arm" parent="." instance=ExtResource("1")]
[node name="Body" parent="." instance=ExtResource("2")]
[node name="Player" parent="." instance=ExtResource("3")]
)",
                             "level.tscn", project.path)
                    .value();
        rename(path, "New");
        return scene.text();
    };
    for (const auto& [path, cause] : {std::pair{"Hero", "arm.tscn:8 has the path ../../../Hero,"},
                                      {"Lamp", "player.tscn:3 has the path Lamp:position"},
                                      {"Key", "rule.tres:3 has the path Key"}})
        EXPECT_TRUE(fails(renamed(path), ErrorCode::unsupported, cause));
    EXPECT_TRUE(ok(renamed("Body")));
    ASSERT_TRUE(ok(renamed("Door")));
    expect_text({"node_paths=PackedStringArray(\"many\")]\nmany = [NodePath(\"../New\")]"});
}

struct Squad {
    std::vector<Entity> members;
};

TEST_F(GodotPaths, APathToADestroyedNodeIsNotTakenForAnother) {
    scene = Scene::parse(armed + R"x([node name="Chief" type="Node" parent="."]
metadata/Squad = {"members": [NodePath("../Shield"), NodePath("Later")]})x")
                .value();
    ASSERT_TRUE(ok(scene.read_components<Squad>()));
    ontic::remove_from(scene, scene.find_node("Shield")).value();
    expect_text({R"([NodePath(""), NodePath("Later")])"});
}

TEST_F(GodotPaths, PathsThatWereTypedByHandFollow) {
    const std::string text = armed + R"([node name="Sight" type="RemoteTransform2D" parent="%Gun"]
remote_path = "../Tip"
root_node = "../Tip"
[connection signal="s" from="%Gun" to="." method="m"]
)";
    scene = Scene::parse(text).value();
    EXPECT_EQ(ontic::parent_of(scene, scene.find_node("Hero/Gun/Sight")), scene.find_node("%Gun"));
    EXPECT_EQ(scene.text().value(), text);
    rename("%Gun/Tip", "End");
    expect_text({"parent=\"%Gun\"]\nremote_path = \"../End\"\nroot_node = \"../Tip\""});
    rename("%Gun", "Bow");
    expect_text({R"("RemoteTransform2D" parent="Hero/Bow")", R"(from="Hero/Bow")"});
}

TEST_F(GodotPaths, ANodeLeavesAnUnlistedParentOnceItHasHadAnother) {
    scene =
        Scene::parse(armed + R"([node name="Cart" parent="." instance_placeholder="res://cart.tscn"]
[node name="Load" type="Node" parent="Cart/Bed"]
)")
            .value();
    const Entity load = scene.find_node("Cart/Bed/Load");
    ontic::set_parent(scene, load, scene.find_node("Cart"), 0).value();
    EXPECT_EQ(scene.find_node("Cart/Bed/Load"), load);
    for (const char* parent : {".", "Cart"})
        ontic::set_parent(scene, load, scene.find_node(parent)).value();
    EXPECT_TRUE(scene.find_node("Cart/Load") == load && !scene.find_node("Cart/Bed/Load"));
    expect_text({R"(name="Load" type="Node" parent="Cart")"});
}

TEST_F(GodotPaths, APathToADroppedOverrideStillFollows) {
    scene =
        Scene::parse(armed + R"([node name="Cart" parent="." instance_placeholder="res://cart.tscn"]
axle = NodePath("/root/Level/Cart/Wheel")
[node name="Wheel" parent="Cart"]
)")
            .value();
    ontic::remove_from(scene, scene.find_node("Cart/Wheel")).value();
    rename("Cart", "Van");
    expect_text({"/root/Level/Van/Wheel"});
}

TEST_F(GodotPaths, AVanishedParentIsKeptUntilTheNodeIsGivenAPlace) {
    const std::string text = armed + R"([node name="Lost" type="Node" parent="Hero/Gone"]
[node name="Child" type="Node" parent="Hero/Gone/Lost"]
)";
    scene = Scene::parse(text).value();
    EXPECT_EQ(scene.text().value(), text);
    ontic::set_parent(scene, scene.find_node("Hero/Gone/Lost"), scene.find_node("."), 0).value();
    expect_text(
        {R"(name="Lost" type="Node" parent=".")", R"(name="Child" type="Node" parent="Lost")"});
    EXPECT_TRUE(scene.find_node("Lost/Child"));
}

// An entity's number is in its metadata, so a saved scene tells where each one went.
TEST_F(GodotPaths, FindNodeAgreesWithASaveAfterAnyEdits) {
    const Folder project;
    project.write("cart.tscn", R"([gd_scene format=3]
[node name="Cart" type="Node"]
[node name="Hero" type="Node" parent="."]
[node name="Gun" type="Node" parent="Hero"]
unique_name_in_owner = true
)");
    const std::string crowded = replaced(armed, "[node name=\"Level\"",
                                         R"([ext_resource path="res://cart.tscn" id="1"]
[node name="Level")") + R"([node name="Label" parent="." instance=ExtResource("1")]
[node name="Gun2" type="Node" parent="Label/Hero"]
unique_name_in_owner = true
[node name="Label" type="Node" parent="Label/Hero"]
[node name="Label2" type="Node" parent="Label/Hero/Gun"]
)";
    const std::string starts[] = {
        armed, crowded, crowded, crowded + R"([node name="Gun3" type="Node" parent="Hero/Level"])"};
    const auto parse = [&](const std::string& text) {
        return Scene::parse(text, "level.tscn", project.path).value();
    };
    const char* const names[] = {"Gun", "Gun2", "Hero", "Label", "Sprite2D", "a.b", "a_b", ""};
    std::minstd_rand random{1}; // NOLINT(cert-msc32-c, cert-msc51-cpp)
    for (int step = 0; step != 160; ++step) {
        if (step % 20 == 0) scene = parse(starts[step / 20 % 4]);
        std::vector<Entity> all;
        ontic::each(scene, [&](Entity entity) { all.push_back(entity); });
        const ObjectName name{names[random() % std::size(names)]};
        const auto edit = all.empty() ? 0 : random() % 9;
        const Entity one =
            edit < 2 ? *ontic::spawn_into(scene, Label{name}) : all[random() % all.size()];
        if (edit == 2 || edit == 3) ontic::set(scene, one, name).value();
        if (edit == 4) ontic::set(scene, one, Audio{}).value();
        if (edit == 5 && step % 3 == 0) ontic::remove_from(scene, one).value();
        if (edit == 1 || edit > 5) ontic::set_parent(scene, one, all[random() % all.size()], 0);
        ontic::each(scene, [&](Entity entity) {
            ontic::set(scene, entity, Aim{{}, {}, static_cast<int>(entity.bits() % 1000)}).value();
        });

        Scene saved = parse(scene.text().value());
        ASSERT_TRUE(ok(saved.read_components<Aim>()));
        std::vector<std::string> paths = {".",       "%Gun",      "%Gun2",  "%Gun22",
                                          "%Gun3",   "%Hero",     "%Label", "%Node",
                                          "%Shield", "%Sprite2D", "%a_b",   "%a_b2"};
        for (std::size_t i = 0; i != paths.size(); ++i) {
            const Entity theirs = saved.find_node(paths[i]);
            const Entity ours = scene.find_node(paths[i]);
            ASSERT_EQ(bool{ours}, bool{theirs}) << paths[i] << " in " << *scene.text();
            if (ours) {
                ASSERT_EQ(ontic::find<Aim>(scene, ours)->shots,
                          ontic::find<Aim>(saved, theirs)->shots);
            }
            // These may be nodes that the file doesn't list.
            const bool passes = paths[i].ends_with("Label/Hero") ||
                                paths[i].ends_with("Label/Hero/Gun") || paths[i] == "./Hero/Level";
            if (!ours && i != 0 && !passes) continue;
            for (const char* next : {"Gun", "Gun2", "Gun22", "Gun3", "Hero", "Label", "Label2",
                                     "Level", "Sprite2D", "a.b", "a_b", "a_b2"})
                paths.push_back(paths[i] + "/" + next);
        }
    }
}

} // namespace godot_paths_test
