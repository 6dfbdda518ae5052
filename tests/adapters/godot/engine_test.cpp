#include "engine.hpp"
#include "support/results.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

// What Ontic reads and writes, against what Godot 3 and Godot 4 make of the same files.

namespace godot_engine_test {

using namespace test;
using namespace ontic::godot;
using ontic::Entity;
using ontic::ObjectName;
using Lines = std::vector<std::string>;

struct Marker {
    ObjectName name;
};

struct Godots : InGodot {};
INSTANTIATE_TEST_SUITE_P(Version, Godots, ::testing::Values(3, 4),
                         ::testing::PrintToStringParamName());

TEST_P(Godots, AClassHasATransformIfItsClassDatabaseSaysSo) {
    const Lines classes = run(R"gd(func main():
	for name in ClassDB.get_class_list():
		if ClassDB.is_parent_class(name, "Node"):
			var solid = ClassDB.is_parent_class(name, "Spatial") or ClassDB.is_parent_class(name, "Node3D")
			say(("3" if solid else "2" if ClassDB.is_parent_class(name, "Node2D") else "0") + str(name))
)gd");
    EXPECT_GT(classes.size(), 190U);
    std::string text = old() ? "[gd_scene format=2]" : "[gd_scene format=3]";
    text += "\n[node name=\"Root\" type=\"Node\"]\n";
    for (const std::string& line : classes)
        text += "[node name=\"" + line + "\" type=\"" + line.substr(1) + "\" parent=\".\"]\n";
    const Scene scene = Scene::parse(text).value();
    for (const std::string& line : classes) {
        EXPECT_EQ(ontic::has<Transform2D>(scene, scene.find_node(line)), line[0] == '2') << line;
        EXPECT_EQ(ontic::has<Transform3D>(scene, scene.find_node(line)), line[0] == '3') << line;
    }
}

const std::string list_transforms = R"gd(func main():
	var scene = open("level.tscn")
	show(scene, scene)
	scene.free()
func show(scene, node):
	var numbers = []
	if node is Node2D:
		numbers = [node.position.x, node.position.y, node.rotation, node.scale.x, node.scale.y]
	elif node.get("transform") != null:
		var t = node.transform
		for v in [t.origin, t.basis.x, t.basis.y, t.basis.z]:
			numbers += [v.x, v.y, v.z]
	var line = str(scene.get_path_to(node))
	for number in numbers:
		line += " " + str(number)
	say(line)
	for child in node.get_children():
		show(scene, child)
)gd";

std::vector<float> numbers_of(const Scene& scene, Entity entity) {
    if (const auto* flat = ontic::find<Transform2D>(scene, entity))
        return {flat->position.x, flat->position.y, flat->rotation, flat->scale.x, flat->scale.y};
    const auto* solid = ontic::find<Transform3D>(scene, entity);
    if (solid == nullptr) return {};
    const auto& [a, b, c] = solid->basis;
    const Vector3& at = solid->origin;
    return {at.x, at.y, at.z, a.x, b.x, c.x, a.y, b.y, c.y, a.z, b.z, c.z};
}

void expect_transforms(const Scene& scene, const Lines& report) {
    std::size_t compared = 0;
    for (const std::string& line : report) {
        std::istringstream words{line};
        std::string path;
        words >> path;
        const Entity entity = scene.find_node(path);
        if (!entity) continue; // it is only in another scene
        ++compared;
        const std::vector<float> theirs{std::istream_iterator<float>{words}, {}};
        const std::vector<float> ours = numbers_of(scene, entity);
        ASSERT_EQ(ours.size(), theirs.size()) << line;
        for (std::size_t i = 0; i != ours.size(); ++i)
            EXPECT_NEAR(ours[i], theirs[i], 1e-4) << i << " of " << line;
    }
    EXPECT_EQ(compared, scene.node_count());
}

TEST_P(Godots, ATransformIsReadAndEditedAsGodotHasIt) {
    write("base.tscn", R"([node name="Base" type="Node2D"]
position = Vector2(100, 100)
scale = Vector2(2, 2)
[node name="Arm" type="Node2D" parent="."]
position = Vector2(3, 4)
rotation = 0.5
[node name="Hand" type="Node3D" parent="Arm"]
transform = Transform3D(0, 0, 2, 0, 3, 0, -4, 0, 0, 1, 2, 3)
[node name="Panel" type="Control" parent="."]
)");
    write("middle.tscn", R"([ext_resource type="PackedScene" path="res://base.tscn" id=1]
[node name="Middle" instance=ExtResource(1)]
scale = Vector2(5, 6)
[node name="Arm" parent="." index="0"]
rotation = 0.25
)");
    std::string level = R"([ext_resource type="PackedScene" path="res://base.tscn" id=1]
[ext_resource type="PackedScene" path="middle.tscn" id=2]
[node name="Level" type="Node"]
[node name="Turned" parent="." instance=ExtResource(1)]
rotation = 1.0
[node name="Plain" parent="." instance=ExtResource(1)]
[node name="Typed" type="Node2D" parent="." instance=ExtResource(1)]
position = Vector2(0, -7)
[node name="Deep" parent="." instance=ExtResource(2)]
[node name="Arm" parent="Deep" index="0"]
scale = Vector2(7, 8)
[node name="Hand" parent="Deep/Arm" index="0"]
scale = Vector3(1, 1, 5)
[node name="Panel" parent="Deep" index="1"]
rotation = 1.0
)";
    int count = 0;
    const auto add = [&](const char* type, const std::string& first,
                         const std::string& second = "") {
        level += R"([node parent="." name="N)" + std::to_string(++count) + R"(" type=")" + type +
                 "\"]\n" + first + "\n" + second + "\n";
    };
    const std::string mirrored = "transform = Transform3D(0, 0, 2, 0, 3, 0, 4, 0, 0, 1, 2, 3)";
    add("Node2D", "rotation_degrees = 30");
    add("Node2D", "rotation = 1", "rotation_degrees = -45.5");
    add("Node2D", "transform = Transform2D(0, 2, -3, 0, 0, -7)");
    add("Node2D", "position = Vector2(1, 2)", "transform = Transform2D(0, 2, -3, 0, 4, 5)");
    add("Node3D", "position = Vector3(5, 0, 0)");
    add("Node3D", "rotation = Vector3(0.1, 0.2, 0.3)", "scale = Vector3(1, 2, 3)");
    add("Node3D", "scale = Vector3(-1, 2, 3)", "rotation_degrees = Vector3(10, 100, -30)");
    add("Node3D", mirrored, "rotation = Vector3(1, 0, 0)");
    add("Node3D", mirrored, "position = Vector3(5, 0, 0)");
    add("Node3D", "position = Vector3(5, 0, 0)", mirrored);
    if (!old()) {
        add("Node3D", "scale = Vector3(1, 2, 3)", "quaternion = Quaternion(0.1, 0.7, 0.5, 0.5)");
        add("Node3D", "basis = Basis(0, 0, 2, 0, 3, 0, -4, 0, 0)",
            "translation = Vector3(1, 1, 1)");
        for (const std::string order : {"0", "1", "3", "4", "5"})
            add("Node3D", "rotation_order = " + order, "rotation = Vector3(0.3, 0.5, 0.7)");
    }
    write("level.tscn", level);

    Scene scene = load("level.tscn");
    EXPECT_TRUE(scene.unread().empty());
    expect_transforms(scene, run(list_transforms));
    for (const bool turns : {false, true}) {
        ontic::each(scene, [&](Transform2D& flat) {
            flat.position.y += turns ? 0 : 7;
            if (turns) flat.rotation = 0;
        });
        ontic::each(scene,
                    [&](Transform3D& solid) { (turns ? solid.basis[0].y : solid.origin.y) += 7; });
        ASSERT_TRUE(ok(scene.save(project.path / "level.tscn")));
        expect_transforms(scene, run(list_transforms));
    }
}

TEST_P(Godots, SiblingsAreInTheOrderThatGodotGivesThem) {
    write("base.tscn", R"([node name="Base" type="Node"]
[node name="h0" type="Node" parent="."]
[node name="H1" type="Node" parent="."]
[node name="h3" type="Node" parent="."]
[node name="H4" type="Node" parent="."]
[node name="h5" type="Node" parent="."]
)");
    write("middle.tscn", R"([ext_resource type="PackedScene" path="res://base.tscn" id=1]
[node name="Middle" instance=ExtResource(1)]
[node name="h2" type="Node" parent="." index="2"]
)");
    const std::string head = R"([ext_resource type="PackedScene" path="res://middle.tscn" id=1]
[node name="Level" instance=ExtResource(1)]
)";
    const std::string by_editor = head + R"([node name="A" type="Node" parent="." index="0"]
[node name="H1" parent="." index="2"]
[node name="B" type="Node" parent="." index="4"]
[node name="C" type="Node" parent="." index="5"]
[node name="H4" parent="." index="7"]
[node name="D" type="Node" parent="." index="9"]
)";
    const std::string by_hand = head + R"([node name="H4" parent="." index="0"]
[node name="D" type="Node" parent="."]
[node name="C" type="Node" parent="." index="3"]
[node name="H1" parent="."]
[node name="B" type="Node" parent="." index="3"]
[node name="A" type="Node" parent="." index="0"]
)";
    constexpr unsigned rounds = 90;
    std::minstd_rand random{1}; // NOLINT(cert-msc32-c, cert-msc51-cpp)
    std::vector<std::pair<std::string, std::string>> expected; // the entities, and the untouched
    for (unsigned round = 0; round != rounds; ++round) {
        const std::string name = std::to_string(round) + ".tscn";
        write(name, round % 3 == 0 ? by_hand : by_editor);
        Scene scene =
            round % 3 == 2 ? Scene::parse(contents_of(project.path / name)).value() : load(name);
        const Entity root = scene.find_node(".");
        std::string untouched = "A h0 H1 h2 B C h3 H4 h5 D ";
        for (unsigned edit = 0; edit != round / 3 % 4; ++edit) {
            const std::string own(1, "ABCDE"[random() % 5]);
            if (untouched.find(own) != untouched.npos) untouched.erase(untouched.find(own), 2);
            Entity entity = scene.find_node(own);
            if (!entity) {
                entity = *ontic::spawn_into(scene, Marker{{own}});
            } else if (random() % 4 == 0) {
                ontic::remove_from(scene, entity).value();
                continue;
            }
            ontic::set_parent(scene, entity, root, random() % 7).value();
        }
        std::string entities;
        for (const Entity child : ontic::children(scene, root))
            entities += ontic::read<ObjectName>(scene, child)->value + " ";
        expected.emplace_back(entities, untouched);
        ASSERT_TRUE(ok(scene.save(project.path / name)));
    }
    const Lines report = run("func main():\n\tfor i in " + std::to_string(rounds) + R"gd(:
		var scene = open(str(i) + ".tscn")
		var line = ""
		for child in scene.get_children():
			line += str(child.name) + " "
		say(line)
		scene.free()
)gd");
    ASSERT_EQ(report.size(), rounds);
    for (std::size_t round = 0; round != rounds; ++round) {
        for (const std::string& order : {expected[round].first, expected[round].second}) {
            std::string found;
            std::istringstream names{report[round]};
            for (std::string name; names >> name;) {
                if (order.find(name) != order.npos) found += name + " ";
            }
            EXPECT_EQ(found, order)
                << contents_of(project.path / (std::to_string(round) + ".tscn"));
        }
    }
}

// Each node's process_priority tells which it is, whatever its name.
TEST_P(Godots, PathsLeadToTheSameNodesAfterRenamesAndMoves) {
    write("gun.tscn", R"([node name="Gun" type="Node"]
process_priority = 20
[node name="Sight" type="Node" parent="."]
unique_name_in_owner = true
process_priority = 21
)");
    const std::string walk =
        old() ? "anims/walk = SubResource(1)\n" : "libraries = {\"\": SubResource(4)}\n";
    const std::string paths =
        R"(NodePath("../Hero/Look:position"), NodePath("../Hero/../Twin"), NodePath("../Hero/Gun/Sight"))";
    write(
        "level.tscn",
        R"([ext_resource type="PackedScene" path="res://gun.tscn" id=1]
[sub_resource type="Animation" id=1]
tracks/0/type = "value"
tracks/0/path = NodePath("Look:position")
tracks/1/type = "value"
tracks/1/path = NodePath(".:process_priority")
[sub_resource type="ViewportTexture" id=2]
viewport_path = NodePath("Hero/View")
[sub_resource type="AnimationNodeBlend2" id=3]
filter_enabled = true
filters = ["Look:position"]
[sub_resource type="AnimationNodeBlendTree" id=6]
nodes/mix/node = SubResource(3)
)" + std::string{old() ? "" : R"([sub_resource type="AnimationLibrary" id=4]
_data = {"walk": SubResource(1)}
[sub_resource type="SceneReplicationConfig" id=5]
properties/0/path = NodePath("Look:position")
)"} + R"([node name="Level" type="Node"]
[node name="Hero" type="Node" parent="."]
unique_name_in_owner = true
process_priority = 1
[node name="Look" type="Sprite2D" parent="Hero"]
process_priority = 2
texture = SubResource(2)
[node name="View" type="SubViewport" parent="Hero"]
process_priority = 3
[node name="Gun" parent="Hero" instance=ExtResource(1)]
[node name="Tip" type="Node" parent="Hero/Gun/Sight"]
process_priority = 22
[node name="Player" type="AnimationPlayer" parent="Hero"]
process_priority = 4
)" + walk + R"([node name="Tree" type="AnimationTree" parent="."]
process_priority = 5
tree_root = SubResource(6)
anim_player = NodePath("../Hero/Player")
root_motion_track = NodePath("Look:position")
[node name="Twin" type="Node" parent="."]
process_priority = 6
[node name="Look" type="Node2D" parent="Twin"]
process_priority = 7
[node name="Player" type="AnimationPlayer" parent="Twin"]
process_priority = 8
)" + walk + R"([node name="Notes" type="Node" parent="."]
process_priority = 9
)" +
            (old()
                 ? "__meta__ = {\"paths\": [" + paths + "]}\n"
                 : "metadata/paths = [" + paths +
                       R"(, NodePath("%Hero/Look"), NodePath("%Hero/Gun/%Sight/Tip"), NodePath("../Twin/%Hero")]
[node name="Sync" type="MultiplayerSynchronizer" parent="Hero"]
process_priority = 10
replication_config = SubResource(5)
)"));
    const std::string script = R"gd(func main():
	var scene = open("level.tscn")
	show(scene, scene)
	scene.free()
func reach(user, from, path):
	var found = from.get_node_or_null(path)
	say(str(user.process_priority) + " finds " + (str(found.process_priority) if found else "nothing"))
func show(scene, node):
	if node is AnimationPlayer:
		for i in 2:
			reach(node, node.get_node(node.root_node), node.get_animation("walk").track_get_path(i))
	if node is AnimationTree:
		var player = node.get_node(node.anim_player)
		reach(node, player.get_node(player.root_node), NodePath(node.tree_root.get_node("mix").get("filters")[0]))
		reach(node, player.get_node(player.root_node), node.root_motion_track)
	if node.get("texture"):
		reach(node, scene, node.texture.viewport_path)
	if node.get("replication_config"):
		reach(node, node.get_node(node.root_path), node.replication_config.get_properties()[0])
	for path in node.get_meta("paths") if node.has_meta("paths") else []:
		reach(node, node, path)
	for child in node.get_children():
		show(scene, child)
)gd";
    const auto report = [&] {
        Lines lines = run(script);
        std::ranges::sort(lines);
        return lines;
    };
    const Lines before = report();
    EXPECT_EQ(before.size(), old() ? 10U : 14U);
    for (const std::string& line : before) EXPECT_FALSE(line.ends_with("nothing")) << line;

    Scene scene = load("level.tscn");
    for (const char* path :
         {"Hero/Look", "Hero/View", "Hero/Gun/Sight/Tip", "Hero/Gun", "Hero/Player", "Hero"}) {
        const Entity entity = scene.find_node(path);
        ontic::set(scene, entity, ObjectName{"New" + ontic::read<ObjectName>(scene, entity)->value})
            .value();
    }
    ASSERT_TRUE(ok(scene.save(project.path / "level.tscn")));
    EXPECT_EQ(report(), before) << *scene.text();

    for (const char* path :
         {"NewHero/NewLook", "NewHero/NewPlayer", "NewHero/Sync", "Notes", "NewHero"}) {
        if (const Entity entity = scene.find_node(path))
            ontic::set_parent(scene, entity, scene.find_node("Twin/Look")).value();
    }
    ontic::set_parent(scene, scene.find_node("."), *ontic::spawn_into(scene, Marker{{"Top"}}))
        .value();
    ASSERT_TRUE(ok(scene.save(project.path / "level.tscn")));
    EXPECT_EQ(report(), before) << *scene.text();
}

struct Bag {
    std::vector<int> counts;
    std::vector<std::uint8_t> bytes;
    std::vector<Vector2> points;
    std::vector<int> typed;
    std::map<std::string, int> purse;
};

TEST_P(Godots, AContainerKeepsItsTypeAndAnInstanceItsOtherMetadata) {
    write("base.tscn", std::string{"[node name=\"Base\" type=\"Node\"]\n"} +
                           (old() ? R"(__meta__ = {"other": 1, "Bag": {
"counts": PoolIntArray(1), "bytes": PoolByteArray(1, 2, 3), "points": PoolVector2Array(1, 2), "typed": [1], "purse": {"a": 1}}})"
                                  : R"(metadata/other = 1
metadata/Bag = {"counts": PackedInt32Array(1), "bytes": PackedByteArray("AQID"), "points": PackedVector2Array(1, 2),
"typed": Array[int]([1]), "purse": Dictionary[String, int]({"a": 1})})") +
                           "\n");
    write("level.tscn", R"([ext_resource type="PackedScene" path="res://base.tscn" id=1]
[node name="Level" instance=ExtResource(1)]
)");
    Scene scene = load("level.tscn");
    ASSERT_TRUE(ok(scene.read_components<Bag>()));
    Bag& bag = *ontic::find<Bag>(scene, scene.find_node("."));
    bag.counts.push_back(-5);
    bag.bytes.push_back(255);
    bag.points.push_back({3, 4.5F});
    bag.typed.push_back(2);
    bag.purse["b"] = 2;
    ASSERT_TRUE(ok(scene.save(project.path / "edited.tscn")));
    const Lines report = run(R"gd(func main():
	var before = open("level.tscn")
	var after = open("edited.tscn")
	var bag = after.get_meta("Bag")
	for key in bag:
		if typeof(bag[key]) != typeof(before.get_meta("Bag")[key]):
			say(key + " has changed")
	say(str(after.get_meta("other"), " ", bag.counts[1], " ", bag.bytes.hex_encode(), " ", bag.points[1].y, " ", bag.typed[1], " ", bag.purse.b))
)gd" +
                             std::string{old() ? ""
                                               : "\tif not (bag.typed.is_typed() and "
                                                 "bag.purse.is_typed()):\n\t\tsay(\"untyped\")\n"} +
                             "\tbefore.free()\n\tafter.free()\n");
    EXPECT_EQ(report, Lines{"1 -5 010203ff 4.5 2 2"});
}

struct Extremes {
    std::vector<double> wide;
    std::vector<float> narrow;
};

TEST_P(Godots, ANumberOutOfRangeIsAnInfinityOrZero) {
    const std::string numbers = "1e999, -1e999, 1e-999, -1e-999, 1e39, 1e-60, 1e300";
    const std::string value = "{\"wide\": [" + numbers + "], \"narrow\": " +
                              (old() ? "PoolRealArray(" : "PackedFloat32Array(") + numbers + ")}";
    write("level.tscn", "[node name=\"Level\" type=\"Node\"]\n" +
                            (old() ? "__meta__ = {\"Extremes\": " + value + "}"
                                   : "metadata/Extremes = " + value) +
                            "\n");
    Scene scene = load("level.tscn");
    ASSERT_TRUE(ok(scene.read_components<Extremes>()));
    const Extremes& read = *ontic::find<Extremes>(scene, scene.find_node("."));
    Lines ours;
    const auto describe = [&](auto x) {
        ours.emplace_back(x == 0 ? "zero" : !std::isinf(x) ? "finite" : x > 0 ? "high" : "low");
    };
    std::ranges::for_each(read.wide, describe);
    std::ranges::for_each(read.narrow, describe);
    EXPECT_EQ(ours.size(), 14U);
    EXPECT_EQ(ours, run(R"gd(func main():
	var scene = open("level.tscn")
	for key in ["wide", "narrow"]:
		for x in scene.get_meta("Extremes")[key]:
			say("zero" if x == 0.0 else "finite" if not is_inf(x) else "high" if x > 0.0 else "low")
	scene.free()
)gd"));
}

TEST_P(Godots, ANodeWhoseParentHasVanishedIsUnderTheRoot) {
    write("level.tscn", R"([node name="Level" type="Node"]
[node name="Hero" type="Node" parent="."]
[node name="Lost" type="Node" parent="Hero/Gone"]
[node name="Stale" parent="Hero"]
)");
    EXPECT_EQ(run(R"gd(func main():
	var scene = open("level.tscn")
	for child in scene.get_children():
		say(child.name)
	scene.free()
)gd"),
              (old() ? Lines{"Hero"} : Lines{"Hero", "Hero_Gone#Lost"})); // Godot 3.2 drops it
    const Scene scene = load("level.tscn");
    EXPECT_EQ(ontic::children(scene, scene.find_node(".")),
              (std::vector{scene.find_node("Hero"), scene.find_node("Hero/Gone/Lost")}));
}

} // namespace godot_engine_test
