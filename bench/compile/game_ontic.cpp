#include "game.hpp"

#include <ontic/ontic.hpp>

#define KIND(Name, A, B, C, D, E, F)                                                               \
    struct Name {                                                                                  \
        A a;                                                                                       \
        B b;                                                                                       \
        C c;                                                                                       \
        D d;                                                                                       \
        E e;                                                                                       \
        F f;                                                                                       \
    };
FOR_EACH_KIND(KIND)

#define SPAWN(Name, ...) world.spawn(Name{});
#define SYSTEM(A, B, C) schedule.add("step " #A, STEP(A, B, C)).parallel();

int main() {
    ontic::World world;
    FOR_EACH_KIND(SPAWN)
    ontic::Schedule schedule{world};
    FOR_EACH_SYSTEM(SYSTEM)
    return schedule.run(1) ? 0 : 1;
}
