// For GCC 16 without -freflection, which would drop an annotation. Lists of attributes have to
// compile there, and with ANNOTATED this must not.

#include "listed.hpp"

#include <ontic/io.hpp>

// clang-format off
#ifdef ANNOTATED
struct Cached {
    [[=ontic::transient]] int cache = 0;
};
#endif
// clang-format on

struct Marked {
    int team = 0;
    float speed = 0;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"team">(ontic::share), ontic::field<"speed">(ontic::tracked));
};

static_assert(
    std::is_same_v<ontic::Field<Marked, "team">, ontic::Named<"team", int, ontic::share>>);

ontic::Result<void> save(ontic::World& world) {
    world.spawn(Marked{});
    return ontic::save(world, ontic::schema<Marked, game::Crate>(), "game.json");
}
