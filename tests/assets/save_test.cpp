#include "decoding.hpp"
#include "support/results.hpp"

#include <ontic/assets.hpp>
#include <ontic/io.hpp>

#include <optional>
#include <vector>

namespace {

using namespace test;
using ontic::Asset;

struct Walker {
    Asset<ontic::Model> model;
    std::optional<Asset<ontic::Animation>> walk;
    std::vector<Asset<ontic::Audio>> steps;
    Asset<ontic::Image> portrait;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"model">(ontic::asset<"walker.glb">),
                          ontic::field<"walk">(ontic::asset<"walker.glb#Walk">));
};
constexpr auto schema = ontic::schema<Walker>();

struct SavedAssets : Decoding {
    SavedAssets() {
        folder.write("walker.glb", sample::glb());
        folder.write("звук/step.wav", sample::wav(100));
    }
};

TEST_F(SavedAssets, ASaveStoresThePathAndItsAssetsLoadAgain) {
    Walker wanted;
    wanted.steps.emplace_back("звук\\step.wav");
    ontic::World world;
    world.spawn(ontic::load_with(loader, wanted).wait().value());

    for (const char* name : {"level.json", "level.ontic"}) {
        ASSERT_TRUE(ok(ontic::save(world, schema, folder.path / name)));
        EXPECT_MENTIONS(contents_of(folder.path / name), "walker.glb#Walk");

        ontic::World later;
        const auto report = ontic::load(later, schema, folder.path / name);
        ASSERT_TRUE(ok(report));
        const ontic::Entity entity = report->entities()[0];
        EXPECT_EQ(ontic::extract<Walker>(later, entity)->model.state(),
                  ontic::AssetState::unloaded);
        EXPECT_EQ(ontic::hash(later, schema), ontic::hash(world, schema));

        ontic::FileLoader files{folder.path};
        ASSERT_TRUE(ok(ontic::load_assets(later, schema, files).wait()));
        const Walker walker = ontic::extract<Walker>(later, entity).value();
        EXPECT_EQ(walker.model->nodes.size(), 3U);
        EXPECT_EQ(walker.walk.value()->name, "Walk");
        EXPECT_EQ(walker.steps.at(0)->frames(), 100U);
        EXPECT_EQ(walker.portrait.path(), "");
    }
}

TEST_F(SavedAssets, ASavesPathCantLeaveTheRoot) {
    folder.write("level.json", R"({"ontic": 1, "entities": [
        {"kind": "Walker"}, {"kind": "Walker", "fields": {"model": "../walker.glb"}}]})");
    ontic::World world;
    const auto report = ontic::load(world, schema, folder.path / "level.json");
    ASSERT_TRUE(ok(report));
    EXPECT_TRUE(fails(ontic::load_assets(world, schema, loader).wait(),
                      ontic::ErrorCode::invalid_argument,
                      "load Walker.model: \"../walker.glb\": the path leaves the asset root"));
    EXPECT_TRUE(ontic::extract<Walker>(world, report->entities()[0])->model.ready());
}

} // namespace
