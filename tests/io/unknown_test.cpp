#include "unknown.hpp"

#include <ontic/ontic.hpp>

#include <gtest/gtest.h>

#include <map>
#include <memory>

// What a load doesn't know, the next save writes back.

namespace unknown_test {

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

struct Material {
    int shine = 0;
};
struct Target {
    Entity whom;
    std::vector<Entity> others;
    std::map<Entity, int> grudges;
};
struct Look {
    std::shared_ptr<Material> material;
};
struct Hero {
    int health = 100;
};
using Health = ontic::Named<"health", int>;

// The mod's.
struct Mana {
    int points = 0;
    Entity source;
    std::shared_ptr<Material> glow;
};
struct Imp {
    int spite = 0;
    Entity victim;
};
struct Moon {
    int phase = 0;
    Entity watcher;
};
struct Link {
    Entity owner;
    std::shared_ptr<Link> next;
};
struct Chain {
    std::shared_ptr<Link> first;
};
struct Tide {
    int height = 0;
    static constexpr auto ontic_attributes = attributes(ontic::global_share<ontic::linear>);
};

constexpr auto game = ontic::schema<Hero, Target, Look>();
constexpr auto modded = ontic::schema<Hero, Target, Look, Mana, Imp, ontic::Resource<Moon>, Tide>();

/// A hero, a squire and two imps, which refer to each other.
std::string modded_save(SaveFormat format, int points = 7) {
    World world;
    const Entity hero = world.spawn(Hero{90});
    const Entity squire = world.spawn(Hero{10});
    const Entity imp = world.spawn(Imp{3, hero});
    const Entity other = world.spawn(Imp{4, imp});
    const auto steel = std::make_shared<Material>(Material{5});
    const auto fire = std::make_shared<Material>(Material{6});
    world.set(hero, Mana{points, squire, steel});
    world.set(hero, Look{steel});
    world.set(hero, Target{imp, {other, squire, imp}, {{imp, 1}, {other, 2}}});
    world.set(imp, Mana{1, other, fire});
    world.set(other, Mana{2, {}, fire});
    ontic::set_resource(world, Moon{2, squire}).value();
    return saved(world, modded, format);
}

std::size_t imps_in(const World& world) {
    World back = loaded(modded, saved(world, game));
    return all_with<ontic::Kind<Imp>>(back).size();
}

TEST(Unknown, AModsComponentsKindsAndResourcesComeBack) {
    for (const SaveFormat from : both_formats) {
        const std::uint64_t whole = ontic::hash(loaded(modded, modded_save(from)), modded);
        for (const SaveFormat to : both_formats) {
            std::string bytes = modded_save(from);
            for (const SaveFormat format : {to, from, to}) {
                World backend;
                ASSERT_TRUE(ok(load_text(backend, game, bytes)));
                bytes = saved(backend, game, format);
                EXPECT_EQ(bytes, saved(backend, game, format));
            }
            World back;
            ASSERT_TRUE(ok(load_text(back, modded, bytes, {.strict = true})));
            EXPECT_EQ(ontic::hash(back, modded), whole);
        }
    }
}

TEST(Unknown, ASaveDoesNotGrowFromRoundToRound) {
    for (const SaveFormat format : both_formats) {
        World world = loaded(game, modded_save(format, 1));
        for (const Entity hero : all_with<Health>(world)) {
            if (!world.has<Target>(hero)) world.destroy(hero);
        }
        const std::string first = saved(world, game, format);
        const std::uint64_t whole = ontic::hash(loaded(modded, first), modded);
        const std::string second = saved(loaded(game, first), game, format);
        EXPECT_EQ(saved(loaded(game, second), game, format).size(), second.size());

        // The old hero still has his id at each load, so every id changes.
        std::string bytes = first;
        for (int round = 0; round != 20; ++round) {
            const Entity old = all_with<Target>(world).at(0);
            ASSERT_TRUE(ok(load_text(world, game, bytes)));
            world.destroy(old);
            bytes = saved(world, game, format);
            EXPECT_LT(bytes.size(), first.size() + 300) << round;
        }
        EXPECT_EQ(ontic::hash(loaded(modded, bytes), modded), whole);
    }
}

TEST(Unknown, LongRunsOfEntitiesComeBack) {
    World source;
    Entity last;
    for (int i = 0; i != 3000; ++i) {
        last = i % 1000 < 500 ? source.spawn(Hero{i}) : source.spawn(Imp{i, last});
        if (i % 700 < 400) source.set(last, Mana{i, last, nullptr});
    }
    for (const SaveFormat from : both_formats) {
        for (const SaveFormat to : both_formats) {
            const auto whole = saved(source, modded, from);
            World world;
            World expected;
            const auto report = load_text(world, game, whole).value();
            const auto all = load_text(expected, modded, whole).value();
            for (int id = 0; id < 3000; id += 97) {
                if (!report.find(id)) continue;
                world.destroy(report.find(id));
                expected.destroy(all.find(id));
            }
            const World again = loaded(game, saved(world, game, to));
            EXPECT_EQ(ontic::hash(loaded(modded, saved(again, game, to)), modded),
                      ontic::hash(expected, modded));
        }
    }
}

TEST(Unknown, ARingThatOnlyUnknownValuesLeadToComesBack) {
    World source;
    const Entity doomed = source.spawn(Hero{1});
    const Entity hero = source.spawn(Hero{2});
    const auto first = std::make_shared<Link>(Link{hero, nullptr});
    first->next = std::make_shared<Link>(Link{doomed, first});
    source.set(hero, Chain{first});
    constexpr auto chained = ontic::schema<Hero, Chain>();
    for (const SaveFormat format : both_formats) {
        World world = loaded(game, saved(source, chained, format));
        world.destroy(all_with<Health>(world).at(0));
        World back = loaded(chained, saved(loaded(game, saved(world, game, format)), game, format));
        const Entity holder = all_with<Chain>(back).at(0);
        const std::shared_ptr<Link> link = back.find<Chain>(holder)->first;
        EXPECT_EQ(link->owner, holder);
        EXPECT_FALSE(link->next->owner);
        EXPECT_EQ(link->next->next, link);
        link->next = nullptr;
    }
    first->next = nullptr;
}

TEST(Unknown, ItChangesNoOrder) {
    constexpr auto forgetful = ontic::schema<Hero, Target, Look>(
        ontic::retired<"Mana">, ontic::retired<"Imp">, ontic::retired<"Moon">);
    for (const SaveFormat format : both_formats) {
        World keeping = loaded(game, modded_save(format));
        World dropping = loaded(forgetful, modded_save(format));
        EXPECT_EQ(keeping.size(), dropping.size());
        EXPECT_EQ(keeping.spawn(Hero{}), dropping.spawn(Hero{}));
        EXPECT_EQ(all_with<Health>(keeping), all_with<Health>(dropping));
    }
}

TEST(Unknown, ASaveLeavesOutWhatItsOptionsName) {
    const World world = loaded(game, modded_save(SaveFormat::json));
    std::ostringstream out;
    ASSERT_TRUE(ok(ontic::save(world, game, out, {.leave_out = {"Mana", "Moon"}})));
    World back = loaded(modded, out.str());
    EXPECT_EQ(all_with<ontic::Kind<Imp>>(back).size(), 2U);
    EXPECT_TRUE(all_with<Mana>(back).empty());
    EXPECT_EQ(ontic::resource<Moon>(back), nullptr);
}

TEST(Unknown, ABadOriginIsAnError) {
    const std::pair<std::string_view, std::string_view> faults[] = {
        {R"("entities": [{"from": 0}])", "have no such item"},
        {R"("origins": [{"ontic": 2}])", R"(it needs "ontic" and "versions")"},
        {R"("origins": [{"ontic": 2, "versions": {}, "ids": {"1": []}}])", "an id or null"},
        {R"("origins": [{"ontic": 2, "versions": {}, "ids": {"1": 5}}], "entities": [
            {"id": 1, "from": 0, "components": {"Target": {"whom": 1}}}])",
         "no entity has the id"}};
    World world;
    for (const auto& [rest, mention] : faults) {
        EXPECT_TRUE(
            test::fails(load_text(world, game, R"({"ontic": 2, )" + std::string{rest} + "}"),
                        ontic::ErrorCode::bad_format, mention));
    }
    EXPECT_TRUE(test::fails(
        load_text(world, game, R"({"ontic": 2, "origins": [{"ontic": 3, "versions": {}}]})"),
        ontic::ErrorCode::newer_version));
}

TEST(Unknown, ItIsNotedAndChangesNoHash) {
    World world;
    const auto report = load_text(world, game, modded_save(SaveFormat::json));
    ASSERT_TRUE(ok(report));
    EXPECT_EQ(report->entities().size(), 2U);
    ASSERT_EQ(report->notes().size(), 3U);
    for (const ontic::LoadNote& note : report->notes())
        EXPECT_TRUE(note.message.ends_with("(kept for the next save)")) << note.message;

    constexpr auto forgetful = ontic::schema<Hero, Target, Look>(
        ontic::retired<"Mana">, ontic::retired<"Imp">, ontic::retired<"Moon">);
    World clean;
    const auto quiet = load_text(clean, forgetful, saved(world, game), {.strict = true});
    ASSERT_TRUE(ok(quiet));
    EXPECT_TRUE(quiet->notes().empty());
    EXPECT_EQ(ontic::hash(clean, forgetful), ontic::hash(world, game));
    ontic::DynamicSchema dynamic{game};
    for (const char* name : {"Mana", "Imp", "Moon"}) dynamic.retire(name).value();
    for (const std::string& text : {saved(clean, game), saved(world, dynamic)}) {
        for (const char* name : {"Mana", "Imp", "Moon"})
            EXPECT_EQ(text.find(name), std::string::npos) << text;
    }
}

TEST(Unknown, ReferencesToTheDeadAreNullAndNumbersStay) {
    for (const SaveFormat format : both_formats) {
        World world;
        const auto report = load_text(world, game, modded_save(format, 1));
        const Entity squire = world.find<Health>(report->entities()[0])->value == 10
                                  ? report->entities()[0]
                                  : report->entities()[1];
        world.destroy(squire);
        World again = loaded(game, saved(world, game, format));
        World back = loaded(modded, saved(again, game, format));
        const Entity hero = all_with<Target>(back).at(0);
        EXPECT_EQ(back.find<Mana>(hero)->points, 1);
        EXPECT_FALSE(back.find<Mana>(hero)->source);
        EXPECT_FALSE(ontic::resource<Moon>(back)->watcher);
        EXPECT_EQ(back.find<Mana>(hero)->glow, back.find<Look>(hero)->material);

        world.destroy(all_with<Target>(world).at(0));
        EXPECT_EQ(imps_in(world), 2U);
    }
}

TEST(Unknown, SeveralFilesKeepTheirOwnReferences) {
    for (const SaveFormat format : both_formats) {
        World world;
        World whole;
        for (const int points : {0, 1, 2}) {
            ASSERT_TRUE(ok(load_text(world, game, modded_save(format, points))));
            ASSERT_TRUE(ok(load_text(whole, modded, modded_save(format, points))));
        }
        World again = loaded(game, modded_save(format));
        ASSERT_TRUE(ok(load_text(again, game, saved(world, game, format))));
        World both = loaded(modded, modded_save(format));
        ASSERT_TRUE(ok(load_text(both, modded, saved(whole, modded, format))));
        EXPECT_EQ(ontic::hash(loaded(modded, saved(again, game, format)), modded),
                  ontic::hash(both, modded));
    }
}

TEST(Unknown, QuickloadsRestoresAndFailedLoadsLeaveOneCopy) {
    const std::string first = modded_save(SaveFormat::binary);
    World world;
    const auto empty = world.snapshot(game).value();
    auto report = load_text(world, game, first).value();
    for (int round = 0; round != 4; ++round) {
        const std::string bytes = saved(world, game);
        const std::vector<Entity> old(report.entities().begin(), report.entities().end());
        if (round >= 2) report = load_text(world, game, bytes).value();
        for (const Entity entity : old) world.destroy(entity);
        if (round < 2) report = load_text(world, game, bytes).value();
        EXPECT_EQ(imps_in(world), 2U);
    }
    const std::string before = saved(world, game);
    const auto full = world.snapshot(game).value();
    EXPECT_FALSE(load_text(world, game, first, {.strict = true}));
    EXPECT_EQ(saved(world, game), before);
    world.restore(empty).value();
    EXPECT_EQ(imps_in(world), 0U);
    world.restore(full).value();
    EXPECT_EQ(saved(world, game), before);
}

TEST(Unknown, EntitiesKeepTheirPlacesInTheHierarchy) {
    World source;
    const Entity root = source.spawn(Hero{0});
    const std::array children = {source.spawn(Imp{1, {}}), source.spawn(Hero{2}),
                                 source.spawn(Imp{3, {}}), source.spawn(Hero{4})};
    for (const Entity child : children) ontic::set_parent(source, child, root).value();
    ontic::set_parent(source, source.spawn(Hero{5}), children[2]).value();
    source.set_share(source.archetype_of(children[0]), Tide{8}).value();
    source.set_share(source.archetype_of(children[1]), Tide{9}).value();
    for (const SaveFormat format : both_formats) {
        World world;
        const auto report = load_text(world, game, saved(source, modded, format)).value();
        EXPECT_EQ(ontic::hash(loaded(modded, saved(world, game, format)), modded),
                  ontic::hash(source, modded));
        const auto hero = [&](int health) {
            return *std::ranges::find_if(report.entities(), [&](Entity entity) {
                return world.find<Health>(entity)->value == health;
            });
        };
        const Entity top = hero(0);
        EXPECT_EQ(ontic::parent_of(world, hero(5)), top);
        EXPECT_EQ(imps_in(world), 2U);
        world.destroy(top);
        EXPECT_EQ(world.size(), 0U);
        EXPECT_EQ(imps_in(world), 0U);
    }
}

TEST(Unknown, AHotReloadReplacesItAndALevelHasNone) {
    const test::TemporaryFolder folder;
    test::write_all(folder / "save.json", modded_save(SaveFormat::json));
    World world;
    auto watch = ontic::watch(world, game, folder / "save.json").value();
    test::write_all(folder / "save.json", modded_save(SaveFormat::json, 1234));
    ASSERT_TRUE(ok(watch.apply()));
    EXPECT_EQ(imps_in(world), 2U);
    EXPECT_NE(saved(world, game).find("1234"), std::string::npos);

    // The game saves over the file, which is then edited.
    ASSERT_TRUE(ok(ontic::save(world, game, folder / "save.json")));
    ASSERT_TRUE(ok(watch.apply()));
    std::string text = test::read_all(folder / "save.json");
    test::write_all(folder / "save.json", text.replace(text.find("1234"), 4, "56789"));
    ASSERT_TRUE(ok(watch.apply()));
    EXPECT_EQ(ontic::hash(loaded(modded, saved(world, game)), modded),
              ontic::hash(loaded(modded, modded_save(SaveFormat::json, 56789)), modded));

    World level;
    ASSERT_TRUE(ok(load_text(level, game, R"({"ontic": 2, "versions": {}, "entities": [
        {"id": "hero", "kind": "Hero", "components": {"Mana": {}}}]})")));
    EXPECT_EQ(saved(level, game).find("Mana"), std::string::npos);
}

TEST(Unknown, AHotReloadReplacesItAfterTheGameHasLoadedTheFileAgain) {
    for (const int points : {7, 1234}) { // the same version, and another
        const test::TemporaryFolder folder;
        test::write_all(folder / "save.json", modded_save(SaveFormat::json));
        World world;
        auto watch = ontic::watch(world, game, folder / "save.json").value();
        for (const Entity hero : all_with<Health>(world)) world.destroy(hero).value();
        test::write_all(folder / "save.json", modded_save(SaveFormat::json, points));
        ASSERT_TRUE(ok(ontic::load(world, game, folder / "save.json")));
        ASSERT_TRUE(ok(watch.apply()));

        test::write_all(folder / "save.json", modded_save(SaveFormat::json, 56789));
        ASSERT_TRUE(ok(watch.apply()));
        EXPECT_EQ(ontic::hash(loaded(modded, saved(world, game)), modded),
                  ontic::hash(loaded(modded, modded_save(SaveFormat::json, 56789)), modded));
    }
}

} // namespace unknown_test
