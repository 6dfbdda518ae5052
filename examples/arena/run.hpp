#pragma once

#include <ontic/core/result.hpp>

#include <cstdint>

namespace arena {

struct Settings {
    std::uint32_t units = 100'000;
    std::uint32_t frames = 20;
    std::uint64_t seed = 1;
    std::uint8_t threads = 1;
};

struct Outcome {
    double milliseconds_a_frame = 0;
    std::uint64_t deaths = 0;
    std::uint64_t hash = 0;
};

// One source file each, so that they compile side by side.
ontic::Result<Outcome> run_on_world(const Settings& settings);
ontic::Result<Outcome> run_with_rollback(const Settings& settings);
ontic::Result<Outcome> run_on_tables(const Settings& settings);
ontic::Result<Outcome> run_on_entt(const Settings& settings);
ontic::Result<Outcome> run_on_flecs(const Settings& settings);
ontic::Result<Outcome> run_on_bevy(const Settings& settings);
ontic::Result<Outcome> run_on_legion(const Settings& settings);
ontic::Result<Outcome> run_on_scene(const Settings& settings);
ontic::Result<Outcome> run_on_custom(const Settings& settings);

} // namespace arena
