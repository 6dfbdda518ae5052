#pragma once

#include <ontic/adapters/bevy.hpp>
#include <ontic/adapters/legion.hpp>
#include <ontic/ontic.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

// What the Rust half of these tests has mirrors of, in src/*_mirrors.rs.

namespace rust_test {

struct Position {
    float x = 0;
    float y = 0;
};
struct Label {
    std::string text;
    int weight = 0;
};
struct Asleep {};
enum class Mood : std::uint8_t { calm, angry };

/// A share of the token, so that its count tells how many are alive.
struct Claim {
    std::unique_ptr<std::shared_ptr<int>> token;
};

struct Walker {
    Position position;
    int health = 100;
    std::optional<Label> label;
    std::optional<Claim> claim;
    ontic::Entity target;
};
using Health = ontic::Field<Walker, "health">;

struct alignas(32) Awkward {
    char type = 0;
    alignas(16) double self = 0;
    std::array<Position, 2> ends;
    std::int16_t grid[2][3] = {};
    std::optional<int> maybe;
    Asleep nothing;
    Mood mood = Mood::calm;
    bool last = false;
};

template <class Mirrors>
Mirrors mirrors() {
    return Mirrors{}.template kinds<Walker>().template components<Asleep, Mood, Awkward>();
}

} // namespace rust_test

// The functions of src/, which says what each does.
extern "C" {
ontic::bridge::Handle* host_create(bool bevy);
std::int64_t host_bevy(ontic::bridge::Handle* world, const char* action, std::uint64_t entity);
void host_bevy_clone(ontic::bridge::Handle* world, std::uint64_t entity,
                     void (*failed)(const char*, void*), void* context);
std::int64_t host_legion(ontic::bridge::Handle* world, const char* action, std::uint64_t entity);
void host_lend(bool bevy, int times, void (*call)(ontic::bridge::Handle*, void*), void* context,
               void (*failed)(const char*, void*));
}

namespace rust_test {

template <class World>
inline constexpr bool is_bevy = std::is_same_v<World, ontic::bevy::World>;

/// Has Rust do something to the world.
template <class World>
std::int64_t rust(World& world, const char* action, ontic::Entity entity = {}) {
    return (is_bevy<World> ? host_bevy : host_legion)(world.handle(), action, entity.bits());
}

} // namespace rust_test
