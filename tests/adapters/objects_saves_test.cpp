#include "io/travel.hpp"

#include <ontic/adapters/godot.hpp>
#include <ontic/adapters/scene.hpp>

TEST(Saves, WorkOnAScene) {
    saves::check_saves<ontic::Scene>();
    saves::check_unlisted<ontic::Scene>();
}

TEST(Saves, WorkOnAGodotScene) {
    saves::check_saves<ontic::godot::Scene>();
    saves::check_unlisted<ontic::godot::Scene>();
}
