#include "gltf_files.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace gltf_test {

using namespace test;
using ontic::Animation;
using ontic::Model;
using Vectors = std::vector<std::array<float, 3>>;

/// Uses every index, and checks every length that Model promises.
void expect_consistent(const Model& model) {
    for (const std::uint32_t root : model.roots) EXPECT_LT(root, model.nodes.size());
    for (const Model::Node& node : model.nodes) {
        for (const std::uint32_t child : node.children)
            EXPECT_EQ(&model.nodes.at(model.nodes.at(child).parent.value()), &node);
        if (!node.mesh) continue;
        for (const Model::Primitive& primitive : model.meshes.at(*node.mesh).primitives) {
            for (const std::uint32_t index : primitive.indices)
                EXPECT_LT(index, primitive.vertex_count);
            EXPECT_TRUE(primitive.joints.empty() ||
                        primitive.joints.size() == primitive.vertex_count);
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
        with(R"("images":[{"uri":"maps\\skin.png"},{"uri":"data:image/ktx2;base64,/9f+"}],
                "textures":[{"source":1},{"source":0}],
                "materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":1}}}])",
             with_buffer_at("../data/%C3%A9%20a+b.bin"));
    const auto model = decode<Model>(json).value();
    EXPECT_EQ(model->materials.at(0).base_color_texture, 0U);
    EXPECT_EQ(model->textures.at(0).image.pixels.at(0), 255);
    EXPECT_EQ(model->textures.at(1).encoded, (std::vector<std::uint8_t>{0xFF, 0xD7, 0xFE}));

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
    // Nor is the working directory searched.
    const std::filesystem::path before = std::filesystem::current_path();
    std::filesystem::current_path(outside.path);
    EXPECT_MENTIONS(fault<Model>(with_buffer_at("data.bin")), "can't be read");
    std::filesystem::current_path(before);
    EXPECT_MENTIONS(fault<Model>(sample::glb(with(R"("images":[{"uri":"none.png"}])"))),
                    R"(it refers to "none.png": can't be read)");
}

TEST_F(Gltf, FindsAFileHoweverItsNameIsEscaped) {
    const std::array<const char*, 2> names_and_uris[] = {
        {"scale 50%.bin", "scale 50%.bin"},   {"scale 60%.bin", "scale%2060%25.bin"},
        {"scale 70%.bin", "scale%2070%.bin"}, {"50%faster.bin", "50%faster.bin"},
        {"a%20b.bin", "a%20b.bin"},           {"100%", "100%"},
        {"é #1+2.bin", R"(\u00e9 #1+2.bin)"}, {"b%00.bin", "b%00.bin"}};
    for (const auto& [name, uri] : names_and_uris) {
        folder.write(std::string{"in/"} + name, sample::character_buffer());
        EXPECT_EQ(fault<Model>(with_buffer_at(uri)), "") << uri;
    }
    folder.write("in/c%20d.bin", "another file");
    folder.write("in/c d.bin", sample::character_buffer() + "more than the glTF asks for");
    EXPECT_EQ(fault<Model>(with_buffer_at("c%20d.bin")), "");
}

TEST_F(Gltf, ReadsEveryFormOfDataUri) {
    for (const char* uri : {"data:image/avif;base64,+/8B", "data:;base64,%2B%2F8B",
                            R"(data:image/x;name=a;base64,+/\r\n8B)", "data:,%FB%ff%01"}) {
        const std::string json = with(R"("images":[{"uri":")" + std::string{uri} + R"("}])");
        EXPECT_EQ(decode<Model>(sample::glb(json)).value()->textures.at(0).encoded,
                  (std::vector<std::uint8_t>{0xFB, 0xFF, 1}))
            << uri;
    }
}

TEST_F(Gltf, ReadsWhatExportersVaryAlike) {
    std::string json = edited(R"("byteOffset":60)", R"("byteOffset":6e1)");
    json = edited(R"("mesh":0)", R"("mesh":0.0,"camera":-1,"weights":null)", json);
    json = edited(R"("indices":3)", R"("\u0069ndices":3.0,"mode":1.0)", json);
    folder.write("in/data.bin", sample::character_buffer());
    for (const std::string& bytes :
         {sample::glb(json), sample::glb(json + std::string(4, '\0')) + "junk",
          "\xEF\xBB\xBF\r\n" + edited(":112", R"(:112,"uri":"./data.bin")", json)}) {
        const auto model = decode<Model>(bytes).value();
        EXPECT_EQ(model->nodes.at(0).mesh, 0U);
        const Model::Primitive& lines = model->meshes.at(0).primitives.at(0);
        EXPECT_EQ(lines.indices, (std::vector<std::uint32_t>{0, 1, 2}));
        EXPECT_EQ(lines.topology, Model::Topology::lines);
    }
}

TEST_F(Gltf, NamesTheExtensionsThatItLacks) {
    // As in a Draco file, the accessors have no buffer views, and as in a meshopt one, a buffer has
    // no data.
    const std::string json = edited(
        R"("bufferView":3,)", "",
        edited(R"({"byteLength":112})", R"({"byteLength":112},{"byteLength":9999})",
               with(R"("extensionsRequired":["KHR_draco_mesh_compression","KHR_texture_transform",
                       "EXT_meshopt_compression"])")));
    for (const std::string& bytes : {json, sample::glb(json)}) {
        const ontic::Error error = decode<Model>(bytes).error();
        EXPECT_EQ(error.code(), ontic::ErrorCode::unsupported);
        EXPECT_MENTIONS(error.message(), "requires KHR_draco_mesh_compression, "
                                         "EXT_meshopt_compression, which is unsupported");
    }
    for (const char* other : {R"({"asset":{"version":"2.1","minVersion":"2.1"}})",
                              R"({"asset":{"version":"1.0"},"nodes":{"a":{}}})"})
        EXPECT_EQ(decode<Model>(other).error().code(), ontic::ErrorCode::unsupported);
    EXPECT_EQ(fault<Model>(R"({"asset":{"version":"2.1"}})"), "");
}

TEST_F(Gltf, ChecksEveryIndexAndRange) {
    const std::array<const char*, 3> cases[] = {
        {R"("POSITION":0)", R"("POSITION":60)", "mesh 0: there is no accessor 60"},
        {R"("POSITION":0)", R"("POSITION":5)", "wrong type"},
        {R"("attributes")", R"("others")", "/meshes/0/primitives/0/attributes is missing"},
        {R"("mesh":0)", R"("mesh":"0")", "/nodes/0/mesh must be a whole number"},
        {R"("mesh":0)", R"("mesh":0.5)", "/nodes/0/mesh must be a whole number"},
        {R"("mesh":0)", R"("mesh":4294967296)", "/nodes/0/mesh is too large"},
        {R"("mesh":0)", R"("mesh":0,)", "line 3, column"},
        {R"("mesh":0)", R"("camera":0)", "node 0: there is no camera 0"},
        {R"("mesh":0)", R"("extensions":{"KHR_lights_punctual":{"light":0}})", "no light 0"},
        {R"("mesh":0)", R"("extensions":[])", "/nodes/0/extensions must be an object"},
        {R"("nodes":[0,1])", R"("nodes":[0,1]},{"nodes":[3])", "scene 1: there is no node 3"},
        {R"("joints":[1,2])", R"("joints":[1,2],"skeleton":3)", "skin 0: there is no node 3"},
        {R"("JOINTS_0":1)", R"("JOINTS_1":2)", "joint that its skin lacks"},
        {R"("JOINTS_0":1)", R"("JOINTS_4000000000":1)", "size limit"},
        {R"("scene":0)", R"("samplers":[{"wrapS":1}])", "sampler 0: it has an unknown wrapping"},
        {R"("scene":0)", R"("samplers":[{"minFilter":1}])", "unknown filter"},
        {R"("scene":0)", R"("textures":[{"sampler":0}])", "texture 0: there is no sampler 0"},
        {R"("scene":0)", R"("materials":[{"alphaMode":"blend"}])", "unknown alpha mode"},
        {R"("scene":0)", R"("materials":[{"doubleSided":1}])", "must be true or false"},
        {R"("scene":0)", R"("cameras":[{"type":"fisheye"}])", "fisheye"},
        {R"("scene":0)", R"("images":[{"bufferView":9}])", "buffer view is out of range"},
        {R"("scene":0)", R"("images":[{"uri":"data:;base64,AA*A"}])", "not valid base64"},
        {R"("scene":0)", R"("images":[{"uri":"data:;base64,/9j/"}])", "image 0: the file is trunc"},
        {R"("indices":3)", R"("indices":4)", "wrong type"},
        {R"("indices":3)", R"("indices":3,"material":0)", "no material 0"},
        {R"("indices":3)", R"("indices":3,"mode":7)", "unknown mode"},
        {R"("byteOffset":60)", R"("byteOffset":48)", "vertex index is out of range"},
        {R"("count":3)", R"("count":4)", "past the end of its buffer view"},
        {R"("count":3)", R"("count":1537228672809129302)", "past the end of its buffer view"},
        {R"("count":3)", R"("count":3,"byteOffset":18446744073709551612)", "past the end"},
        {R"("count":3)", R"("count":2)", "differ in length"},
        {R"("count":3)", R"("count":0)", "empty"},
        {R"("bufferView":0)", R"("bufferView":-2)",
         "/accessors/0/bufferView must be a whole number"},
        {R"("buffer":0)", R"("buffer":1)", "no buffer 1"},
        {R"("byteOffset":80)", R"("byteOffset":84)", "past the end of its buffer"},
        {R"("byteOffset":80)", R"("byteOffset":18446744073709551612)",
         "past the end of its buffer"},
        {R"("byteLength":36)", R"("byteLength":36,"byteStride":4)", "overlap"},
        {R"("byteLength":112)", R"("byteLength":0)", "empty buffer"},
        {R"("byteLength":112)", R"("byteLength":116)", "truncated: it has 112 of 116 bytes"},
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

TEST_F(Gltf, EachTextureHasTheSizeLimitToItself) {
    const auto textured = [](int count, const std::string& last) {
        std::string images = R"("images":[)";
        while (--count != 0) images += R"({"uri":"full.jpg"},)";
        return sample::glb(with(images + R"({"uri":")" + last + R"("}])"));
    };
    const std::string full = jpeg(512, 512, JCS_GRAYSCALE, {0}, {0});
    folder.write("in/full.jpg", full);
    folder.write("in/over.jpg", jpeg(512, 513, JCS_GRAYSCALE, {0}, {0}));
    EXPECT_EQ(decode<Model>(textured(8, "full.jpg")).value()->textures.at(7).image.pixels.size(),
              1U << 20U);
    EXPECT_EQ(fault<Model>(textured(2, "over.jpg")),
              "image 1: it needs more than the size limit of 1048576 bytes");

    // Decoding would find these truncated.
    folder.write("in/full.jpg", full.substr(0, full.size() - 20));
    EXPECT_MENTIONS(fault<Model>(textured(9, "full.jpg")), "more than 8 times the size limit");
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

} // namespace gltf_test
