#include "decoding.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace {

using namespace test;
using ontic::Animation;
using ontic::Model;
using Vectors = std::vector<std::array<float, 3>>;

std::string edited(std::string_view from, std::string_view to,
                   std::string json = std::string{sample::character_json}) {
    const std::size_t at = json.find(from);
    EXPECT_NE(at, json.npos) << from;
    return json.replace(at, from.size(), to);
}

/// The character with one more top-level member.
std::string with(const std::string& member,
                 std::string json = std::string{sample::character_json}) {
    return edited(R"("scene":0)", member + R"(,"scene":0)", std::move(json));
}

std::string with_buffer_at(const std::string& uri) {
    return edited(R"("byteLength":112)", R"("byteLength":112,"uri":")" + uri + '"');
}

/// Uses every index, and checks every length that Model promises.
void expect_consistent(const Model& model) {
    for (const std::uint32_t root : model.roots) EXPECT_LT(root, model.nodes.size());
    for (const Model::Node& node : model.nodes) {
        for (const std::uint32_t child : node.children)
            EXPECT_EQ(&model.nodes.at(model.nodes.at(child).parent.value()), &node);
        if (!node.mesh) continue;
        for (const Model::Primitive& primitive : model.meshes.at(*node.mesh).primitives) {
            for (const std::uint32_t index : primitive.indices)
                EXPECT_LT(index, primitive.positions.size());
            EXPECT_TRUE(primitive.joints.empty() ||
                        primitive.joints.size() == primitive.positions.size());
            if (!node.skin) continue;
            for (const auto& joints : primitive.joints) {
                for (const std::uint16_t joint : joints)
                    EXPECT_LT(model.skins.at(*node.skin).joints.at(joint), model.nodes.size());
            }
        }
    }
    for (const Animation& clip : model.animations) {
        for (const Animation::Channel& channel : clip.channels) {
            EXPECT_EQ(model.nodes.at(channel.node).name, channel.node_name);
            EXPECT_TRUE(!channel.times.empty() &&
                        channel.values.size() % channel.times.size() == 0);
        }
    }
}

using Gltf = Decoding;

TEST_F(Gltf, DecodesMeshesSkinsAndClips) {
    const auto model = decode<Model>(sample::glb()).value();
    expect_consistent(*model);
    const Model::Primitive& triangle = model->meshes.at(0).primitives.at(0);
    EXPECT_EQ(triangle.positions, (Vectors{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}));
    EXPECT_EQ(triangle.indices, (std::vector<std::uint32_t>{0, 1, 2}));
    EXPECT_EQ(triangle.joints.at(2)[0], 1);
    EXPECT_EQ(triangle.weights.at(2)[0], 1.F);
    EXPECT_EQ(model->roots, (std::vector<std::uint32_t>{0, 1}));
    EXPECT_EQ(model->nodes.at(2).translation[1], 1.F);
    EXPECT_EQ(model->skins.at(0).inverse_bind_matrices.at(1)[15], 1.F);

    const auto walk = load<Animation>(loader, "in/file.glb#Walk").value();
    EXPECT_EQ(walk->seconds, 0.5F);
    EXPECT_EQ(walk->channels.at(0).node_name, "leg");
    EXPECT_EQ(walk->channels[0].property, Animation::Property::rotation);
    EXPECT_EQ(walk->channels[0].values, (std::vector<float>{0, 0, 0, 1, 0.6F, 0, 0, 0.8F}));
    EXPECT_EQ(load<Animation>(loader, "in/file.glb#0").value()->channels.at(0).interpolation,
              Animation::Interpolation::step);
    EXPECT_EQ(load<Animation>(loader, "in/file.glb#Run").error().message(),
              R"(there is no such clip; the file has "Idle", "Walk")");
    EXPECT_MENTIONS(load<Animation>(loader, "in/file.glb").error().message(), "name a clip");
    EXPECT_MENTIONS(load<Model>(loader, "in/file.glb#Walk").error().message(), "only an Animation");
    EXPECT_EQ(loader.files_decoded(), 1U);
}

const std::string rich = edited(
    R"("indices":3})", R"("indices":3,"targets":[{"POSITION":6}]})",
    edited(R"("POSITION":0)", R"("POSITION":0,"COLOR_0":0,"TEXCOORD_0":7)",
           edited(R"("count":2,"type":"VEC4"})", R"("count":2,"type":"VEC4"},
    {"componentType":5126,"count":3,"type":"VEC3","sparse":{"count":1,
     "indices":{"bufferView":3,"byteOffset":4,"componentType":5125},
     "values":{"bufferView":0,"byteOffset":24}}},
    {"bufferView":0,"componentType":5126,"count":3,"type":"VEC2"})",
                  edited(R"("byteLength":36)", R"("byteLength":36,"byteStride":12)",
                         edited(R"({"node":2,"path":"rotation"})", R"({"node":0,"path":"weights"})",
                                edited(R"("output":5})", R"("output":4})"))))));

TEST_F(Gltf, DecodesStridesSparseAccessorsAndMorphTargets) {
    const auto model = decode<Model>(sample::glb(rich)).value();
    const Model::Primitive& triangle = model->meshes.at(0).primitives.at(0);
    EXPECT_EQ(triangle.targets.at(0).positions, (Vectors{{0, 0, 0}, {0, 2, 0}, {0, 0, 0}}));
    EXPECT_EQ(triangle.uvs.at(2), (std::array<float, 2>{0, 2}));
    EXPECT_EQ(triangle.colors.at(1), (std::array<float, 4>{1, 0, 0, 1}));
    EXPECT_EQ(model->animations.at(1).channels.at(0).values, (std::vector<float>{0, 0.5F}));
}

TEST_F(Gltf, ReadsAndWatchesTheFilesBesideIt) {
    const std::uint8_t red[] = {255, 0, 0};
    const std::uint8_t blue[] = {0, 0, 255};
    folder.write("data/é a+b.bin", sample::character_buffer());
    folder.write("in/maps/skin.png", png(1, 1, PNG_FORMAT_RGB, red));
    const std::string json =
        with(R"("images":[{"uri":"maps\\skin.png"},{"uri":"data:image/jpeg;base64,/9j+"}],
                "textures":[{"source":1},{"source":0}],
                "materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":1}}}])",
             with_buffer_at("../data/%C3%A9%20a+b.bin"));
    const auto model = decode<Model>(json).value();
    EXPECT_EQ(model->materials.at(0).base_color_texture, 0U);
    EXPECT_EQ(model->textures.at(0).image.pixels.at(0), 255);
    EXPECT_EQ(model->textures.at(1).encoded, (std::vector<std::uint8_t>{0xFF, 0xD8, 0xFE}));

    const auto walk = load<Animation>(loader, "in/file.glb#Walk").value();
    folder.write("in/maps/skin.png", png(1, 1, PNG_FORMAT_RGB, blue));
    loader.rescan();
    loader.wait();
    EXPECT_EQ(loader.poll().size(), 1U);
    EXPECT_EQ(model->textures.at(0).image.pixels.at(2), 255);
    EXPECT_EQ(walk.get(), &model->animations.at(1));
}

TEST_F(Gltf, ItsPathsStayUnderTheRoot) {
    const sample::Folder outside;
    outside.write("data.bin", sample::character_buffer());
    std::filesystem::create_directory_symlink(outside.path, folder.path / "link");
    const std::string sibling = outside.path.filename().string() + "/data.bin";
    for (const std::string& uri :
         {"../../" + sibling, "%2e%2e/%2E%2E%2f" + sibling, R"(..\\..\\)" + sibling,
          std::string{"../link/data.bin"}, (outside.path / "data.bin").generic_string(),
          "file://" + (outside.path / "data.bin").generic_string()}) {
        EXPECT_MENTIONS(fault<Model>(with_buffer_at(uri)), "asset root");
        EXPECT_MENTIONS(fault<Model>(sample::glb(with(R"("images":[{"uri":")" + uri + R"("}])"))),
                        "asset root");
    }
    EXPECT_MENTIONS(fault<Model>(sample::glb(with(R"("images":[{"uri":"none.png"}])"))),
                    R"(it refers to "none.png": can't be read)");
}

TEST_F(Gltf, ChecksEveryIndexAndRange) {
    const std::array<const char*, 3> cases[] = {
        {R"("POSITION":0)", R"("POSITION":60)", "mesh 0: there is no accessor 60"},
        {R"("POSITION":0)", R"("POSITION":5)", "wrong type"},
        {R"("POSITION":0)", R"("NORMAL":0)", "no positions"},
        {R"("attributes")", R"("others")", "damaged"},
        {R"("indices":3)", R"("indices":4)", "wrong type"},
        {R"("indices":3)", R"("indices":3,"material":0)", "no material 0"},
        {R"("indices":3)", R"("indices":3,"mode":7)", "unknown mode"},
        {R"("byteOffset":60)", R"("byteOffset":48)", "vertex index is out of range"},
        {R"("count":3)", R"("count":4)", "past the end of its buffer view"},
        {R"("count":3)", R"("count":1537228672809129302)", "past the end of its buffer view"},
        {R"("count":3)", R"("count":3,"byteOffset":18446744073709551612)", "past the end"},
        {R"("count":3)", R"("count":2)", "differ in length"},
        {R"("count":3)", R"("count":0)", "empty"},
        {R"("bufferView":0)", R"("bufferView":-2)", "no buffer view -2"},
        {R"("buffer":0)", R"("buffer":1)", "no buffer 1"},
        {R"("byteOffset":80)", R"("byteOffset":84)", "past the end of its buffer"},
        {R"("byteOffset":80)", R"("byteOffset":18446744073709551612)",
         "past the end of its buffer"},
        {R"("byteLength":36)", R"("byteLength":36,"byteStride":4)", "overlap"},
        {R"("byteLength":112)", R"("byteLength":0)", "empty buffer"},
        {R"("byteLength":112)", R"("byteLength":116)", "damaged"},
        {R"("mesh":0)", R"("mesh":1)", "node 0: there is no mesh 1"},
        {R"("children":[2])", R"("children":[3])", "no node 3"},
        {R"("children":[2])", R"("children":[2,2])", "two parents"},
        {R"("name":"leg")", R"("children":[1])", "cycle"},
        {"[0,1,0]", "[0,1]", "wrong length"},
        {"[0,1,0]", "[0,1e300,0]", "too large"},
        {R"("joints":[1,2])", R"("joints":[1])", "joint that its skin lacks"},
        {R"("scene":0)", R"("scene":1)", "no scene 1"},
        {R"("sampler":0)", R"("sampler":1)", "animation 0: there is no sampler 1"},
        {R"("STEP")", R"("CUBICSPLINE")", "don't match"},
        {R"("byteOffset":72)", R"("byteOffset":76)", "out of order"},
        {R"("2.0")", R"("1.0")", "version"},
        {R"("scene":0)", R"("extensionsRequired":["KHR_draco_mesh_compression"])", "KHR_draco"},
        {R"("scene":0)", R"("images":[{"bufferView":0,"mimeType":"image/png"}])",
         "image 0: the file is not PNG"},
    };
    for (const auto& [from, to, message] : cases)
        EXPECT_MENTIONS(fault<Model>(sample::glb(edited(from, to))), message) << to;

    EXPECT_MENTIONS(
        fault<Model>(sample::glb(edited(R"(3,"byteOffset":4)", R"(2,"byteOffset":4)", rich))),
        "sparse index is out of range");
    EXPECT_MENTIONS(
        fault<Model>(sample::glb(with(R"("images":[{"bufferView":6}])",
                                      edited(":32}", R"(:32},{"buffer":0,"byteLength":9999})")))),
        "image 0: a buffer view runs past");
    std::string overlong = sample::glb();
    overlong.replace(overlong.size() - 120, 4, sample::little_endian(120));
    EXPECT_MENTIONS(fault<Model>(overlong), "chunk that runs past");
}

TEST_F(Gltf, HoldsToTheSizeLimit) {
    const auto repeated = [](const std::string& item, int count) {
        std::string list = item;
        while (--count != 0) list.append(",").append(item);
        return list;
    };
    const char* limit = "size limit";
    const std::string zeros = R"({"componentType":5126,"count":)";
    const std::string position = R"({"bufferView":0,"componentType":5126,"count":3)";
    EXPECT_MENTIONS(fault<Model>(sample::glb(edited(position, zeros + "4000000000000"))), limit);
    EXPECT_MENTIONS(
        fault<Model>(sample::glb(
            edited(R"("primitives":[)",
                   R"("primitives":[)" + repeated(R"({"attributes":{"POSITION":0}})", 20) + ",",
                   edited(position, zeros + "10000")))),
        limit);
    EXPECT_MENTIONS(fault<Model>(sample::glb(with(R"("materials":[)" + repeated("{}", 600) + "]"))),
                    limit);
    const std::string buffer = R"({"byteLength":112})";
    EXPECT_MENTIONS(
        fault<Model>(sample::glb(edited(buffer, repeated(buffer, 20)), std::string(100000, '\0'))),
        limit);
    EXPECT_MENTIONS(fault<Model>(sample::glb(
                        with(R"("extras":)" + std::string(5000, '[') + std::string(5000, ']')))),
                    "nested");
}

TEST_F(Gltf, RefusesEveryTruncation) {
    expect_every_prefix_to_fail<Model>(sample::glb(), 3);
    folder.write("in/data.bin", sample::character_buffer());
    expect_every_prefix_to_fail<Model>(with_buffer_at("data.bin"), 3);
    folder.write("in/data.bin", sample::character_buffer().substr(1));
    EXPECT_MENTIONS(fault<Model>(with_buffer_at("data.bin")), "data.bin");
}

TEST_F(Gltf, SurvivesMutation) { mutate<Model>(sample::glb(rich), expect_consistent); }

TEST_F(Gltf, TheRealFoxAndAlien) {
    if (real_assets().empty())
        GTEST_SKIP() << "set ONTIC_ASSETS to the folder with fox.glb and alien.glb";
    ontic::FileLoader files{real_assets()};
    const auto fox = load<Model>(files, "fox.glb").value();
    expect_consistent(*fox);
    ASSERT_EQ(fox->skins.size(), 1U);
    EXPECT_FALSE(fox->meshes.at(0).primitives.at(0).weights.empty());
    const ontic::Image& skin =
        fox->textures.at(fox->materials.at(0).base_color_texture.value()).image;
    EXPECT_GT(skin.width, 0U);
    EXPECT_EQ(skin.pixels.size(), std::size_t{4} * skin.width * skin.height);
    std::vector<std::string> clips;
    clips.reserve(3);
    for (const Animation& clip : fox->animations) clips.push_back(clip.name);
    EXPECT_EQ(clips, (std::vector<std::string>{"Survey", "Walk", "Run"}));
    EXPECT_GT(load<Animation>(files, "fox.glb#Walk").value()->seconds, 0.F);

    const auto alien = load<Model>(files, "alien.glb").value();
    expect_consistent(*alien);
    EXPECT_EQ(alien->nodes.size(), 8U);
    EXPECT_EQ(alien->meshes.size(), 6U);

    const std::string bytes = contents_of(real_assets() / "alien.glb");
    expect_every_prefix_to_fail<Model>(bytes, 997);
    mutate<Model>(bytes, expect_consistent);
}

} // namespace
