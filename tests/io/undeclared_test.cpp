#include "game.hpp"
#include "support.hpp"
#include "support/minimal_ecs.hpp"

// Whatever a backend holds is saved, or declared transient or left out, or the save fails.

namespace undeclared_test {

using namespace saves;
using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::Resource;
using ontic::Transient;

template <class B, class Schema>
ontic::Result<void> try_save(const B& backend, Schema listed,
                             const ontic::SaveOptions& options = {}) {
    std::vector<std::byte> bytes;
    return ontic::save(backend, listed, bytes, options);
}

struct Cache {
    int size = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::transient);
};

template <class B>
void check_resources() {
    constexpr auto none = ontic::schema<Player>();
    B backend;
    ontic::set_resource(backend, Cache{}).value();
    ontic::set_resource(backend, ontic::Subscription{}).value();
    EXPECT_TRUE(ok(try_save(backend, none)));

    ontic::set_resource(backend, Score{}).value();
    EXPECT_TRUE(fails(try_save(backend, none), ErrorCode::unlisted_component, "resource Score"));
    EXPECT_TRUE(ok(try_save(backend, none, {.leave_out = {"Score"}})));
    EXPECT_TRUE(ok(try_save(backend, none, {.leave_out_unlisted = true})));
}

TEST(Undeclared, AResourceIsNamed) {
    check_resources<ontic::World>();
    check_resources<ontic::Tables<Player>>();
}

TEST(Undeclared, AResourceIsListedOnlyAsOne) {
    ontic::World world;
    ontic::set_resource(world, Body{}).value();
    EXPECT_TRUE(fails(try_save(world, ontic::schema<Body>()), ErrorCode::unlisted_component,
                      "ontic::Resource<T>"));
    EXPECT_TRUE(fails(try_save(world, ontic::schema<ontic::NotRewound<Body>>()),
                      ErrorCode::unlisted_component, "Body"));
    EXPECT_TRUE(ok(try_save(world, ontic::schema<Transient<Resource<Body>>>())));
    EXPECT_TRUE(ok(try_save(world, ontic::schema<Resource<const Body>>())));
}

TEST(Undeclared, AShareAboveTheEntityIsNamed) {
    constexpr auto players = ontic::schema<Player>();
    ontic::World world;
    const Entity player = world.spawn(Player{});
    ontic::set_share(world, ontic::archetype_of(world, player), Gravity{1}).value();
    EXPECT_TRUE(fails(try_save(world, players), ErrorCode::unlisted_component, "share Gravity"));
    EXPECT_TRUE(ok(try_save(world, players, {.leave_out = {"Gravity"}})));
    EXPECT_TRUE(ok(try_save(world, ontic::schema<Player, Transient<Gravity>>())));

    world.destroy(player);
    EXPECT_TRUE(fails(try_save(world, ontic::schema<Place, Gravity>()),
                      ErrorCode::unlisted_component, "has the share Gravity"));
}

struct Spark {
    Place place;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::transient);
};
struct Glow {};
struct Stray {};

constexpr auto hunt = ontic::schema<Monster, Spark, Transient<Glow>>();

Monster hunter(float x, Entity target) {
    return {.place = {x, 0}, .team = {}, .target = target, .frozen = {}};
}

/// Of each hunter in turn: "+" if its target is alive, and "-" if that is null.
std::string targets(ontic::World& world) {
    std::string found;
    ontic::each(world, [&](const Place& place, const Target& target) {
        const auto at = static_cast<std::size_t>(place.x);
        found.resize(std::max(found.size(), at + 1));
        found[at] = world.alive(target.value) ? '+' : target.value ? '?' : '-';
    });
    return found;
}

TEST(Undeclared, AReferenceBecomesNullOnlyIfItsTargetIsDeclaredNotToBeSaved) {
    ontic::World from;
    const Entity glowing = from.create();
    const Entity stray = from.create();
    from.set(glowing, Glow{});
    from.set(stray, Stray{});
    from.create();
    float x = 0;
    for (const Entity target : {from.create(), from.spawn(Spark{}), glowing, stray})
        from.spawn(hunter(x++, target));
    for (const ontic::SaveFormat format : both_formats) {
        std::vector<std::byte> bytes;
        ASSERT_TRUE(ok(ontic::save(from, hunt, bytes, {.format = format, .leave_out = {"Stray"}})));
        ontic::World to;
        ASSERT_TRUE(ok(ontic::load(to, hunt, bytes)));
        EXPECT_EQ(targets(to), "+---");
        EXPECT_EQ(to.size(), 6U);
    }
}

TEST(Undeclared, WhereComponentsCannotBeListedAnEntityThatIsReferredToIsSaved) {
    MinimalEcs from;
    const auto make = [&] {
        return ontic::entity_of(from, ontic::Adapter<MinimalEcs>::create(from));
    };
    make();
    ontic::spawn_into(from, hunter(0, make())).value();
    ontic::spawn_into(from,
                      hunter(1, ontic::entity_of(from, ontic::spawn_into(from, Spark{}).value())))
        .value();
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World to;
        ASSERT_TRUE(ok(load_text(to, hunt, saved(from, hunt, format))));
        EXPECT_EQ(targets(to), "+-");
        EXPECT_EQ(to.size(), 3U);
    }
}

TEST(Undeclared, TablesNameAParentThatIsNotSaved) {
    ontic::Tables<Monster, Spark> tables;
    const Entity spark = ontic::spawn_into(tables, Spark{}).value();
    const Entity monster = ontic::spawn_into(tables, hunter(0, spark)).value();
    ontic::set_parent(tables, spark, monster).value();
    EXPECT_TRUE(ok(try_save(tables, hunt)));
    ontic::set_parent(tables, spark, Entity{}).value();
    ontic::set_parent(tables, monster, spark).value();
    EXPECT_TRUE(fails(try_save(tables, hunt), ErrorCode::unlisted_component,
                      "Monster has a parent of Spark"));
}

struct Boss {
    Player player;
    Mood mood = Mood::angry;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"player">(ontic::flatten));
};

TEST(Undeclared, TablesNameAKindThatIsListedOnlyAsPartOfAnother) {
    ontic::Tables<Boss, Player> tables;
    ontic::spawn_into(tables, Player{}).value();
    EXPECT_TRUE(
        fails(try_save(tables, ontic::schema<Boss>()), ErrorCode::unlisted_component, "Player"));
}

struct Sleeper {
    Place place;
    ontic::Disabled disabled;
};

TEST(Undeclared, OnlyABackendThatCanDisableTakesADisabledEntity) {
    constexpr auto sleepers = ontic::schema<Sleeper, Monster>();
    for (const bool by_field : {false, true}) {
        ontic::World from;
        from.spawn(Monster{});
        if (by_field) {
            from.spawn(Sleeper{});
        } else {
            from.disable(from.spawn(Monster{}));
        }
        for (const ontic::SaveFormat format : both_formats) {
            const std::string bytes = saved(from, sleepers, format);
            MinimalEcs ecs;
            EXPECT_TRUE(fails(load_text(ecs, sleepers, bytes), ErrorCode::unsupported, "disable"));
            EXPECT_TRUE(ecs.entities.empty());
            ontic::Tables<Sleeper, Monster> tables;
            EXPECT_TRUE(
                fails(load_text(tables, sleepers, bytes), ErrorCode::unsupported, "Disabled"));
        }
    }
}

TEST(Undeclared, ElsewhereDisabledIsSavedOnlyAsAListedTag) {
    constexpr auto tagged = ontic::schema<Monster, ontic::Disabled>();
    MinimalEcs from;
    ontic::set(from, ontic::spawn_into(from, Monster{}).value(), ontic::Disabled{}).value();
    EXPECT_TRUE(fails(try_save(from, hunt), ErrorCode::unsupported, "list ontic::Disabled"));
    MinimalEcs to;
    const auto report = load_text(to, tagged, saved(from, tagged));
    ASSERT_TRUE(ok(report));
    EXPECT_TRUE(ontic::has<ontic::Disabled>(to, report->entities()[0]));
}

} // namespace undeclared_test
