#include "bytes.hpp"
#include "gltf_parse.hpp"
#include "gltf_reader.hpp"
#include "png.hpp"

#include <ontic/assets/file_loader.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

// Turns a parsed glTF into a Model, and trusts none of its numbers.

namespace ontic::detail {

namespace {

using Attributes = std::map<std::string, int>;

/// Converts each of `from`, up to the first fault. With a `what`, messages name each by it.
template <class From, class Convert>
auto convert_all(GltfReader& reader, std::string_view what, const std::vector<From>& from,
                 Convert&& convert) {
    using To = decltype(convert(reader, from.front()));
    std::vector<To> to;
    if (reader.spend(from.size(), sizeof(To))) to.reserve(from.size());
    for (std::size_t i = 0; i < from.size() && reader.status(); ++i) {
        if (!what.empty()) reader.enter(what, i);
        to.push_back(convert(reader, from[i]));
    }
    return to;
}

/// Leaves `to` as it is if the file gives nothing.
template <std::size_t N>
void copy_numbers(GltfReader& reader, const std::vector<double>& from, std::array<float, N>& to) {
    if (from.empty() || !reader.require(from.size() == N, "a vector has the wrong length")) return;
    for (std::size_t i = 0; i < N; ++i) {
        if (reader.require(std::abs(from[i]) <= std::numeric_limits<float>::max(),
                           "a number is too large")) {
            to[i] = static_cast<float>(from[i]);
        }
    }
}

std::uint32_t node_index(GltfReader& reader, int node) {
    return reader.required_index(node, reader.gltf.nodes.size(), "node").value_or(0);
}

template <class Element>
void read_attribute(GltfReader& reader, const Attributes& attributes, const char* name, int type,
                    std::size_t vertices, std::vector<Element>& out) {
    const auto found = attributes.find(name);
    if (found == attributes.end()) return;
    out = reader.read<Element>(found->second, type);
    reader.require(out.size() == vertices, "a primitive's attributes differ in length");
}

int color_type(const tinygltf::Model& gltf, const Attributes& attributes) {
    const auto found = attributes.find("COLOR_0");
    const auto accessor = static_cast<std::size_t>(found != attributes.end() ? found->second : -1);
    return accessor < gltf.accessors.size() && gltf.accessors[accessor].type == TINYGLTF_TYPE_VEC3
               ? TINYGLTF_TYPE_VEC3
               : TINYGLTF_TYPE_VEC4;
}

Model::Primitive to_primitive(GltfReader& reader, const tinygltf::Primitive& from) {
    Model::Primitive to;
    const Attributes& given = from.attributes;
    if (!reader.require(given.contains("POSITION"), "a primitive has no positions") ||
        !reader.require(from.mode >= 0 && from.mode <= TINYGLTF_MODE_TRIANGLE_FAN,
                        "a primitive has an unknown mode")) {
        return to;
    }
    to.topology = static_cast<Model::Topology>(from.mode); // numbered alike
    to.material = reader.index(from.material, reader.gltf.materials.size(), "material");
    to.positions = reader.read<std::array<float, 3>>(given.at("POSITION"), TINYGLTF_TYPE_VEC3);
    const std::size_t vertices = to.positions.size();
    read_attribute(reader, given, "NORMAL", TINYGLTF_TYPE_VEC3, vertices, to.normals);
    read_attribute(reader, given, "TANGENT", TINYGLTF_TYPE_VEC4, vertices, to.tangents);
    read_attribute(reader, given, "TEXCOORD_0", TINYGLTF_TYPE_VEC2, vertices, to.uvs);
    read_attribute(reader, given, "COLOR_0", color_type(reader.gltf, given), vertices, to.colors);
    read_attribute(reader, given, "JOINTS_0", TINYGLTF_TYPE_VEC4, vertices, to.joints);
    read_attribute(reader, given, "WEIGHTS_0", TINYGLTF_TYPE_VEC4, vertices, to.weights);
    if (from.indices != -1)
        to.indices = reader.read<std::uint32_t>(from.indices, TINYGLTF_TYPE_SCALAR);
    reader.require(
        std::ranges::all_of(to.indices, [&](std::uint32_t index) { return index < vertices; }),
        "a vertex index is out of range");
    to.targets = convert_all(reader, {}, from.targets, [&](GltfReader&, const Attributes& offsets) {
        Model::MorphTarget target;
        read_attribute(reader, offsets, "POSITION", TINYGLTF_TYPE_VEC3, vertices, target.positions);
        read_attribute(reader, offsets, "NORMAL", TINYGLTF_TYPE_VEC3, vertices, target.normals);
        return target;
    });
    return to;
}

Model::Mesh to_mesh(GltfReader& reader, const tinygltf::Mesh& from) {
    Model::Mesh to{reader.text(from.name), convert_all(reader, {}, from.primitives, to_primitive)};
    for (const Model::Primitive& primitive : to.primitives) {
        reader.require(primitive.targets.size() == to.primitives.front().targets.size(),
                       "its primitives differ in their number of morph targets");
    }
    return to;
}

Model::Node to_node(GltfReader& reader, const tinygltf::Node& from) {
    Model::Node to;
    to.name = reader.text(from.name);
    to.children = convert_all(reader, {}, from.children, node_index);
    to.mesh = reader.index(from.mesh, reader.gltf.meshes.size(), "mesh");
    to.skin = reader.index(from.skin, reader.gltf.skins.size(), "skin");
    copy_numbers(reader, from.translation, to.translation);
    copy_numbers(reader, from.rotation, to.rotation);
    copy_numbers(reader, from.scale, to.scale);
    if (!from.matrix.empty()) copy_numbers(reader, from.matrix, to.matrix.emplace());
    return to;
}

Model::Skin to_skin(GltfReader& reader, const tinygltf::Skin& from) {
    Model::Skin to{reader.text(from.name), convert_all(reader, {}, from.joints, node_index), {}};
    std::vector<Model::Matrix>& matrices = to.inverse_bind_matrices;
    if (from.inverseBindMatrices != -1) {
        matrices = reader.read<Model::Matrix>(from.inverseBindMatrices, TINYGLTF_TYPE_MAT4);
        if (reader.require(matrices.size() >= to.joints.size(),
                           "it has fewer matrices than joints"))
            matrices.resize(to.joints.size());
    } else if (reader.spend(to.joints.size(), sizeof(Model::Matrix))) {
        matrices.assign(to.joints.size(), {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
    }
    return to;
}

Model::Material to_material(GltfReader& reader, const tinygltf::Material& from) {
    const auto image_of = [&reader](int number) -> Model::Index {
        const Model::Index texture = reader.index(number, reader.gltf.textures.size(), "texture");
        if (!texture) return std::nullopt;
        return reader.index(reader.gltf.textures[*texture].source, reader.gltf.images.size(),
                            "image");
    };
    const tinygltf::PbrMetallicRoughness& surface = from.pbrMetallicRoughness;
    Model::Material to;
    to.name = reader.text(from.name);
    copy_numbers(reader, surface.baseColorFactor, to.base_color);
    copy_numbers(reader, from.emissiveFactor, to.emissive);
    to.metallic = static_cast<float>(std::clamp(surface.metallicFactor, 0., 1.));
    to.roughness = static_cast<float>(std::clamp(surface.roughnessFactor, 0., 1.));
    to.double_sided = from.doubleSided;
    to.base_color_texture = image_of(surface.baseColorTexture.index);
    to.metallic_roughness_texture = image_of(surface.metallicRoughnessTexture.index);
    to.normal_texture = image_of(from.normalTexture.index);
    to.occlusion_texture = image_of(from.occlusionTexture.index);
    to.emissive_texture = image_of(from.emissiveTexture.index);
    return to;
}

Model::Texture to_texture(GltfReader& reader, const tinygltf::Image& from) {
    Model::Texture to;
    to.name = reader.text(from.name);
    // Sound: any object may be read as char.
    const std::string_view bytes =
        from.bufferView != -1
            ? reader.view(from.bufferView)
            : std::string_view{reinterpret_cast<const char*>(from.image.data()), from.image.size()};
    if (!reader.require(!bytes.empty(), "it is empty")) return to;
    if (!is_png(bytes) && from.mimeType != "image/png") {
        if (reader.spend(bytes.size(), 1)) to.encoded.assign(bytes.begin(), bytes.end());
    } else if (Result<ontic::Image> image = read_png(bytes, reader.budget)) {
        to.image = std::move(*image);
    } else {
        reader.fail(image.error());
    }
    return to;
}

/// The position of `word` among `words`.
std::size_t choose(GltfReader& reader, std::string_view word,
                   std::initializer_list<std::string_view> words, std::string_view fault) {
    const auto* found = std::ranges::find(words, word);
    return reader.require(found != words.end(), fault)
               ? static_cast<std::size_t>(found - words.begin())
               : 0;
}

Animation::Channel to_channel(GltfReader& reader, const Model& model,
                              const tinygltf::Animation& clip,
                              const tinygltf::AnimationChannel& from) {
    using enum Animation::Property;
    Animation::Channel to;
    to.node = node_index(reader, from.target_node);
    const Model::Index found = reader.required_index(from.sampler, clip.samplers.size(), "sampler");
    if (!found) return to;
    const tinygltf::AnimationSampler& sampler = clip.samplers[*found];
    const Model::Node& node = model.nodes[to.node];
    to.node_name = reader.text(node.name);
    to.property = static_cast<Animation::Property>(
        choose(reader, from.target_path, {"translation", "rotation", "scale", "weights"},
               "a channel has an unknown target"));
    to.interpolation = static_cast<Animation::Interpolation>(
        choose(reader, sampler.interpolation, {"STEP", "LINEAR", "CUBICSPLINE"},
               "a sampler has an unknown interpolation"));

    to.times = reader.read<float>(sampler.input, TINYGLTF_TYPE_SCALAR);
    reader.require(std::ranges::all_of(to.times, [](float time) { return std::isfinite(time); }) &&
                       std::ranges::is_sorted(to.times),
                   "a sampler's times are out of order");
    std::uint64_t width = to.property == rotation ? 4 : 3;
    int type = to.property == rotation ? TINYGLTF_TYPE_VEC4 : TINYGLTF_TYPE_VEC3;
    if (to.property == weights) {
        const bool drawn = node.mesh && !model.meshes[*node.mesh].primitives.empty();
        width = drawn ? model.meshes[*node.mesh].primitives.front().targets.size() : 0;
        type = TINYGLTF_TYPE_SCALAR;
    }
    if (to.interpolation == Animation::Interpolation::cubic_spline) width *= 3;
    to.values = reader.read<float>(sampler.output, type);
    reader.require(to.values.size() == to.times.size() * width,
                   "a sampler's values don't match its times");
    return to;
}

Animation to_animation(GltfReader& reader, const Model& model, const tinygltf::Animation& from) {
    Animation to;
    to.name = reader.text(from.name);
    to.channels = convert_all(reader, {}, from.channels, [&](GltfReader&, const auto& channel) {
        return to_channel(reader, model, from, channel);
    });
    for (const Animation::Channel& channel : to.channels) {
        if (!channel.times.empty()) to.seconds = std::max(to.seconds, channel.times.back());
    }
    return to;
}

/// Gives the nodes their parents, and finds the roots.
void link_nodes(GltfReader& reader, Model& model) {
    std::vector<Model::Node>& nodes = model.nodes;
    for (std::uint32_t parent = 0; parent < nodes.size(); ++parent) {
        for (const std::uint32_t child : nodes[parent].children) {
            reader.enter("node", child);
            if (!reader.require(!nodes[child].parent, "it has two parents")) return;
            nodes[child].parent = parent;
        }
    }
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        if (!nodes[node].parent) model.roots.push_back(node);
    }
    std::vector<bool> reached(nodes.size());
    for (std::vector<std::uint32_t> open = model.roots; !open.empty();) {
        const Model::Node& node = nodes[open.back()];
        reached[open.back()] = true;
        open.pop_back();
        open.insert(open.end(), node.children.begin(), node.children.end());
    }
    const auto unreached = std::ranges::find(reached, false);
    reader.enter("node", static_cast<std::size_t>(unreached - reached.begin()));
    reader.require(unreached == reached.end(), "its ancestors form a cycle");

    const tinygltf::Model& gltf = reader.gltf;
    reader.enter("scene", static_cast<std::size_t>(std::max(gltf.defaultScene, 0)));
    if (const Model::Index scene = reader.index(gltf.defaultScene, gltf.scenes.size(), "scene"))
        model.roots = convert_all(reader, {}, gltf.scenes[*scene].nodes, node_index);
}

void check_joints(GltfReader& reader, const Model& model) {
    std::vector<std::size_t> joints_used(model.meshes.size());
    for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        for (const Model::Primitive& primitive : model.meshes[mesh].primitives) {
            for (const std::array<std::uint16_t, 4>& joints : primitive.joints) {
                const std::size_t last = *std::ranges::max_element(joints);
                joints_used[mesh] = std::max(joints_used[mesh], last + 1);
            }
        }
    }
    for (std::size_t i = 0; i < model.nodes.size(); ++i) {
        const Model::Node& node = model.nodes[i];
        if (!node.mesh || !node.skin) continue;
        reader.enter("node", i);
        reader.require(joints_used[*node.mesh] <= model.skins[*node.skin].joints.size(),
                       "its mesh uses a joint that its skin lacks");
    }
}

} // namespace

Result<AssetDocument> decode_model(std::string&& bytes, AssetFiles& files) {
    tinygltf::Model gltf;
    if (Result<void> parsed = parse_gltf(std::move(bytes), files, gltf); !parsed)
        return std::move(parsed).error();

    GltfReader reader{gltf, files.output};
    auto model = std::make_shared<Model>();
    model->meshes = convert_all(reader, "mesh", gltf.meshes, to_mesh);
    model->nodes = convert_all(reader, "node", gltf.nodes, to_node);
    model->skins = convert_all(reader, "skin", gltf.skins, to_skin);
    model->materials = convert_all(reader, "material", gltf.materials, to_material);
    model->textures = convert_all(reader, "image", gltf.images, to_texture);
    model->animations =
        convert_all(reader, "animation", gltf.animations, [&](GltfReader&, const auto& clip) {
            return to_animation(reader, *model, clip);
        });
    if (reader.status()) link_nodes(reader, *model);
    if (reader.status()) check_joints(reader, *model);
    if (!reader.status()) return reader.status().error();
    return AssetDocument{std::move(model)};
}

Result<AssetDocument> select_animation(const AssetDocument& document, std::string_view fragment) {
    // Sound: this format's documents come from decode_model.
    const std::vector<Animation>& clips = static_cast<const Model*>(document.get())->animations;
    if (clips.empty()) return malformed({"the file has no animations"});
    if (fragment.empty() && clips.size() == 1) return AssetDocument{document, clips.data()};
    std::string names;
    for (const Animation& clip : clips) {
        if (!fragment.empty() && clip.name == fragment) return AssetDocument{document, &clip};
        names.append(names.empty() ? "\"" : ", \"").append(clip.name).append("\"");
    }
    std::size_t number = 0;
    const char* end = std::to_address(fragment.end());
    const auto [stop, fault] = std::from_chars(std::to_address(fragment.begin()), end, number);
    if (fault == std::errc{} && stop == end && number < clips.size())
        return AssetDocument{document, &clips[number]};
    return malformed({fragment.empty() ? "name a clip after #" : "there is no such clip",
                      "; the file has ", names});
}

} // namespace ontic::detail
