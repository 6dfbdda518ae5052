#include "engine.hpp"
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

constexpr const char* script = R"gd(var scene
func main():
	scene = open("level.tscn")
	root.add_child(scene)
	for _frame in 180:
		WAIT
	show(scene)
	var ball = scene.get_node("Ball")
	var crate = scene.get_node("Crate")
	var flag = scene.get_node("Floor").get_child(1)
	var sprite = ball.get_child(1)
	var sound = crate.get_child(2)
	say("rests at %d %d with mass %d" % [round(ball.position.x), round(ball.position.y), ball.mass])
	say(str(ball.get_meta("health"), " ", ball.get_meta("ontic_kinds")[0], " ", ball.get_node(ball.get_meta("target")).name))
	say(str(ball.get_meta("Note").text.UTF8().hex_encode(), " ", int(ball.get_meta("Note").low == -INF)))
	say(str(sprite.texture.resource_path, " ", int(sprite.flip_h)))
	say("flag at %d %d" % [flag.global_position.x, flag.global_position.y])
	say("crate at %d %d %s" % [round(crate.transform.origin.x), crate.transform.origin.y, crate.get_child(1).mesh.resource_path])
	say("%s %d" % [sound.stream.resource_path, sound.VOLUME])
	finish()
func show(node):
	say(str(str(scene.get_path_to(node)).c_escape(), " ", node.get_class()))
	for child in node.get_children():
		show(child)
)gd";

struct Running : InGodot {};
INSTANTIATE_TEST_SUITE_P(Version, Running, ::testing::Values(3, 4),
                         ::testing::PrintToStringParamName());

TEST_P(Running, GodotRunsASceneThatOnticWrote) {
    for (const auto& [name, type] : {std::pair{"look", "ImageTexture"},
                                     {"box", old() ? "CubeMesh" : "BoxMesh"},
                                     {"sound", old() ? "AudioStreamSample" : "AudioStreamWAV"}})
        project.write(std::string{name} + ".tres",
                      std::string{"[gd_resource type=\""} + type + "\" format=2]\n[resource]\n");

    Scene scene{format()};
    const Entity floor = *ontic::spawn_into(scene, Floor{{"Floor"}, {{0, 100}}});
    ontic::set_parent(scene, *ontic::spawn_into(scene, Flag{{"a\"]\n[node name"}, {{5, -1}}}),
                      floor)
        .value();
    ontic::spawn_into(scene,
                      Ball{{"Ball"},
                           {{30, 0}},
                           {Body::Motion::rigid, 2},
                           {Collider::Shape::round, {}, 10},
                           {"res://look.tres", true},
                           {"\"]\n[\\\xc3\xa9\x01", -std::numeric_limits<double>::infinity()},
                           floor,
                           42})
        .value();
    ontic::spawn_into(scene, Crate{{"Crate"},
                                   {{0, 5, 0}},
                                   {Body::Motion::rigid, 1, 0, {1, 0, 0}},
                                   {},
                                   {"res://box.tres"},
                                   {"res://sound.tres", -6}})
        .value();
    ASSERT_TRUE(ok(scene.save(project.path / "level.tscn")));

    std::string source =
        replaced(script, "WAIT", old() ? "yield(self, \"physics_frame\")" : "await physics_frame");
    source = replaced(source, "UTF8", old() ? "to_utf8" : "to_utf8_buffer");
    std::string report;
    for (const std::string& line :
         run(replaced(source, "VOLUME", old() ? "unit_db" : "volume_db"), false))
        report += line + "\n";
    EXPECT_EQ(report, R"(. Node
Floor StaticBody2D
Floor/CollisionShape2D CollisionShape2D
Floor/a_]\n[node name Node2D
Ball RigidBody2D
Ball/CollisionShape2D CollisionShape2D
)" +
                          std::string{old() ? R"(Ball/Sprite Sprite
Crate RigidBody
Crate/CollisionShape CollisionShape
Crate/MeshInstance MeshInstance
)"
                                            : R"(Ball/Sprite2D Sprite2D
Crate RigidBody3D
Crate/CollisionShape3D CollisionShape3D
Crate/MeshInstance3D MeshInstance3D
)"} + R"(Crate/AudioStreamPlayer3D AudioStreamPlayer3D
rests at 30 80 with mass 2
42 Ball Floor
225d0a5b5cc3a901 1
res://look.tres 1
flag at 5 99
crate at 3 5 res://box.tres
res://sound.tres -6
)") << contents_of(project.path / "log");
}

} // namespace godot_real_test
