#include <entt/entity/registry.hpp>

struct Position {
    float x, y;
};
struct Velocity {
    float x, y;
};

int main() {
    entt::registry registry;
    const entt::entity entity = registry.create();
    registry.emplace<Position>(entity, 0.F, 0.F);
    registry.emplace<Velocity>(entity, 1.F, 2.F);
    registry.view<Position, const Velocity>().each(
        [](Position& at, const Velocity& by) { at = {at.x + by.x, at.y + by.y}; });
    return registry.get<Position>(entity).y == 2 ? 0 : 1;
}
