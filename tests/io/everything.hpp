#pragma once

#include <ontic/ontic.hpp>

#include <array>
#include <bitset>
#include <chrono>
#include <complex>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <forward_list>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

// One of every sort of value. The fixtures format_1 and format_2 were saved from `fill`, so neither
// it nor these types may change in what they mean.

namespace everything {

enum class Colour : std::int16_t { dark = -3, red, green = 7, high = 1024, far = 12345 };
enum Plain { first, second };
enum class Switch : bool { off, on };

struct Point {
    float x = 0;
    double y = 0;
};

struct Numbers {
    bool flag = false;
    char letter = 0;
    std::int8_t tiny = 0;
    std::uint16_t small = 0;
    std::int64_t least = 0;
    std::uint64_t most = 0;
    Colour colours[4] = {};
    Plain plain = first;
    Switch toggle = Switch::off;
    std::array<Point, 2> points = {};
    ontic::Entity self;
};

struct Branch {
    int value = 0;
    std::vector<Branch> branches = {};
};

/// No default constructor, and nothing to see inside.
class Code {
public:
    explicit Code(int number) : number_(number) {}
    [[nodiscard]] int number() const { return number_; }

    static constexpr auto ontic_attributes() {
        return ontic::attributes(ontic::saved_as(
            [](const Code& code) { return "#" + std::to_string(code.number_); },
            [](const std::string& text) -> ontic::Result<Code> {
                if (text.size() < 2 || text.size() > 9 || text[0] != '#' ||
                    text.find_first_not_of("0123456789", 1) != std::string::npos)
                    return ontic::Error{ontic::ErrorCode::bad_format, "a code is like #12"};
                return Code{std::stoi(text.substr(1))};
            }));
    }

private:
    int number_;
};

class Hidden {
public:
    Hidden() = default;
    explicit Hidden(int secret) : secret_(secret) {}
    static constexpr auto ontic_attributes() {
        return ontic::attributes(ontic::members(ontic::member<"secret">(&Hidden::secret_)));
    }

private:
    int secret_ = 0;
};

struct Containers {
    std::string text;
    std::string bytes;
    std::u16string wide;
    std::vector<bool> bits;
    std::deque<std::string> queue;
    std::list<Point> list;
    std::forward_list<int> forward;
    std::set<int> set;
    std::unordered_set<std::string> names;
    std::map<std::string, std::optional<int>> by_name;
    std::unordered_map<int, Colour> by_number;
    std::multimap<std::string, int> many;
    std::map<ontic::Entity, int> threat;
    Branch tree;
};

struct Others {
    std::optional<std::optional<int>> twice[3] = {};
    std::variant<std::monostate, int, std::int64_t, std::string, Point> choices[5] = {};
    std::tuple<int, std::string, Point> tuple;
    std::pair<bool, float> pair;
    std::unique_ptr<Point> unique;
    std::shared_ptr<const int> shared;
    std::complex<double> complex;
    std::bitset<5> mask;
    std::chrono::milliseconds delay = {};
    std::filesystem::path path;
    std::vector<Code> codes;
    Hidden hidden;
};

struct Thing {
    Numbers numbers;
    Containers containers;
    Others others;
    Code code{0};
    float grid[2][2] = {};
    std::optional<ontic::Entity> link;
    std::vector<float> singles;
    std::vector<double> doubles;
};

struct Tag {};
struct Clock {
    std::uint32_t tick = 0;
};
struct Wind {
    float speed = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::global_share<ontic::linear>);
};

inline constexpr auto schema =
    ontic::schema<Thing, Tag, Wind, ontic::Parent, ontic::Resource<Clock>>();

} // namespace everything

template <>
inline constexpr auto ontic::attributes_of<everything::Colour> =
    ontic::attributes(ontic::enumerator<everything::Colour::far>);

namespace everything {

template <class T>
std::vector<T> awkward_numbers() {
    using Limits = std::numeric_limits<T>;
    return {T{0},
            -T{0},
            T{1},
            static_cast<T>(0.1),
            Limits::max(),
            Limits::lowest(),
            Limits::min(),
            Limits::denorm_min(),
            Limits::infinity(),
            -Limits::infinity(),
            Limits::quiet_NaN(),
            static_cast<T>(1e18)};
}

inline void fill(ontic::World& world) {
    const ontic::Entity plain = world.spawn(Thing{});
    const ontic::Entity linked = world.spawn(Thing{});
    world.set(linked, ontic::Field<Thing, "link">{});
    world.set(linked, Tag{});

    Thing thing;
    thing.numbers = {true,
                     '\xe9',
                     -128,
                     65535,
                     std::numeric_limits<std::int64_t>::min(),
                     ~std::uint64_t{0},
                     {Colour::dark, Colour::high, Colour::far, Colour{99}},
                     second,
                     Switch::on,
                     {{{1.5F, 0.1}, {-2, 1e300}}},
                     plain};
    thing.containers = {std::string{"a\"\\\n\0\x1f\xc3\xa9\xf0\x9f\x98\x80 // ,]", 18},
                        "\xff\xfe",
                        u"w\xd800",
                        {true, false, true},
                        {"", "b"},
                        {{1, 2}},
                        {1, 2, 3},
                        {3, 1},
                        {"x", "y", "z"},
                        {{"$some", 1}},
                        {{2, Colour::red}, {-1, Colour::green}},
                        {{"k", 2}, {"k", 1}},
                        {{plain, 1}, {linked, 2}},
                        {1, {{2}, {3, {{4}}}}}};
    thing.others.twice[1].emplace();
    thing.others.twice[2] = 5;
    thing.others.choices[1] = 1;
    thing.others.choices[2] = std::int64_t{1};
    thing.others.choices[3] = "three";
    thing.others.choices[4] = Point{4, 4};
    thing.others.tuple = {1, "two", {3, 3}};
    thing.others.pair = {true, 0.25F};
    thing.others.unique = std::make_unique<Point>(Point{6, 7});
    thing.others.shared = std::make_shared<int>(8);
    thing.others.complex = {1, -1};
    thing.others.mask = 0b10110;
    thing.others.delay = std::chrono::seconds{2};
    thing.others.path = "levels/one.json";
    thing.others.codes = {Code{1}, Code{22}};
    thing.others.hidden = Hidden{9};
    thing.code = Code{333};
    thing.grid[1][0] = 2;
    thing.link = plain;
    thing.singles = awkward_numbers<float>();
    thing.doubles = awkward_numbers<double>();
    const ontic::Entity full = world.spawn(std::move(thing));

    ontic::set_parent(world, full, plain).value();
    ontic::set_parent(world, linked, plain).value();
    ontic::set_resource(world, Clock{77}).value();
    world.set_share(Wind{1}).value();
    world.set_share(world.archetype_of(linked), Wind{2}).value();
    world.set_share(world.pool_of(full), Wind{3}).value();
}

} // namespace everything
