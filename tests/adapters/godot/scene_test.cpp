#include "files.hpp"
#include "support/results.hpp"

#include <ontic/adapters/godot.hpp>

#include <array>
#include <limits>
#include <map>
#include <variant>

namespace godot_scene_test {
struct Place {
    float x = 0;
    float y = 0;
};
} // namespace godot_scene_test

template <>
struct ontic::godot::Conversion<godot_scene_test::Place> {
    using Native = Transform2D;
    static godot_scene_test::Place read(const Native& native) {
        return {native.position.x, native.position.y};
    }
    static void write(const godot_scene_test::Place& place, Native& native) {
        native.position = {place.x, place.y};
    }
};

namespace godot_scene_test {

using namespace test;
using namespace ontic::godot;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::ObjectName;

struct Stats {
    int life = 1;
    int mana = 5;
};
struct Hero {
    Place place;
    Stats stats;
    Entity target;
};
struct Picture {
    Sprite sprite;
    Transform2D transform;
};
struct Asleep {};

struct Designed : ::testing::Test {
    const std::string file = contents_of(godot_corpus / "format_2.tscn");
    Scene scene = Scene::parse(file, "level.tscn").value();
    const Entity hero = scene.find_node("Hero");
    const Entity look = scene.find_node("Hero/Look");
};

TEST_F(Designed, NodesAreEntitiesWithGodotsComponents) {
    EXPECT_EQ(scene.node_count(), 6U);
    EXPECT_EQ(ontic::parent_of(scene, look), hero);
    EXPECT_EQ(ontic::read<ObjectName>(scene, look)->value, "Look");
    EXPECT_EQ(ontic::find<Body>(scene, hero)->motion, Body::Motion::kinematic);
    EXPECT_EQ(ontic::find<Sprite>(scene, look)->texture, "res://hero.png");
    EXPECT_EQ(ontic::find<Collider>(scene, scene.find_node("Hero/Shape"))->size.y, 16);
    EXPECT_EQ(ontic::read<Place>(scene, hero)->x, 10);
    EXPECT_FALSE(ontic::has<Transform2D>(scene, scene.find_node("Clock")));
}

TEST_F(Designed, NodesBecomeTheKindsThatTheyFit) {
    ASSERT_TRUE(ok(scene.read_kinds<Hero, Picture>()));
    const Hero read = ontic::extract<Hero>(scene, hero).value();
    EXPECT_EQ(read.stats.life * 10 + read.stats.mana, 75);
    EXPECT_EQ(read.target, scene.find_node("Gate"));
    EXPECT_TRUE(ontic::has<ontic::Kind<Picture>>(scene, look) &&
                !ontic::has<ontic::Kind<Hero>>(scene, look));
    ontic::each(scene, [](Place&, Stats&) {});
    EXPECT_EQ(scene.text().value(), file);

    ontic::each(scene,
                [](Place& place, Stats& stats) { place.x = static_cast<float>(++stats.life); });
    EXPECT_EQ(scene.text().value(),
              replaced(replaced(file, "( 10,", "( 8,"), "\"life\": 7", "\"life\": 8"));
}

TEST_F(Designed, MetadataOfTheWrongTypeIsAnErrorThatChangesNothing) {
    scene = Scene::parse(replaced(file, "\"life\": 7", "\"life\": 1e40"), "level.tscn").value();
    EXPECT_TRUE(fails(scene.read_kinds<Picture, Hero>(), ErrorCode::invalid_argument,
                      "level.tscn:16: in the node Hero, Stats.life should be a whole number"));
    ontic::each(scene, [](ontic::With<ontic::Kind<Picture>>) { ADD_FAILURE(); });
}

TEST_F(Designed, ConnectionsAndPathsFollowARename) {
    ontic::set(scene, hero, ObjectName{"Knight"}).value();
    EXPECT_EQ(scene.text().value(), replaced(file, "\"Hero", "\"Knight"));
    ontic::set_parent(scene, look, scene.find_node("Gate")).value();
    EXPECT_NE(scene.text()->find("focus = NodePath(\"Gate/Look:position\")"), file.npos);
    ontic::remove_from(scene, hero).value();
    EXPECT_EQ(scene.text()->find("connection"), file.npos);
    EXPECT_EQ(Scene::parse(*scene.text()).value().node_count(), 4U);
}

TEST_F(Designed, AnEditTouchesOnlyItsOwnLines) {
    ontic::find<Sprite>(scene, look)->texture = "res://new.png";
    ontic::erase<Stats>(scene, hero).value();
    std::string expected = replaced(replaced(file, "load_steps=4", "load_steps=5"),
                                    "ExtResource( 1 )", "ExtResource( 3 )");
    expected = replaced(expected, "id=2]\n",
                        "id=2]\n\n[ext_resource type=\"Texture\" path=\"res://new.png\" id=3]\n");
    expected = replaced(
        expected,
        "\"Stats\": {\n\"life\": 7,\n\"marks\": PoolRealArray( 1, 2 ),\n\"lore\": \"kept\"\n},\n",
        "");
    EXPECT_EQ(scene.text().value(), expected);
}

TEST_F(Designed, WhatAClassHasNoRoomForGoesToAPartOrToMetadata) {
    const Entity clock = scene.find_node("Clock");
    ontic::set(scene, clock, Audio{"res://tick.wav"}).value();
    ontic::set(scene, clock, Place{3, 4}).value();
    ontic::erase<Transform2D>(scene, look).value();
    const Scene again = Scene::parse(scene.text().value()).value();
    EXPECT_NE(again.text()->find(
                  "[node name=\"AudioStreamPlayer\" type=\"AudioStreamPlayer\" parent=\"Clock\"]"),
              file.npos);
    EXPECT_EQ(again.node_count(), 7U);
    EXPECT_EQ(ontic::find<Audio>(again, again.find_node("Clock"))->stream, "res://tick.wav");
    EXPECT_EQ(ontic::read<Place>(again, again.find_node("Clock"))->y, 4);
    EXPECT_FALSE(ontic::has<Place>(again, again.find_node("Hero/Look")));
}

TEST(GodotScene, AnotherScenesNodeKeepsItsNameAndPlace) {
    const std::string file = contents_of(godot_corpus / "format_3.tscn");
    Scene scene = Scene::parse(file).value();
    const Entity lamp = scene.find_node("Ceiling/Hook/Lamp");
    EXPECT_TRUE(fails(ontic::set(scene, lamp, ObjectName{"Light"}), ErrorCode::unsupported,
                      "another scene's"));
    EXPECT_TRUE(
        fails(ontic::set_parent(scene, lamp, scene.find_node("Ball")), ErrorCode::unsupported));
    EXPECT_EQ(ontic::find<Collider>(scene, scene.find_node("Ball"))->radius, 0.5F);
    ontic::find<Transform3D>(scene, lamp)->origin.y = 0;
    EXPECT_EQ(scene.text().value(), replaced(file, "0, 3, 0) ; raised", "0, 0, 0) ; raised"));
}

struct Tint {
    float r = 0, g = 0, b = 0;
};
struct Orders {
    Entity target;
    Tint tint;
    std::vector<Stats> troops;
    std::map<std::string, int> purse;
    int speed = 0;
};
struct Gate {
    Place place;
};

const std::string squad = R"([gd_scene format=3]
[ext_resource type="PackedScene" path="res://p.tscn" id="1"]
[sub_resource type="CircleShape2D" id="2"]
custom_solver_bias = 0.5
[node name="Root" type="CollisionShape2D"]
shape = SubResource("2")
friends = Array[NodePath]([NodePath("P"), NodePath("%Unique")])
metadata/Orders = {"target": NodePath("P/Head"), "tint": Color(1, 0, 0, 0.5), "troops": [{"life": 1, "x": 1}], "purse": {"gold": 1}}
[node name="P" parent="." instance=ExtResource("1")]
metadata/ontic_kinds = ["Gate"]
[node name="Q" parent="." instance=ExtResource("1")]
rotation = 1.0
[node name="Look" type="Sprite2D" parent="."]
)";

TEST(GodotScene, AnEditKeepsWhatTheTypeCannotHold) {
    Scene scene = Scene::parse(squad).value();
    ASSERT_TRUE(ok(scene.read_components<Orders>()));
    ontic::each(scene, [](Orders& orders, Collider& collider) {
        orders.tint.g = 1;
        orders.troops.at(0).life += orders.purse.at("gold")++;
        collider.radius = 4;
    });
    const std::string text = scene.text().value();
    for (const char* part :
         {R"x(NodePath("P/Head"))x", "Color(1.0, 1.0, 0.0, 0.5)", "\"life\": 2,\n\"x\": 1",
          "{\n\"gold\": 2\n}", "custom_solver_bias = 0.5\nradius = 4.0"})
        EXPECT_NE(text.find(part), text.npos) << part << " in " << text;
}

TEST(GodotScene, PathsFollowARenameWhereverTheyAre) {
    Scene scene = Scene::parse(squad).value();
    ontic::set(scene, scene.find_node("P"), ObjectName{"R"}).value();
    EXPECT_EQ(scene.text().value(), replaced(replaced(squad, "\"P\"", "\"R\""), "\"P/", "\"R/"));
}

TEST(GodotScene, AKindsDefaultIsNotTakenForAnInstancesTransform) {
    Scene scene = Scene::parse(squad).value();
    ASSERT_TRUE(ok(scene.read_kinds<Gate>()));
    EXPECT_FALSE(ontic::has<Place>(scene, scene.find_node("P")));
    EXPECT_FALSE(ontic::has<Place>(scene, scene.find_node("Q")));
    EXPECT_EQ(scene.unread().size(), 2U);
    EXPECT_EQ(scene.text().value(), squad);
}

TEST(GodotScene, AShapeIsSavedOnlyWhereGodotWouldUseIt) {
    struct Plate {
        Sprite sprite;
        Collider collider;
    };
    Scene scene = Scene::parse(squad).value();
    ontic::spawn_into(scene, Plate{}).value();
    EXPECT_NE(scene.text()->find(R"(name="Plate" type="CollisionShape2D")"), squad.npos);
    ontic::set(scene, scene.find_node("Look"), Body{}).value();
    EXPECT_TRUE(fails(scene.text(), ErrorCode::unsupported, "no place for a Body"));
}

namespace game {
struct Transform2D {
    float x = 0;
};
struct Ship {
    Transform2D transform;
};
} // namespace game

TEST(GodotScene, AGamesOwnTransformIsNotGodots) {
    Scene scene;
    ontic::spawn_into(scene, game::Ship{{3}}).value();
    Scene again = Scene::parse(scene.text().value()).value();
    ASSERT_TRUE(ok(again.read_kinds<game::Ship>()));
    EXPECT_EQ(ontic::find<game::Transform2D>(again, again.find_node("Ship"))->x, 3);
    EXPECT_EQ(again.text().value(), scene.text().value());
}

enum class Mood : std::uint8_t { calm, angry };
struct Everything {
    std::string text;
    std::array<double, 4> reals = {};
    std::uint64_t huge = 0;
    std::int64_t low = 0;
    Mood mood = {};
    std::optional<Stats> maybe;
    std::map<std::string, std::vector<int>> table;
    std::variant<int, std::string> either;
    std::pair<bool, char> both;
    std::unique_ptr<Stats> owned;
};
struct Thing {
    ObjectName name;
    std::optional<Transform2D> flat;
    std::optional<Transform3D> solid;
    Body body;
    Sprite sprite;
    Audio audio;
    Collider collider;
    Everything everything;
    Entity target;
    int health = 0;
};
struct Prop {
    Mesh mesh;
};

TEST(GodotScene, WhatIsSavedLoadsWithAnEqualHashInEachFormat) {
    constexpr auto schema = ontic::schema<Thing, Prop, Asleep, ontic::Parent>();
    constexpr double infinity = std::numeric_limits<double>::infinity();
    for (const Format format : {Format::v2, Format::v3, Format::v4}) {
        Scene scene{format};
        Entity last = *ontic::spawn_into(scene, Prop{{"res://rock.obj"}});
        int i = 0;
        for (const std::string name : {"a\"]\n[node", "twin", "twin", "..", "\xff"}) {
            Thing thing{{name},
                        {},
                        {},
                        {Body::Motion(i % 3), 2, 0.5F, {1, 2}},
                        {"res://\"a\".png", true},
                        {"res://b.ogg", -3, true},
                        {},
                        {},
                        last,
                        ++i};
            if (i % 2 == 0) thing.flat = Transform2D{{1.1F, -0.F}, 7.038531e-26F, {2, 3}};
            if (i > 3) thing.solid = Transform3D{{1, 2, 3}};
            thing.everything = {name + std::string(i == 1 ? 1 : 0, '\0'),
                                {0.1, infinity, -infinity, 5e-324},
                                ~0ULL,
                                INT64_MIN,
                                Mood::angry,
                                Stats{2, 3},
                                {{"k", {1, 2}}},
                                "s",
                                {true, '\xfe'},
                                std::make_unique<Stats>()};
            const Entity made = *ontic::spawn_into(scene, std::move(thing));
            if (i > 3) ontic::set_parent(scene, made, last).value();
            last = made;
        }
        ontic::set(scene, last, Asleep{}).value();

        Scene again = Scene::parse(scene.text().value()).value();
        ASSERT_TRUE(ok(again.read_kinds<Thing, Prop>()) && ok(again.read_components<Asleep>()));
        EXPECT_EQ(again.format(), format);
        EXPECT_EQ(again.node_count(), 2 + 5 * 4U);
        EXPECT_EQ(ontic::hash(again, schema), ontic::hash(scene, schema)) << *scene.text();
        EXPECT_EQ(again.text().value(), scene.text().value());
    }
}

TEST(GodotScene, Godot4sClassesAndMetadataAreWritten) {
    struct Crate {
        Transform3D transform;
        Body body;
        Mesh mesh;
        Collider collider;
        int health = 3;
    };
    Scene scene;
    ontic::spawn_into(scene, Crate{{{0, 5, 0}}, {}, {"res://crate.obj"}, {}}).value();
    EXPECT_EQ(scene.text().value(), R"([gd_scene format=3]

[ext_resource type="Mesh" path="res://crate.obj" id="2_ontic"]

[sub_resource type="BoxShape3D" id="BoxShape3D_1"]
size = Vector3(1, 1, 1)

[node name="Scene" type="Node"]
metadata/ontic_root = true

[node name="Crate" type="RigidBody3D" parent="."]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 5, 0)
metadata/ontic_name = ["Crate", ""]
metadata/health = 3
metadata/ontic_kinds = ["Crate"]

[node name="CollisionShape3D" type="CollisionShape3D" parent="Crate"]
metadata/ontic_part = true
shape = SubResource("BoxShape3D_1")

[node name="MeshInstance3D" type="MeshInstance3D" parent="Crate"]
metadata/ontic_part = true
mesh = ExtResource("2_ontic")
)");
}

} // namespace godot_scene_test
