#include "support/mod.hpp"
#include "support/results.hpp"

namespace dynamic_schema_test {

using namespace test::mod;
using ontic::ErrorCode;
using test::ok;

struct Dragon {
    Spot spot;
    float fire = 1;
};

struct OtherSpot {
    int z = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::name<"Spot">);
};

TEST(DynamicSchema, AMergedOneIsTheSchemaOfAllItsEntries) {
    ontic::DynamicSchema types{game};
    const ontic::DynamicSchema before = types;
    ASSERT_TRUE(ok(types.add(ontic::schema<Dragon>())));
    ASSERT_TRUE(ok(types.add(before)));
    ontic::World world;
    world.spawn(Hero{});
    world.spawn(Dragon{});
    EXPECT_EQ(ontic::hash(world, types), ontic::hash(world, ontic::schema<Dragon, Hero>()));
    EXPECT_EQ(ontic::hash(world, before), ontic::hash(world, game));
    EXPECT_EQ(types.find_type("Mood")->name(), "Mood");
    EXPECT_EQ(before.find_type("Dragon"), nullptr);
}

TEST(DynamicSchema, AConflictChangesNothing) {
    ontic::DynamicSchema types{game};
    const ontic::SharedType spot = ontic::make_struct({"Spot"}).value();
    const ontic::SharedType tally = ontic::make_struct({"Tally"}).value();
    for (const ontic::Result<void>& added :
         {types.add(ontic::schema<Dragon, OtherSpot>()), types.add_component({spot.get()}),
          types.add_kind({"Hero"}), types.add_resource({tally.get()})}) {
        ASSERT_FALSE(added);
        EXPECT_EQ(added.error().code(), ErrorCode::type_conflict);
    }
    EXPECT_EQ(types.find_type("Spot"), &ontic::type_of<Spot>());
    EXPECT_EQ(types.find_type("Dragon"), nullptr);
}

TEST(DynamicSchema, OneBuiltTypeIsNotTwoDifferentComponents) {
    const ontic::SharedType halo = ontic::make_struct({"Halo"}).value();
    ontic::DynamicSchema plain;
    ontic::DynamicSchema tracked;
    ASSERT_TRUE(ok(plain.add_component({halo.get()})));
    ASSERT_TRUE(ok(tracked.add_component({.type = halo.get(), .tracked = true})));
    for (const ontic::Result<void>& added :
         {plain.add(tracked), tracked.add_component({halo.get()})})
        EXPECT_TRUE(test::fails(added, ErrorCode::type_conflict, "with other attributes"));
    EXPECT_TRUE(ok(plain.add_component({halo.get()})));
}

TEST(DynamicSchema, ManyDefinitionsAreAddedAllOrNone) {
    ontic::DynamicSchema types{game};
    ontic::World world;
    ontic::AnyBackend any{world, types};
    const ontic::SharedType halo = ontic::make_struct({"Halo"}).value();
    const ontic::SharedType moon = ontic::make_struct({"Moon"}).value();
    ontic::Definitions all = {.components = {{.type = halo.get(), .needs = {"Spot"}}},
                              .resources = {{moon.get()}},
                              .kinds = {{"Saint", {{{"halo", halo.get()}}}}}};
    EXPECT_EQ(types.add_all(all).error().code(), ErrorCode::unmet_need);
    EXPECT_EQ(types.find_type("Halo"), nullptr);

    all.kinds[0].fields.push_back({{"spot", types.find_type("Spot")}});
    ASSERT_TRUE(ok(types.add_all(all)));
    EXPECT_TRUE(any.has(any.spawn("Saint").value(), "Halo"));
    ASSERT_TRUE(ok(any.add_resource("Moon")));
    EXPECT_TRUE(any.has_resource("Moon"));
}

struct Title {
    Title() : text("untitled") {}
    std::string text;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::member_count<1>);
};

TEST(DynamicSchema, ASnapshotNamesTheMemberOfABuiltTypeThatItCannotCopy) {
    const ontic::SharedType titles = ontic::make_list(ontic::type_of<Title>()).value();
    const ontic::SharedType noble =
        ontic::make_struct({"Noble", {{"titles", titles.get()}}}).value();
    ontic::DynamicSchema types;
    ASSERT_TRUE(ok(types.add_component({noble.get()})));
    ontic::World world;
    ontic::AnyBackend any{world, types};
    ASSERT_TRUE(ok(any.add(any.create().value(), "Noble")));
    EXPECT_TRUE(test::fails(world.snapshot(types), ErrorCode::unsupported, "Noble holds a Title,"));
}

TEST(DynamicSchema, ADefinitionIsCheckedAsTheCompilerWould) {
    ontic::DynamicSchema types{game};
    const ontic::Type* spot = types.find_type("Spot");
    const ontic::SharedType halo = ontic::make_struct({"Halo"}).value();
    EXPECT_FALSE(types.add_component({}));
    EXPECT_FALSE(types.add_component({spot}));
    EXPECT_FALSE(types.add_component({.type = halo.get(), .needs = {"Spto"}}));
    ASSERT_TRUE(ok(types.add_component({.type = halo.get(), .needs = {"Spot"}})));
    EXPECT_FALSE(types.add_kind({"Twins", {{{"one", spot}}, {{"other", spot}}}}));
    EXPECT_TRUE(ok(types.add_kind({"Twins", {{{"one", spot}}, {{"other", spot}, true}}})));
    EXPECT_EQ(types.add_kind({"Saint", {{{"halo", halo.get()}}}}).error().code(),
              ErrorCode::unmet_need);
    ASSERT_TRUE(ok(types.add_kind({"Saint", {{{"halo", halo.get()}}, {{"spot", spot}}}})));

    ontic::World world;
    ontic::AnyBackend any{world, types};
    EXPECT_EQ(any.add(any.create().value(), "Halo").error().code(), ErrorCode::unmet_need);
    EXPECT_EQ(any.erase(any.spawn("Saint").value(), "Spot").error().code(), ErrorCode::unmet_need);
}

} // namespace dynamic_schema_test
