#include "level.hpp"

// What a report and a Watch know of their entities after a restore, a quickload or a move.

namespace reports_test {

using namespace saves;
using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::World;

/// The prefab "dog" refers to the king, and "cat" to nobody.
std::string court(const std::string& king = R"("king")",
                  std::string_view more = R"({"id": "x", "kind": "Monster"})", int health = 100) {
    return with_entities(
        {R"({"kind": "Player", "fields": {"title": "king", "health": )" + std::to_string(health) +
             R"(}, "id": )" + king + "}",
         more},
        R"("prefabs": {"cat": {"kind": "Monster"}, "dog": {"kind": "Monster", "fields": {"target": )" +
            king + "}}},");
}

template <class B>
void destroy_all(B& backend) {
    ontic::each(backend, [&](Entity entity) { ontic::remove_from(backend, entity).value(); });
}

template <class B>
ontic::LoadReport quickload(B& backend, const std::string& save) {
    destroy_all(backend);
    return load_text(backend, schema, save).value();
}

template <class B>
Entity owner_of_a_new_dog(B& backend, const ontic::LoadReport& report) {
    return ontic::find<Target>(backend, ontic::spawn_prefab(backend, report, "dog").value())->value;
}

/// What another run of the game has saved.
std::string saved_elsewhere(const std::string& level) {
    World other;
    load_text(other, schema, level).value();
    other.spawn(Player{});
    return saved(other, schema);
}

template <class B>
void check_a_report_is_one_backends() {
    B home;
    B other;
    const ontic::LoadReport report = load_text(home, schema, court()).value();
    for (int round = 0; round != 2; ++round) {
        for (const char* prefab : {"cat", "dog"}) {
            EXPECT_TRUE(fails(ontic::spawn_prefab(other, report, prefab),
                              ErrorCode::invalid_argument, "load the file into it"));
        }
        load_text(other, schema, court()).value();
    }
    B moved = std::move(home);
    EXPECT_EQ(owner_of_a_new_dog(moved, report), report.find("king"));
    moved = B{};
    EXPECT_TRUE(fails(ontic::spawn_prefab(moved, report, "dog"), ErrorCode::invalid_argument));
}

TEST(Reports, AreGoodOnlyForTheirOwnBackend) {
    check_a_report_is_one_backends<World>();
    check_a_report_is_one_backends<ontic::Tables<Player, Monster>>();
}

TEST(Reports, FollowTheirEntitiesThroughAQuickload) {
    for (const ontic::SaveFormat format : both_formats) {
        for (const char* id : {R"("king")", "7"}) {
            World world;
            // The second's ids are taken, so its entities are saved under others.
            const ontic::LoadReport first = load_text(world, schema, court(id)).value();
            const ontic::LoadReport second = load_text(world, schema, court(id, "{}", 2)).value();
            const std::string alive = saved(world, schema, format);
            world.destroy(second.entities()[0]);
            const std::string dead = saved(world, schema, format);

            for (int round = 0; round != 2; ++round) {
                quickload(world, alive);
                EXPECT_EQ(world.find<Health>(owner_of_a_new_dog(world, first))->value, 100);
                EXPECT_EQ(world.find<Health>(owner_of_a_new_dog(world, second))->value, 2);
                EXPECT_EQ(second.entities()[0], owner_of_a_new_dog(world, second));

                quickload(world, dead);
                EXPECT_EQ(world.find<Health>(owner_of_a_new_dog(world, first))->value, 100);
                EXPECT_FALSE(ontic::alive(world, owner_of_a_new_dog(world, second)));
            }
        }
    }
}

TEST(Reports, HaveFollowedWhenWhatAnObserverSpawnsAppears) {
    World world;
    const ontic::LoadReport report = load_text(world, schema, court()).value();
    const std::string save = saved(world, schema);
    Entity dog;
    const ontic::Subscription observer = world.on_add<Health>(
        [&](Entity, const Health&) { dog = ontic::spawn_prefab(world, report, "dog").value(); });
    const Entity king = quickload(world, save).find("king");
    EXPECT_EQ(world.find<Target>(dog)->value, king);
}

TEST(Reports, GoByNamesInASaveOfAnotherRunAndRefuseNumbers) {
    World world;
    const ontic::LoadReport named = load_text(world, schema, court()).value();
    const Entity king = quickload(world, saved_elsewhere(court())).find("king");
    EXPECT_EQ(owner_of_a_new_dog(world, named), king);
    EXPECT_EQ(named.find("king"), king);

    const ontic::LoadReport numbered = quickload(world, court("0"));
    const std::string own = saved(world, schema);
    quickload(world, saved_elsewhere(court("0")));
    EXPECT_TRUE(fails(ontic::spawn_prefab(world, numbered, "dog"), ErrorCode::invalid_argument,
                      "give it a name"));
    EXPECT_TRUE(ok(ontic::spawn_prefab(world, numbered, "cat")));
    const Entity back = quickload(world, own).find(0);
    EXPECT_EQ(owner_of_a_new_dog(world, numbered), back);
}

TEST(Reports, DoNotFollowAnIdIntoAnotherLevel) {
    World world;
    const ontic::LoadReport report = load_text(world, schema, court()).value();
    quickload(world, with_entities({R"({"id": "king", "kind": "Player"})"}));
    EXPECT_FALSE(ontic::alive(world, owner_of_a_new_dog(world, report)));
    quickload(world, saved(world, schema));
    EXPECT_FALSE(ontic::alive(world, owner_of_a_new_dog(world, report)));
}

TEST(Reports, NameNoStrangerAfterARestore) {
    World world;
    const ontic::Snapshot empty = world.snapshot(schema).value();
    const ontic::LoadReport report = load_text(world, schema, court()).value();
    const Entity king = report.find("king");
    const ontic::Snapshot loaded = world.snapshot(schema).value();
    quickload(world, saved(world, schema));
    EXPECT_NE(report.find("king"), king);

    world.restore(empty).value();
    ASSERT_EQ(world.spawn(Player{}), king);
    EXPECT_FALSE(report.find("king"));
    EXPECT_TRUE(report.entities().empty());
    EXPECT_TRUE(
        fails(ontic::spawn_prefab(world, report, "dog"), ErrorCode::invalid_argument, "restored"));
    EXPECT_TRUE(ok(ontic::spawn_prefab(world, report, "cat")));

    world.restore(loaded).value();
    EXPECT_EQ(owner_of_a_new_dog(world, report), king);
}

TEST(WatchAndRollback, AHandleThatIsGivenOutAgainIsLeftAlone) {
    constexpr std::string_view hero = R"({"id": "hero", "kind": "Player"})";
    WorldLevel level{with_entities({hero})};
    World& world = level.backend;
    const ontic::Snapshot before = world.snapshot(schema).value();
    EXPECT_EQ(level.edit(with_entities({hero, R"({"id": "new", "kind": "Player"})"})), "1 0 0");
    const Entity handle = level["new"];

    world.restore(before).value();
    ASSERT_EQ(world.spawn(Player{}), handle);
    EXPECT_FALSE(level["new"]);
    EXPECT_TRUE(ontic::alive(world, level["hero"]));
    EXPECT_EQ(level.edit(with_entities({hero})), "0 0 0");
    EXPECT_TRUE(ontic::alive(world, handle));
}

TEST(WatchAndRollback, WhatARestoreTakesBackIsAppliedAgain) {
    WorldLevel level{court()};
    World& world = level.backend;
    const ontic::LoadReport& report = level.watch->report();
    const ontic::Snapshot first = world.snapshot(schema).value();
    constexpr std::string_view other = R"({"id": "y", "kind": "Monster"})";
    EXPECT_EQ(level.edit(court(R"("king")", other, 1)), "1 1 1");
    const ontic::Snapshot second = world.snapshot(schema).value();
    EXPECT_EQ(level.edit(court(R"("king")", other, 2)), "0 1 0");
    const ontic::Snapshot third = world.snapshot(schema).value();
    const std::uint64_t expected = ontic::hash(world, schema);

    for (const auto& [snapshot, outcome] :
         {std::pair{&first, "1 1 1"}, {&third, "0 0 0"}, {&second, "0 1 0"}, {&first, "1 1 1"}}) {
        world.restore(*snapshot).value();
        EXPECT_EQ(level.apply(), outcome);
        EXPECT_EQ(ontic::hash(world, schema), expected);
        EXPECT_TRUE(ontic::alive(world, report.find("y")));
        EXPECT_FALSE(level.watch->apply().value().reloaded);
    }
}

TEST(WatchAndRollback, AWatchWhoseLoadIsGoneFailsAndChangesNothing) {
    const TemporaryFolder folder;
    write_all(folder / "level.json", court());
    World world;
    const ontic::Snapshot empty = world.snapshot(schema).value();
    ontic::Watch watch = ontic::watch(world, schema, folder / "level.json").value();
    world.restore(empty).value();
    world.spawn(Player{});
    EXPECT_TRUE(fails(watch.apply(), ErrorCode::invalid_argument, "restored"));
    EXPECT_TRUE(ok(watch.apply()));
    write_all(folder / "level.json", with_entities({}));
    EXPECT_TRUE(fails(watch.apply(), ErrorCode::invalid_argument, "restored"));
    EXPECT_EQ(world.size(), 1U);

    WorldLevel level{court()};
    level.backend = std::move(world);
    EXPECT_TRUE(level.refuses(with_entities({}), "moved or replaced"));
}

template <class B>
void check_watch_after_quickload() {
    constexpr std::string_view nameless = R"({"kind": "Monster"})";
    Level<B> level{court("0", nameless)};
    const std::string save = saved(level.backend, schema);
    EXPECT_EQ(level.edit(court("0", nameless, 1)), "0 1 0");
    const Entity king = quickload(level.backend, save).find(0);
    EXPECT_EQ(level["0"], king);
    EXPECT_EQ(level.edit(court("0", R"({"kind": "Player"})", 2)), "1 1 1");
    EXPECT_EQ(ontic::find<Health>(level.backend, king)->value, 2);
}

TEST(WatchAndQuickload, EditsReachTheLoadedEntities) {
    check_watch_after_quickload<World>();
    check_watch_after_quickload<ontic::Tables<Player, Monster>>();
}

TEST(WatchAndQuickload, NoEditReachesTheEntitiesOfAnUnknownSave) {
    for (const char* id : {R"("king")", "0"}) {
        WorldLevel level{court(id)};
        quickload(level.backend, saved_elsewhere(court(id)));
        EXPECT_TRUE(level.refuses(with_entities({}), "no telling which is which"));
        EXPECT_TRUE(level.watch->report().entities().empty());
        // Nor does saving them make them the file's.
        quickload(level.backend, saved(level.backend, schema));
        EXPECT_TRUE(level.refuses(court(id, "{}", 1), "no telling which is which"));
    }
}

TEST(WatchAndQuickload, ASaveThatIsAddedWithADeadEntitysIdIsAStranger) {
    WorldLevel level{court("0")};
    level.backend.destroy(level["0"]);
    const Entity stranger =
        load_text(level.backend, schema, saved_elsewhere(court("0"))).value().find(0);
    EXPECT_EQ(level.edit(with_entities({})), "0 0 1");
    EXPECT_TRUE(ontic::alive(level.backend, stranger));
}

} // namespace reports_test
