#include "game_on.hpp"

std::unique_ptr<shooter::Game> shooter::on_world() {
    return std::make_unique<GameOn<ontic::World>>();
}
