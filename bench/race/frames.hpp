#pragma once

#include "rows.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

// Two frames of seven systems each. ../rust/src/frames.rs has the same for Bevy.

namespace bench {

/// Small systems over six components, all of which every entity has.
namespace frame {

struct Acceleration {
    float x, y, z;
};
struct Lifetime {
    float seconds;
};

/// Calls `spawn` with the components of entity `i`.
decltype(auto) with_components(std::size_t i, auto&& spawn) {
    return spawn(position_of(i), velocity_of(i), Acceleration{0, -0.25F, 0.125F}, health_of(i),
                 Burning{static_cast<std::int32_t>(i % 32)}, Lifetime{0});
}

inline constexpr auto accelerate = [](Velocity& by, const Acceleration& change) {
    by = {by.x + change.x, by.y + change.y, by.z + change.z};
};
inline constexpr auto drag = [](Velocity& by) {
    by = {by.x * 0.96875F, by.y * 0.96875F, by.z * 0.96875F};
};
inline constexpr auto move = [](Position& at, const Velocity& by) { advance(at, by); };
inline constexpr auto age = [](Lifetime& life) { life.seconds += 0.015625F; };
inline constexpr auto scorch = [](Health& health, const Burning& fire) { burn(health, fire); };
inline constexpr auto cool = [](Burning& fire) { fire.heat = std::max(fire.heat - 1, 0); };
inline constexpr auto regenerate = [](Health& health) {
    health.points = std::min(health.points + 2, 50'000);
};

/// Calls `add` with the systems, in order.
decltype(auto) with_systems(auto&& add) {
    return add(accelerate, drag, move, age, scorch, cool, regenerate);
}

/// A system that adds each entity to `all`.
inline auto digester(Digest& all) {
    return [&all](const Position& at, const Velocity& by, const Health& health, const Burning& fire,
                  const Lifetime& life) {
        all.add_numbers(at.x, at.y, at.z, by.x, by.y, by.z, health.points, fire.heat, life.seconds);
    };
}

} // namespace frame

/// In the manner of abeimler/ecs_benchmark: systems with branches and dice, a last one that draws,
/// and entities of which some lack a component or several.
namespace mixed {

struct Place {
    float x, y;
};
struct Heading {
    float x, y;
};
struct Mind {
    double clock;
    std::uint32_t dice;
    std::int32_t ticks;
    bool restless;
};
struct Role {
    std::uint8_t number; ///< Villager, monster or hero.
};
enum class Stage : std::uint8_t { rising, living, fallen };
struct Life {
    std::int32_t points, most;
    Stage stage;
};
struct Harm {
    std::int32_t attack, armour;
};
struct Glyph {
    std::uint8_t code;
};

inline constexpr float delta = 1.F / 64;

decltype(auto) with_components(std::size_t i, auto&& spawn) {
    const auto bits = static_cast<std::uint32_t>((i + 1) * 0x9e3779b97f4a7c15ULL >> 32U);
    const auto number = [&](unsigned shift, unsigned below) {
        return static_cast<std::int32_t>((bits >> shift) % below);
    };
    return spawn(Place{static_cast<float>(number(0, 400)), static_cast<float>(number(9, 300))},
                 Heading{1, 1}, Mind{0, bits | 1U, number(3, 10), false},
                 Role{static_cast<std::uint8_t>(number(5, 3))},
                 Life{number(7, 12), 4 + number(11, 12), Stage::rising},
                 Harm{number(13, 10), number(17, 6)}, Glyph{' '});
}

/// Calls `erase` with a value of each type that entity `i` is to lose: one entity in four loses
/// each of three, which makes eight archetypes.
void for_each_lacking(std::size_t i, auto&& erase) {
    const auto bits = static_cast<std::uint32_t>((i + 1) * 0xbf58476d1ce4e5b9ULL >> 40U);
    if (bits % 4 == 0) erase(Place{});
    if (bits / 4 % 4 == 0) erase(Heading{});
    if (bits / 16 % 4 == 0) erase(Mind{});
}

inline std::uint32_t roll(Mind& mind) {
    mind.dice ^= mind.dice << 13U;
    mind.dice ^= mind.dice >> 17U;
    mind.dice ^= mind.dice << 5U;
    return mind.dice;
}

inline constexpr auto walk = [](Place& at, const Heading& heading) {
    at = {at.x + heading.x * delta, at.y + heading.y * delta};
};
inline constexpr auto think = [](Mind& mind) {
    mind.ticks = (mind.ticks + 1) % 1'000'000;
    mind.clock += delta;
    mind.restless = !mind.restless;
    roll(mind);
};
inline constexpr auto turn = [](const Place& at, Heading& heading, Mind& mind) {
    if (mind.ticks % 10 != 0) return;
    const float far = static_cast<float>(roll(mind) % 17) - 7;
    const auto near = static_cast<float>(roll(mind) % 6);
    heading = at.x > at.y ? Heading{far, near} : Heading{near, far};
};
inline constexpr auto revive = [](Life& life) {
    if (life.stage == Stage::fallen) {
        life = {life.most, life.most, Stage::rising};
    } else {
        life.stage = life.points <= 0 ? Stage::fallen : Stage::living;
    }
};
inline constexpr auto wound = [](Life& life, const Harm& harm) {
    if (life.points > 0 && harm.attack > harm.armour)
        life.points = std::max(life.points - harm.attack + harm.armour, 0);
};
inline constexpr auto dress = [](Glyph& glyph, const Role& role, const Life& life) {
    switch (life.stage) {
    case Stage::rising:
        glyph.code = '^';
        break;
    case Stage::fallen:
        glyph.code = '+';
        break;
    case Stage::living:
        glyph.code = role.number == 0 ? 'v' : role.number == 1 ? 'm' : 'H';
        break;
    }
};

/// Glyphs are added up, so that the picture doesn't depend on the order of drawing.
struct Screen {
    static constexpr std::uint32_t width = 320;
    static constexpr std::uint32_t height = 240;

    auto drawer() {
        return [to = cells.data()](const Place& at, const Glyph& glyph) {
            const auto x = static_cast<std::uint32_t>(static_cast<std::int32_t>(at.x));
            const auto y = static_cast<std::uint32_t>(static_cast<std::int32_t>(at.y));
            if (x < width && y < height) to[y * width + x] += glyph.code;
        };
    }

    std::vector<std::uint16_t> cells = std::vector<std::uint16_t>(std::size_t{width} * height);
};

/// Calls `add` with the systems before the one that draws, in order.
decltype(auto) with_systems(auto&& add) { return add(walk, think, turn, revive, wound, dress); }

/// `run` is given systems, each of which it runs once.
std::uint64_t digest(const Screen& screen, auto&& run) {
    Digest all;
    for (std::size_t i = 0; i != screen.cells.size(); ++i) all.value += (i + 1) * screen.cells[i];
    run([&](const Place& at) { all.add_numbers(at.x, at.y); });
    run([&](const Heading& heading) { all.add_numbers(heading.x, heading.y, 0); });
    run([&](const Mind& mind) {
        all.add_numbers(mind.clock, mind.dice, mind.ticks, mind.restless);
    });
    run([&](const Life& life, const Glyph& glyph) {
        all.add_numbers(life.points, life.most, static_cast<int>(life.stage), glyph.code);
    });
    return all.value;
}

} // namespace mixed

/// Calls `use.template operator()<A...>()` with the parameter types of a system, less references.
template <class F>
decltype(auto) with_parameters(const F& /*system*/, auto&& use) {
    return [&]<class... A>(void (F::*)(A&...) const) -> decltype(auto) {
        return use.template operator()<A...>();
    }(&F::operator());
}

// The rows, for a driver with `add(components...)`, which gives an Id, `erase<C>(id)`, and
// `system(function)`, which gives a function that runs it.

template <class D>
auto in_turn(D& driver, auto... system) {
    return [... run = driver.system(system)]() mutable { (run(), ...); };
}

template <class D>
Round frame_row(std::size_t count) {
    D driver;
    for (std::size_t i = 0; i != count; ++i)
        frame::with_components(i, [&](auto... part) { driver.add(part...); });
    const double seconds =
        time_passes(frame::with_systems([&](auto... system) { return in_turn(driver, system...); }),
                    passes_for(count));
    Digest all;
    driver.system(frame::digester(all))();
    return {seconds, all.value};
}

template <class D>
Round mixed_frame_row(std::size_t count) {
    D driver;
    for (std::size_t i = 0; i != count; ++i) {
        const auto id =
            mixed::with_components(i, [&](auto... part) { return driver.add(part...); });
        mixed::for_each_lacking(i, [&]<class C>(C) { driver.template erase<C>(id); });
    }
    mixed::Screen screen;
    const double seconds = time_passes(mixed::with_systems([&](auto... system) {
                                           return in_turn(driver, system..., screen.drawer());
                                       }),
                                       passes_for(count));
    return {seconds, mixed::digest(screen, [&](auto system) { driver.system(system)(); })};
}

} // namespace bench
