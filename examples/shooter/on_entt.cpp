#include "game_on.hpp"

#include <ontic/adapters/entt.hpp>

std::unique_ptr<shooter::Game> shooter::on_entt() {
    return std::make_unique<GameOn<entt::registry>>();
}
