#include "unknown.hpp"

#include <ontic/ontic.hpp>

#include <gtest/gtest.h>

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <variant>

// The fields, members and enumerators that one version of a program has and another lacks.

namespace unknown_members_test {

using ontic::attributes;
using ontic::Entity;
using ontic::SaveFormat;
using ontic::World;
using test::both_formats;
using test::load_text;
using test::ok;
using test::saved;
using test::unknown::all_with;
using test::unknown::loaded;

using Health = ontic::Named<"health", int>;

namespace v1 {
enum class Hand { left, tail, right };
enum class Mood { calm = 0, brave = 1, sly = 2, pyro = 8 };
struct Item {
    std::string name;
    int curse = 0;
};
struct Stock {
    std::string name;
    int count = 0;
    int curse = 0;
};
struct Store {
    std::vector<Stock> stock;
};
struct Wand {
    int charge = 0;
};
struct Bag {
    std::vector<Item> items;
    std::map<std::string, Item> worn;
    std::optional<std::variant<int, Item>> held;
    std::shared_ptr<Item> relic;
    std::array<int, 3> slots = {};
};
struct Knight {
    int hp = 100;
    Bag bag;
};
struct Habits {
    Hand hand;
    std::set<Hand> hands;
    Mood mood;
    std::variant<int, Wand> tool;
    int tic;
};
} // namespace v1

namespace v2 {
enum class Hand { left, right };
enum class Mood { calm = 0, brave = 1, pyro = 8 };
struct Item {
    std::string name;
};
struct Stock {
    std::string name;
    int count = 0;
};
struct Store {
    std::vector<Stock> stock;
};
struct Bag {
    std::vector<Item> items;
    std::map<std::string, Item> worn;
    std::optional<std::variant<int, Item>> held;
    std::shared_ptr<Item> relic;
    std::array<int, 2> slots = {};
};
struct Knight {
    int health = 100;
    Bag bag;
};
struct Habits {
    Hand hand = Hand::right;
    std::set<Hand> hands;
    Mood mood = Mood::calm;
    std::variant<int, float> tool = 4;
    static constexpr auto ontic_attributes = attributes(ontic::retired<"tic">);
};
} // namespace v2

namespace v3 {
struct Knight {
    int health = 100;
    v1::Bag bag;
    static constexpr auto ontic_attributes = attributes(ontic::field<"health">(ontic::was<"hp">));
};
} // namespace v3

} // namespace unknown_members_test

template <>
inline constexpr auto ontic::attributes_of<unknown_members_test::v2::Hand> =
    attributes(retired<"tail">);
template <>
inline constexpr auto ontic::attributes_of<unknown_members_test::v2::Mood> =
    attributes(retired<"sly">);

namespace unknown_members_test {

TEST(Unknown, ALaterWasRecoversAFieldUnlessTheGameHasSetIt) {
    World old;
    for (int i = 0; i != 20; ++i) old.spawn(v1::Knight{i, {}});
    old.erase<ontic::Named<"hp", int>>(old.spawn(v1::Knight{}));
    for (const SaveFormat format : both_formats) {
        World world =
            loaded(ontic::schema<v2::Knight>(), saved(old, ontic::schema<v1::Knight>(), format));
        world.set(all_with<Health>(world).at(3), Health{55});
        World later =
            loaded(ontic::schema<v3::Knight>(), saved(world, ontic::schema<v2::Knight>(), format));
        const std::vector<Entity> knights = all_with<Health>(later);
        ASSERT_EQ(knights.size(), 20U);
        for (int i = 0; const Entity knight : knights) {
            EXPECT_EQ(later.find<Health>(knight)->value, i == 3 ? 55 : i);
            ++i;
        }
        EXPECT_EQ(saved(later, ontic::schema<v3::Knight>()).find("hp"), std::string::npos);
    }
}

TEST(Unknown, MembersFollowTheirElements) {
    World old;
    old.spawn(v1::Knight{1,
                         {{{"a", 1}, {"b", 2}, {"c", 3}, {"d", 4}, {"d", 5}, {"e", 6}, {"e", 6}},
                          {{"head", {"cap", 7}}},
                          v1::Item{"axe", 8},
                          std::make_shared<v1::Item>(v1::Item{"orb", 9}),
                          {1, 2, 3}}});
    for (const SaveFormat format : both_formats) {
        World world =
            loaded(ontic::schema<v2::Knight>(), saved(old, ontic::schema<v1::Knight>(), format));
        v2::Bag& bag = *world.find<v2::Bag>(all_with<v2::Bag>(world).at(0));
        bag.items = {{"c"}, {"new"}, {"a"}, {"d"}, {"e"}};
        bag.worn["head"].name = "hat";
        world.spawn(v2::Knight{1, {{}, {}, {}, bag.relic}});
        World later =
            loaded(ontic::schema<v3::Knight>(), saved(world, ontic::schema<v2::Knight>(), format));
        const v1::Bag& back = *later.find<v1::Bag>(all_with<v1::Bag>(later).at(0));
        std::vector<int> curses;
        curses.reserve(back.items.size());
        for (const v1::Item& item : back.items) curses.push_back(item.curse);
        EXPECT_EQ(curses, (std::vector{3, 0, 1, 0, 6}));
        EXPECT_EQ(back.worn.at("head").curse, 7);
        EXPECT_EQ(std::get<v1::Item>(*back.held).curse, 8);
        EXPECT_EQ(back.relic->curse, 9);
        EXPECT_EQ(back.slots[2], 3);
    }
}

TEST(Unknown, AnEditedElementKeepsItsMembersAndANewOneHasNone) {
    const std::string file = R"({"ontic": 2, "versions": {}, "next_id": 1, "entities": [
        {"id": 0, "components": {"Store": {"stock": [
            {"name": "a", "count": 1, "curse": 1}, {"name": "b", "count": 1, "curse": 2},
            {"name": "b", "count": 1, "curse": 3}, {"name": "c", "count": 1, "curse": 4}]}}}]})";
    const auto curses_after = [&](std::vector<v2::Stock> stock) {
        World world = loaded(ontic::schema<v2::Store>(), file);
        world.find<v2::Store>(all_with<v2::Store>(world).at(0))->stock = std::move(stock);
        World later = loaded(ontic::schema<v1::Store>(), saved(world, ontic::schema<v2::Store>()));
        std::vector<int> curses;
        for (const v1::Stock& one : later.find<v1::Store>(all_with<v1::Store>(later).at(0))->stock)
            curses.push_back(one.curse);
        return curses;
    };
    EXPECT_EQ(curses_after({{"a", 5}, {"b", 5}, {"b", 1}, {"c", 5}, {"d", 1}}),
              (std::vector{1, 2, 3, 4, 0}));
    EXPECT_EQ(curses_after({{"b", 1}, {"b", 1}, {"c", 9}}), (std::vector{2, 3, 4}));
    EXPECT_EQ(curses_after({{"d", 1}, {"b", 1}, {"b", 1}, {"c", 1}, {"a", 2}}),
              (std::vector{0, 2, 3, 4, 0}));
}

TEST(Unknown, RetiredMembersEnumeratorsAndAlternativesAreDropped) {
    World old;
    old.set(
        old.create(),
        v1::Habits{v1::Hand::tail, {v1::Hand::left, v1::Hand::tail}, v1::Mood{3}, v1::Wand{}, 1});
    constexpr auto schema = ontic::schema<v2::Habits>(ontic::retired<"Wand">);
    for (const SaveFormat format : both_formats) {
        World world;
        const auto report = load_text(
            world, schema, saved(old, ontic::schema<v1::Habits>(), format), {.strict = true});
        ASSERT_TRUE(ok(report));
        const v2::Habits& habits = *world.find<v2::Habits>(report->entities()[0]);
        EXPECT_EQ(habits.hand, v2::Hand::right);
        EXPECT_EQ(habits.hands, std::set{v2::Hand::left});
        EXPECT_EQ(habits.mood, v2::Mood::brave);
        EXPECT_EQ(std::get<int>(habits.tool), 4);
        EXPECT_EQ(saved(world, schema).find("tic\": 1"), std::string::npos);
    }
}

struct Heat {
    int kelvin = 0;
    static constexpr auto ontic_attributes() {
        struct Old {
            int celsius;
        };
        return attributes(ontic::version<2>,
                          ontic::upgrade<1>([](Old old) { return Heat{old.celsius + 273}; }));
    }
};
struct Forge {
    Heat heat;
    std::variant<int, short> fuel;
};
struct Smith {
    Forge forge;
};

TEST(Unknown, ValuesKeepTheirVersionsAndTheirFormat) {
    const std::string first = R"({"ontic": 1, "versions": {"Smith": 1}, "entities": [
        {"id": 0, "components": {"Heat": {"celsius": 1},
                                 "Forge": {"heat": {"celsius": 2}, "fuel": {"integer#2": 3}}}},
        {"id": 1, "kind": "Smith", "fields": {"forge": {"heat": {"celsius": 4}}}}]})";
    for (const SaveFormat format : both_formats) {
        std::string bytes = first;
        for (int round = 0; round != 2; ++round)
            bytes = saved(loaded(ontic::schema<Heat>(), bytes), ontic::schema<Heat>(), format);
        World world;
        const auto report = load_text(world, ontic::schema<Heat, Smith>(), bytes);
        ASSERT_TRUE(ok(report));
        EXPECT_EQ(world.find<Heat>(report->find(0))->kelvin, 274);
        EXPECT_EQ(world.find<Forge>(report->find(0))->heat.kelvin, 275);
        EXPECT_EQ(world.find<Forge>(report->find(0))->fuel.index(), 1U);
        EXPECT_EQ(world.find<Forge>(report->find(1))->heat.kelvin, 277);
    }
}

} // namespace unknown_members_test
