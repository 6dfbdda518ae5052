#include "files.hpp"
#include "support/results.hpp"

#include <ontic/adapters/godot.hpp>

#include <cstdlib>
#include <limits>

// Scenes that Godot's editor wrote, and Godot itself on scenes that Ontic wrote.

namespace godot_real_test {

using namespace test;
using namespace ontic::godot;
using ontic::Entity;
using ontic::ObjectName;

// The scenes are from godotengine/godot-demo-projects, and are not part of this repository.
TEST(Godot, TheEditorsScenesLoadAndAreSavedByteForByte) {
    const char* given = std::getenv("ONTIC_GODOT_SCENES");
    const std::filesystem::path folder =
        given != nullptr ? given : TEST_SOURCE_DIR "/../../../shared/data/godot";
    if (!std::filesystem::exists(folder))
        GTEST_SKIP() << "set ONTIC_GODOT_SCENES to the folder with them";
    const std::pair<const char*, std::size_t> scenes[] = {
        {"v2_pong", 21}, {"v2_mob", 4},   {"v2_level", 16},   {"v3_mob", 4},
        {"v3_cube", 3},  {"v3_game", 83}, {"v3_opponent", 4}, {"v4_level", 272}};
    const Folder scratch;
    for (const auto& [name, nodes] : scenes) {
        const std::filesystem::path path = (folder / name).replace_extension(".tscn");
        ontic::Result<Scene> scene = Scene::load(path);
        ASSERT_TRUE(ok(scene) && ok(scene->save(scratch.path / "copy.tscn")));
        EXPECT_EQ(scene->node_count(), nodes) << name;
        EXPECT_EQ(contents_of(scratch.path / "copy.tscn"), contents_of(path)) << name;

        ontic::each(*scene, [](Transform2D& flat) { flat.position.x += 1; });
        ontic::each(*scene, [](Transform3D& solid) { solid.origin.x += 1; });
        constexpr auto schema =
            ontic::schema<ObjectName, Transform2D, Transform3D, Sprite, Mesh, Body, Collider>();
        EXPECT_EQ(ontic::hash(Scene::parse(scene->text().value()).value(), schema),
                  ontic::hash(*scene, schema))
            << name;
    }
}

struct Note {
    std::string text;
    double low = 0;
};
struct Floor {
    ObjectName name;
    Transform2D transform;
    Body body = {Body::Motion::fixed};
    Collider collider = {Collider::Shape::box, {200, 20}};
};
struct Ball {
    ObjectName name;
    Transform2D transform;
    Body body;
    Collider collider;
    Sprite sprite;
    Note note;
    Entity target;
    int health = 0;
};
struct Crate {
    ObjectName name;
    Transform3D transform;
    Body body;
    Collider collider;
    Mesh mesh;
    Audio audio;
};
struct Flag {
    ObjectName name;
    Transform2D transform;
};

constexpr const char* script = R"gd(extends SceneTree
var scene
var frames = 0
func _init():
	scene = load("res://level.tscn").instance()
	root.add_child(scene)
func show(node):
	print("> ", str(scene.get_path_to(node)).c_escape(), " ", node.get_class())
	for child in node.get_children():
		show(child)
func _iteration(_delta):
	frames += 1
	if frames != 180:
		return false
	show(scene)
	var ball = scene.get_node("Ball")
	var crate = scene.get_node("Crate")
	print("> rests at ", round(ball.position.x), " ", round(ball.position.y), " with mass ", ball.mass)
	print("> ", ball.get_meta("health"), " ", ball.get_meta("ontic_kinds"), " ", ball.get_node(ball.get_meta("target")).name)
	print("> ", ball.get_meta("Note").text.to_utf8().hex_encode(), " ", ball.get_meta("Note").low == -INF)
	print("> ", ball.get_node("Sprite").texture.resource_path, " ", ball.get_node("Sprite").flip_h)
	print("> flag at ", scene.get_node("Floor").get_child(1).global_position)
	print("> crate at ", round(crate.translation.x), " ", crate.translation.y, " ", crate.get_node("MeshInstance").mesh.get_class())
	print("> ", crate.get_node("AudioStreamPlayer3D").stream.get_class(), " ", crate.get_node("AudioStreamPlayer3D").unit_db)
	print("> done")
	quit()
	return false
)gd";

TEST(Godot, RunsASceneThatOnticWrote) {
#ifndef TEST_GODOT
    GTEST_SKIP() << "godot3-server was not found";
#else
    const Folder project;
    std::ofstream{project.path / "project.godot"} << "config_version=4\n";
    std::ofstream{project.path / "report.gd"} << script;
    for (const char* type : {"ImageTexture", "CubeMesh", "AudioStreamSample"})
        std::ofstream{project.path / (std::string{type} + ".tres")}
            << "[gd_resource type=\"" << type << "\" format=2]\n[resource]\n";

    Scene scene{Format::v2};
    const Entity floor = *ontic::spawn_into(scene, Floor{{"Floor"}, {{0, 100}}});
    ontic::set_parent(scene, *ontic::spawn_into(scene, Flag{{"a\"]\n[node name"}, {{5, -1}}}),
                      floor)
        .value();
    ontic::spawn_into(scene,
                      Ball{{"Ball"},
                           {{30, 0}},
                           {Body::Motion::rigid, 2},
                           {Collider::Shape::round, {}, 10},
                           {"res://ImageTexture.tres", true},
                           {"\"]\n[\\\xc3\xa9\x01", -std::numeric_limits<double>::infinity()},
                           floor,
                           42})
        .value();
    ontic::spawn_into(scene, Crate{{"Crate"},
                                   {{0, 5, 0}},
                                   {Body::Motion::rigid, 1, 0, {1, 0, 0}},
                                   {},
                                   {"res://CubeMesh.tres"},
                                   {"res://AudioStreamSample.tres", -6}})
        .value();
    ASSERT_TRUE(ok(scene.save(project.path / "level.tscn")));

    // A script's fault may hang Godot or exit with 0, so its last line is what counts.
    const std::string folder = "'" + project.path.string() + "'";
    const std::string command = "HOME=" + folder +
                                " LANG=en_US.UTF-8 timeout 60 " TEST_GODOT " --path " + folder +
                                " --fixed-fps 60 -s report.gd >" + folder + "/log 2>&1";
    EXPECT_EQ(std::system(command.c_str()), 0);
    std::string report;
    std::ifstream log{project.path / "log"};
    for (std::string line; std::getline(log, line);) {
        if (line.starts_with("> ")) report += line.substr(2) + "\n";
    }
    EXPECT_EQ(report, R"(. Node
Floor StaticBody2D
Floor/CollisionShape2D CollisionShape2D
Floor/a_]\n[node name Node2D
Ball RigidBody2D
Ball/CollisionShape2D CollisionShape2D
Ball/Sprite Sprite
Crate RigidBody
Crate/CollisionShape CollisionShape
Crate/MeshInstance MeshInstance
Crate/AudioStreamPlayer3D AudioStreamPlayer3D
rests at 30 80 with mass 2
42 [Ball] Floor
225d0a5b5cc3a901 True
res://ImageTexture.tres True
flag at (5, 99)
crate at 3 5 CubeMesh
AudioStreamSample -6
done
)") << contents_of(project.path / "log");
#endif
}

} // namespace godot_real_test
