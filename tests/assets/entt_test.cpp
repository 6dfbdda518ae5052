#include "engine.hpp"
#include "support/results.hpp"

#include <ontic/adapters/entt.hpp>
#include <ontic/assets/entt.hpp>

namespace {

using namespace test;
using namespace entt::literals;

struct ReadDialogue {
    using result_type = std::shared_ptr<Dialogue>;
    result_type operator()(const std::string& path) const {
        return *broken ? nullptr : std::make_shared<Dialogue>(Dialogue{path});
    }
    const bool* broken;
};
struct ReadModel {
    using result_type = std::shared_ptr<ontic::Model>;
    result_type operator()(const char* path) const {
        auto model = std::make_shared<ontic::Model>();
        model->nodes.emplace_back().name = path;
        return model;
    }
};

struct EnttAssets : ::testing::Test {
    using Dialogues = entt::resource_cache<Dialogue, ReadDialogue>;
    using Models = entt::resource_cache<ontic::Model, ReadModel>;
    static_assert(!ontic::AssetLoader<ontic::EnttLoader<Models>, Dialogue>);

    bool broken = false;
    Dialogues dialogues{ReadDialogue{&broken}};
    Models models;
    ontic::EnttLoader<Models, Dialogues> loader{models, dialogues};
};

TEST_F(EnttAssets, SharesTheCachesWithTheGame) {
    const entt::resource<ontic::Model> own = models.load("hero.glb"_hs, "the game's").first->second;
    ontic::EnttLoader deduced{models, dialogues};
    const Hero hero = ontic::load_with<Hero>(deduced).wait().value();
    EXPECT_EQ(hero.model.get(), &*own);
    EXPECT_EQ(*hero.model.handle<entt::resource<ontic::Model>>(), own);
    EXPECT_EQ(hero.lines.get(), &*dialogues["lines/hero.txt"_hs]);
    dialogues.clear();
    EXPECT_EQ(hero.lines->text, "lines/hero.txt");
}

TEST_F(EnttAssets, ARepairedFileLoadsIntoARegistry) {
    entt::registry registry;
    ontic::EventBus bus{registry};
    ontic::AssetTracker tracker{bus};
    auto failed = bus.reader<ontic::AssetsFailed>();
    auto ready = bus.reader<ontic::AssetsReady>();
    broken = true;
    const entt::entity hero = tracker.spawn<Hero>(loader).value();
    ASSERT_TRUE(ok(tracker.poll()));
    ASSERT_FALSE(failed.begin() == failed.end());

    broken = false;
    ASSERT_TRUE(ok(tracker.load(ontic::schema<Hero>(), loader)) && ok(tracker.poll()));
    ASSERT_FALSE(ready.begin() == ready.end());
    EXPECT_EQ((*ready.begin()).entity, ontic::entity_of(registry, hero));
    EXPECT_TRUE((registry.get<ontic::Field<Hero, "lines">>(hero).value.ready()));
}

void note_update(std::vector<entt::entity>& all, entt::registry& /*registry*/, entt::entity one) {
    all.push_back(one);
}

TEST_F(EnttAssets, ADynamicSchemaSetsEachHandleSoThatListenersHear) {
    using Speech = ontic::Field<Hero, "lines">;
    entt::registry registry;
    const entt::entity hero = ontic::spawn_into(registry, Hero{}).value();
    std::vector<entt::entity> updated;
    registry.on_update<Speech>().connect<&note_update>(updated);

    const ontic::DynamicSchema types{ontic::schema<Hero>()};
    ASSERT_TRUE(ok(ontic::load_assets<Dialogue>(registry, types, loader).wait()));
    EXPECT_TRUE(registry.get<Speech>(hero).value.ready());
    EXPECT_EQ(updated, std::vector{hero});
}

TEST_F(EnttAssets, TwoPathsWithOneIdAreNotConfused) {
    static_assert("costarring"_hs == "liquid"_hs);
    EXPECT_TRUE(ontic::load_asset<Dialogue>(loader, "costarring").ready());
    const auto error = ontic::load_asset<Dialogue>(loader, "liquid").error();
    EXPECT_NE(error.value().message().find("costarring"), std::string::npos);
}

} // namespace
