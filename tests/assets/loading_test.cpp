#include "engine.hpp"
#include "support/results.hpp"
#include "task.hpp"

#include <array>
#include <map>
#include <stdexcept>
#include <tuple>
#include <variant>
#include <vector>

namespace {

using namespace test;
using ontic::Asset;
using ontic::AssetState;
using ontic::ErrorCode;
using ontic::Model;
using Outcome = std::optional<ontic::Result<Hero>>;

static_assert(ontic::AssetLoader<CallbackLoader, Model, Dialogue>);
static_assert(!ontic::AssetLoader<CallbackLoader, Model, ontic::Audio>);
static_assert(!ontic::AssetLoader<int, Model>);
static_assert(
    ontic::AssetLoader<ontic::FileLoader, Model, ontic::Animation, ontic::Audio, ontic::Image>);
static_assert(!ontic::AssetLoader<ontic::FileLoader, Dialogue>);
static_assert(std::is_same_v<ontic::AssetHandle<CallbackLoader, Model>, MeshId>);
static_assert(std::is_same_v<ontic::Field<Hero, "model">, ontic::Named<"model", Asset<Model>>>);
static_assert(sizeof(Asset<Model>) == sizeof(void*));

TEST(Loading, StartsEveryLoadAtOnceAndIsPolled) {
    CallbackLoader loader;
    ontic::Loading<Hero> loading = ontic::load_with<Hero>(loader);
    EXPECT_EQ(loader.engine.queue.size(), 2U);
    EXPECT_EQ(loading.progress().fraction(), 0.F);
    loader.engine.update(1);
    EXPECT_FALSE(loading.ready() || loading.poll());
    EXPECT_EQ(loading.progress().fraction(), 0.5F);
    loader.engine.update();

    const Outcome hero = loading.poll();
    ASSERT_TRUE(hero && ok(*hero));
    EXPECT_EQ((*hero)->model.handle<MeshId>()->size, 4U);
    EXPECT_EQ((*hero)->model.handle<int>(), nullptr);
    EXPECT_EQ((*hero)->model.get(), nullptr);
    EXPECT_EQ((*hero)->lines->text, "Hello");
    EXPECT_EQ((*hero)->lines.path(), "lines/hero.txt");
    EXPECT_FALSE(loading.poll());
    EXPECT_TRUE(fails(loading.wait(), ErrorCode::invalid_argument, "already been taken"));
}

TEST(Loading, AValuesOwnPathWinsAndWhatIsLoadedStays) {
    CallbackLoader loader;
    const Asset<Dialogue> lines = ontic::load_asset<Dialogue>(loader, "hero.glb");
    loader.engine.update();
    auto loading = ontic::load_with(loader, Hero{Asset<Model>{"./x/../orc.glb"}, lines, 7});
    EXPECT_EQ(loader.engine.queue.size(), 1U);
    loader.engine.update();
    const Hero orc = loading.wait().value();
    EXPECT_EQ(orc.model.handle<MeshId>()->size, 8U);
    EXPECT_TRUE(orc.lines == lines);
    EXPECT_EQ(orc.health, 7);
}

TEST(Loading, ListsEveryFailure) {
    CallbackLoader loader;
    loader.engine.files.clear();
    auto loading = ontic::load_with<Hero>(loader);
    loader.engine.update();
    EXPECT_EQ(loading.wait().error().message(),
              "load Hero.model: \"hero.glb\": no such mesh; "
              "load Hero.lines: \"lines/hero.txt\": the loader gave an empty handle");
}

TEST(Loading, NoLoaderSeesAPathOutsideTheRoot) {
    CallbackLoader loader;
    for (const char* path : {"../a", "a/../../b", "..\\a", "/a", R"(\\host\a)", "C:\\a", "C:a",
                             "file:///a", "", ".", "a/..", "a\nb", "a.glb#/../../b"}) {
        const Asset<Model> model = ontic::load_asset<Model>(loader, path);
        ASSERT_TRUE(model.error()) << path;
        EXPECT_EQ(model.error()->code(), ErrorCode::invalid_argument) << path;
    }
    EXPECT_TRUE(loader.engine.queue.empty());
    EXPECT_EQ(Asset<Model>{"a//b\\.\\c/../..d.GLB#x:y\\z"}.path(), "a/b/..d.GLB#x:y\\z");
}

/// Keeps its requests for the test to answer.
struct Holding {
    using Request = ontic::AssetRequest<Dialogue>;
    void load(const Request& request) {
        if (request.path() == "throws") throw std::runtime_error{"no disk"};
        requests.push_back(request);
    }
    std::vector<Request> requests;
};
struct Speaker {
    Asset<Dialogue> lines{"a"};
};

TEST(Loading, CancellingOrDroppingItTellsTheLoader) {
    Holding loader;
    auto loading = ontic::load_with<Speaker>(loader);
    EXPECT_FALSE(loader.requests[0].cancelled());
    loading.cancel();
    EXPECT_TRUE(loader.requests[0].cancelled());
    EXPECT_TRUE(fails(loading.poll().value(), ErrorCode::cancelled, "load Speaker"));

    static_cast<void>(ontic::load_with<Speaker>(loader));
    EXPECT_TRUE(loader.requests[1].cancelled());
    const auto late = std::make_shared<Dialogue>();
    loader.requests[1].finish(late);
    EXPECT_EQ(late.use_count(), 1);
}

TEST(Loading, ALoaderThatThrowsOrGoesAwayFailsIt) {
    std::optional<Holding> loader{std::in_place};
    EXPECT_TRUE(fails(ontic::load_with(*loader, Speaker{Asset<Dialogue>{"throws"}}).wait(),
                      ErrorCode::exception, "no disk"));
    auto loading = ontic::load_with<Speaker>(*loader);
    loader.reset();
    EXPECT_TRUE(fails(loading.wait(), ErrorCode::cancelled, "Speaker.lines: \"a\""));
}

TEST(Loading, ALoaderMayRepairAndReload) {
    Holding loader;
    const Asset<Dialogue> lines = ontic::load_asset<Dialogue>(loader, "a");
    loader.requests[0].fail({ErrorCode::io, "broken"});
    EXPECT_EQ(lines.state(), AssetState::failed);
    for (const char* text : {"one", "two"}) {
        loader.requests[0].finish(std::make_shared<Dialogue>(Dialogue{text}));
        EXPECT_EQ(lines->text, text);
    }
    loader.requests[0].fail({ErrorCode::io, "broken"});
    EXPECT_FALSE(lines.error());
    EXPECT_EQ(lines.version(), 2U);
}

struct Voice {
    Asset<Dialogue> greeting;
    std::vector<Voice> echoes;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"greeting">(ontic::asset<"greeting">));
};
struct Crowd {
    Hero leader;
    Voice voice{{}, {Voice{Asset<Dialogue>{"echo"}, {}}}};
    std::optional<Asset<Dialogue>> cheer;
    std::optional<Asset<Dialogue>> absent;
    Asset<Dialogue> empty;
    std::map<int, Asset<Dialogue>> by_mood{{1, Asset<Dialogue>{"sad"}}};
    Asset<Dialogue> pair[2] = {Asset<Dialogue>{"sad"}, Asset<Dialogue>{"glad"}};
    std::unique_ptr<int> move_only;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"leader">(ontic::flatten), ontic::field<"model">(ontic::asset<"orc.glb">),
        ontic::field<"cheer">(ontic::asset<"cheer">));
};

TEST(Loading, FindsHandlesAtAnyDepth) {
    CallbackLoader loader;
    auto loading = ontic::load_with<Crowd>(loader);
    std::string asked;
    for (const auto& [path, callback] : loader.engine.queue) asked += path + ' ';
    EXPECT_EQ(asked, "orc.glb lines/hero.txt greeting echo cheer sad glad ");
    EXPECT_EQ(loading.progress().total, 8U);
    loader.engine.update();
    EXPECT_TRUE(fails(loading.wait(), ErrorCode::io, "Crowd.voice.echoes.greeting: \"echo\""));
}

struct Hidden;
struct Scene {
    Asset<Dialogue> lines;
    std::shared_ptr<Scene> next;
};
struct Play {
    std::variant<int, Asset<Dialogue>> prologue;
    std::variant<int, Asset<Dialogue>> silence;
    std::tuple<int, Asset<Model>> actor;
    std::unique_ptr<Hero> lead;
    std::unique_ptr<Hero> understudy;
    std::shared_ptr<Scene> first;
    std::shared_ptr<Hidden> incomplete;
    std::shared_ptr<void> untyped;
    std::shared_ptr<const Scene> constant;
};

TEST(Loading, FindsHandlesInVariantsTuplesAndBehindPointers) {
    const auto scene = std::make_shared<Scene>(Scene{Asset<Dialogue>{"one"}, {}});
    scene->next = std::make_shared<Scene>(Scene{Asset<Dialogue>{"two"}, scene});
    Play wanted;
    wanted.prologue = Asset<Dialogue>{"prologue"};
    wanted.actor = {1, Asset<Model>{"orc.glb"}};
    wanted.lead = std::make_unique<Hero>();
    wanted.first = scene;

    CallbackLoader loader;
    loader.engine.files.insert({{"prologue", "Hark"}, {"one", "Enter"}, {"two", "Exit"}});
    auto loading = ontic::load_with(loader, std::move(wanted));
    EXPECT_EQ(loading.progress().total, 6U);
    loader.engine.update();
    const Play play = loading.wait().value();
    EXPECT_EQ(std::get<1>(play.prologue)->text, "Hark");
    EXPECT_EQ(std::get<1>(play.actor).handle<MeshId>()->size, 8U);
    EXPECT_EQ(play.lead->lines->text, "Hello");
    EXPECT_EQ(play.first->next->lines->text, "Exit");
    scene->next.reset();
}

struct Plaque {
    const Asset<Dialogue> text{"member"};
    std::tuple<const Asset<Dialogue>, Asset<Dialogue>> sides{"front", "back"};
    std::array<const Asset<Dialogue>, 1> copies{Asset<Dialogue>{"element"}};
    std::map<int, const Asset<Dialogue>> notes{{1, Asset<Dialogue>{"value"}}};
};
struct Museum {
    std::unique_ptr<Plaque> plaque = std::make_unique<Plaque>();
};

TEST(Loading, LeavesWhatIsConstAlone) {
    CallbackLoader loader;
    const auto loading = ontic::load_with<Museum>(loader);
    ASSERT_EQ(loader.engine.queue.size(), 1U);
    EXPECT_EQ(loader.engine.queue[0].first, "back");
}

TEST(Loading, FollowsAChainOfAnyLength) {
    Play play;
    for (int i = 0; i != 50'000; ++i)
        play.first = std::make_shared<Scene>(Scene{Asset<Dialogue>{"lines/hero.txt"}, play.first});
    CallbackLoader loader;
    auto loading = ontic::load_with(loader, std::move(play));
    EXPECT_EQ(loading.progress().total, 50'000U);
    loader.engine.update();
    for (auto scene = loading.wait().value().first; scene; scene = std::move(scene->next))
        ASSERT_TRUE(scene->lines.ready());
}

TEST(Loading, ACoroutineResumesWithTheLastAnswer) {
    CallbackLoader loader;
    Outcome hero;
    const Task task = load_into(loader, hero);
    loader.engine.update(1);
    EXPECT_FALSE(hero);
    loader.engine.update();
    ASSERT_TRUE(hero && ok(*hero));

    auto loaded = ontic::load_with(loader, **hero);
    Outcome again;
    const Task at_once = await_into(loaded, again);
    EXPECT_TRUE(again && ok(*again));
}

TEST(Loading, ACoroutineMayBeCancelledOrDestroyed) {
    CallbackLoader loader;
    auto loading = ontic::load_with<Hero>(loader);
    Outcome hero;
    const Task task = await_into(loading, hero);
    loading.cancel();
    EXPECT_TRUE(fails(hero.value(), ErrorCode::cancelled));

    hero.reset();
    auto outliving = ontic::load_with<Hero>(loader);
    await_into(outliving, hero);
    load_into(loader, hero);
    loader.engine.update();
    EXPECT_FALSE(hero);
    EXPECT_TRUE(ok(outliving.wait()));
}

} // namespace
