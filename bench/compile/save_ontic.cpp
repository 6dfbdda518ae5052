// Only saves and loads a small game's schema.

#include <ontic/io.hpp>
#include <ontic/ontic.hpp>

#include <optional>
#include <string>
#include <vector>

struct Position {
    float x = 0, y = 0;
};
struct Velocity {
    float x = 0, y = 0;
};
struct Health {
    int points = 100, most = 100;
};
struct Target {
    ontic::Entity entity;
};
struct Bag {
    std::vector<std::string> items;
    int gold = 0;
};
struct Frozen {};
struct Score {
    int points = 0;
};

struct Player {
    Position position;
    Velocity velocity;
    Health health;
    Bag bag;
    std::string title;
};
struct Monster {
    Position position;
    Velocity velocity;
    Health health;
    std::optional<Target> target;
};
struct Bullet {
    Position position;
    Velocity velocity;
    float life = 1;
    ontic::Entity shooter;
};
struct Chest {
    Position position;
    Bag bag;
    bool locked = true;
};

int main() {
    constexpr auto schema =
        ontic::schema<Player, Monster, Bullet, Chest, Frozen, ontic::Resource<Score>>();
    ontic::World world;
    return ontic::save(world, schema, "game.json") && ontic::load(world, schema, "game.json") ? 0
                                                                                              : 1;
}
