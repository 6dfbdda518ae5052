#include "run_on.hpp"

#include <ontic/adapters/entt.hpp>

ontic::Result<arena::Outcome> arena::run_on_entt(const Settings& settings) {
    return run_on<entt::registry>(settings);
}
