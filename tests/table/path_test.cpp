#include "support/results.hpp"
#include "support/types.hpp"

#include <algorithm>
#include <deque>
#include <ranges>
#include <sstream>
#include <vector>

namespace path_test {

using namespace test;
using ontic::Entity;
using ontic::Table;

struct Vec2 {
    float x = 0, y = 0;
};
struct Body {
    Vec2 position;
    Vec2 velocity;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"position">(ontic::split));
};
struct Weapon {
    std::optional<int> ammo;
};
struct Monster {
    Body body;
    std::tuple<int, Vec2> home;
    std::optional<float> damage;
    std::optional<Weapon> weapon;
    bool awake = false;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::field<"body">(ontic::split));
};
/// The same paths by another route: nothing is split, and the fields are in another order.
struct Hero {
    std::optional<float> damage;
    struct Shape {
        Vec2 position;
    } body;
};

class Paths : public ::testing::Test {
protected:
    Table<Monster> monsters;
    Table<Hero, ontic::Arena> heroes;
    Entity armed = monsters.insert({{{1, 2}, {3, 4}}, {5, {6, 7}}, 8.F, Weapon{9}, true});
    Entity harmless = monsters.insert({{{10, 20}, {}}, {}, {}, Weapon{}, false});
    Entity hero = heroes.insert({2.F, {{100, 0}}});
};

TEST_F(Paths, ReachNestedColumnsMembersAndTuples) {
    const auto row =
        ontic::get<"@id", "body.position.y", "const body.velocity.x", "home.0", " const home.1.y ">(
            monsters, armed);
    ::testing::StaticAssertTypeEq<
        decltype(row),
        const std::optional<std::tuple<Entity, float&, const float&, int&, const float&>>>();
    EXPECT_EQ(row, std::tuple(armed, 2.F, 3.F, 5, 7.F));
    std::get<1>(*row) = 22;
    EXPECT_TRUE(std::ranges::equal(monsters.column<"body.position.y">(), std::vector{22.F, 20.F}));
    EXPECT_FALSE(ontic::get<"awake">(monsters, Entity{}));
}

TEST_F(Paths, AQuestionMarkSkipsEmptyOptionals) {
    EXPECT_FALSE(ontic::get<"damage?">(monsters, harmless));
    EXPECT_TRUE(ontic::get<"damage">(monsters, harmless));
    EXPECT_EQ(std::ranges::distance(ontic::query<"weapon?">(monsters)), 2);
    ontic::each<"weapon?.ammo?">(monsters, [](int& ammo) { ++ammo; });
    ontic::each_block<"weapon?.ammo?">(monsters, [](std::span<int> ammo) { ammo.back() *= 2; });
    EXPECT_EQ(*monsters.row(armed)->get<"weapon?.ammo?">(), 20);
    EXPECT_EQ(monsters.row(harmless)->get<"weapon?.ammo?">(), nullptr);
}

TEST_F(Paths, OneQuerySpansTablesOfDifferentKinds) {
    std::vector<std::pair<Entity, float>> seen;
    for (auto [id, x, damage] :
         ontic::query<"@id", "const body.position.x", "damage?">(monsters, heroes)) {
        seen.emplace_back(id, x);
        damage += 1;
    }
    EXPECT_EQ(seen, (decltype(seen){{armed, 1.F}, {hero, 100.F}}));
    float total = 0;
    ontic::each<"const damage?">(std::as_const(monsters), heroes,
                                 [&](float damage) { total += damage; });
    ontic::each_block<"const body.position.x">(monsters, heroes,
                                               [&](std::span<const float> xs) { total += xs[0]; });
    EXPECT_EQ(total, 9 + 3 + 1 + 100);
    ontic::each<"@id">(monsters, heroes, [&](Entity) { EXPECT_FALSE(heroes.insert({})); });
}

TEST_F(Paths, ASplitFieldIsReadAndWrittenAsAWhole) {
    ontic::each<"body.position", "const body.velocity">(
        monsters, [](Vec2& at, const Vec2& by) { at.x += by.x; });
    auto [body] = *ontic::get<"body">(monsters, armed);
    const Body whole = body;
    EXPECT_EQ(whole.position.x + whole.velocity.y, 4 + 4);
    body = Body{{7, 8}, {9, 10}};
    body.get<"position">() = Vec2{70, 80};
    std::get<0>(*ontic::get<"body">(monsters, harmless)) = body.value();
    ontic::each_block<"body">(monsters, [](std::span<Body> bodies) { bodies[0].velocity.x += 1; });
    const Monster gone = *monsters.remove(harmless);
    EXPECT_EQ(gone.body.position.y + gone.body.velocity.x, 90);
}

TEST_F(Paths, ResultsComeAsAUsersOwnView) {
    struct Threat {
        Entity id;
        const float& x;
        float& damage;
    };
    for (const Threat threat :
         ontic::query<Threat, "@id", "const body.position.x", "damage?">(monsters, heroes)) {
        threat.damage = threat.x;
    }
    ontic::each<Threat, "@id", "const body.position.x", "damage?">(
        heroes, [](Threat threat) { ++threat.damage; });
    const std::optional<Threat> found =
        ontic::get<Threat, "@id", "const body.position.x", "damage?">(heroes, hero);
    EXPECT_TRUE(found && found->id == hero && found->damage == 101);
}

TEST_F(Paths, ResultsAreStandardViews) {
    using Rows = decltype(ontic::query<"@id", "body">(monsters));
    static_assert(std::ranges::forward_range<Rows> && std::ranges::view<Rows> &&
                  std::ranges::common_range<Rows>);
    static_assert(std::ranges::forward_range<Table<Monster>> &&
                  std::ranges::forward_range<const Table<Monster>>);
    auto far = ontic::query<"const body.position.x">(monsters, heroes) | std::views::elements<0> |
               std::views::filter([](float x) { return x > 5; });
    EXPECT_TRUE(std::ranges::equal(far, std::vector{10.F, 100.F}));
}

TEST_F(Paths, ABoolColumnIsARealSpan) {
    const std::span<bool> awake = monsters.column<"awake">();
    awake[1] = true;
    EXPECT_TRUE(monsters.row(harmless)->value().awake);
}

TEST_F(Paths, RowsPrint) {
    std::ostringstream text;
    const Table<Monster>::ConstRow row = *monsters.row(harmless);
    text << row << ' ' << row.get<"body.position">();
    EXPECT_EQ(text.str(), "Monster{body: {position: {x: 10, y: 20}, velocity: {x: 0, y: 0}}, home: "
                          "(0, {x: 0, y: 0}), "
                          "damage: none, weapon: {ammo: none}, awake: false} Vec2{x: 10, y: 20}");
}

class Hidden {
public:
    explicit Hidden(int value) : value_(value) {}
    static constexpr auto ontic_attributes() {
        return ontic::attributes(ontic::members(ontic::member<"value">(&Hidden::value_)));
    }

private:
    int value_;
};

template <class T>
struct Pair {
    T first;
    T second;
};

TEST(Table, TakesTemplatesMoveOnlyFieldsAndListedMembers) {
    Table<Pair<std::unique_ptr<int>>> owners;
    const Entity id = owners.insert({std::make_unique<int>(1), std::make_unique<int>(2)});
    EXPECT_EQ(*owners.remove(id)->second, 2);
    static_assert(!std::is_copy_constructible_v<decltype(owners)>);

    Table<Pair<Hidden>> hidden;
    EXPECT_EQ(hidden.row(hidden.insert({Hidden{3}, Hidden{4}}))->get<"second.value">(), 4);
}

TEST(Table, AFlattenedFieldGoesByEitherName) {
    struct Outer {
        Pair<int> pair;
        char name[8];
        static constexpr auto ontic_attributes() {
            return ontic::attributes(ontic::field<"pair">(ontic::flatten));
        }
    };
    Table<Outer> table;
    const auto row = *table.row(table.insert({{1, 2}, "orc"}));
    EXPECT_EQ(&row.get<"second">(), table.column<"pair.second">().data());
    std::ostringstream text;
    text << row;
    EXPECT_EQ(text.str(), "Outer{pair: {first: 1, second: 2}, name: \"orc\"}");
}

TEST_F(Paths, OneRowIsNotAssignedAnother) {
    using Row = Table<Monster>::Row;
    static_assert(!std::is_assignable_v<Row&, Row> && !std::is_swappable_v<Row>);
    static_assert(!std::is_assignable_v<std::optional<Row>&, std::optional<Row>>);
    *monsters.row(armed) = monsters.row(harmless)->value();
    EXPECT_EQ(monsters.row(armed)->get<"body.position.x">(), 10);
}

TEST_F(Paths, AViewWritesASplitField) {
    struct Gathered {
        Vec2& at;
    };
    struct Proxied {
        Table<Monster>::Ref<"body.position"> at;
    };
    ontic::each<Gathered, "body.position">(monsters, [](Gathered view) { view.at.x += 1; });
    EXPECT_EQ(monsters.row(armed)->get<"body.position.x">(), 2);
    for (const Proxied view : ontic::query<Proxied, "body.position">(monsters))
        view.at = Vec2{7, 8};
    EXPECT_EQ(monsters.row(harmless)->get<"body.position.y">(), 8);
}

TEST_F(Paths, AGatheredFieldUndoesNoOtherWrite) {
    ontic::each<"@id", "body.position">(monsters, [&](Entity id, Vec2& at) {
        at.x = -1;
        monsters.row(id)->get<"body.position.y">() = -2;
    });
    const Vec2 at = monsters.row(armed)->get<"body.position">();
    EXPECT_EQ(std::pair(at.x, at.y), std::pair(-1.F, -2.F));
}

TEST_F(Paths, ASortKeyMayReferToAGatheredField) {
    ASSERT_TRUE(
        ok(monsters.sort_by<"body.position">([](const Vec2& at) { return std::tie(at.y, at.x); })));
    EXPECT_EQ(monsters.ids()[0], armed);
}

TEST_F(Paths, InsertingWhileWalkingTheIdsIsCaught) {
    for ([[maybe_unused]] const Entity id : monsters.ids())
        EXPECT_TRUE(fails(monsters.try_insert({}), ontic::ErrorCode::busy));
    EXPECT_EQ(std::span<const Entity>(monsters.ids()).size(), 2U);
}

struct Bag {
    std::deque<std::unique_ptr<int>> items;
    int count = 0;
};
struct Carrier {
    Bag bag;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::field<"bag">(ontic::split));
};

TEST(MoveOnly, AContainerThatClaimsToBeCopyableIsMoved) {
    Table<Carrier> from;
    from.insert({});
    ontic::each<"bag">(from, [](Bag& bag) { bag.items.push_back(std::make_unique<int>(3)); });
    EXPECT_EQ(*from.remove(from.ids()[0])->bag.items.at(0), 3);

    struct Owner {
        std::unique_ptr<int> held;
    };
    Table<Owner> first;
    Table<Owner> second;
    first.insert({std::make_unique<int>(4)});
    ASSERT_TRUE(ok(second.insert_range(first.drain())));
    EXPECT_EQ(*second.column<"held">()[0], 4);
}

} // namespace path_test
