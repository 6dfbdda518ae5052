// A bulk spawn in Bevy by `insert_by_ids`, which Bevy supports, against one by the bridge's own
// Bundle. The bridge takes the first route once its bundle types have run out.

#include "counted.hpp"
#include "workload.hpp"

#include <ontic/adapters/bevy.hpp>
#include <ontic/ontic.hpp>

#include <optional>

namespace {

using namespace bench;

struct Body {
    Position position;
    Velocity velocity;
    Health health;
};

template <int N>
struct Flag {};
struct Flagged {
    std::optional<Flag<0>> a;
    std::optional<Flag<1>> b;
    std::optional<Flag<2>> c;
    std::optional<Flag<3>> d;
    std::optional<Flag<4>> e;
};

struct Worlds {
    explicit Worlds(const char* /*work*/) {
        constexpr std::size_t rows = 10;
        ontic::spawn_n(used_up, 32 * rows, [](std::size_t i) {
            Flagged made;
            std::size_t bits = i / rows;
            const auto set = [&](auto&... flag) {
                ((bits % 2 != 0 ? void(flag.emplace()) : void(), bits /= 2), ...);
            };
            set(made.a, made.b, made.c, made.d, made.e);
            return made;
        }).value();
    }
    std::uint64_t hash(bool supported) const {
        return ontic::hash(supported ? used_up : fresh, ontic::schema<Body>());
    }

    ontic::bevy::World used_up;
    ontic::bevy::World fresh;
};

void spawn(ontic::bevy::World& world) {
    ontic::spawn_n(world, 100'000, [](std::size_t i) {
        return Body{position_of(i), velocity_of(i), health_of(i)};
    }).value();
}

constexpr Counted<Worlds> works[] = {
    {"spawn_bulk", [](Worlds& in) { spawn(in.used_up); }, [](Worlds& in) { spawn(in.fresh); }}};

} // namespace

int main(int count, char** arguments) { return run_counted<Worlds>(works, count, arguments); }
