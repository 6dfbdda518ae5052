#include "run_on.hpp"

#include <ontic/adapters/legion.hpp>

ontic::Result<arena::Outcome> arena::run_on_legion(const Settings& settings) {
    return run_on<ontic::legion::World>(settings);
}
