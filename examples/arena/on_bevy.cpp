#include "run_on.hpp"

#include <ontic/adapters/bevy.hpp>

ontic::Result<arena::Outcome> arena::run_on_bevy(const Settings& settings) {
    return run_on<ontic::bevy::World>(settings);
}
