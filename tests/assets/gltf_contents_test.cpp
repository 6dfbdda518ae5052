#include "gltf_files.hpp"

#include <algorithm>
#include <array>
#include <vector>

// Each property of glTF's schema, and where Model has it.

namespace gltf_contents_test {

using namespace test;
using ontic::JsonMembers;
using ontic::Model;
using Floats = std::vector<float>;
using Uvs = std::vector<Model::Uv>;
using Three = std::array<float, 3>;
using Four = std::array<float, 4>;

struct GltfContents : Decoding {
    Model read(const std::string& json, const std::string& buffer = sample::character_buffer()) {
        return *decode<Model>(sample::glb(json, buffer)).value();
    }

    /// Two vertices. The accessors are a VEC2, VEC3 and VEC4 of the floats from 1 on; then of bytes
    /// from 1 on a VEC2, VEC4, MAT2 and MAT3; and last a sparse SCALAR.
    Model read_mesh(const std::string& primitive, const std::string& rest = "") {
        std::string buffer = sample::floats({1, 2, 3, 4, 5, 6, 7, 8});
        for (char byte = 1; byte <= 24; ++byte) buffer += byte;
        return read(R"({"asset":{"version":"2.0"},"buffers":[{"byteLength":56}],
            "bufferViews":[{"buffer":0,"byteLength":32},{"buffer":0,"byteOffset":32,"byteLength":24}],
            "accessors":[{"bufferView":0,"componentType":5126,"count":2,"type":"VEC2"},
              {"bufferView":0,"componentType":5126,"count":2,"type":"VEC3"},
              {"bufferView":0,"componentType":5126,"count":2,"type":"VEC4"},
              {"bufferView":1,"componentType":5121,"count":2,"type":"VEC2","normalized":true},
              {"bufferView":1,"componentType":5121,"count":2,"type":"VEC4"},
              {"bufferView":1,"componentType":5121,"count":2,"type":"MAT2"},
              {"bufferView":1,"componentType":5121,"count":2,"type":"MAT3"},
              {"componentType":5121,"count":2,"type":"SCALAR","sparse":{"count":1,
               "indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":1}}}],
            "meshes":[{"primitives":[{)" +
                        primitive + "}]" + rest + R"(}],"nodes":[{"mesh":0,"weights":[0.25]}]})",
                    buffer);
    }
};

TEST_F(GltfContents, EverySetOfAttributes) {
    const Model model = read_mesh(R"("mode":1,"indices":7,"attributes":{"POSITION":1,"NORMAL":1,
        "TANGENT":2,"TEXCOORD_0":0,"TEXCOORD_1":3,"TEXCOORD_10":0,"COLOR_0":2,"COLOR_1":1,
        "JOINTS_1":4,"WEIGHTS_1":2,"_A":7,"_B":5,"_C":6})");
    const Model::Primitive& line = model.meshes.at(0).primitives.at(0);
    EXPECT_EQ(line.topology, Model::Topology::lines);
    EXPECT_EQ(line.vertex_count, 2U);
    EXPECT_EQ(line.indices, (std::vector<std::uint32_t>{0, 1}));
    EXPECT_EQ(line.bounds.lower, (Three{1, 2, 3}));
    EXPECT_EQ(line.bounds.upper, (Three{4, 5, 6}));
    EXPECT_EQ(line.normals.at(1), (Three{4, 5, 6}));
    EXPECT_EQ(line.tangents.at(1), (Four{5, 6, 7, 8}));
    EXPECT_EQ(line.uvs, (Uvs{{1, 2}, {3, 4}}));
    EXPECT_EQ(line.more_uvs.at(0).at(1), (Model::Uv{3.F / 255, 4.F / 255}));
    EXPECT_EQ(line.uv_set(10).size(), 2U);
    EXPECT_TRUE(line.uv_set(2).empty() && line.uv_set(11).empty());
    EXPECT_EQ(line.colors.at(1), (Four{5, 6, 7, 8}));
    EXPECT_EQ(line.more_colors.at(0).at(1), (Four{4, 5, 6, 1}));
    EXPECT_EQ(line.more_joints.at(0).at(1), (std::array<std::uint16_t, 4>{5, 6, 7, 8}));
    EXPECT_EQ(line.more_weights.at(0).at(0), (Four{1, 2, 3, 4}));
    ASSERT_EQ(line.custom.size(), 3U);
    EXPECT_EQ(line.custom[0].name, "_A");
    EXPECT_EQ(line.custom[0].values, (Floats{0, 1}));
    EXPECT_EQ(line.custom[1].values, (Floats{1, 2, 5, 6, 9, 10, 13, 14})); // columns are padded
    EXPECT_EQ(line.custom[2].width, 9U);
    EXPECT_EQ(line.custom[2].values.at(17), 23);
}

TEST_F(GltfContents, MorphTargetsAndTheirWeights) {
    const Model model = read_mesh(R"("attributes":{"POSITION":1},"targets":[{"POSITION":1,
        "NORMAL":1,"TANGENT":1,"TEXCOORD_0":0,"TEXCOORD_1":0,"COLOR_0":1,"COLOR_1":2,"_A":7}])",
                                  R"(,"weights":[0.5])");
    const Model::MorphTarget& target = model.meshes.at(0).primitives.at(0).targets.at(0);
    EXPECT_EQ(target.tangents.at(1), (Three{4, 5, 6}));
    EXPECT_EQ(target.uvs, (Uvs{{1, 2}, {3, 4}}));
    EXPECT_EQ(target.more_uvs.at(0), target.uvs);
    EXPECT_EQ(target.colors.at(0), (Four{1, 2, 3, 0})); // alpha doesn't move
    EXPECT_EQ(target.more_colors.at(0).at(0), (Four{1, 2, 3, 4}));
    EXPECT_EQ(target.custom.at(0).values, (Floats{0, 1}));
    EXPECT_EQ(model.meshes[0].weights, Floats{0.5F});
    EXPECT_EQ(model.nodes.at(0).weights, Floats{0.25F});
}

TEST_F(GltfContents, APrimitiveWithoutPositionsKeepsItsPlace) {
    const Model model =
        read_mesh(R"("attributes":{"NORMAL":1},"indices":7},{"attributes":{"POSITION":1})");
    const std::vector<Model::Primitive>& primitives = model.meshes.at(0).primitives;
    EXPECT_TRUE(primitives.at(0).positions.empty());
    EXPECT_EQ(primitives[0].vertex_count, 2U);
    EXPECT_EQ(primitives[0].normals.size(), 2U);
    EXPECT_EQ(primitives.at(1).positions.size(), 2U);
}

const std::string shaded = R"("images":[{"uri":"data:image/webp;base64,UklGRgAAAABXRUJQ"},
      {"name":"wall","uri":"my%20wall.jpg"}],
    "samplers":[{},{"name":"pixels","magFilter":9728,"minFilter":9986,"wrapS":33071,"wrapT":33648},
      {"magFilter":9729,"minFilter":9985},{"minFilter":9729}],
    "textures":[{"source":1,"extensions":{"EXT_texture_webp":{"source":0}}},
      {"name":"tiles","source":1,"sampler":1}],
    "materials":[{},{"alphaMode":"BLEND"},{"alphaMode":"MASK","alphaCutoff":0.25,
      "pbrMetallicRoughness":{"baseColorTexture":{"index":1,"texCoord":1},
        "metallicRoughnessTexture":{"index":0,"texCoord":2,
          "extensions":{"KHR_texture_transform":{}}}},
      "normalTexture":{"index":0,"scale":2,"texCoord":1,
        "extensions":{"KHR_texture_transform":{"texCoord":3,"scale":[4,5]}}},
      "occlusionTexture":{"index":1,"strength":0.75},
      "emissiveTexture":{"index":0,"extensions":{"KHR_texture_transform":
        {"offset":[0,1],"rotation":1.57079632679,"scale":[0.5,0.5]}}}}])";

TEST_F(GltfContents, MaterialsSamplersAndImages) {
    folder.write("in/my wall.jpg", jpeg(8, 2, JCS_GRAYSCALE, {128}, {128}));
    const Model model = read(with(shaded));
    using enum Model::Material::AlphaMode;
    EXPECT_EQ(model.materials.at(0).alpha_mode, opaque);
    EXPECT_FALSE(model.materials[0].base_color_sampling.sampled_texture);
    EXPECT_EQ(model.materials.at(1).alpha_mode, blend);
    const Model::Material& wall = model.materials.at(2);
    EXPECT_EQ(wall.alpha_mode, mask);
    EXPECT_EQ(wall.alpha_cutoff, 0.25F);
    EXPECT_EQ(wall.normal_scale, 2);
    EXPECT_EQ(wall.occlusion_strength, 0.75F);
    EXPECT_EQ(wall.base_color_sampling.sampler, 1U);
    EXPECT_EQ(wall.base_color_sampling.uv_set, 1U);
    EXPECT_EQ(wall.metallic_roughness_sampling.uv_set, 2U);
    EXPECT_EQ(wall.metallic_roughness_sampling.transform.apply({2, 3}), (Model::Uv{2, 3}));
    EXPECT_EQ(wall.normal_sampling.uv_set, 3U);
    EXPECT_EQ(wall.normal_sampling.transform.apply({2, 3}), (Model::Uv{8, 15}));
    EXPECT_FALSE(wall.normal_sampling.sampler);
    EXPECT_EQ(model.sampled_textures.at(wall.occlusion_sampling.sampled_texture.value()).name,
              "tiles");
    // These numbers select the lower left quarter, says the extension's specification.
    const Model::Uv corner = wall.emissive_sampling.transform.apply({1, 1});
    EXPECT_NEAR(corner[0], 0.5, 1e-6);
    EXPECT_NEAR(corner[1], 0.5, 1e-6);

    using enum Model::Sampler::Filter;
    using enum Model::Sampler::Wrap;
    const auto settings = [&](std::size_t i) {
        const Model::Sampler& of = model.samplers.at(i);
        return std::tuple{of.mag_filter, of.min_filter, of.mipmap_filter, of.wrap_u, of.wrap_v};
    };
    using Settings = decltype(settings(0));
    constexpr auto none = std::nullopt;
    EXPECT_EQ(settings(0), Settings(none, none, none, repeat, repeat));
    EXPECT_EQ(settings(1), Settings(nearest, nearest, lerp, clamp_to_edge, mirrored_repeat));
    EXPECT_EQ(settings(2), Settings(lerp, lerp, nearest, repeat, repeat));
    EXPECT_EQ(settings(3), Settings(none, lerp, none, repeat, repeat));

    const Model::Texture& fallback = model.textures.at(wall.emissive_texture.value());
    EXPECT_EQ(fallback.uri, "my%20wall.jpg");
    EXPECT_EQ(fallback.image.width, 8U);
    EXPECT_EQ(fallback.image.pixels.at(0), 128);
    EXPECT_EQ(model.textures[0].mime_type, "image/webp");
    EXPECT_EQ(model.textures[0].encoded.size(), 12U);
    EXPECT_EQ(model.sampled_textures.at(0).extensions,
              (JsonMembers{{"EXT_texture_webp", R"({"source":0})"}}));
}

const std::string staged = edited(
    R"("name":"leg")", R"("camera":2,"extensions":{"KHR_lights_punctual":{"light":1}})",
    with(R"("extensionsUsed":["KHR_lights_punctual"],"extensionsRequired":["KHR_lights_punctual"],
    "cameras":[{"type":"perspective","perspective":{"yfov":1,"znear":0.5}},
      {"type":"perspective","perspective":{"yfov":1,"znear":0.5,"zfar":9,"aspectRatio":2}},
      {"name":"map","type":"orthographic","orthographic":{"xmag":3,"ymag":4,"znear":0,"zfar":5}}],
    "extensions":{"KHR_lights_punctual":{"lights":[{"type":"directional"},
      {"name":"torch","type":"spot","color":[1,0.5,0],"intensity":20,"range":7,"extras":1,
       "spot":{"innerConeAngle":0.25,"outerConeAngle":0.5}},{"type":"point"}]}})"));

TEST_F(GltfContents, CamerasAndLights) {
    const Model model = read(staged);
    const Model::Camera& endless = model.cameras.at(0);
    EXPECT_EQ(endless.vertical_fov, 1);
    EXPECT_EQ(endless.near_plane, 0.5F);
    EXPECT_FALSE(endless.far_plane || endless.aspect_ratio);
    EXPECT_EQ(model.cameras.at(1).far_plane, 9.F);
    EXPECT_EQ(model.cameras[1].aspect_ratio, 2.F);
    const Model::Camera& map = model.cameras.at(model.nodes.at(2).camera.value());
    EXPECT_EQ(map.projection, Model::Camera::Projection::orthographic);
    EXPECT_EQ((Four{map.half_width, map.half_height, map.near_plane, map.far_plane.value()}),
              (Four{3, 4, 0, 5}));

    EXPECT_EQ(model.lights.at(0).shape, Model::Light::Shape::directional);
    EXPECT_EQ(model.lights[0].color, (Three{1, 1, 1}));
    EXPECT_EQ(model.lights[0].intensity, 1);
    EXPECT_FALSE(model.lights[0].range || model.nodes[0].light);
    EXPECT_EQ(model.lights.at(2).shape, Model::Light::Shape::point);
    const Model::Light& torch = model.lights.at(model.nodes[2].light.value());
    EXPECT_EQ(torch.name + torch.extras, "torch1");
    EXPECT_EQ(torch.shape, Model::Light::Shape::spot);
    EXPECT_EQ(torch.color, (Three{1, 0.5F, 0}));
    EXPECT_EQ((Four{torch.intensity, torch.range.value(), torch.inner_cone_angle,
                    torch.outer_cone_angle}),
              (Four{20, 7, 0.25F, 0.5F}));
    EXPECT_EQ(model.extensions_used, std::vector<std::string>{"KHR_lights_punctual"});
    EXPECT_EQ(model.extensions_required, model.extensions_used);
    EXPECT_TRUE(model.extensions.empty() && model.nodes[2].extensions.empty());
}

TEST_F(GltfContents, ScenesSkeletonsAndInfo) {
    std::string json = edited(R"("scene":0,"scenes":[)", R"("scene":1,"scenes":[{"name":"menu"},)");
    json = edited(R"("joints":[1,2])", R"("joints":[1,2],"skeleton":1)", json);
    json = edited(R"("2.0")", R"("2.1","minVersion":"2.0","generator":"a","copyright":"©")", json);
    const Model model = read(json);
    EXPECT_EQ(model.default_scene, 1U);
    EXPECT_EQ(model.scenes.at(0).name, "menu");
    EXPECT_EQ(model.scenes.at(1).roots, (std::vector<std::uint32_t>{0, 1}));
    EXPECT_EQ(model.roots, model.scenes[1].roots);
    EXPECT_EQ(model.skins.at(0).skeleton, 1U);
    const Model::Info& info = model.info;
    EXPECT_EQ(info.version + info.min_version + info.generator + info.copyright, "2.12.0a©");
}

TEST_F(GltfContents, ExtrasAndOtherExtensionsStayAsTheyWere) {
    const std::string extras = R"({"empty":[],"id":9007199254740993,"no":null,"uri":"é+%20"})";
    const std::string both = R"("extras":)" + extras + R"(,"extensions":{"X_y":{}},)";
    std::string json = with(both + R"("cameras":[{)" + both + R"("type":"perspective",
        "perspective":{"extras":2,"yfov":1,"znear":1}}],"samplers":[{)" +
                            both + R"("name":""}],
        "images":[{)" + both +
                            R"("uri":"data:,a"}],"textures":[{)" + both + R"("source":0}],
        "materials":[{)" + both +
                            R"("normalTexture":{)" + both + R"("index":0}}])");
    for (const std::string place :
         {R"("version")", R"("nodes":[0)", R"("name":"body")", R"("name":"triangle")",
          R"("attributes")", R"("joints")", R"("name":"Idle")", R"("sampler":0)"})
        json = edited(place, std::string{both}.append(place), json);
    json = edited(R"("bufferView":1)", R"("name":"bones","extensions":{"X_y":3},"bufferView":1)",
                  json);
    const Model model = read(json);
    const auto expect_both = [&](const auto&... objects) {
        for (const std::string& found : {objects.extras...}) EXPECT_EQ(found, extras);
        for (const JsonMembers& found : {objects.extensions...})
            EXPECT_EQ(found, (JsonMembers{{"X_y", "{}"}}));
    };
    expect_both(model, model.info, model.scenes.at(0), model.nodes.at(0), model.meshes.at(0),
                model.meshes[0].primitives.at(0), model.skins.at(0), model.animations.at(0),
                model.animations[0].channels.at(0), model.cameras.at(0), model.samplers.at(0),
                model.textures.at(0), model.sampled_textures.at(0), model.materials.at(0),
                model.materials[0].normal_sampling);
    EXPECT_EQ(model.nodes.at(1).extras, "");
    EXPECT_EQ(model.other, (JsonMembers{{"/accessors/1/name", R"("bones")"},
                                        {"/accessors/1/extensions/X_y", "3"},
                                        {"/cameras/0/perspective/extras", "2"}}));
}

TEST_F(GltfContents, AChannelWithoutANodeIsSetAside) {
    const std::string channel = R"({"sampler":0,"target":{"path":"pointer"}})";
    const Model model = read(edited(R"("channels":[)", R"("channels":[)" + channel + ","));
    ASSERT_EQ(model.animations.at(0).channels.size(), 1U);
    EXPECT_EQ(model.animations[0].channels[0].node_name, "hip");
    EXPECT_EQ(model.other, (JsonMembers{{"/animations/0/channels/0", channel}}));
}

TEST_F(GltfContents, EveryIndexSurvivesMutation) {
    folder.write("in/my wall.jpg", jpeg(8, 2, JCS_GRAYSCALE, {128}, {128}));
    mutate<Model>(sample::glb(with(shaded, staged)), [](const Model& model) {
        for (const Model::Node& node : model.nodes) {
            EXPECT_TRUE(!node.camera || *node.camera < model.cameras.size());
            EXPECT_TRUE(!node.light || *node.light < model.lights.size());
        }
        for (const Model::SampledTexture& texture : model.sampled_textures) {
            EXPECT_TRUE(!texture.texture || *texture.texture < model.textures.size());
            EXPECT_TRUE(!texture.sampler || *texture.sampler < model.samplers.size());
        }
    });
}

#ifdef TEST_GLTFPACK
TEST_F(GltfContents, GltfpackKeepsItsTextureInPlace) {
    folder.write("a.jpg", jpeg(8, 8, JCS_GRAYSCALE, {0}, {255}));
    folder.write("a.bin", sample::floats({0, 0, 0, 1, 0, 0, 0, 1, 0, 0.25F, 0, 1, 0.5F, 0.5F, 2}));
    folder.write("a.gltf", R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],
        "nodes":[{"mesh":0}],"images":[{"uri":"a.jpg"}],"textures":[{"source":0}],
        "materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1},"material":0}]}],
        "buffers":[{"uri":"a.bin","byteLength":60}],"bufferViews":[{"buffer":0,"byteLength":60}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
          {"bufferView":0,"byteOffset":36,"componentType":5126,"count":3,"type":"VEC2"}]})");
    const auto pack = [&](const std::string& name, const char* options) {
        const std::string command = TEST_GLTFPACK " -i \"" + (folder.path / "a.gltf").string() +
                                    "\" -o \"" + (folder.path / name).string() + '"' + options;
        EXPECT_EQ(std::system(command.c_str()), 0);
        return load<Model>(loader, name);
    };
    const auto model = pack("packed.glb", "").value();
    EXPECT_EQ(model->textures.at(0).image.height, 8U);
    Uvs uvs =
        model->meshes.at(0).primitives.at(0).uvs_for(model->materials.at(0).base_color_sampling);
    std::ranges::sort(uvs);
    const Uvs given = {{0.25F, 0}, {0.5F, 2}, {1, 0.5F}};
    for (std::size_t i = 0; i < 6; ++i)
        EXPECT_NEAR(uvs.at(i / 2)[i % 2], given[i / 2][i % 2], 1e-3);

    const ontic::Error error = pack("compressed.glb", " -c").error();
    EXPECT_EQ(error.code(), ontic::ErrorCode::unsupported);
    EXPECT_MENTIONS(error.message(), "meshopt_compression");
}
#endif

} // namespace gltf_contents_test
