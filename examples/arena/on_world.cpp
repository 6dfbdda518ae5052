#include "run_on.hpp"

ontic::Result<arena::Outcome> arena::run_on_world(const Settings& settings) {
    return run_on<ontic::World>(settings);
}
