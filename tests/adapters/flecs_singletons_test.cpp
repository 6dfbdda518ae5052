#include "io/support.hpp"

#include <ontic/adapters/flecs.hpp>

#include <memory>
#include <string>
#include <vector>

// Flecs's singletons are resources.

namespace flecs_singletons_test {

using namespace test;
using ontic::Resource;
using ontic::Transient;
constexpr auto unlisted = ontic::ErrorCode::unlisted_component;

struct Unit {
    int rank = 0;
};
struct Tally {
    int points = 0;
    std::string name;
    flecs::entity leader;
};
struct Paused {};
enum class Season { summer, winter };
struct Weather {
    explicit Weather(flecs::world& world) { world.module<Weather>(); }
    int rain = 0;
};
struct Rules {
    explicit Rules(flecs::world& world) { world.module<Rules>(); }
};
namespace other {
struct Tally {
    int points = 0;
};
} // namespace other

constexpr auto schema = ontic::schema<Unit, Resource<Tally>, Resource<Paused>, Resource<Season>>();

template <class Schema>
ontic::Result<void> try_save(const flecs::world& world, Schema listed,
                             const ontic::SaveOptions& options = {}) {
    std::vector<std::byte> bytes;
    return ontic::save(world, listed, bytes, options);
}

TEST(FlecsSingletons, AreSavedLoadedAndHashed) {
    const flecs::world from;
    from.set(Tally{7, std::string(40, 'x'), from.entity().set(Unit{3})});
    from.add<Paused>();
    from.set(Season::winter);
    const std::uint64_t expected = ontic::hash(from, schema);
    for (const ontic::SaveFormat format : both_formats) {
        for (const bool declared : {false, true}) {
            flecs::world to;
            if (declared) to.component<Tally>().add(flecs::Singleton).set(Tally{1, "old", {}});
            int heard = 0;
            if (declared) {
                to.observer<Tally>().event(flecs::OnSet).each([&](Tally& now) {
                    heard = now.points;
                });
            }
            ASSERT_TRUE(ok(load_text(to, schema, saved(from, schema, format))));
            EXPECT_EQ(to.get<Tally>().name.size(), 40U);
            EXPECT_EQ(to.get<Tally>().leader.get<Unit>().rank, 3);
            EXPECT_TRUE(to.has<Paused>() && to.get<Season>() == Season::winter);
            EXPECT_EQ(ontic::resource<Tally>(to), &to.get<Tally>());
            EXPECT_EQ(ontic::hash(to, schema), expected);
            EXPECT_EQ(heard, declared ? 7 : 0);
        }
    }
    ++from.get_mut<Tally>().points;
    EXPECT_NE(ontic::hash(from, schema), expected);
}

TEST(FlecsSingletons, AreAWorldsResources) {
    constexpr auto portable = ontic::schema<Resource<other::Tally>, Resource<Paused>>();
    const flecs::world from;
    from.set(other::Tally{7});
    from.add<Paused>();
    ontic::World world;
    ASSERT_TRUE(ok(load_text(world, portable, saved(from, portable))));
    EXPECT_EQ(ontic::resource<other::Tally>(world)->points, 7);
    EXPECT_EQ(ontic::hash(world, portable), ontic::hash(from, portable));
}

TEST(FlecsSingletons, AreSharedWithSystemsAndSetResource) {
    flecs::world world;
    world.component<Tally>().add(flecs::Singleton);
    ontic::set_resource(world, Tally{1, {}, {}}).value();
    world.system<Tally>().each([](Tally& tally) { tally.points *= 10; });
    world.progress();
    ontic::Schedule schedule{world};
    schedule.add("score", [](Resource<Tally> tally) { tally->points += 2; });
    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_EQ(world.get<Tally>().points, 12);
    world.remove<Tally>();
    EXPECT_EQ(ontic::resource<Tally>(world), nullptr);
}

TEST(FlecsSingletons, OneThatALoadMadeKeepsItsAddress) {
    const flecs::world from;
    from.set(Tally{7, {}, {}});
    flecs::world to;
    ASSERT_TRUE(ok(load_text(to, schema, saved(from, schema))));
    const Tally* first = ontic::resource<Tally>(to);
    to.component<Tally>().add<Paused>();
    to.shrink();
    ontic::set_resource(to, Tally{8, {}, {}}).value();
    ASSERT_EQ(ontic::resource<Tally>(to), first);
    EXPECT_EQ(first->points, 8);
}

/// Flecs can hold neither.
struct Hoard {
    std::vector<std::unique_ptr<int>> items;
};
struct alignas(64) Wide {
    int value = 0;
};

TEST(FlecsSingletons, ALoadMakesNoneOfAComponentOrOfWhatFlecsCantHold) {
    constexpr auto awkward = ontic::schema<Unit, Resource<Unit>, Resource<Hoard>, Resource<Wide>>();
    flecs::world from;
    from.entity().set(Unit{1});
    ontic::set_resource(from, Unit{2}).value();
    ontic::set_resource(from, Wide{3}).value();
    ontic::set_resource(from, Hoard{}).value();
    flecs::world to;
    ASSERT_TRUE(ok(load_text(to, awkward, saved(from, awkward))));
    EXPECT_EQ(to.count<Unit>(), 1);
    EXPECT_EQ(ontic::hash(to, awkward), ontic::hash(from, awkward));
}

TEST(FlecsSingletons, FollowAHotReload) {
    const TemporaryFolder folder;
    const auto write = [&](const std::string& points) {
        write_all(folder / "level.json",
                  with_entities({}, R"("resources": {"Tally": {"points": )" + points + "}},"));
    };
    flecs::world world;
    int heard = 0;
    world.observer<Tally>().event(flecs::OnSet).each([&](Tally& now) { heard = now.points; });
    write("1");
    auto level = ontic::watch(world, schema, folder / "level.json");
    ASSERT_TRUE(ok(level));
    world.get_mut<Tally>().name = "played";
    write("22");
    ASSERT_TRUE(ok(level->apply()));
    EXPECT_EQ(world.get<Tally>().name, "played");
    EXPECT_EQ(heard, 22);
}

TEST(FlecsSingletons, UnlistedOnesAreNamed) {
    constexpr auto units = ontic::schema<Unit>();
    flecs::world world;
    world.import <Rules>();
    world.entity().set(Unit{});
    EXPECT_TRUE(ok(try_save(world, units)));

    world.set(Tally{});
    EXPECT_TRUE(fails(try_save(world, units), unlisted, "resource Tally"));
    EXPECT_TRUE(fails(try_save(world, ontic::schema<Unit, Tally>()), unlisted, "Resource<T>"));
    EXPECT_TRUE(fails(try_save(world, ontic::schema<Unit, Resource<other::Tally>>()), unlisted,
                      "resource Tally"));
    constexpr auto declared = ontic::schema<Unit, Transient<Resource<Tally>>>();
    EXPECT_TRUE(ok(try_save(world, declared)));

    world.add<Paused>();
    world.add(Season::winter);
    EXPECT_TRUE(fails(try_save(world, declared), unlisted, "resources Paused, Season"));
    EXPECT_TRUE(ok(try_save(world, declared, {.leave_out = {"Paused", "Season"}})));
    EXPECT_TRUE(ok(try_save(world, units, {.leave_out_unlisted = true})));
    EXPECT_TRUE(fails(try_save(world, schema), ontic::ErrorCode::unsupported, "Season as a pair"));
}

TEST(FlecsSingletons, AModuleWithMembersIsOne) {
    flecs::world world;
    world.import <Weather>();
    EXPECT_TRUE(fails(try_save(world, ontic::schema<Unit>()), unlisted, "resource Weather"));
    EXPECT_TRUE(ok(try_save(world, ontic::schema<Unit, Transient<Resource<Weather>>>())));
}

struct Difficulty {
    explicit Difficulty(flecs::world& world) { world.module<Difficulty>(); }
    bool hard = false;
};

TEST(FlecsSingletons, AModuleWithOneByteIsOneIfThatIsSetOrDescribed) {
    flecs::world world;
    world.import <Difficulty>();
    world.get_mut<Difficulty>().hard = true;
    EXPECT_TRUE(fails(try_save(world, ontic::schema<Unit>()), unlisted, "resource Difficulty"));
    world.get_mut<Difficulty>().hard = false;
    world.component<Difficulty>().member<bool>("hard");
    EXPECT_TRUE(fails(try_save(world, ontic::schema<Unit>()), unlisted, "resource Difficulty"));
}

TEST(FlecsSingletons, AReferenceThatCantBeSavedNamesBothEnds) {
    const flecs::world world;
    const flecs::entity camera = world.entity("Camera");
    world.add<Paused>();
    world.set(Tally{1, {}, camera});
    EXPECT_TRUE(fails(try_save(world, schema), unlisted, "the resource Tally refers"));
    EXPECT_TRUE(
        fails(try_save(world, schema), unlisted, "(number " + std::to_string(camera.id()) + ")"));
}

struct Pace {
    int value = 0;
};
struct Runner {
    Pace pace;
};

TEST(FlecsSingletons, OneOfAComponentsTypeStaysPutAndIsNoEntity) {
    flecs::world world;
    world.set(Pace{100});
    const Pace* before = ontic::resource<Pace>(world);
    ontic::spawn_into(world, Runner{{1}}).value();
    ASSERT_EQ(ontic::resource<Pace>(world), before);
    ontic::Schedule schedule{world};
    schedule.add("hurry", [](Pace& own, Resource<const Pace> all) { own.value += all->value; });
    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_EQ(before->value, 100);
    std::vector<int> found;
    for (const auto& [pace] : ontic::query<const Pace>(world)) found.push_back(pace.value);
    EXPECT_EQ(found, std::vector{101});
}

TEST(FlecsSingletons, AFailedLoadLeavesThemAsTheyWere) {
    const std::string text = with_entities(
        {}, R"("resources": {"Season": "summer", "Tally": {"points": 9}, "Paused": {}},)");
    for (const bool deferred : {false, true}) {
        flecs::world world;
        world.set(Tally{1, std::string(40, 'x'), {}});
        world.add(Season::winter); // a load stores the first resource last
        if (deferred) world.defer_begin();
        EXPECT_TRUE(fails(load_text(world, schema, text), ontic::ErrorCode::unsupported, "pair"));
        if (deferred) world.defer_end();
        EXPECT_EQ(world.get<Tally>().points, 1);
        EXPECT_EQ(world.get<Tally>().name.size(), 40U);
        EXPECT_FALSE(world.has<Paused>());
    }
}

TEST(FlecsSingletons, OneOutsideTablesIsFoundToo) {
    const flecs::world world;
    world.component<Tally>().add(flecs::DontFragment);
    world.set(Tally{7, {}, {}});
    EXPECT_TRUE(fails(try_save(world, ontic::schema<Unit>()), unlisted, "resource Tally"));
    flecs::world to;
    ASSERT_TRUE(ok(load_text(to, schema, saved(world, schema))));
    EXPECT_EQ(to.get<Tally>().points, 7);
}

TEST(FlecsSingletons, ASecondValueIsNamed) {
    flecs::world world;
    ontic::set_resource(world, Tally{}).value();
    world.set(Tally{});
    EXPECT_TRUE(fails(try_save(world, schema), ontic::ErrorCode::type_conflict, "Tally twice"));
}

TEST(FlecsSingletons, OtherStateOfATypesEntityIsNamed) {
    const flecs::world world;
    world.component<Tally>().add<Paused>();
    EXPECT_TRUE(ok(try_save(world, schema)));
    world.component<Tally>().set(other::Tally{});
    EXPECT_TRUE(fails(try_save(world, schema), unlisted, "other.Tally"));
    EXPECT_TRUE(ok(try_save(world, ontic::schema<Transient<other::Tally>>())));
    world.component<Tally>().remove<other::Tally>().set(Unit{});
    EXPECT_TRUE(fails(try_save(world, schema), unlisted, "the type Tally has Unit"));
    EXPECT_TRUE(ok(try_save(world, schema, {.leave_out = {"Tally"}})));
}

} // namespace flecs_singletons_test
