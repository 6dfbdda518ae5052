#include "game_on.hpp"

std::unique_ptr<shooter::Game> shooter::on_tables() {
    return std::make_unique<GameOn<ontic::Tables<Player, Enemy, Bullet, Spark, Block, Gate>>>();
}
