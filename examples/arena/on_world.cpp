#include "rollback.hpp"
#include "run_on.hpp"

ontic::Result<arena::Outcome> arena::run_on_world(const Settings& settings) {
    return run_on<ontic::World>(settings);
}

ontic::Result<arena::Outcome> arena::run_with_rollback(const Settings& settings) {
    return run_on<ontic::World, Rollback>(settings);
}
