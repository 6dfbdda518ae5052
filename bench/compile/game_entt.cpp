#include "game.hpp"

#include <entt/entity/registry.hpp>

template <class... C>
void spawn(entt::registry& registry) {
    const entt::entity entity = registry.create();
    (registry.emplace<C>(entity), ...);
}

#define SPAWN(Name, ...) spawn<__VA_ARGS__>(registry);
#define SYSTEM(A, B, C) registry.view<A, const B, const C>().each(STEP(A, B, C));

int main() {
    entt::registry registry;
    FOR_EACH_KIND(SPAWN)
    FOR_EACH_SYSTEM(SYSTEM)
}
