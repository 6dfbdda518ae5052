#include "unknown.hpp"

#include <ontic/ontic.hpp>

#include <gtest/gtest.h>

#include <random>

// The entities of a mod that is switched off, among those of the game.

namespace unknown_entities_test {

using ontic::Entity;
using ontic::SaveFormat;
using ontic::World;
using test::both_formats;
using test::load_text;
using test::ok;
using test::saved;
using test::unknown::all_with;
using test::unknown::loaded;

struct Knight {
    Entity target;
};
struct Goal {
    Entity place;
};
// The mod's.
struct Imp {
    int spite = 0;
};
struct Mana {
    int points = 0;
};

constexpr auto game = ontic::schema<Knight, ontic::Resource<Goal>>();
constexpr auto modded = ontic::schema<Knight, ontic::Resource<Goal>, Imp, Mana>();
constexpr auto forgetful =
    ontic::schema<Knight, ontic::Resource<Goal>>(ontic::retired<"Imp">, ontic::retired<"Mana">);

Entity spawn_mana(World& world, int points) {
    const Entity entity = world.create();
    world.set(entity, Mana{points});
    return entity;
}

constexpr int forest_size = 12;

/// Knights, imps and entities with nothing but mana, in random trees.
std::string forest(std::mt19937& random, SaveFormat format) {
    World world;
    std::vector<Entity> all;
    for (int i = 0; i != forest_size; ++i) {
        const auto sort = random() % 5;
        const Entity entity = sort < 2   ? world.spawn(Knight{})
                              : sort < 4 ? world.spawn(Imp{i})
                                         : spawn_mana(world, i);
        world.set(entity, Mana{i});
        if (i != 0 && random() % 6 != 0)
            ontic::set_parent(world, entity, all[random() % all.size()]).value();
        all.push_back(entity);
    }
    return saved(world, modded, format);
}

TEST(KeptEntities, DestroyingAndAddingGiveWhatTheyDoWithTheMod) {
    for (unsigned seed = 0; seed != 100; ++seed) {
        std::mt19937 random{seed};
        const SaveFormat format = both_formats[seed % 2];
        const std::string bytes = forest(random, format);
        World off;
        World on;
        const auto known = load_text(off, game, bytes).value();
        const auto all = load_text(on, modded, bytes).value();
        EXPECT_EQ(ontic::hash(off, game), ontic::hash(loaded(forgetful, bytes), game)) << seed;
        for (int move = 0; move != 4; ++move) {
            const auto id = static_cast<int>(random() % forest_size);
            if (!off.alive(known.find(id))) continue;
            if (move % 2 == 0) {
                off.destroy(known.find(id));
                on.destroy(all.find(id));
            } else {
                ontic::set_parent(off, off.spawn(Knight{}), known.find(id)).value();
                ontic::set_parent(on, on.spawn(Knight{}), all.find(id)).value();
            }
        }
        const World again = loaded(game, saved(off, game, format));
        EXPECT_EQ(ontic::hash(loaded(modded, saved(again, game, format)), modded),
                  ontic::hash(on, modded))
            << seed;
    }
}

TEST(KeptEntities, ASaveHasTheGamesOwnHierarchyHoweverItWasRearranged) {
    for (unsigned seed = 0; seed != 100; ++seed) {
        std::mt19937 random{seed};
        const SaveFormat format = both_formats[seed % 2];
        World world;
        const auto report = load_text(world, game, forest(random, format)).value();
        const std::span<const Entity> known = report.entities();
        for (int move = 0; !known.empty() && move != 3; ++move) {
            const Entity child = known[random() % known.size()];
            const Entity parent =
                move == 0 ? known[random() % known.size()] : ontic::parent_of(world, child);
            ontic::set_parent(world, child, Entity{}).value();
            static_cast<void>(ontic::set_parent(world, child, parent)); // It may be a cycle.
        }
        const std::string bytes = saved(world, game, format);
        EXPECT_EQ(ontic::hash(loaded(game, bytes), game), ontic::hash(world, game)) << seed;
        World back = loaded(modded, bytes);
        EXPECT_EQ(std::ssize(all_with<Mana>(back)), forest_size) << seed;
    }
}

TEST(KeptEntities, QuickloadsLeaveOneCopyOfAnEntityWithOnlyUnknownComponents) {
    World source;
    source.spawn(Knight{});
    source.spawn(Imp{});
    spawn_mana(source, 7);
    for (const SaveFormat format : both_formats) {
        World world;
        for (int round = 0; round != 3; ++round) {
            for (const Entity knight : all_with<ontic::Kind<Knight>>(world)) world.destroy(knight);
            const auto report = load_text(world, game, saved(source, modded, format)).value();
            EXPECT_EQ(report.entities().size(), 1U);
        }
        EXPECT_EQ(world.size(), 1U);
        EXPECT_EQ(ontic::hash(loaded(modded, saved(world, game, format)), modded),
                  ontic::hash(source, modded));

        std::ostringstream out;
        ASSERT_TRUE(ok(ontic::save(world, game, out, {.leave_out = {"Mana"}})));
        EXPECT_EQ(loaded(modded, out.str()).size(), 2U);
    }
}

TEST(KeptEntities, OneThatTheGameRefersToIsSpawned) {
    World source;
    spawn_mana(source, 1);
    source.spawn(Knight{spawn_mana(source, 2)});
    ontic::set_resource(source, Goal{spawn_mana(source, 3)}).value();
    source.spawn(Imp{});
    for (const SaveFormat format : both_formats) {
        const std::string bytes = saved(source, modded, format);
        World world = loaded(game, bytes);
        EXPECT_EQ(world.size(), 3U);
        EXPECT_TRUE(world.alive(ontic::resource<Goal>(world)->place));
        EXPECT_EQ(ontic::hash(loaded(modded, saved(world, game, format)), modded),
                  ontic::hash(source, modded));

        // Nothing refers to the knight's target now, and it is the game's all the same.
        world.destroy(all_with<ontic::Kind<Knight>>(world).at(0));
        EXPECT_EQ(ontic::hash(loaded(game, saved(world, game, format)), game),
                  ontic::hash(world, game));

        // The two that the game has left alive keep their mana, and hold no imp back.
        ASSERT_TRUE(ok(load_text(world, game, bytes)));
        World back = loaded(modded, saved(world, game, format));
        EXPECT_EQ(all_with<ontic::Kind<Imp>>(back).size(), 1U);
        EXPECT_EQ(all_with<Mana>(back).size(), 5U);
        EXPECT_EQ(back.size(), 7U);
    }
}

TEST(KeptEntities, TypesThatAreAddedAfterALoadGetTheirDataFromTheNextOne) {
    World source;
    source.set(source.spawn(Knight{}), Mana{1});
    source.spawn(Imp{2});
    spawn_mana(source, 3);
    for (const SaveFormat format : both_formats) {
        World world = loaded(game, saved(source, modded, format));
        EXPECT_TRUE(all_with<Mana>(world).empty());
        EXPECT_EQ(ontic::hash(loaded(modded, saved(world, modded, format)), modded),
                  ontic::hash(source, modded));

        world.set(all_with<ontic::Kind<Knight>>(world).at(0), Mana{9});
        World back = loaded(modded, saved(world, modded, format));
        EXPECT_EQ(back.find<Mana>(all_with<ontic::Kind<Knight>>(back).at(0))->points, 9);
    }
}

} // namespace unknown_entities_test
