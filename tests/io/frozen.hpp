#pragma once

#include <ontic/ontic.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

// The types of the fixtures named "choices", "legacy", "history" and "entt". None of them may
// change in what it means. The files of format 1 were written by the release 0.1.0, and have
// numbers for most of these enums and positions for these alternatives.

namespace frozen {

enum class Arm { sword = 1000, bow, rifle };
enum class Trait : std::uint8_t { none = 0, brave = 1, pyro = 2, greedy = 4 };
enum class Nameless : std::uint32_t { first = 987'654'321 };

struct Door;
struct Key;
template <class Owner>
struct Id {
    int number = 0;
    bool operator==(const Id&) const = default;
};

struct Gear {
    Arm arm = Arm::sword;
    Trait traits[3] = {};
    std::byte raw = {};
    bool operator==(const Gear&) const = default;
};

using Choice = std::variant<std::int32_t, std::int64_t, float, double, std::filesystem::path,
                            std::string, std::vector<std::int32_t>, std::vector<std::string>,
                            Id<Door>, Id<Key>, std::tuple<bool, Arm>>;

struct Soldier {
    Gear gear;
    std::map<Trait, Arm> issued;
    std::vector<Choice> choices;
    bool operator==(const Soldier&) const = default;
};

inline Soldier soldier() {
    return {{Arm::rifle, {Trait::pyro, Trait{3}, Trait{65}}, std::byte{200}},
            {{Trait{6}, Arm::bow}},
            {std::int32_t{1}, std::int64_t{2}, 3.F, 4., std::filesystem::path{"five"},
             std::string{"six"}, std::vector<std::int32_t>{}, std::vector<std::string>{},
             Id<Door>{9}, Id<Key>{10}, std::tuple{true, Arm::bow}}};
}

struct Mark {
    int number = 0;
    bool operator==(const Mark&) const = default;
};
namespace other {
struct Mark {
    int number = 0;
    bool operator==(const Mark&) const = default;
};
} // namespace other

/// What format 2 refuses to save.
struct Legacy {
    Nameless nameless = {};
    std::variant<Mark, other::Mark> mark;
    bool operator==(const Legacy&) const = default;
};
inline constexpr Legacy legacy = {Nameless::first, other::Mark{2}};

struct Team {
    int number = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};
struct Route {
    int length = 0;
};
struct Walker {
    int number = 0;
    Team team;
    ontic::Entity leader;
    Route route;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"route">(ontic::lazy([] { return Route{7}; })));
};

/// Each walker's number, team, leader's number and route's length, in the order of a query.
template <class B>
std::vector<std::array<int, 4>> walkers_in(B& backend) {
    using Number = ontic::Field<Walker, "number">;
    using Leader = ontic::Field<Walker, "leader">;
    std::vector<std::array<int, 4>> all;
    ontic::each(backend, [&](const Number& number, const Team& team, const Leader& leader,
                             const Route* route) {
        const Number* led_by = ontic::find<const Number>(backend, leader.value);
        all.push_back({number.value, team.number, led_by != nullptr ? led_by->value : -1,
                       route != nullptr ? route->length : -1});
    });
    return all;
}

} // namespace frozen
