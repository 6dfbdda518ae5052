// The C++ half of the game. Only its two entry points know that the world is Bevy's.

#include "kinds.hpp"

#include <ontic/ontic.hpp>

namespace {

using Schedule = ontic::Schedule<ontic::bevy::World>;

void fall(Place& place, Velocity& velocity, ontic::Time time) {
    velocity.up -= 8 * time.delta;
    place.x += velocity.x * time.delta;
    place.height += velocity.up * time.delta;
}

ontic::Result<void> start(auto& backend) {
    ontic::Schedule schedule{backend};
    schedule.add("fall", fall);
    return ontic::spawn_into(backend, Ball{{"red"}, {0, 1}, {1, 0}})
        .and_then([&](auto) { return ontic::spawn_into(backend, Ball{{"blue"}, {0, 9}, {2, 0}}); })
        .and_then([&](auto) { return ontic::set_resource(backend, std::move(schedule)); });
}

} // namespace

extern "C" void game_start(ontic::bevy::Handle* handle) {
    ontic::bevy::borrow(handle, [](ontic::bevy::World& world) { return start(world); });
}

extern "C" void game_frame(ontic::bevy::Handle* handle, float seconds) {
    ontic::bevy::borrow(handle, [&](ontic::bevy::World& world) {
        return ontic::resource<Schedule>(world)->run(seconds);
    });
}
