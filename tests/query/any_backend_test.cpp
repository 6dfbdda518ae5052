#include "support/minimal_ecs.hpp"
#include "support/mod.hpp"
#include "support/results.hpp"

#ifdef TEST_HAS_ENTT
#include <ontic/adapters/entt.hpp>
#endif

#include <thread>

namespace any_backend_test {

using namespace test::mod;
using ontic::AnyBackend;
using ontic::AnyBlock;
using ontic::Entity;
using ontic::ErrorCode;
using test::ok;

template <class T>
std::string refusal(const ontic::Result<T>& result) {
    return result ? "no error" : result.error().message();
}

class AnyOnWorld : public testing::Test {
protected:
    AnyOnWorld() { install(types); }

    ontic::World world;
    ontic::DynamicSchema types{game};
    AnyBackend any{world, types}; // before the mod is added
    Entity hero = world.spawn(Hero{.bag = Bag{.items = {5, 6}, .gold = {}, .owner = {}}});
};

TEST_F(AnyOnWorld, ReadsAndWritesByPath) {
    EXPECT_EQ(any.get<float>(hero, "Spot.y").value(), 2);
    EXPECT_EQ(any.get<int>(hero, "Hero.health").value(), 100);
    EXPECT_EQ(any.get<float>(hero, "Hero.spot.x").value(), 1);
    EXPECT_EQ(any.get<Spot>(hero, "Spot").value().y, 2);
    EXPECT_EQ(any.get<std::string>(hero, "Bag.mood").value(), "calm");
    EXPECT_EQ(any.get<std::optional<int>>(hero, "Bag.gold").value(), std::nullopt);

    ASSERT_TRUE(ok(any.set(hero, "Bag.items[1]", 7)));
    ASSERT_TRUE(ok(any.set(hero, "Bag.gold", 9.0)));
    ASSERT_TRUE(ok(any.set(hero, "Bag.mood", "angry")));
    ASSERT_TRUE(ok(any.set(hero, "Bag.owner", hero)));
    const Bag& bag = *world.find<Bag>(hero);
    EXPECT_EQ(bag.items, (std::vector{5, 7}));
    EXPECT_TRUE(bag.gold == 9 && bag.mood == Mood::angry && bag.owner == hero);
    ASSERT_TRUE(ok(any.set(hero, "Bag.gold", std::nullopt)));
    EXPECT_FALSE(bag.gold);

    const ontic::AnyPath x = any.path("Spot.x").value();
    ASSERT_TRUE(ok(any.set(hero, x, 4)));
    EXPECT_EQ(any.get<float>(hero, x).value(), 4);
    EXPECT_EQ(any.get<int>(hero, x).value(), 4);
    ASSERT_TRUE(ok(any.destroy(hero)));
    EXPECT_EQ(any.get<float>(hero, x).error().code(), ErrorCode::dead_entity);
    EXPECT_EQ(any.get<float>(Entity{}, x).error().code(), ErrorCode::dead_entity);
}

TEST_F(AnyOnWorld, RefusesToLoseAnythingAndSaysWhy) {
    const std::uint64_t before = ontic::hash(any);
    EXPECT_EQ(refusal(any.set(hero, "Hero.health", 1.5)),
              "set Hero.health: i32 can't hold 1.5 exactly");
    EXPECT_FALSE(any.set(hero, "Hero.health", std::int64_t{1} << 31));
    EXPECT_FALSE(any.set(hero, "Spot.x", 16'777'217));
    EXPECT_FALSE(any.set(hero, "Spot.x", 1.0 / 3));
    EXPECT_FALSE(any.set(hero, "Spot.x", 1e300));
    EXPECT_FALSE(any.set(hero, "Spot.x", "one"));
    EXPECT_FALSE(any.set(hero, "Bag.mood", -1));
    EXPECT_FALSE(any.set(hero, "Bag.items[2]", 1));
    EXPECT_FALSE(any.set(hero, "Spot.", 1));
    EXPECT_FALSE(any.get<bool>(hero, "Hero.health"));
    EXPECT_FALSE(any.get<int>(hero, "Bag.gold"));
    EXPECT_EQ(any.set(hero, "Mana.points", 1).error().code(), ErrorCode::missing_component);
    EXPECT_TRUE(refusal(any.set(hero, "Bag.mood", "angy")).ends_with(R"(mean "angry"?)"));
    EXPECT_TRUE(refusal(any.add(hero, "Mna")).ends_with(R"(mean "Mana"?)"));
    EXPECT_TRUE(refusal(any.get<int>(hero, "Mana.point")).ends_with(R"(mean "points"?)"));
    EXPECT_TRUE(refusal(any.get<int>(hero, "Imp.helth")).ends_with(R"(mean "health"?)"));
    EXPECT_TRUE(refusal(any.spawn("Impp")).ends_with(R"(mean "Imp"?)"));
    EXPECT_TRUE(refusal(any.add(hero, "Hero")).starts_with("add Hero: Hero is a kind"));
    EXPECT_EQ(ontic::hash(any), before);

    EXPECT_TRUE(ok(any.set(hero, "Spot.x", 0.1)));
    EXPECT_TRUE(ok(any.set(hero, "Hero.health", std::int64_t{-2'147'483'648})));
}

TEST_F(AnyOnWorld, StoresQueriesAndRollsBackWhatAModDefines) {
    const Entity imp = any.spawn("Imp").value();
    EXPECT_TRUE(any.has(imp, "Imp") && world.has<Spot>(imp) && !any.has(imp, "Imp.master"));
    EXPECT_EQ((world.find<ontic::Field<Hero, "health">>(imp)->value), 3);
    ASSERT_TRUE(ok(any.add(hero, "Mana")));
    ASSERT_TRUE(ok(any.set(hero, "Mana.school", std::string(40, 'f'))));
    ASSERT_TRUE(ok(any.add(hero, "Mana")));
    ASSERT_TRUE(ok(any.add_resource("Moon")));
    ASSERT_TRUE(ok(any.set_resource("Tally", Tally{4})));

    const std::uint64_t before = ontic::hash(world, types);
    const ontic::Snapshot snapshot = world.snapshot(types).value();
    struct Mana {
        float points;
        std::string school;
    };
    std::size_t visited = 0;
    ASSERT_TRUE(ok(any.each_block({"const Spot", "Mana"}, [&](const AnyBlock& block) {
        for (std::size_t i = 0; i != block.size(); ++i, ++visited)
            block.column<Mana>(1)[i].points += block.column<const Spot>(0)[i].y;
    })));
    EXPECT_EQ(visited, 2U);
    EXPECT_EQ(any.get<float>(hero, "Mana.points").value(), 12);
    EXPECT_NE(ontic::hash(world, types), before);
    ASSERT_TRUE(ok(any.erase(hero, "Mana")));
    ASSERT_TRUE(ok(any.set_resource("Moon.phase", 5)));

    ASSERT_TRUE(ok(world.restore(snapshot)));
    EXPECT_EQ(ontic::hash(world, types), before);
    EXPECT_EQ(any.get<std::string>(hero, "Mana.school").value(), std::string(40, 'f'));
    EXPECT_EQ(any.get_resource<int>("Moon.phase").value(), 3);
    EXPECT_EQ(ontic::resource<Tally>(world)->points, 4);
}

TEST(AnyBackend, AWorldAndItsSnapshotOutliveTheSchema) {
    ontic::Snapshot snapshot;
    ontic::World world;
    {
        ontic::DynamicSchema types{game};
        install(types);
        AnyBackend any{world, types};
        ASSERT_TRUE(ok(any.set(any.spawn("Imp").value(), "Mana.school", std::string(40, 'f'))));
        ASSERT_TRUE(ok(any.add_resource("Moon")));
        ASSERT_TRUE(ok(world.snapshot_into(snapshot, types)));
    }
    ontic::each(world, [&](Entity entity, const Spot&) { world.destroy(entity); });
    ASSERT_TRUE(ok(world.restore(snapshot)));
    EXPECT_EQ(world.size(), 1U);
    world = {};
}

TEST_F(AnyOnWorld, TermsChooseEntitiesAsInATypedQuery) {
    world.spawn(Hero{});
    world.spawn(Hero{});
    world.disable(world.spawn(Hero{})).value();
    any.spawn("Imp").value();
    const auto sizes = [&](std::initializer_list<std::string_view> terms) {
        std::vector<std::size_t> found;
        any.each_block(terms, [&](const AnyBlock& block) { found.push_back(block.size()); })
            .value();
        return found;
    };
    using Sizes = std::vector<std::size_t>;
    EXPECT_EQ(sizes({"const Spot"}), (Sizes{3, 1}));
    EXPECT_EQ(sizes({"Bag"}), Sizes{1});
    EXPECT_EQ(sizes({"with Kind<Hero>", "without Bag"}), Sizes{2});
    EXPECT_EQ(sizes({"with Kind<Hero>", "optional const Bag"}), (Sizes{1, 2}));
    EXPECT_EQ(sizes({"with Disabled"}), Sizes{1});
    EXPECT_FALSE(any.each_block({"Hero"}, [](const AnyBlock&) {}));
    EXPECT_FALSE(any.each_block({"Spot", "const Spot"}, [](const AnyBlock&) {}));
}

TEST_F(AnyOnWorld, ObserversAndTrackingSeeEachWrite) {
    int heard = 0;
    const auto spots = world.on_change<Spot>([&](Entity) { ++heard; });
    const auto bags = world.on_change<Bag>([&](Entity, const Bag& bag) { heard += bag.items[0]; });
    world.clear_changes();
    ASSERT_TRUE(ok(any.each_block({"const Spot"}, [](const AnyBlock&) {})));
    EXPECT_EQ(heard, 0);
    ASSERT_TRUE(ok(any.each_block({"Spot"}, [](const AnyBlock&) {})));
    ASSERT_TRUE(ok(any.set(hero, "Spot.x", 3)));
    ASSERT_TRUE(ok(any.set(hero, "Bag.items[0]", 10)));
    EXPECT_EQ(heard, 12);
    int changed = 0;
    ontic::each(world, [&](ontic::Changed<Spot>) { ++changed; });
    EXPECT_EQ(changed, 1);
}

TEST_F(AnyOnWorld, InAQueryStructureWaitsAndValuesDoNot) {
    Entity imp;
    ASSERT_TRUE(ok(any.each_block({"with Kind<Hero>"}, [&](const AnyBlock&) {
        imp = any.spawn("Imp").value();
        EXPECT_TRUE(ok(any.set(imp, "Mana.points", 1)));
        EXPECT_TRUE(ok(any.add(hero, "Mana")));
        EXPECT_TRUE(ok(any.set(hero, "Mana.points", 2)));
        EXPECT_FALSE(any.set(hero, "Mana.points", "two"));
        EXPECT_TRUE(ok(any.erase(hero, "Bag")));
        EXPECT_TRUE(ok(world.set(hero, Bag{.items = {8}, .gold = {}, .owner = {}})));
        EXPECT_TRUE(ok(any.set(hero, "Bag.gold", 3)));
        EXPECT_TRUE(ok(any.set(hero, "Spot.x", 4)));
        EXPECT_FALSE(any.alive(imp) || any.has(hero, "Mana"));
        EXPECT_EQ(any.get<int>(hero, "Spot.x").value() + any.get<int>(hero, "Bag.gold").value(), 7);
    })));
    EXPECT_TRUE(ontic::skipped_commands(world).empty());
    EXPECT_EQ(any.get<int>(imp, "Mana.points").value(), 1);
    EXPECT_EQ(any.get<int>(hero, "Mana.points").value(), 2);
    EXPECT_TRUE(world.find<Bag>(hero)->items[0] == 8 && world.find<Bag>(hero)->gold == 3);
}

TEST_F(AnyOnWorld, AConstBackendIsOnlyRead) {
    AnyBackend reader{std::as_const(world), types};
    EXPECT_EQ(reader.get<int>(hero, "Hero.health").value(), 100);
    EXPECT_TRUE(ok(reader.each_block({"const Spot"}, [](const AnyBlock&) {})));
    EXPECT_FALSE(reader.each_block({"Spot"}, [](const AnyBlock&) {}));
    EXPECT_FALSE(reader.set(hero, "Spot.x", 1) || reader.add(hero, "Mana") || reader.spawn("Imp") ||
                 reader.erase(hero, "Bag") || reader.destroy(hero) || reader.add_resource("Moon"));
}

TEST_F(AnyOnWorld, SeveralThreadsSeeEachGrowthOfTheSchema) {
    for (const std::string name : {"First", "Second"}) {
        ASSERT_TRUE(ok(types.add_component({ontic::make_struct({name}).value().get()})));
        ASSERT_TRUE(ok(AnyBackend{world, types}.add(hero, name)));
        bool seen_there = false;
        std::thread other{[&, copy = any] { seen_there = copy.has(hero, name); }};
        EXPECT_TRUE(any.has(hero, name));
        other.join();
        EXPECT_TRUE(seen_there);
    }
}

template <class B>
void check_compiled_types_only(B& backend, ontic::DynamicSchema types) {
    install(types);
    AnyBackend any{backend, types};
    const Entity hero = any.spawn("Hero").value();
    ASSERT_TRUE(ok(any.add(hero, "Bag")));
    ASSERT_TRUE(ok(any.each_block({"Spot", "with Bag"}, [&](const AnyBlock& block) {
        block.column<Spot>(0)[0].x = 7;
        EXPECT_TRUE(ok(any.set(hero, "Hero.health", 5)));
    })));
    EXPECT_EQ(ontic::read<Spot>(backend, hero)->x, 7);
    EXPECT_EQ(any.add(hero, "Mana").error().code(), ErrorCode::unsupported);
    EXPECT_EQ(any.spawn("Imp").error().code(), ErrorCode::unsupported);

    ontic::World world;
    world.spawn(Hero{{7, 2}, 5, Bag{}});
    EXPECT_EQ(ontic::hash(any), ontic::hash(world, game));
}

TEST(AnyBackend, OtherBackendsServeTheCompiledTypes) {
    ontic::Tables<Hero> tables;
    check_compiled_types_only(tables, game);

    test::MinimalEcs ecs;
    ontic::DynamicSchema types{game};
    EXPECT_NE(refusal(AnyBackend{ecs, types}.status()).find("types.add<Backend>"),
              std::string::npos);
    ASSERT_TRUE(ok(types.add<test::MinimalEcs>(game)));
    check_compiled_types_only(ecs, types);
}

struct Mote {
    Spot spot;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::field<"spot">(ontic::split));
};

TEST(AnyBackend, ABlocksCopyAndASetAreOneValue) {
    ontic::Tables<Mote> tables;
    AnyBackend any{tables, ontic::schema<Mote>()};
    const Entity mote = any.spawn("Mote").value();
    ASSERT_TRUE(ok(any.each_block({"Spot"}, [&](const AnyBlock& block) {
        block.column<Spot>(0)[0].x = 7;
        EXPECT_TRUE(ok(any.set(mote, "Spot.y", 8)));
    })));
    EXPECT_EQ(ontic::read<Spot>(tables, mote)->x, 7);
    EXPECT_EQ(ontic::read<Spot>(tables, mote)->y, 8);
}

/// It can't be overwritten, so in a query its new value waits in the queue.
struct Oath {
    const std::string words;
};

TEST_F(AnyOnWorld, ABlockHasAValueThatIsStillQueued) {
    ASSERT_TRUE(ok(types.add(ontic::schema<ontic::Transient<Oath>>())));
    world.set(hero, Oath{"old"});
    std::string seen;
    ontic::each(world, [&](const Spot&) {
        world.set(hero, Oath{"new"});
        const auto note = [&](const AnyBlock& block) { seen = block.column<Oath>(0)[0].words; };
        EXPECT_TRUE(ok(any.each_block({"const Oath"}, note)));
    });
    EXPECT_EQ(seen, "new");
}

#ifdef TEST_HAS_ENTT
void count_call(int& count) { ++count; }

TEST(AnyBackend, AnIncludedEngineIsServedByEachPartOfASchema) {
    entt::registry registry;
    ontic::DynamicSchema types;
    ASSERT_TRUE(ok(types.add(game)));
    AnyBackend any{registry, types};
    const Entity hero = any.spawn("Hero").value();
    int heard = 0;
    registry.on_update<Spot>().connect<&count_call>(heard);
    ASSERT_TRUE(ok(any.set(hero, "Spot.x", 3)));
    ASSERT_TRUE(ok(any.each_block({"Spot"}, [](const AnyBlock&) {})));
    EXPECT_EQ(heard, 2);
    EXPECT_EQ(ontic::find<Spot>(registry, hero)->x, 3);
}
#endif

} // namespace any_backend_test
