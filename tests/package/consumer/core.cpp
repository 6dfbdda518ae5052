// Runs each layer of ontic::ontic once, as a game would.

#include <ontic/ontic.hpp>
#include <ontic/version.hpp>

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>

static_assert(ONTIC_VERSION >= 100, "this game needs Ontic 0.1.0");

namespace {

struct Position {
    float x = 0;
};
struct Velocity {
    float x = 0;
};
struct Ship {
    Position position;
    std::optional<Velocity> velocity;
};
struct Arrived {
    float x = 0;
};

void expect(bool holds, const char* what) {
    if (holds) return;
    std::printf("failed: %s\n", what);
    std::exit(1);
}

/// The library throws here if it was itself built with exceptions, and else fails a check.
void expect_library_without_exceptions(const ontic::Result<void>& failure) {
    ontic::set_check_handler([](const char* message, const char* /*file*/, int /*line*/) {
        std::printf("checked: %s\n", message);
        std::exit(0);
    });
    failure.value();
    expect(false, "value() of a failure doesn't return");
}

} // namespace

int main() {
    ontic::World world;
    const ontic::Entity moving = world.spawn(Ship{{1}, Velocity{2}});
    const ontic::Entity moored = world.spawn(Ship{{2}, std::nullopt});
    expect(world.size() == 2 && !world.has<Velocity>(moored), "spawning");

    ontic::each(world, [](Position& at, const Velocity& by) { at.x += by.x; });
    float sum = 0;
    for (const auto [at] : ontic::query<const Position>(world)) sum += at.x;
    expect(sum == 5, "queries");

    ontic::Schedule schedule{world, {.threads = 2}};
    schedule
        .add("move",
             [](Position& at, const Velocity& by, ontic::Time time) { at.x += by.x * time.delta; })
        .parallel();
    schedule
        .add("arrive",
             [](ontic::Entity ship, const Position& at, ontic::Writer<Arrived> arrivals,
                ontic::Commands<Ship>& commands) {
                 if (at.x < 4) return;
                 arrivals.send(Arrived{at.x});
                 commands.destroy(ship);
                 commands.spawn(Ship{});
             })
        .after("move");
    float heard = 0;
    const ontic::Subscription listening =
        schedule.events().subscribe([&](const Arrived& arrived) { heard += arrived.x; });
    expect(schedule.run(0.5F).has_value(), "a schedule");
    expect(heard == 4, "events");
    expect(!world.alive(moving) && world.alive(moored) && world.size() == 2, "commands");

    const ontic::Result<void> refused = ontic::update_in(world, moving, Ship{});
    expect(!refused && refused.error().code() == ontic::ErrorCode::dead_entity, "an error's code");
    expect(refused.error().message().starts_with("update Ship"), "an error's message");

    std::puts("Ontic " ONTIC_VERSION_STRING " ran");
    if (!ONTIC_EXCEPTIONS) expect_library_without_exceptions(refused);
}
