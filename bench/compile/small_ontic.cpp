// The least program that spawns and queries. The other small_*.cpp are the same program.

#include <ontic/ontic.hpp>

struct Position {
    float x, y;
};
struct Velocity {
    float x, y;
};
struct Mover {
    Position position;
    Velocity velocity;
};

int main() {
    ontic::World world;
    const ontic::Entity entity = world.spawn(Mover{{0, 0}, {1, 2}});
    ontic::each(world, [](Position& at, const Velocity& by) { at = {at.x + by.x, at.y + by.y}; });
    return world.find<Position>(entity)->y == 2 ? 0 : 1;
}
