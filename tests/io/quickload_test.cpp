#include "level.hpp"

// A report and a Watch follow their entities however a game loads them again.

namespace quickload_test {

using namespace saves;
using namespace test;
using ontic::Entity;
using ontic::World;

std::string camp(int health, std::string_view more = "{}") {
    const std::string fields = R"("fields": {"health": )" + std::to_string(health) + "}}";
    return with_entities(
        {R"({"id": "hero", "kind": "Player", )" + fields, R"({"kind": "Player", )" + fields, more},
        R"("prefabs": {"dog": {"kind": "Monster", "fields": {"target": "hero"}}},)");
}

/// Loads bytes or a path in the place of all that the world has.
template <class Source>
ontic::LoadReport replace(World& world, const Source& source, bool loads_first) {
    std::vector<Entity> old;
    ontic::each(world, [&](Entity entity) { old.push_back(entity); });
    const auto clear = [&] {
        for (const Entity entity : old) world.destroy(entity);
    };
    if (!loads_first) clear();
    ontic::LoadReport report = ontic::load(world, schema, source).value();
    if (loads_first) clear();
    return report;
}

std::vector<std::byte> quicksave(const World& world) {
    std::vector<std::byte> bytes;
    ontic::save(world, schema, bytes).value();
    return bytes;
}

Entity owner_of_a_new_dog(World& world, const ontic::LoadReport& report) {
    return world.find<Target>(ontic::spawn_prefab(world, report, "dog").value())->value;
}

TEST(Quickloads, MayComeBeforeTheOldEntitiesAreDestroyed) {
    WorldLevel level{camp(1)};
    World& world = level.backend;
    const std::vector<std::byte> first = quicksave(world);
    for (int health = 2; health != 5; ++health) {
        const Entity hero = replace(world, first, true).find("hero");
        EXPECT_EQ(owner_of_a_new_dog(world, level.watch->report()), hero);
        EXPECT_EQ(level.edit(camp(health)), "0 2 0");
        EXPECT_EQ(world.find<Health>(hero)->value, health);
        const Entity again = replace(world, quicksave(world), true).find("hero");
        EXPECT_TRUE(ontic::alive(world, again));
        EXPECT_EQ(level.apply(), "0 0 0");
        EXPECT_EQ(level["hero"], again);
    }
}

TEST(Quickloads, LeaveTheListOfTheOldEntitiesThereToDestroyThemBy) {
    WorldLevel level{camp(1)};
    World& world = level.backend;
    const std::vector<std::byte> bytes = quicksave(world);
    for (int round = 0; round != 3; ++round) {
        const std::vector<Entity> copy = level.all();
        const std::span<const Entity> old = level.watch->report().entities();
        world.destroy(old[0]);
        ontic::load(world, schema, bytes).value();
        ASSERT_TRUE(std::ranges::equal(old, copy));
        for (const Entity entity : old) world.destroy(entity);
        EXPECT_EQ(level.apply(), "0 0 0");
        EXPECT_EQ(world.size(), 3U);
    }
}

TEST(Quickloads, GiveNamesBackWithoutAReport) {
    World world;
    load_text(world, schema, camp(1)).value();
    replace(world, quicksave(world), true);
    World later;
    EXPECT_TRUE(ontic::load(later, schema, quicksave(world)).value().find("hero"));
}

TEST(Quickloads, AreFollowedOnlyWhileAllTheOldEntitiesAreGone) {
    WorldLevel level{camp(1)};
    World& world = level.backend;
    const std::vector<Entity> old = level.all();
    const Entity copy = ontic::load(world, schema, quicksave(world)).value().find("hero");
    world.destroy(old[0]);
    EXPECT_EQ(level.edit(camp(2)), "0 1 0");
    EXPECT_EQ(world.find<Health>(copy)->value, 1);

    const ontic::Snapshot both = world.snapshot(schema).value();
    world.destroy(old[1]);
    world.destroy(old[2]);
    EXPECT_EQ(owner_of_a_new_dog(world, level.watch->report()), copy);
    world.restore(both).value();
    EXPECT_EQ(level.apply(), "0 0 0");
    EXPECT_EQ(level.all(), old);
}

TEST(Restarts, AWatchFollowsItsFileIntoALaterLoad) {
    for (const bool loads_first : {false, true}) {
        WorldLevel level{camp(1)};
        World& world = level.backend;
        Entity hero = replace(world, level.path, loads_first).find("hero");
        EXPECT_EQ(owner_of_a_new_dog(world, level.watch->report()), hero);
        EXPECT_EQ(level.edit(camp(2)), "0 2 0");

        // The load has an edit that the Watch hasn't seen.
        constexpr std::string_view more = R"({"id": "new", "kind": "Monster"})";
        write_all(level.path, camp(3, more));
        hero = replace(world, level.path, loads_first).find("hero");
        world.set(hero, Health{9});
        EXPECT_EQ(owner_of_a_new_dog(world, level.watch->report()), hero);
        EXPECT_EQ(level.apply(), "0 0 0");
        EXPECT_EQ(world.find<Health>(hero)->value, 9);
        EXPECT_EQ(level.edit(camp(4, more)), "0 2 0");

        write_all(level.path, camp(5));
        replace(world, level.path, loads_first);
        EXPECT_TRUE(level.refuses(camp(6), "load the file again"));
    }
}

TEST(Restarts, AReportFollowsItsFileButNotASecondInstance) {
    World world;
    const ontic::LoadReport first = load_text(world, schema, camp(1)).value();
    const std::string text = camp(1);
    const Entity hero = replace(world, std::as_bytes(std::span{text}), false).find("hero");
    EXPECT_EQ(owner_of_a_new_dog(world, first), hero);
    replace(world, std::as_bytes(std::span{text}), true);
    EXPECT_EQ(owner_of_a_new_dog(world, first), hero);
}

TEST(Restarts, LetEditsArriveAgainAfterAnEarlierRunsSave) {
    World earlier;
    load_text(earlier, schema, camp(1)).value();
    earlier.spawn(Monster{});
    for (const bool loads_first : {false, true}) {
        WorldLevel level{camp(1)};
        World& world = level.backend;
        const Entity hero = replace(world, quicksave(earlier), loads_first).find("hero");
        EXPECT_EQ(owner_of_a_new_dog(world, level.watch->report()), hero);
        EXPECT_TRUE(level.refuses(camp(2), "destroy the entities and load the file again"));
        replace(world, level.path, false);
        EXPECT_EQ(level.apply(), "0 0 0");
        EXPECT_EQ(level.edit(camp(3)), "0 2 0");
        EXPECT_EQ(world.size(), 3U);
    }
}

} // namespace quickload_test
