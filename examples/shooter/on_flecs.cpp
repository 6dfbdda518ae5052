#include "game_on.hpp"

#include <ontic/adapters/flecs.hpp>

std::unique_ptr<shooter::Game> shooter::on_flecs() {
    return std::make_unique<GameOn<flecs::world>>();
}
