#pragma once

// Godot's text scenes as a backend: ontic::godot::Scene. See docs/godot.md.

#include <ontic/adapters/godot/adapter.hpp>
#include <ontic/adapters/godot/components.hpp>
#include <ontic/adapters/godot/reader.hpp>
#include <ontic/adapters/godot/scene.hpp>
