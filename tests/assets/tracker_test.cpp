#include "engine.hpp"
#include "support/results.hpp"

#include <vector>

namespace {

using namespace test;
using ontic::Asset;
using ontic::Entity;
using Lines = ontic::Field<Hero, "lines">;
using Mesh = ontic::Field<Hero, "model">;

struct Tracker : ::testing::Test {
    Tracker() {
        bus.subscribe([this](Entity to, const ontic::AssetsReady&) { ready.push_back(to); })
            .detach();
        bus.subscribe([this](const ontic::AssetsFailed& event) {
               failures.push_back(event.error.message());
           })
            .detach();
    }
    void frame() {
        loader.engine.update();
        EXPECT_TRUE(ok(tracker.poll()) && ok(bus.dispatch()));
    }

    CallbackLoader loader;
    ontic::World world;
    ontic::EventBus<ontic::World> bus{world};
    ontic::AssetTracker<ontic::World> tracker{bus};
    std::vector<Entity> ready;
    std::vector<std::string> failures;
};

TEST_F(Tracker, SpawnsAtOnceAndSendsOneEvent) {
    const Entity hero = tracker.spawn<Hero>(loader).value();
    EXPECT_EQ(world.find<Lines>(hero)->value.state(), ontic::AssetState::loading);
    loader.engine.update(1);
    EXPECT_TRUE(ok(tracker.poll()));
    EXPECT_EQ(tracker.pending(), 1U);
    frame();
    frame();
    EXPECT_EQ(ready, std::vector{hero});
    EXPECT_EQ(world.find<Lines>(hero)->value->text, "Hello");
    EXPECT_EQ(tracker.pending(), 0U);
}

TEST_F(Tracker, ASnapshotSharesItsLoadsAndDoesNotRewindThem) {
    const Entity hero = tracker.spawn<Hero>(loader).value();
    const ontic::Snapshot loading = world.snapshot(ontic::schema<Hero>()).value();
    frame();
    const Dialogue* lines = world.find<Lines>(hero)->value.get();
    ASSERT_NE(lines, nullptr);
    world.destroy(hero);

    ASSERT_TRUE(ok(world.restore(loading)));
    EXPECT_EQ(world.find<Lines>(hero)->value.get(), lines);
    EXPECT_EQ(world.find<Lines>(hero)->value->text, "Hello");
    EXPECT_TRUE(world.find<Mesh>(hero)->value.ready());
    frame();
    EXPECT_EQ(ready, std::vector{hero}) << "the event isn't sent again";
}

TEST_F(Tracker, TellsNoStrangerWhoGotTheHandleOfAnUndoneSpawn) {
    const Entity hero = tracker.spawn<Hero>(loader).value();
    const ontic::Snapshot before = world.snapshot(ontic::schema<Hero>()).value();
    const Entity undone = tracker.spawn<Hero>(loader).value();
    ASSERT_TRUE(ok(world.restore(before)));
    ASSERT_EQ(world.create(), undone);
    frame();
    frame();
    EXPECT_EQ(ready, std::vector{hero});
    EXPECT_TRUE(failures.empty());
    EXPECT_EQ(tracker.pending(), 0U);
}

TEST_F(Tracker, ReportsAFailureOnceAndRetriesOnRequest) {
    const auto files = std::exchange(loader.engine.files, {});
    const Entity hero = tracker.spawn<Hero>(loader).value();
    frame();
    tracker.spawn(loader, Hero{}).and_then([&](Entity e) { return ontic::remove_from(world, e); });
    frame();
    ASSERT_EQ(failures.size(), 1U);
    EXPECT_NE(failures[0].find("; load Hero.lines"), std::string::npos);
    EXPECT_EQ(tracker.pending(), 0U);

    loader.engine.files = files;
    ASSERT_TRUE(ok(tracker.load(ontic::schema<Hero>(), loader)) && ok(tracker.poll()));
    EXPECT_EQ(tracker.pending(), 1U);
    frame();
    EXPECT_EQ(ready, std::vector{hero});
}

TEST_F(Tracker, AHandleThatIsGivenUpIsNotReady) {
    loader.engine.files.erase("hero.glb");
    ASSERT_TRUE(ok(tracker.spawn<Hero>(loader)));
    frame();
    auto retry = ontic::load_assets(world, ontic::schema<Hero>(), loader);
    frame();
    EXPECT_FALSE(retry.wait());
    EXPECT_EQ(failures.size(), 1U);

    const Entity second = tracker.spawn<Hero>(loader).value();
    world.find<Mesh>(second)->value = Asset<ontic::Model>{"orc.glb"};
    frame();
    EXPECT_EQ(
        failures.back(),
        "load Hero.model: \"hero.glb\": the handle was replaced or erased before it was ready");
    EXPECT_TRUE(ready.empty());
    EXPECT_EQ(tracker.pending(), 0U);
}

TEST_F(Tracker, ASubscriberMayRemoveAnEntityThatFailed) {
    const auto removes = bus.subscribe([this](const ontic::AssetsFailed& event) {
        EXPECT_TRUE(ok(ontic::remove_from(world, event.entity)));
    });
    loader.engine.files.erase("hero.glb");
    const Entity hero = tracker.spawn<Hero>(loader).value();
    frame();
    EXPECT_EQ(failures.size(), 1U);
    EXPECT_FALSE(ontic::alive(world, hero));
}

TEST_F(Tracker, WaitsForASpawnThatAQueryHasQueued) {
    const Entity first = tracker.spawn<Hero>(loader).value();
    frame();
    Entity second;
    ontic::each(world, [&](const Mesh& mesh, const Lines& lines) {
        second = tracker.spawn(loader, Hero{mesh.value, lines.value}).value();
        EXPECT_TRUE(ok(tracker.poll()));
    });
    frame();
    EXPECT_EQ(ready, (std::vector{first, second}));
}

TEST_F(Tracker, KeepsAnEventThatTheBusRefuses) {
    for (int i = 0; i < 3; ++i) ASSERT_TRUE(ok(tracker.spawn<Hero>(loader)));
    loader.engine.update();
    const auto keeps_a_backlog = bus.reader<ontic::AssetsReady>();
    bus.set_limit<ontic::AssetsReady>(2);
    EXPECT_TRUE(fails(tracker.poll(), ontic::ErrorCode::out_of_capacity));
    ASSERT_TRUE(ok(bus.dispatch()));
    frame();
    EXPECT_EQ(ready.size(), 3U);
}

struct Barks {
    std::vector<Asset<Dialogue>> lines;
};
struct Theme {
    Asset<Dialogue> text;
};
struct Tree {
    Asset<ontic::Model> shape;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"shape">(ontic::asset<"orc.glb">, ontic::share));
};

TEST_F(Tracker, LoadsWhatABackendHoldsAndKeepsItsHash) {
    constexpr auto schema = ontic::schema<Hero, Tree, Barks, ontic::Resource<Theme>>();
    const Asset<Dialogue> hello{"lines/hero.txt"};
    const Hero saved{Asset<ontic::Model>{"hero.glb"}, hello};
    const Entity hero = world.spawn(saved);
    world.spawn(saved);
    const Entity trees[] = {world.spawn(Tree{Asset<ontic::Model>{"orc.glb"}}),
                            world.spawn(Tree{Asset<ontic::Model>{"orc.glb"}})};
    ASSERT_TRUE(ok(ontic::set(world, hero, Barks{{hello}})) &&
                ok(ontic::set_resource(world, Theme{hello})));
    const std::uint64_t before = ontic::hash(world, schema);

    ontic::Loading<void> loading = ontic::load_assets(world, schema, loader);
    EXPECT_EQ(loader.engine.queue.size(), 3U);
    EXPECT_FALSE(loading.ready());
    loader.engine.update();
    ASSERT_TRUE(ok(loading.wait()));
    EXPECT_EQ(world.find<Barks>(hero)->lines[0]->text, "Hello");
    EXPECT_EQ(ontic::resource<Theme>(world)->text->text, "Hello");
    EXPECT_TRUE((world.find<ontic::Field<Tree, "shape">>(trees[0])->value.ready()));
    EXPECT_TRUE(world.pool_of(trees[0]) == world.pool_of(trees[1]));
    EXPECT_EQ(ontic::hash(world, schema), before);
    world.find<Mesh>(hero)->value = Asset<ontic::Model>{"orc.glb"};
    EXPECT_NE(ontic::hash(world, schema), before);
}

struct Sign {
    Asset<Dialogue> text;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::global_share<ontic::linear>);
};

TEST_F(Tracker, LoadsTheSharesOfEveryScope) {
    using Shape = ontic::Field<Tree, "shape">;
    const Entity hero = world.spawn(Hero{});
    const ontic::PoolId pool = world.pool_of(hero);
    ASSERT_TRUE(ok(ontic::set_share(world, Sign{Asset<Dialogue>{"lines/hero.txt"}})) &&
                ok(ontic::set_share(world, pool, Sign{Asset<Dialogue>{"missing.txt"}})) &&
                ok(ontic::set_share(world, world.archetype_of(hero),
                                    Shape{Asset<ontic::Model>{"orc.glb"}})));

    auto loading = ontic::load_assets(world, ontic::schema<Tree, Sign>(), loader);
    loader.engine.update();
    EXPECT_TRUE(fails(loading.wait(), ontic::ErrorCode::io, "Sign.text: \"missing.txt\""));
    EXPECT_TRUE(ontic::find_share<Sign>(world)->text.ready());
    EXPECT_TRUE(ontic::find_share<Shape>(world, hero)->value.ready());
}

TEST_F(Tracker, AStoredHandleWithNoPathTakesItsKinds) {
    loader.engine.files.erase("hero.glb");
    world.spawn(Hero{});
    world.spawn(Hero{});
    auto loading = ontic::load_assets(world, ontic::schema<Hero>(), loader);
    loader.engine.update();
    EXPECT_EQ(loading.wait().error().message(), "load Hero.model: \"hero.glb\": no such mesh");
}

struct Cursor {
    const char* hint = nullptr; // No save can hold this.
    std::unique_ptr<Theme> theme;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"theme">(ontic::transient));
};
struct Music {
    Asset<Dialogue> text;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::transient);
};

TEST_F(Tracker, LoadsWhatNoSaveKeeps) {
    const Asset<Dialogue> hello{"lines/hero.txt"};
    const Entity tree = world.spawn(Tree{});
    ASSERT_TRUE(ok(ontic::set(world, tree, Cursor{"", std::make_unique<Theme>(Theme{hello})})) &&
                ok(ontic::set_resource(world, Music{hello})));
    auto loading = ontic::load_assets(
        world, ontic::schema<ontic::Transient<Tree>, Cursor, ontic::Resource<Music>>(), loader);
    loader.engine.update();
    ASSERT_TRUE(ok(loading.wait()));
    EXPECT_TRUE((world.find<ontic::Field<Tree, "shape">>(tree)->value.ready()));
    EXPECT_TRUE(world.find<Cursor>(tree)->theme->text.ready());
    EXPECT_TRUE(ontic::resource<Music>(world)->text.ready());
}

TEST_F(Tracker, InAQueryAShareIsReplacedWhenThatEnds) {
    using Shape = ontic::Field<Tree, "shape">;
    const Entity hero = world.spawn(Hero{});
    const Entity tree = world.spawn(Tree{});
    ontic::each(world, [&](const Mesh& mesh) {
        EXPECT_TRUE(ok(tracker.load(ontic::schema<Hero, Tree>(), loader)));
        EXPECT_EQ(mesh.value.path(), "hero.glb");
        EXPECT_EQ(world.find<Shape>(tree)->value.path(), "");
    });
    frame();
    EXPECT_TRUE(world.find<Shape>(tree)->value.ready());
    EXPECT_EQ(ready, (std::vector{hero, tree}));
}

TEST_F(Tracker, LoadsWhatTablesHold) {
    ontic::Tables<Hero> tables;
    const Entity hero = ontic::spawn_into(tables, Hero{}).value();
    auto loading = ontic::load_assets(tables, ontic::schema<Hero>(), loader);
    loader.engine.update();
    ASSERT_TRUE(ok(loading.wait()));
    EXPECT_EQ(ontic::read<Lines>(tables, hero)->value->text, "Hello");
}

TEST_F(Tracker, LoadsWhatADynamicSchemaLists) {
    ontic::DynamicSchema types{ontic::schema<Hero, Tree, ontic::Resource<Theme>>()};
    const ontic::SharedType hat =
        ontic::make_struct({"Hat", {{"shape", &ontic::type_of<Asset<ontic::Model>>()}}}).value();
    ASSERT_TRUE(ok(types.add_component({hat.get()})));
    ontic::AnyBackend any{world, types};
    const Entity hero = world.spawn(Hero{});
    const Entity tree = world.spawn(Tree{});
    ASSERT_TRUE(ok(any.add(hero, "Hat")) &&
                ok(any.set(hero, "Hat.shape", Asset<ontic::Model>{"orc.glb"})) &&
                ok(ontic::set_resource(world, Theme{Asset<Dialogue>{"lines/hero.txt"}})));

    auto loading = ontic::load_assets(world, types, loader);
    loader.engine.update();
    EXPECT_TRUE(fails(loading.wait(), ontic::ErrorCode::unsupported, "load_assets<T>"));
    EXPECT_TRUE(world.find<Mesh>(hero)->value.ready());
    EXPECT_TRUE((world.find<ontic::Field<Tree, "shape">>(tree)->value.ready()));
    EXPECT_TRUE(any.get<Asset<ontic::Model>>(hero, "Hat.shape").value().ready());

    ASSERT_TRUE(ok(tracker.load<Dialogue>(types, loader)));
    frame();
    EXPECT_EQ(ready, std::vector{hero});
    EXPECT_EQ(world.find<Lines>(hero)->value->text, "Hello");
    EXPECT_EQ(ontic::resource<Theme>(world)->text->text, "Hello");
}

} // namespace
