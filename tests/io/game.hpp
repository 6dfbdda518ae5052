#pragma once

#include <ontic/ontic.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// A small game that every backend can hold.

namespace saves {

struct Place {
    float x = 0;
    float y = 0;
};
struct Body {
    float mass = 1;
    bool asleep = false;
};
enum class Mood : std::uint8_t { calm, angry, afraid };
struct Team {
    int number = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};
struct Frozen {};
struct Score {
    std::uint64_t points = 0;
    ontic::Entity leader;
};
struct Gravity {
    float pull = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::global_share<ontic::linear>);
};

struct Player {
    Place place;
    int health = 100;
    std::string title = "nobody";
    std::optional<Body> body;
};

struct Monster {
    Place place;
    Mood mood = Mood::calm;
    Team team;
    ontic::Entity target;
    std::optional<Frozen> frozen;
};

using Health = ontic::Field<Player, "health">;
using Title = ontic::Field<Player, "title">;
using Target = ontic::Field<Monster, "target">;

inline constexpr auto schema =
    ontic::schema<Player, Monster, Frozen, Gravity, ontic::Parent, ontic::Resource<Score>>();

} // namespace saves
