#include "frozen.hpp"
#include "support.hpp"

// Files that earlier releases wrote. values_test.cpp loads those that have every sort of value.

namespace frozen_test {

using namespace frozen;
using namespace test;

template <class Schema>
ontic::LoadReport load_fixture(ontic::World& world, Schema schema, const std::string& name) {
    const auto path = std::filesystem::path{TEST_SOURCE_DIR} / "fixtures" / name;
    ontic::LoadReport report = ontic::load(world, schema, path, {.strict = true}).value();
    EXPECT_EQ(notes_of(report), std::vector<std::string>{}) << name;
    return report;
}

TEST(FrozenFiles, EnumsFlagsAndAlternativesOfEachFormatLoad) {
    for (const char* name : {"format_1_choices.json", "format_1_choices.ontic",
                             "format_2_choices.json", "format_2_choices.ontic"}) {
        ontic::World world;
        const ontic::LoadReport report = load_fixture(world, ontic::schema<Soldier>(), name);
        EXPECT_TRUE(ontic::extract<Soldier>(world, report.entities()[0]).value() == soldier())
            << name;
    }
}

TEST(FrozenFiles, WhatOnlyFormat1WouldSaveLoads) {
    for (const char* name : {"format_1_legacy.json", "format_1_legacy.ontic"}) {
        ontic::World world;
        load_fixture(world, ontic::schema<ontic::Resource<Legacy>>(), name);
        EXPECT_TRUE(*ontic::resource<Legacy>(world) == legacy) << name;
    }
}

namespace renamed {
struct Badge {
    int number = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::was<"Mark#2">);
};
struct Legacy {
    std::uint32_t nameless = 0;
    std::variant<Mark, Badge> mark;
};
} // namespace renamed

TEST(FrozenFiles, AnAlternativeThatWasCountedMayBeRenamed) {
    ontic::World world;
    load_fixture(world, ontic::schema<ontic::Resource<renamed::Legacy>>(), "format_1_legacy.json");
    EXPECT_EQ(std::get<renamed::Badge>(ontic::resource<renamed::Legacy>(world)->mark).number, 2);
}

TEST(FrozenFiles, AWorldOfFormat2HasItsIdsAndItsOrder) {
    constexpr auto schema = ontic::schema<Walker>();
    using Number = ontic::Field<Walker, "number">;
    for (const char* name : {"format_2_history.json", "format_2_history.ontic"}) {
        ontic::World world;
        const ontic::LoadReport report = load_fixture(world, schema, name);
        EXPECT_EQ(
            walkers_in(world),
            (std::vector<std::array<int, 4>>{
                {100, 0, -1, -1}, {1, 1, 100, 7}, {3, 1, -1, -1}, {5, 1, 4, -1}, {4, 0, 3, -1}}));
        EXPECT_EQ(world.find<Number>(report.find("hero"))->value, 100);
        EXPECT_EQ(world.find<Number>(report.find(1))->value, 4);

        world.spawn(Walker{8, {}, {}, {}});
        ontic::World later;
        const ontic::Entity fresh = load_text(later, schema, saved(world, schema)).value().find(6);
        ASSERT_TRUE(later.alive(fresh));
        EXPECT_EQ(later.find<Number>(fresh)->value, 8);
    }
}

} // namespace frozen_test
