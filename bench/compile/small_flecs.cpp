#include <flecs.h>

struct Position {
    float x, y;
};
struct Velocity {
    float x, y;
};

int main() {
    const flecs::world world;
    const flecs::entity entity = world.entity().set(Position{0, 0}).set(Velocity{1, 2});
    world.each([](Position& at, const Velocity& by) { at = {at.x + by.x, at.y + by.y}; });
    return entity.get<Position>().y == 2 ? 0 : 1;
}
