#include "support.hpp"

#include <cstddef>
#include <cstdint>
#include <map>

namespace enums_test {

using namespace test;
using ontic::ErrorCode;

template <class E>
constexpr E both(E a, E b) {
    return static_cast<E>(static_cast<int>(a) | static_cast<int>(b));
}

namespace before {
enum class Arm { sword = 1000, bow, rifle };
enum class Trait : std::uint8_t { none = 0, brave = 1, pyro = 2, greedy = 4 };
enum Access { look = 1, touch = 2 };
enum class Far { near, first = 123'457, second };
enum class Ranged { first = 7'654'321, second };
enum class Id : std::uint32_t { none };

/// Of a fixed size, so that a binary save has it as a typed column.
struct Unit {
    Arm arm = Arm::sword;
    Trait traits[2] = {};
    Access access = look;
    Far far = Far::near;
    Ranged ranged = Ranged::first;
    Id id = {};
    std::byte raw = {};
};
struct Pack {
    std::map<Trait, Arm> arms;
};
} // namespace before

namespace after {
enum class Arm { axe = 1000, sword, bow, rifle, gun = rifle };
enum class Trait : std::uint16_t { none = 0, calm = 1, greedy = 2, pyro = 4, brave = 8 };
enum Access { touch = 1, look = 2, take = 4 };
using before::Far;
enum class Ranged { zeroth = 7'654'321, first, second };
enum class Id : std::uint32_t { any, none };

struct Unit {
    Arm arm = Arm::sword;
    Trait traits[2] = {};
    Access access = look;
    Far far = Far::near;
    Ranged ranged = Ranged::first;
    Id id = {};
    std::byte raw = {};
};
struct Pack {
    std::map<Trait, Arm> arms;
};
} // namespace after

} // namespace enums_test

template <>
constexpr auto ontic::attributes_of<enums_test::before::Ranged> =
    attributes(ontic::enum_range<7'654'300, 7'654'399>);
template <>
constexpr auto ontic::attributes_of<enums_test::after::Ranged> =
    attributes(ontic::enum_range<7'654'300, 7'654'399>);
template <>
constexpr auto ontic::attributes_of<enums_test::before::Id> = attributes(ontic::plain_number);
template <>
constexpr auto ontic::attributes_of<enums_test::after::Id> = attributes(ontic::plain_number);
template <>
constexpr auto ontic::attributes_of<enums_test::after::Arm> =
    attributes(ontic::enumerator<enums_test::after::Arm::gun, "gun">);

namespace enums_test {

namespace before {
constexpr auto schema = ontic::schema<ontic::Resource<Pack>, Unit>();
} // namespace before
namespace after {
constexpr auto schema = ontic::schema<ontic::Resource<Pack>, Unit>();
} // namespace after

std::string save_of(const before::Unit& unit, ontic::SaveFormat format) {
    ontic::World world;
    world.spawn(unit);
    return saved(world, before::schema, format);
}

ontic::Result<after::Unit> typed(std::string_view fields) {
    ontic::World world;
    const std::string entity = R"({"kind": "Unit", "fields": {)" + std::string{fields} + "}}";
    return load_text(world, after::schema, with_entities({entity})).transform([&](auto&& report) {
        return ontic::extract<after::Unit>(world, report.entities()[0]).value();
    });
}

TEST(SavedEnums, KeepTheirMeaningWhenTheyAreRenumbered) {
    using before::Trait;
    ontic::World old;
    old.spawn(before::Unit{before::Arm::rifle,
                           {both(Trait::brave, Trait::pyro), both(Trait::brave, Trait{64})},
                           both(before::look, before::touch),
                           before::Far::near,
                           before::Ranged::second,
                           before::Id{0},
                           std::byte{200}});
    ontic::set_resource(old, before::Pack{{{both(Trait::pyro, Trait::greedy), before::Arm::bow}}});
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World world;
        const auto report = load_text(world, after::schema, saved(old, before::schema, format));
        ASSERT_TRUE(ok(report));
        EXPECT_EQ(notes_of(*report), std::vector<std::string>{});
        const auto unit = ontic::extract<after::Unit>(world, report->entities()[0]).value();
        EXPECT_EQ(unit.arm, after::Arm::rifle);
        EXPECT_EQ(unit.traits[0], both(after::Trait::brave, after::Trait::pyro));
        EXPECT_EQ(unit.traits[1], both(after::Trait::brave, after::Trait{64}));
        EXPECT_EQ(unit.access, both(after::look, after::touch));
        EXPECT_EQ(unit.ranged, after::Ranged::second);
        EXPECT_EQ(unit.id, after::Id{0});
        EXPECT_EQ(unit.raw, std::byte{200});
        EXPECT_EQ(
            ontic::resource<after::Pack>(world)->arms,
            (std::map{std::pair{both(after::Trait::pyro, after::Trait::greedy), after::Arm::bow}}));
    }
    const std::string text = saved(old, before::schema);
    for (const char* part : {R"("rifle")", R"(["brave|pyro", "brave|64"])", R"("look|touch")",
                             R"("raw": 200)", R"({"pyro|greedy": "bow"})"})
        EXPECT_NE(text.find(part), std::string::npos) << part << text;
}

TEST(SavedEnums, EveryValueOfFlagsComesBack) {
    ontic::World old;
    for (int bits = 0; bits != 256; ++bits)
        old.spawn(before::Unit{.traits = {static_cast<before::Trait>(bits)}});
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World world;
        const auto report = load_text(world, before::schema, saved(old, before::schema, format));
        ASSERT_TRUE(ok(report));
        EXPECT_EQ(notes_of(*report), std::vector<std::string>{});
        EXPECT_EQ(ontic::hash(world, before::schema), ontic::hash(old, before::schema));
    }
}

TEST(SavedEnums, AValueBeyondTheSearchIsSavedAndItsLoadSaysSo) {
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World world;
        const auto report = load_text(
            world, before::schema, save_of({.far = before::Far::second}, format), {.strict = true});
        ASSERT_TRUE(ok(report));
        EXPECT_EQ(*world.find<before::Far>(report->entities()[0]), before::Far::second);
        ASSERT_EQ(notes_of(*report), std::vector<std::string>{"numbered Unit.far 1"});
        EXPECT_NE(report->notes()[0].message.find("ontic::enum_range"), std::string::npos);
    }
}

TEST(SavedEnums, ANumberThatHasGainedANameIsNoted) {
    for (const ontic::SaveFormat format : both_formats) {
        const std::string text =
            save_of({before::Arm{1003}, {both(before::Trait::brave, before::Trait{8})}}, format);
        ontic::World world;
        EXPECT_TRUE(load_text(world, before::schema, text).value().notes().empty());
        EXPECT_EQ(notes_of(load_text(world, after::schema, text).value()),
                  (std::vector<std::string>{"numbered Unit.arm 1", "numbered Unit.traits[] 1"}));
    }
}

TEST(SavedEnums, PeopleMayWriteFlagsSecondNamesAndNumbers) {
    EXPECT_EQ(typed(R"("traits": ["pyro | calm", 0])").value().traits[0], after::Trait{5});
    EXPECT_EQ(typed(R"("arm": "gun")").value().arm, after::Arm::rifle);
    EXPECT_EQ(typed(R"("far": 123458)").value().far, after::Far::second);
    EXPECT_EQ(typed(R"("id": "none")").value().id, after::Id::none);

    EXPECT_TRUE(fails(typed(R"("arm": "musket")"), ErrorCode::bad_format,
                      R"(ontic::enumerator<Arm::value, "musket">)"));
    EXPECT_TRUE(fails(typed(R"("far": "second")"), ErrorCode::bad_format, "ontic::enum_range"));
    EXPECT_TRUE(fails(typed(R"("traits": ["calm|pyor"])"), ErrorCode::bad_format,
                      R"(there is no value "pyor"; did you mean "pyro"?)"));
    EXPECT_TRUE(fails(typed(R"("traits": ["calm|70000"])"), ErrorCode::bad_format, "out of range"));
    for (const char* text : {R"("traits": [""])", R"("traits": ["calm|"])", R"("traits": ["|"])",
                             R"("traits": ["5"])"})
        EXPECT_TRUE(fails(typed(text), ErrorCode::bad_format, "there is no value")) << text;
}

TEST(SavedEnums, OnlyFlagsAreJoined) {
    for (const char* text : {R"("arm": "rifle|bow")", R"("arm": "rifle|1")"})
        EXPECT_TRUE(fails(typed(text), ErrorCode::bad_format, "isn't an enum of flags")) << text;
    for (const char* text : {R"("traits": ["brave,pyro"])", R"("traits": ["brave + pyro"])",
                             R"("traits": [["brave", "pyro"]])"})
        EXPECT_TRUE(fails(typed(text), ErrorCode::bad_format, "joined by |")) << text;
}

enum class Nameless { first = 987'654'321 };
struct Deep {
    std::vector<std::optional<Nameless>> all;
};

TEST(SavedEnums, OneWithoutNamesIsRefusedEvenInAnEmptyWorldAndStillLoads) {
    constexpr auto schema = ontic::schema<ontic::Resource<Deep>>();
    ontic::World world;
    for (const ontic::SaveFormat format : both_formats) {
        std::ostringstream out;
        const ontic::Result<void> refused = ontic::save(world, schema, out, {.format = format});
        for (const char* part : {"Nameless", "ontic::enum_range", "ontic::plain_number"})
            EXPECT_TRUE(fails(refused, ErrorCode::unsupported, part));
    }
    ASSERT_TRUE(ok(load_text(
        world, schema,
        with_entities({}, R"("versions": {}, "resources": {"Deep": {"all": [987654321]}},)"))));
    EXPECT_EQ(ontic::resource<Deep>(world)->all.at(0), Nameless::first);
}

template <class E>
constexpr std::size_t names_found = ontic::detail::enumerators_of<E>.size();

enum class Groups : std::uint32_t {
    low = 1023,
    next,
    decimal = 25'000,
    decimal_next,
    after_a_gap = 25'010,
    hexadecimal = 0x2300,
    from_one = 3'000'001,
    top_bit = 0x8000'0000,
    all = 0xffff'ffff,
};
enum class Signed : std::int64_t { least = INT64_MIN, low = -128, error = -1, most = INT64_MAX };
enum Loose { minus = -2, plus = 5000, more };
template <class T>
struct Outer {
    enum class Inner : bool { no, yes };
};
static_assert(names_found<Groups> == 9 && names_found<Signed> == 4 && names_found<Loose> == 3 &&
              names_found<Outer<std::pair<int, int>>::Inner> == 2);

} // namespace enums_test
