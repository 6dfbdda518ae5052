#include "game.hpp"
#include "support.hpp"

#include <mutex>

namespace scopes_test {

using namespace saves;
using namespace test;
using ontic::Entity;
using ontic::ErrorCode;

Monster of_team(int number) {
    Monster monster;
    monster.team = {number};
    return monster;
}

TEST(SavedShares, ComeBackAtEveryScope) {
    ontic::World from;
    const Entity red = from.spawn(of_team(1));
    from.spawn(of_team(1));
    const Entity blue = from.spawn(of_team(2));
    const Entity player = from.spawn(Player{});
    from.set_share(Gravity{1}).value();
    from.set_share(Team{9}).value();
    from.set_share(from.archetype_of(blue), Gravity{2}).value();
    from.set_share(from.pool_of(red), Gravity{3}).value();
    from.set_share(from.pool_of(player), Team{4}).value();
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World to;
        const auto report = load_text(to, schema, saved(from, schema, format));
        ASSERT_TRUE(ok(report));
        EXPECT_TRUE(report->notes().empty());
        EXPECT_EQ(ontic::hash(to, schema), ontic::hash(from, schema));
        std::vector<std::pair<int, float>> seen;
        ontic::each(to, [&](const Place&, const Team& team, const Gravity& gravity) {
            seen.emplace_back(team.number, gravity.pull);
        });
        EXPECT_EQ(seen, (std::vector<std::pair<int, float>>{{1, 3}, {1, 3}, {2, 2}, {4, 1}}));

        ontic::Tables<Player, Monster> tables;
        EXPECT_TRUE(fails(load_text(tables, schema, saved(from, schema, format)),
                          ErrorCode::unsupported,
                          "only a World can hold a share of a pool or an archetype"));
    }
}

TEST(SavedShares, ThoseOfAnEmptyPoolOrArchetypeWaitForTheNextEntity) {
    ontic::World from;
    const Entity monster = from.spawn(of_team(5));
    const Entity player = from.spawn(Player{});
    from.set(player, Frozen{});
    from.erase<Title>(player);
    from.set_share(from.pool_of(monster), Gravity{1}).value();
    from.set_share(from.archetype_of(player), Gravity{2}).value();
    from.destroy(monster);
    from.destroy(player);
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World to;
        const auto report = load_text(to, schema, saved(from, schema, format));
        ASSERT_TRUE(ok(report));
        EXPECT_TRUE(report->notes().empty());
        EXPECT_EQ(to.size(), 0U);
        EXPECT_TRUE(sound(to));
        EXPECT_EQ(to.find_share<Gravity>(to.spawn(of_team(5)))->pull, 1);
        EXPECT_EQ(to.find_share<Gravity>(to.spawn(of_team(6))), nullptr);
        const Entity again = to.spawn(Player{});
        to.set(again, Frozen{});
        EXPECT_EQ(to.find_share<Gravity>(again), nullptr);
        to.erase<Title>(again);
        EXPECT_EQ(to.find_share<Gravity>(again)->pull, 2);
    }
}

struct Selected {};

TEST(SavedShares, PlacesThatALoadJoinsAreReported) {
    constexpr auto listed = ontic::schema<Player, Gravity, ontic::Transient<Selected>>();
    ontic::World from;
    from.spawn(Player{});
    const Entity selected = from.spawn(Player{});
    from.set(selected, Selected{});
    from.set_share(from.archetype_of(selected), Gravity{2}).value();
    ontic::World to;
    const auto report = load_text(to, listed, saved(from, listed));
    ASSERT_TRUE(ok(report));
    EXPECT_EQ(notes_of(*report), std::vector<std::string>{"not_understood Gravity 1"});

    ontic::World strict;
    EXPECT_TRUE(fails(load_text(strict, listed, saved(from, listed), {.strict = true}),
                      ErrorCode::bad_format, "different pools"));
    EXPECT_EQ(strict.size(), 0U);
}

struct Ledger {
    int total = 0;
    std::mutex mutex;
    static constexpr auto ontic_attributes() {
        return ontic::attributes(ontic::global_share<ontic::quantum>,
                                 ontic::members(ontic::member<"total">(&Ledger::total)),
                                 ontic::rest_transient);
    }
};

TEST(SavedShares, OneThatCannotBeMovedIsReadInPlace) {
    constexpr auto listed = ontic::schema<Ledger>();
    ontic::World world;
    ASSERT_TRUE(
        ok(load_text(world, listed, with_entities({}, R"("shares": {"Ledger": {"total": 3}},)"))));
    const auto* ledger = world.find_share<Ledger>();
    EXPECT_EQ(ledger->total, 3);
    ASSERT_TRUE(
        ok(load_text(world, listed, with_entities({}, R"("shares": {"Ledger": {"total": 4}},)"))));
    EXPECT_EQ(world.find_share<Ledger>(), ledger);
    EXPECT_EQ(ledger->total, 4);
}

int reads_left = 0;

struct Flaky {
    static constexpr auto ontic_attributes() {
        return ontic::attributes(ontic::global_share<ontic::linear>,
                                 ontic::saved_as([](const Flaky&) { return 0; },
                                                 [](int) -> ontic::Result<Flaky> {
                                                     if (reads_left-- > 0) return Flaky{};
                                                     return ontic::Error{ErrorCode::io,
                                                                         "it is gone"};
                                                 }));
    }
    int unused = 0;
};

TEST(SavedShares, OneThatCannotBeMovedIsPutBackIfTheLoadFails) {
    constexpr auto listed = ontic::schema<Ledger, Flaky>();
    ontic::World world;
    ASSERT_TRUE(
        ok(load_text(world, listed, with_entities({}, R"("shares": {"Ledger": {"total": 3}},)"))));
    for (const char* shares : {R"("shares": {"Flaky": 0, "Ledger": {"total": 4}},)",
                               R"("shares": {"Ledger": {"total": 4}, "Flaky": 0},)"}) {
        reads_left = 1; // enough for the check
        EXPECT_TRUE(
            fails(load_text(world, listed, with_entities({}, shares)), ErrorCode::io, "gone"));
        EXPECT_EQ(world.find_share<Ledger>()->total, 3);
    }
}

} // namespace scopes_test
