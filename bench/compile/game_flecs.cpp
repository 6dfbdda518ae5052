#include "game.hpp"

#include <flecs.h>

#define SPAWN(Name, A, B, C, D, E, F)                                                              \
    world.entity().set(A{}).set(B{}).set(C{}).set(D{}).set(E{}).set(F{});
#define SYSTEM(A, B, C)                                                                            \
    world.system<A, const B, const C>("step " #A).multi_threaded().each(STEP(A, B, C));

int main() {
    const flecs::world world;
    FOR_EACH_KIND(SPAWN)
    FOR_EACH_SYSTEM(SYSTEM)
    return world.progress(1) ? 0 : 1;
}
