#pragma once

#include "vec.hpp"

#include <ontic/ontic.hpp>

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>

// What the game is made of. Nothing here knows where it is stored.

namespace shooter {

inline constexpr Vec field = {1280, 640};
inline constexpr unsigned steps_a_second = 60;

struct Place {
    Vec at;
    float radius = 20;
    float angle = 0;
};

struct Motion {
    Vec velocity;
    float spin = 0; ///< Without one, it faces where it goes.
};

enum class Shape : std::uint8_t { ring, spiral, ship, dart, star, hexagon, tile, streak };

/// A share: whatever looks alike is drawn in one call.
struct Look {
    Shape shape = Shape::ring;
    std::array<std::uint8_t, 3> colour = {255, 255, 255};

    auto operator<=>(const Look&) const = default;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};

struct Hit {
    unsigned damage = 1;
};

struct Scored {
    unsigned points = 0;
};

struct Health {
    unsigned left = 1;
};

inline ontic::ComponentUpdate take_hit(Health& health, const Hit& hit) {
    health.left -= std::min(health.left, hit.damage);
    return ontic::ComponentUpdate::modified;
}

struct Gun {
    float ready_in = 0; ///< In seconds.
};

struct Hunter {
    float speed = 100;
    unsigned points = 10;
};

struct Fuse {
    float left = 1; ///< In seconds.
};

/// A block is this many squares, of which `Place` is the top left one.
struct Tiles {
    std::uint8_t columns = 1, rows = 1;
};

struct Player {
    Place place = {.at = field * 0.5F};
    Motion motion;
    Look look = {Shape::ship, {90, 255, 200}};
    Health health = {10};
    Gun gun;

    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"health">(ontic::on<Hit>(take_hit)));
};

struct Enemy {
    Place place;
    Motion motion;
    Look look;
    Health health;
    Hunter hunter;

    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"health">(ontic::on<Hit>(take_hit)));
};

struct Bullet {
    Place place;
    Motion motion;
    Look look = {Shape::streak, {255, 220, 90}};
    Fuse fuse = {2};
};

struct Spark {
    Place place;
    Motion motion;
    Look look;
    Fuse fuse;
};

struct Block {
    Place place;
    Look look = {Shape::tile, {50, 90, 255}};
    Tiles tiles;
};

struct Brood {
    Enemy enemy;            ///< What comes out. A kind is a plain struct, so it can be a value too.
    float period = 3;       ///< In seconds, and one step at the least.
    std::uint8_t count = 1; ///< Grows with the waves, to 12 at most. 0 shuts the gate.
    std::uint8_t first_wave = 1;
};

struct Gate {
    Place place;
    Look look;
    Brood brood;
};

struct Rules {
    Vec start = field * 0.5F;
    float speed = 300;
    float bullet_speed = 760;
    float reload = 0.11F; ///< In seconds.
};

struct Score {
    std::uint64_t points = 0;
    std::uint32_t steps = 0; ///< The game's clock. A schedule's own isn't saved.

    [[nodiscard]] unsigned wave() const { return 1 + steps / (15 * steps_a_second); }
};

/// What is held down at the moment.
struct Controls {
    Vec move, aim;
    Vec pointer;
    bool fire_at_pointer = false;
};

inline constexpr auto level_schema = ontic::schema<Block, Gate, ontic::Resource<Rules>>();
inline constexpr auto schema =
    ontic::schema<Player, Enemy, Bullet, Spark, Block, Gate, ontic::Resource<Rules>,
                  ontic::Resource<Score>, ontic::Transient<ontic::Resource<Controls>>>();

} // namespace shooter
