#include "run_on.hpp"

ontic::Result<arena::Outcome> arena::run_on_tables(const Settings& settings) {
    return run_on<ontic::Tables<Soldier, Archer, Knight, Healer>>(settings);
}
