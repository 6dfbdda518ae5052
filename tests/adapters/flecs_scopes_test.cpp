#include "io/support.hpp"

#include <ontic/adapters/flecs.hpp>

#include <string>
#include <vector>

// Entities under a type, in a module, or spawned in one of Flecs's scopes.

namespace flecs_scopes_test {

using namespace test;
using ontic::Entity;
constexpr auto unlisted = ontic::ErrorCode::unlisted_component;

struct SceneRoot {};
struct Position {
    float x = 0;
};
struct Rock {
    Position position;
};
struct Marked {};
using InScene = ontic::ChildOf<SceneRoot>;

constexpr auto rocks = ontic::schema<Rock, Position>();
constexpr auto scene = ontic::schema<Rock, Position, InScene>();

std::ptrdiff_t count(flecs::world& world) {
    return std::ranges::distance(ontic::query<Entity>(world));
}

float sum_under_root(const flecs::world& world) {
    float sum = 0;
    world.entity<SceneRoot>().children([&](flecs::entity child) {
        sum += child.get<Position>().x;
        child.children([&](flecs::entity below) { sum += 100 * below.get<Position>().x; });
    });
    return sum;
}

TEST(FlecsScopes, ChildrenOfATypeAreVisitedHashedAndSaved) {
    for (const bool is_component : {true, false}) {
        flecs::world from;
        if (!is_component) from.entity<SceneRoot>();
        const std::uint64_t empty = ontic::hash(from, rocks);
        const flecs::entity top = from.entity().child_of<SceneRoot>().set(Position{1});
        from.entity().child_of(top).set(Position{2});
        from.entity(flecs::Parent{from.entity<SceneRoot>()}).set(Position{4});
        from.entity(flecs::Parent{top}).set(Position{8});
        EXPECT_EQ(count(from), 4);
        EXPECT_EQ(std::ranges::distance(ontic::query<Entity>(from, ontic::parent_first)), 4);
        EXPECT_NE(ontic::hash(from, rocks), empty);

        std::vector<std::byte> bytes;
        EXPECT_TRUE(fails(ontic::save(from, rocks, bytes), unlisted, "ontic::ChildOf<SceneRoot>"));
        for (const ontic::SaveFormat format : both_formats) {
            flecs::world to;
            ASSERT_TRUE(ok(load_text(to, scene, saved(from, scene, format))));
            EXPECT_EQ(count(to), 4);
            EXPECT_EQ(sum_under_root(to), 1005);
            EXPECT_EQ(ontic::hash(to, scene), ontic::hash(from, scene));
            ontic::World world;
            ASSERT_TRUE(ok(load_text(world, scene, saved(from, scene, format))));
            EXPECT_EQ(ontic::hash(world, scene), ontic::hash(from, scene));
        }

        flecs::world rootless;
        const std::string text = saved(from, ontic::schema<Position, ontic::Transient<InScene>>());
        EXPECT_EQ(load_text(rootless, rocks, text).value().entities().size(), 4U);
    }
}

TEST(FlecsScopes, ChildrenOfATypeKeepTheirOrder) {
    constexpr auto mixed = ontic::schema<Rock, Position, Marked, InScene>();
    flecs::world from;
    const flecs::entity root = from.component<SceneRoot>().add(flecs::OrderedChildren);
    std::vector<flecs::entity> made;
    for (int i = 0; i != 7; ++i) {
        const Position at{static_cast<float>(i)};
        made.push_back(i % 3 == 0
                           ? from.entity(ontic::id_of(from, *ontic::spawn_into(from, Rock{at})))
                           : from.entity().set(at));
    }
    made[4].add<Marked>();
    from.entity().set(Position{9}).child_of(made[1]);
    for (const std::size_t i : {5U, 2U, 6U, 4U, 1U, 3U, 0U}) made[i].child_of(root);
    for (const ontic::SaveFormat format : both_formats) {
        flecs::world to;
        to.component<SceneRoot>().add(flecs::OrderedChildren);
        ASSERT_TRUE(ok(load_text(to, mixed, saved(from, mixed, format))));
        std::vector<float> order;
        to.entity<SceneRoot>().children(
            [&](flecs::entity child) { order.push_back(child.get<Position>().x); });
        EXPECT_EQ(order, (std::vector<float>{5, 2, 6, 4, 1, 3, 0}));
        EXPECT_EQ(ontic::hash(to, mixed), ontic::hash(from, mixed));
    }
}

TEST(FlecsScopes, AValueOnARootThatIsNoComponentIsNamed) {
    flecs::world world;
    world.entity().child_of(world.entity<SceneRoot>().set(Position{9})).set(Position{1});
    std::vector<std::byte> bytes;
    EXPECT_TRUE(
        fails(ontic::save(world, scene, bytes), unlisted, "the type SceneRoot has Position"));
    ASSERT_TRUE(ok(ontic::save(world, scene, bytes, {.leave_out = {"SceneRoot"}})));
    flecs::world to;
    ASSERT_TRUE(ok(ontic::load(to, scene, bytes)));
    EXPECT_EQ(sum_under_root(to), 1);
}

TEST(FlecsScopes, TheTagIsThePair) {
    struct Prop {
        Position position;
        InScene in_scene;
    };
    flecs::world world;
    ontic::spawn_into(world, Prop{{1}, {}}).value();
    ontic::spawn_n(world, 2, [](std::size_t) { return Prop{{2}, {}}; }).value();
    const auto loose = *ontic::spawn_into(world, Rock{{8}});
    EXPECT_EQ(sum_under_root(world), 5);
    ontic::set(world, loose, InScene{}).value();
    float sum = 0;
    ontic::each(world, [&](const Position& at, ontic::With<InScene>) { sum += at.x; });
    EXPECT_EQ(sum, 13);
    ontic::erase<InScene>(world, loose).value();
    world.delete_with(flecs::ChildOf, world.id<SceneRoot>());
    EXPECT_EQ(count(world), 1);
    ontic::spawn_into(world, Prop{{3}, {}}).value();
    EXPECT_EQ(sum_under_root(world), 3);
}

TEST(FlecsScopes, GroupsUnderATypeKeepTheirPlace) {
    const flecs::world from;
    from.entity().child_of(from.entity().child_of<SceneRoot>()).set(Position{1});
    from.entity().child_of(from.entity("props").child_of<SceneRoot>()).set(Position{2});
    std::vector<std::byte> bytes;
    EXPECT_TRUE(fails(ontic::save(from, scene, bytes), unlisted, "(Identifier,Name)"));
    ASSERT_TRUE(ok(ontic::save(from, scene, bytes, {.leave_out = {"(Identifier,Name)"}})));
    flecs::world to;
    ASSERT_TRUE(ok(ontic::load(to, scene, bytes)));
    int placed = 0;
    to.each([&](flecs::entity entity, const Position&) {
        placed += entity.parent().parent() == to.entity<SceneRoot>() ? 1 : 0;
    });
    EXPECT_EQ(placed, 2);
}

enum class Mood { calm, angry };
struct Level {
    explicit Level(flecs::world& world) {
        world.module<Level>();
        world.component<Mood>();
        world.entity("Late").add(flecs::Phase).depends_on(flecs::OnUpdate);
        world.entity("Tag");
        world.prefab().set(Position{});
        world.system<const Position>().interval(1).each([](const Position&) {});
        world.observer<const Position, const Rock>().event(flecs::OnSet).run([](flecs::iter&) {});
        world.entity().set(Position{5});
    }
};

TEST(FlecsScopes, AModulesEntitiesAreLeftToItsImportOrNamed) {
    flecs::world world;
    world.import <flecs::units>();
    world.import <flecs::stats>();
    const flecs::entity level = world.import <Level>();
    world.progress();
    world.entity().child_of(world.entity("props").child_of(level)).set(Position{6});
    world.entity<SceneRoot>().child_of(level);
    world.entity().child_of<SceneRoot>().set(Position{1});
    EXPECT_EQ(count(world), 1);
    std::vector<std::byte> bytes;
    EXPECT_TRUE(fails(ontic::save(world, scene, bytes), unlisted, "know ontic::ChildOf<Level>;"));
    EXPECT_TRUE(
        fails(ontic::save(world, ontic::schema<Position, InScene, ontic::ChildOf<Level>>(), bytes),
              unlisted, "list ontic::Transient<ontic::ChildOf<Level>>"));
    constexpr auto listed =
        ontic::schema<Position, InScene, ontic::Transient<ontic::ChildOf<Level>>>();
    ASSERT_TRUE(ok(ontic::save(world, listed, bytes)));
    for (const bool imported_first : {true, false}) {
        flecs::world to;
        if (imported_first) to.import <Level>();
        ASSERT_TRUE(ok(ontic::load(to, listed, bytes)));
        to.import <Level>();
        float sum = 0;
        to.each([&](const Position& at) { sum += at.x; });
        EXPECT_EQ(sum, 1 + 5);
        EXPECT_EQ(ontic::hash(to, listed), ontic::hash(world, listed));
    }
}

namespace region {
using InTown = ontic::ChildOf<struct Town>;
struct Town {
    explicit Town(flecs::world& world) {
        world.module<Town>();
        world.import <Level>();
        ontic::set(world, world.entity().set(Position{7}), InTown{}).value();
    }
};
} // namespace region

TEST(FlecsScopes, ALoadImportsTheModuleThatItNeeds) {
    constexpr auto listed = ontic::schema<Position, ontic::ChildOf<Level>, region::InTown>();
    flecs::world to;
    ASSERT_TRUE(ok(load_text(
        to, listed,
        with_entities({R"({"components": {"Position": {"x": 1}, "ChildOf<Town>": {}}})"}))));
    to.import <region::Town>();
    EXPECT_TRUE(to.entity<Level>().lookup("Late").is_valid());
    EXPECT_EQ(std::ranges::distance(ontic::query<Position, ontic::With<region::InTown>>(to)), 2);
}

TEST(FlecsScopes, AHotReloadMovesAnEntityToATypeAndBackOrNotAtAll) {
    const TemporaryFolder folder;
    const std::string below = R"(}, "parent": 1)";
    const std::string beside = R"("ChildOf<SceneRoot>": {}})";
    const auto write = [&](const std::string& link, const std::string& resources) {
        write_all(
            folder / "level.json",
            with_entities({R"({"id": 1, "components": {"Position": {"x": 1}, )" + beside + "}",
                           R"({"id": 2, "components": {"Position": {"x": 2}, )" + link + "}"},
                          resources));
    };
    flecs::world world;
    world.add(Mood::angry); // a pair, so that a reload which gives it fails at its last step
    write(below, "");
    auto level = ontic::watch(world, ontic::schema<Position, InScene, ontic::Resource<Mood>>(),
                              folder / "level.json");
    ASSERT_TRUE(ok(level));
    float sum = 201;
    for (const std::string& link : {beside, below}) {
        write(link, R"("resources": {"Mood": "calm"},)");
        EXPECT_TRUE(fails(level->apply(), ontic::ErrorCode::unsupported, "as a pair"));
        EXPECT_EQ(sum_under_root(world), sum) << link;
        write(link, "");
        ASSERT_TRUE(ok(level->apply()));
        sum = link == beside ? 3 : 201;
        EXPECT_EQ(sum_under_root(world), sum);
    }
}

TEST(FlecsScopes, CommandsSpawnInTheScopeAndAGivenParentWins) {
    struct Prop {
        Position position;
        InScene in_scene;
    };
    flecs::world world;
    const flecs::entity camp = world.entity();
    ontic::Schedule schedule{world};
    schedule.add("spawn", [](ontic::Commands<Rock, Prop>& commands) {
        commands.spawn(Rock{});
        commands.spawn(Prop{{1}, {}});
    });
    world.scope(camp, [&] {
        EXPECT_TRUE(ok(schedule.run(1)));
        ontic::spawn_n(world, 20, [](std::size_t) { return Prop{{1}, {}}; }).value();
    });
    EXPECT_EQ(ontic::children(world, camp).size(), 1U);
    EXPECT_EQ(sum_under_root(world), 21);
}

TEST(FlecsScopes, ASpawnHasTheWorldsScopeAndWith) {
    flecs::world world;
    const flecs::entity camp = world.entity();
    const auto spawn_each_way = [&] {
        ontic::spawn_into(world, Rock{}).value();
        ontic::spawn_n(world, 20, [](std::size_t) { return Rock{}; }).value();
        world.defer([&] { ontic::spawn_into(world, Rock{}).value(); });
        bool once = true;
        ontic::each(world, [&](const Position&) {
            if (std::exchange(once, false)) ontic::spawn_into(world, Rock{}).value();
        });
    };
    int whole = 0;
    world.observer<Position>().event(flecs::OnSet).each([&](flecs::entity entity, Position&) {
        whole += entity.parent() == camp && entity.has<ontic::Kind<Rock>>() ? 1 : 0;
    });
    world.scope(camp, spawn_each_way);
    EXPECT_EQ(ontic::children(world, camp).size(), 23U);
    EXPECT_EQ(whole, 23);
    world.with<Marked>(spawn_each_way);
    EXPECT_EQ(world.count<Marked>(), 23);
    spawn_each_way();
    EXPECT_EQ(world.count<Position>(), 69);
    EXPECT_EQ(world.count<Marked>() + world.count(flecs::ChildOf, camp), 46);
}

TEST(FlecsScopes, ALoadsRootsJoinTheScope) {
    const flecs::world from;
    from.entity().set(Position{2}).child_of(from.entity().set(Position{1}));
    for (const ontic::SaveFormat format : both_formats) {
        flecs::world to;
        to.scope<SceneRoot>(
            [&] { EXPECT_TRUE(ok(load_text(to, rocks, saved(from, rocks, format)))); });
        EXPECT_EQ(sum_under_root(to), 201);
    }
}

TEST(FlecsScopes, ALoadInAScopeKeepsChildrenOfATypeUnderIt) {
    const flecs::world from;
    from.entity().set(Position{1}).child_of<SceneRoot>();
    from.entity().set(Position{2});
    flecs::world to;
    const flecs::entity camp = to.entity();
    to.scope(camp, [&] { EXPECT_TRUE(ok(load_text(to, scene, saved(from, scene)))); });
    EXPECT_EQ(sum_under_root(to), 1);
    EXPECT_EQ(ontic::children(to, camp).size(), 1U);
}

TEST(FlecsScopes, ASpawnRefusesAScopeThatFlecsWouldAbortOn) {
    flecs::world world;
    flecs::entity deepest = world.entity();
    for (int depth = 1; depth != FLECS_DAG_DEPTH_MAX; ++depth)
        deepest = world.entity().child_of(deepest);
    world.scope(deepest.parent(), [&] { EXPECT_TRUE(ok(ontic::spawn_into(world, Rock{}))); });
    world.scope(deepest, [&] {
        EXPECT_TRUE(fails(ontic::spawn_into(world, Rock{}), ontic::ErrorCode::out_of_capacity));
        deepest.destruct();
        EXPECT_TRUE(fails(ontic::spawn_into(world, Rock{}), ontic::ErrorCode::dead_entity));
    });
    EXPECT_EQ(world.count<Position>(), 1);
}

} // namespace flecs_scopes_test
