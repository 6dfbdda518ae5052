#include "support.hpp"

#include <ontic/ontic.hpp>

#include <gtest/gtest.h>

// Which value counts, where a save has the game's and a kept one for the same thing.

namespace unknown_renames_test {

using ontic::attributes;
using ontic::Entity;
using ontic::SaveFormat;
using ontic::World;
using test::both_formats;
using Notes = std::vector<std::string>;

struct Armour {
    int plates = 0;
};

namespace v1 {
struct Heat {
    float degrees = 10;
};
struct Orc {
    Heat heat;
    int rage = 1;
    Armour armour;
};
struct Sky {
    int clouds = 1;
};
} // namespace v1

// Renames without `was`, and the kind loses its armour.
namespace v2 {
struct Heat {
    float warmth = 0.1f;
};
struct Orc {
    Heat heat;
    int fury = 1;
};
struct Weather {
    int clouds = 1;
};
} // namespace v2

// The `was`, and other defaults.
namespace v3 {
struct Heat {
    float warmth = 20;
    static constexpr auto ontic_attributes =
        attributes(ontic::field<"warmth">(ontic::was<"degrees">));
};
struct Orc {
    Heat heat;
    int fury = 2;
    Armour armour;
    static constexpr auto ontic_attributes = attributes(ontic::field<"fury">(ontic::was<"rage">));
};
struct Weather {
    int clouds = 2;
    static constexpr auto ontic_attributes = attributes(ontic::was<"Sky">);
};
} // namespace v3

constexpr auto first = ontic::schema<v1::Orc, ontic::Resource<v1::Sky>>();
constexpr auto second = ontic::schema<v2::Orc, Armour, ontic::Resource<v2::Weather>>();
constexpr auto third = ontic::schema<v3::Orc, ontic::Resource<v3::Weather>>();
using Rage = ontic::Named<"rage", int>;
using Fury = ontic::Named<"fury", int>;

/// A world with the one orc of a save.
struct Game {
    template <class Schema>
    Game(Schema schema, const std::string& bytes) {
        const ontic::LoadReport report = test::load_text(world, schema, bytes).value();
        orc = report.entities()[0];
        notes = test::notes_of(report);
    }

    World world;
    Entity orc;
    Notes notes;
};

std::string first_save(SaveFormat format) {
    World world;
    world.spawn(v1::Orc{{33}, 44, {5}});
    return test::saved(world, first, format);
}

/// The second version plays and saves, and then loads and saves once more.
template <class Play>
Game third_after(const std::string& bytes, SaveFormat format, Play play) {
    Game game{second, bytes};
    play(game.world, game.orc);
    const Game again{second, test::saved(game.world, second, format)};
    return {third, test::saved(again.world, second, format)};
}

TEST(KeptRenames, ALaterWasRecoversAValueAlsoIfTheDefaultHasChanged) {
    for (const SaveFormat format : both_formats) {
        Game game = third_after(first_save(format), format, [](World&, Entity) {});
        EXPECT_EQ(game.world.find<Fury>(game.orc)->value, 44);
        EXPECT_EQ(game.world.find<v3::Heat>(game.orc)->warmth, 33);
        EXPECT_EQ(game.world.find<Armour>(game.orc)->plates, 5);
        EXPECT_EQ(game.notes, (Notes{"upgraded Orc.fury 1", "upgraded Orc.heat.warmth 1"}));
        EXPECT_EQ(test::saved(game.world, third).find('$'), std::string::npos);
    }
}

TEST(KeptRenames, WhatTheGameHasSetCountsAlsoIfItIsTodaysDefault) {
    for (const SaveFormat format : both_formats) {
        Game game = third_after(first_save(format), format, [](World& world, Entity orc) {
            world.set(orc, Fury{2});
            world.set(orc, v2::Heat{20});
        });
        EXPECT_EQ(game.world.find<Fury>(game.orc)->value, 2);
        EXPECT_EQ(game.world.find<v3::Heat>(game.orc)->warmth, 20);
        EXPECT_EQ(game.notes,
                  (Notes{"not_understood Orc.heat.degrees 1", "not_understood Orc.rage 1"}));
    }
}

TEST(KeptRenames, AnAddedComponentIsNewerThanTheKeptField) {
    for (const SaveFormat format : both_formats) {
        for (const int plates : {6, 0}) {
            Game game = third_after(first_save(format), format, [&](World& world, Entity orc) {
                world.set(orc, Armour{plates});
            });
            EXPECT_EQ(game.world.find<Armour>(game.orc)->plates, plates);
            EXPECT_EQ(game.notes.at(0), "not_understood Orc.armour 1");
        }
    }
}

TEST(KeptRenames, AnErasureIsAValueLikeAnother) {
    World old;
    const Entity bare = old.spawn(v1::Orc{});
    old.erase<Armour>(bare);
    old.erase<Rage>(bare);
    for (const SaveFormat format : both_formats) {
        Game armed = third_after(test::saved(old, first, format), format,
                                 [](World& world, Entity orc) { world.set(orc, Armour{6}); });
        ASSERT_TRUE(armed.world.has<Armour>(armed.orc));
        EXPECT_EQ(armed.world.find<Armour>(armed.orc)->plates, 6);
        EXPECT_FALSE(armed.world.has<Fury>(armed.orc));
        EXPECT_EQ(armed.notes, (Notes{"not_understood Orc.armour 1", "upgraded Orc.fury 1",
                                      "upgraded Orc.heat.warmth 1"}));

        Game calmed = third_after(first_save(format), format,
                                  [](World& world, Entity orc) { world.erase<Fury>(orc); });
        EXPECT_FALSE(calmed.world.has<Fury>(calmed.orc));
        EXPECT_EQ(calmed.notes.at(0), "not_understood Orc.rage 1");
    }
}

TEST(KeptRenames, AResourceThatTheGameHasOnlyMadeIsRecovered) {
    World old;
    old.spawn(v1::Orc{});
    ontic::set_resource(old, v1::Sky{7}).value();
    for (const SaveFormat format : both_formats) {
        for (const auto& [set, expected] : {std::pair{1, 7}, std::pair{2, 2}}) {
            const v2::Weather weather = {set};
            Game game =
                third_after(test::saved(old, first, format), format, [&](World& world, Entity) {
                    ontic::set_resource(world, weather).value();
                });
            EXPECT_EQ(ontic::resource<v3::Weather>(game.world)->clouds, expected);
        }
    }
}

} // namespace unknown_renames_test
