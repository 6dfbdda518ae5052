#pragma once

#include <ontic/ontic.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// A small game with one of each thing that the inspector shows.

namespace fleet {

struct Position {
    float x = 0;
    float y = 0;
};

struct Velocity {
    float x = 0;
    float y = 0;
};

struct Shield {
    std::uint8_t charge = 50;
};

struct Booster {
    float thrust = 2;
};

struct Paint {
    int color = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};

struct Gravity {
    float pull = 1;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::global_share<ontic::linear>);
};

struct Docked {};

struct Score {
    std::int64_t points = 0;
};

struct Hit {
    int damage;
};
struct Spotted {};

enum class Mood : std::uint8_t { patrolling, hunting, fleeing };

inline ontic::ComponentUpdate take_hit(int& health, const Hit& hit) {
    health -= hit.damage;
    return ontic::ComponentUpdate::modified;
}

inline bool is_low(int health) { return health < 20; }

struct Ship {
    std::string name;
    Position position = {};
    Velocity velocity = {};
    int health = 100;
    bool crippled = false;
    Mood mood = Mood::patrolling;
    ontic::Entity target = {};
    std::vector<int> cargo = {};
    std::uint64_t serial = 0;
    std::optional<Shield> shield = {};
    std::optional<Booster> booster = {};

    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"health">(ontic::on<Hit>(take_hit)),
                          ontic::field<"crippled">(ontic::computed<"health">(is_low)),
                          ontic::field<"mood">(ontic::state_machine(
                              ontic::transition<Spotted>(Mood::patrolling, Mood::hunting),
                              ontic::transition<Hit>(ontic::any_state, Mood::fleeing))),
                          ontic::field<"booster">(ontic::needs<Shield>));
};

struct Rock {
    Position position;
    Velocity velocity;
    int ore = 0;
    Paint paint = {};
};

inline constexpr auto schema = ontic::schema<Ship, Rock, Docked, Gravity, ontic::Resource<Score>>();

/// It means something in HTML, in JSON and in DOT.
inline constexpr const char* awkward = R"(<img src=x onerror="document.title='run'">\N &amp;)";

/// Only those with an odd number move.
inline Rock rock(std::size_t number) {
    const auto odd = static_cast<float>(number % 2);
    return {{static_cast<float>(number % 1000), 0},
            {0, odd},
            static_cast<int>(number),
            {static_cast<int>(number % 3)}};
}

/// Nothing in them changes a ship that stands still.
template <class B>
void add_systems(ontic::Schedule<B>& schedule) {
    schedule.add("drag", [](Velocity& velocity) { velocity.x *= 0.5F; }).parallel();
    schedule
        .add("move", [](Position& at,
                        const Velocity& velocity) { at = {at.x + velocity.x, at.y + velocity.y}; })
        .parallel();
    schedule
        .add("scuttle",
             [](ontic::Entity ship, const ontic::Field<Ship, "health">& health,
                ontic::Commands<>& commands) {
                 if (health.value <= 0) commands.destroy(ship);
             })
        .after("move");
    schedule.add(awkward, [](ontic::Resource<const Score>) {}).run_if([] { return false; });
}

} // namespace fleet
