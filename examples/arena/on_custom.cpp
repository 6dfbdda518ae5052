#include "../custom_ecs/adapter.hpp"
#include "run_on.hpp"

ontic::Result<arena::Outcome> arena::run_on_custom(const Settings& settings) {
    return run_on<textbook::Ecs>(settings);
}
