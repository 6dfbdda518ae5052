// Built for a processor that can fuse a multiplication with an addition. Prints whether that
// happened in a query's loop.

#include <ontic/ontic.hpp>

#include <cstdio>

namespace {

struct Heading {
    double x, y;
};
struct Turn {
    double cosine, sine;
};
struct Speed {
    double value, drag, push;
};
struct Ship {
    Heading heading;
    Turn turn;
    Speed speed;
};

// Its square is 1 + 2^-29 + 2^-60. Rounding the product drops the last term, and fusing keeps it.
const volatile double near_one = 1 + 0x1p-30;

[[gnu::noinline]] int count_fused() {
    const double factor = near_one;
    const double rounded = 1 + 0x1p-29;
    ontic::World world;
    for (int i = 0; i != 100; ++i) {
        const Ship ship{{factor, rounded}, {factor, 1}, {factor, factor, -rounded}};
        if (!ontic::compose(ship).spawn_into(world)) return -1;
    }
    ontic::each(world, [](Heading& heading, const Turn& turn) {
        heading = {heading.x * turn.cosine - heading.y * turn.sine,
                   heading.x * turn.sine + heading.y * turn.cosine};
    });
    ontic::each(world, [](Speed& speed) { speed.value = speed.value * speed.drag + speed.push; });
    int fused = 0;
    ontic::each(world, [&](const Heading& heading, const Speed& speed) {
        fused += heading.x != 0 || speed.value != 0 ? 1 : 0;
    });
    return fused;
}

} // namespace

int main() {
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        std::printf("%d fused\n", count_fused());
    } else {
        std::puts("skipped: this processor can't fuse");
    }
}
