#include "run_on.hpp"

#include <ontic/adapters/flecs.hpp>

ontic::Result<arena::Outcome> arena::run_on_flecs(const Settings& settings) {
    return run_on<flecs::world>(settings);
}
