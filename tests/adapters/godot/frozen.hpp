#pragma once

#include <ontic/adapters/godot.hpp>
#include <ontic/ontic.hpp>

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// What the scenes in fixtures/ hold. Ontic 0.1.0 wrote them, and neither they nor these types
// may change. Each made_N.tscn is what `fill` makes.

namespace godot_frozen {

namespace godot = ontic::godot;

enum class Mood : std::uint8_t { calm, angry };
struct Stats {
    int life = 1;
    float speed = 1;
};
struct Diary {
    std::string text;
    std::string bytes;
    std::uint64_t huge = 0;
    double low = 0;
    Mood mood = {};
    std::optional<Stats> best;
    std::map<std::string, std::vector<int>> table;
    std::variant<int, std::string> either;
};
struct Asleep {};
struct Hero {
    ontic::ObjectName name;
    godot::Transform2D transform;
    godot::Body body;
    godot::Collider collider;
    godot::Sprite sprite;
    Diary diary;
    ontic::Entity target;
    int health = 0;
};
struct Crate {
    godot::Transform3D transform;
    godot::Mesh mesh;
    godot::Audio audio;
};
struct Badge {
    godot::Sprite sprite;
};

inline void fill(godot::Scene& scene) {
    const ontic::Entity crate =
        *ontic::spawn_into(scene, Crate{{{1, 2, 3}}, {"res://crate.obj"}, {"res://a.ogg", -3}});
    ontic::Entity last = crate;
    for (const char* name : {"Sir A.B.", "twin", "twin"}) {
        last = *ontic::spawn_into(scene, Hero{{name},
                                              {{10, -2.5F}, 0.5F, {2, 3}},
                                              {godot::Body::Motion::rigid, 2, 0.5F, {1, 2}},
                                              {godot::Collider::Shape::round, {1, 1, 1}, 4},
                                              {"res://hero.png", true},
                                              {"two\nlines \xc3\xa9",
                                               "\xff\x01",
                                               ~0ULL,
                                               -std::numeric_limits<double>::infinity(),
                                               Mood::angry,
                                               Stats{7, 0.1F},
                                               {{"k", {1, 2}}},
                                               "s"},
                                              last,
                                              42});
    }
    ontic::set(scene, last, Asleep{}).value();
    ontic::set_parent(scene, *ontic::spawn_into(scene, Badge{{"res://badge.png"}}), last).value();
}

} // namespace godot_frozen
