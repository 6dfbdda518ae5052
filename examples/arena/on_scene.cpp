#include "run_on.hpp"

#include <ontic/adapters/scene.hpp>

ontic::Result<arena::Outcome> arena::run_on_scene(const Settings& settings) {
    return run_on<ontic::Scene>(settings);
}
