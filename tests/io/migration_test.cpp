#include "support.hpp"

#include <variant>

namespace migration_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using Notes = std::vector<std::string>;

namespace v1 {
struct Spot {
    float x = 0, y = 0, depth = 0;
};
enum class Pace : std::uint8_t { idle, walk, sprint };
struct Stunned {
    std::int8_t frames = 0;
};
struct Shield {
    int left = 0;
};
struct Hero {
    Spot spot;
    std::int16_t hp = 0;
    float speed = 0;
    Pace pace = Pace::idle;
    int legacy = 0;
    int slots[2] = {};
    int luck = 0;
};
struct Ghost {
    int fear = 0;
};
struct Hunter {
    Entity prey;
};
struct Weather {
    int rain = 0;
};
struct Season {
    int number = 0;
};
constexpr auto schema = ontic::schema<Hero, Ghost, Hunter, Stunned, Shield,
                                      ontic::Resource<Weather>, ontic::Resource<Season>>();
} // namespace v1

namespace v2 {
struct Position {
    double z = 9, y = 0, left = 0;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::was<"Spot">, ontic::field<"left">(ontic::was<"x">));
};
enum class Pace : std::int32_t { run = 5, walk, idle };
struct Dazed {
    std::int64_t frames = 0;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::was<"Asleep">, ontic::was<"Stunned">);
};
struct Shield {
    int left = 0;
};
struct Player {
    Pace pace = Pace::idle;
    std::int64_t health = 0;
    int mana = 30;
    double speed = 0;
    Position position;
    std::optional<Shield> shield;
    int slots[3] = {7, 7, 7};
    std::optional<int> luck;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::was<"Hero">, ontic::field<"health">(ontic::was<"hp">),
                          ontic::field<"position">(ontic::was<"spot">));
};
struct Hunter {
    Entity prey;
};
struct Climate {
    int rain = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::was<"Weather">);
};
} // namespace v2
} // namespace migration_test

template <>
inline constexpr auto ontic::attributes_of<migration_test::v2::Pace> =
    ontic::attributes(ontic::enumerator<migration_test::v2::Pace::run, "sprint">);

namespace migration_test {

constexpr auto schema_2 =
    ontic::schema<v2::Hunter, v2::Player, v2::Dazed, ontic::Resource<v2::Climate>>();

TEST(Migration, AddedRemovedReorderedAndRenamedThingsLoadAndNothingIsDroppedUnsaid) {
    ontic::World old;
    for (int i = 0; i != 2; ++i) {
        const Entity hero =
            old.spawn(v1::Hero{{1.5F, 2, 3}, -40, 0.5F, v1::Pace::sprint, 8, {1, 2}, 4});
        old.set(hero, v1::Stunned{-3});
        old.set(hero, v1::Shield{6});
    }
    old.spawn(v1::Hunter{old.spawn(v1::Ghost{})});
    ontic::set_resource(old, v1::Weather{11}).value();
    ontic::set_resource(old, v1::Season{2}).value();

    for (const ontic::SaveFormat format : both_formats) {
        ontic::World now;
        const std::string bytes = saved(old, v1::schema, format);
        const auto report = load_text(now, schema_2, bytes);
        ASSERT_TRUE(ok(report));
        EXPECT_EQ(notes_of(*report),
                  (Notes{"defaulted Player.mana 2", "defaulted Player.position.z 2",
                         "defaulted Player.slots[] 2", "not_understood Ghost 1",
                         "not_understood Player.legacy 2", "not_understood Player.position.depth 2",
                         "not_understood Season 1"}));
        ASSERT_EQ(report->entities().size(), 3U);
        const Entity hero = report->entities()[1];
        const v2::Player player = ontic::extract<v2::Player>(now, hero).value();
        EXPECT_EQ(player.pace, v2::Pace::run);
        EXPECT_EQ(player.health, -40);
        EXPECT_EQ(player.mana, 30);
        EXPECT_EQ(player.speed, 0.5);
        EXPECT_EQ(std::tuple(player.position.left, player.position.y, player.position.z),
                  std::tuple(1.5, 2, 9));
        EXPECT_EQ(player.shield->left, 6);
        EXPECT_EQ(std::tuple(player.slots[0], player.slots[1], player.slots[2]),
                  std::tuple(1, 2, 7));
        EXPECT_EQ(player.luck, 4);
        EXPECT_EQ(now.find<v2::Dazed>(hero)->frames, -3);
        EXPECT_FALSE(ontic::extract<v2::Hunter>(now, report->entities()[2])->prey);
        EXPECT_EQ(ontic::resource<v2::Climate>(now)->rain, 11);

        ontic::World strict;
        EXPECT_TRUE(fails(load_text(strict, schema_2, bytes, {.strict = true}),
                          ErrorCode::bad_format, "Player.legacy"));
        EXPECT_EQ(strict.size(), 0U);
    }
}

TEST(Migration, AFieldUnderBothItsNamesIsAnError) {
    ontic::World world;
    for (const char* fields : {R"({"hp": 1, "health": 2})", R"({"spot": {"x": 1, "left": 2}})"}) {
        EXPECT_TRUE(fails(load_text(world, schema_2,
                                    with_entities({R"({"kind": "Hero", "fields": )" +
                                                   std::string{fields} + "}"})),
                          ErrorCode::bad_format, "given twice"));
    }
    EXPECT_TRUE(fails(load_text(world, schema_2,
                                with_entities({R"({"components": {"Dazed": {}, "Stunned": {}}})"})),
                      ErrorCode::bad_format, "given twice"));
}

namespace first {
struct Heat {
    int fahrenheit = 0;
};
struct Stove {
    Heat heat;
    int percent = 0;
    std::optional<int> timer;
    std::vector<Heat> log;
};
struct Lamp {
    bool on = false;
    bool dim = false;
};
constexpr auto schema = ontic::schema<Stove, Lamp>();
} // namespace first

namespace third {
struct Celsius {
    float degrees = 0;
};
struct Heat {
    float kelvin = 0;
    static constexpr auto ontic_attributes() {
        return ontic::attributes(
            ontic::version<3>,
            ontic::upgrade<2>([](Celsius old) { return Heat{old.degrees + 273}; }),
            ontic::upgrade<1>([](const first::Heat& old) -> ontic::Result<Celsius> {
                if (old.fahrenheit < -460)
                    return ontic::Error{ErrorCode::invalid_argument, "too cold"};
                return Celsius{static_cast<float>(old.fahrenheit - 32) / 1.8F};
            }));
    }
};
struct Stove {
    Heat heat;
    float fraction = 0;
    std::optional<float> timer;
    std::vector<Heat> log;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"fraction">(
            ontic::was<"percent">, ontic::version<2>,
            ontic::upgrade<1>([](int percent) { return static_cast<float>(percent) / 100; })),
        ontic::field<"timer">(ontic::version<2>, ontic::upgrade<1>([](int minutes) {
                                  return static_cast<float>(minutes) * 60;
                              })));
};
struct Lamp {
    int lumens = 0;
    static constexpr auto ontic_attributes() {
        return ontic::attributes(ontic::version<2>, ontic::upgrade<1>([](first::Lamp old) {
                                     return Lamp{!old.on ? 0 : old.dim ? 100 : 800};
                                 }));
    }
};
constexpr auto schema = ontic::schema<Stove, Lamp>();
} // namespace third

TEST(Migration, UpgradesConvertTypesFieldsAndKindsOnceAndInOrder) {
    ontic::World old;
    old.spawn(first::Stove{{212}, 25, 2, {{32}}});
    old.spawn(first::Stove{{32}, 0, {}, {}});
    old.spawn(first::Lamp{true, true});
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World now;
        const auto report = load_text(now, third::schema, saved(old, first::schema, format));
        ASSERT_TRUE(ok(report));
        EXPECT_EQ(notes_of(*report),
                  (Notes{"upgraded Lamp 1", "upgraded Stove.fraction 2", "upgraded Stove.heat 2",
                         "upgraded Stove.log[] 1", "upgraded Stove.timer 1"}));
        const third::Stove stove = ontic::extract<third::Stove>(now, report->find(0)).value();
        EXPECT_FLOAT_EQ(stove.heat.kelvin, 373);
        EXPECT_EQ(stove.fraction, 0.25F);
        EXPECT_EQ(stove.timer, 120);
        EXPECT_EQ(stove.log.at(0).kelvin, 273);
        EXPECT_EQ(ontic::extract<third::Stove>(now, report->find(1))->timer, std::nullopt);
        EXPECT_EQ(ontic::extract<third::Lamp>(now, report->find(2))->lumens, 100);

        ontic::World again;
        const auto second = load_text(again, third::schema, saved(now, third::schema, format));
        ASSERT_TRUE(ok(second));
        EXPECT_TRUE(second->notes().empty());
        EXPECT_EQ(ontic::hash(again, third::schema), ontic::hash(now, third::schema));

        ontic::World older;
        EXPECT_TRUE(fails(load_text(older, first::schema, saved(now, third::schema, format)),
                          ErrorCode::newer_version, "Stove.heat: the save has version 3"));
    }
}

TEST(Migration, AnUpgradeStartsAtTheSavedVersionAndMayRefuse) {
    ontic::World world;
    const auto report = load_text(world, third::schema,
                                  with_entities({R"({"components": {"Heat": {"degrees": 7}}})"},
                                                R"("versions": {"Heat": 2},)"));
    ASSERT_TRUE(ok(report));
    EXPECT_EQ(world.find<third::Heat>(report->entities()[0])->kelvin, 280);
    EXPECT_TRUE(fails(
        load_text(world, third::schema,
                  with_entities({R"({"components": {"Heat": {"fahrenheit": -500}}})"},
                                R"("versions": {},)")),
        ErrorCode::invalid_argument,
        ":2: entities[0].components.Heat: Heat: the upgrade from version 1 failed: too cold"));
}

namespace metres {
struct Step {
    float length = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::as_component);
};
} // namespace metres
namespace centimetres {
struct Step {
    float length = 0;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::as_component,
        ontic::field<"length">(ontic::version<2>,
                               ontic::upgrade<1>([](float old) { return old * 100; })));
};
} // namespace centimetres

TEST(Migration, AnUpgradeRunsAlsoWhereTheLayoutIsUnchanged) {
    ontic::World old;
    old.spawn(metres::Step{2});
    old.set(old.create(), metres::Step{3});
    old.set(old.create(), ontic::Field<metres::Step, "length">{4});
    using Length = ontic::Field<centimetres::Step, "length">;
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World now;
        ASSERT_TRUE(ok(load_text(now, ontic::schema<centimetres::Step>(),
                                 saved(old, ontic::schema<metres::Step>(), format))));
        float sum = 0;
        ontic::each(now, [&](const Length& length) { sum += length.value; });
        ontic::each(now, [&](const centimetres::Step& step) { sum += step.length; });
        EXPECT_EQ(sum, 900);
    }
}

} // namespace migration_test
