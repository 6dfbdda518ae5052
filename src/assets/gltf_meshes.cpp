#include "gltf_convert.hpp"

#include <algorithm>
#include <charconv>
#include <type_traits>

namespace ontic::detail {

namespace {

using GltfAttributes = std::map<std::string, int>;

/// 2 for "TEXCOORD_2" and the prefix "TEXCOORD_".
std::optional<std::uint32_t> set_number(std::string_view name, std::string_view prefix) noexcept {
    if (!name.starts_with(prefix)) return std::nullopt;
    name.remove_prefix(prefix.size());
    std::uint32_t set = 0;
    const char* end = std::to_address(name.end());
    const auto [stop, fault] = std::from_chars(std::to_address(name.begin()), end, set);
    if (fault != std::errc{} || stop != end || (name.size() > 1 && name[0] == '0'))
        return std::nullopt;
    return set;
}

/// Reads one attribute into a primitive or a morph target.
template <class Vertices>
void read_attribute(GltfReader& reader, const std::string& name, int accessor, std::size_t count,
                    Vertices& to) {
    constexpr bool offsets = std::is_same_v<Vertices, Model::MorphTarget>;
    const tinygltf::Accessor* from = reader.accessor(accessor);
    if (from == nullptr) return;
    const auto read = [&]<class Element>(std::vector<Element>& list, int type) {
        list = reader.read<Element>(accessor, type, offsets ? 0 : 1);
        reader.require(from->count == count, "a primitive's attributes differ in length");
    };
    const auto read_set = [&](std::string_view prefix, auto& first, auto& more, int type) {
        const std::optional<std::uint32_t> set = set_number(name, prefix);
        if (!set) return false;
        if (*set > more.size()) {
            if (!reader.spend(*set - more.size(), sizeof(first))) return true;
            more.resize(*set);
        }
        read(*set == 0 ? first : more[*set - 1], type);
        return true;
    };

    constexpr int vec3 = TINYGLTF_TYPE_VEC3;
    constexpr int vec4 = TINYGLTF_TYPE_VEC4;
    if (name == "POSITION") return read(to.positions, vec3);
    if (name == "NORMAL") return read(to.normals, vec3);
    if (name == "TANGENT") return read(to.tangents, offsets ? vec3 : vec4);
    if (read_set("TEXCOORD_", to.uvs, to.more_uvs, TINYGLTF_TYPE_VEC2)) return;
    if (read_set("COLOR_", to.colors, to.more_colors, from->type == vec3 ? vec3 : vec4)) return;
    if constexpr (!offsets) {
        if (read_set("JOINTS_", to.joints, to.more_joints, vec4)) return;
        if (read_set("WEIGHTS_", to.weights, to.more_weights, vec4)) return;
    }

    if (!reader.spend(1, sizeof(Model::CustomAttribute))) return;
    Model::CustomAttribute& custom = to.custom.emplace_back();
    custom.name = reader.text(name);
    read(custom.values, from->type);
    if (!reader.status()) return;
    custom.width = static_cast<std::uint32_t>(custom.values.size() / count);
    reader.require(from->componentType != TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT ||
                       std::ranges::max(custom.values) < 0x1p24F,
                   "an attribute has 32-bit integers, which glTF forbids and floats can't hold");
}

template <class Vertices>
Vertices read_vertices(GltfReader& reader, const GltfAttributes& attributes, std::size_t count) {
    Vertices to;
    // First, since the others are measured against it.
    if (const auto found = attributes.find("POSITION"); found != attributes.end())
        read_attribute(reader, found->first, found->second, count, to);
    for (const auto& [name, accessor] : attributes) {
        if (name != "POSITION") read_attribute(reader, name, accessor, count, to);
    }
    return to;
}

Model::Bounds bounds_of(const std::vector<std::array<float, 3>>& positions) noexcept {
    if (positions.empty()) return {};
    Model::Bounds bounds{positions.front(), positions.front()};
    for (const std::array<float, 3>& position : positions) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            bounds.lower[axis] = std::min(bounds.lower[axis], position[axis]);
            bounds.upper[axis] = std::max(bounds.upper[axis], position[axis]);
        }
    }
    return bounds;
}

Model::Primitive to_primitive(GltfReader& reader, const tinygltf::Primitive& from) {
    const GltfAttributes& given = from.attributes;
    const auto lead = given.contains("POSITION") ? given.find("POSITION") : given.begin();
    const tinygltf::Accessor* counted =
        lead != given.end() ? reader.accessor(lead->second) : nullptr;
    const std::size_t count = counted != nullptr ? counted->count : 0;

    auto to = read_vertices<Model::Primitive>(reader, given, count);
    to.vertex_count = count;
    to.bounds = bounds_of(to.positions);
    if (reader.require(from.mode <= TINYGLTF_MODE_TRIANGLE_FAN, "a primitive has an unknown mode"))
        to.topology = static_cast<Model::Topology>(from.mode); // numbered alike
    to.material = reader.index(from.material, reader.gltf.materials.size(), "material");
    if (const int indices = reader.aside(from.extras).indices; indices != -1)
        to.indices = reader.read<std::uint32_t>(indices, TINYGLTF_TYPE_SCALAR);
    reader.require(
        std::ranges::all_of(to.indices, [&](std::uint32_t index) { return index < count; }),
        "a vertex index is out of range");
    to.targets = reader.convert_all({}, from.targets, [&](GltfReader&, const auto& offsets) {
        return read_vertices<Model::MorphTarget>(reader, offsets, count);
    });
    reader.copy_extras(from, to);
    return to;
}

Model::Mesh to_mesh(GltfReader& reader, const tinygltf::Mesh& from) {
    auto to = reader.named<Model::Mesh>(from);
    to.primitives = reader.convert_all({}, from.primitives, to_primitive);
    for (const Model::Primitive& primitive : to.primitives) {
        reader.require(primitive.targets.size() == morph_targets_of(to),
                       "its primitives differ in their number of morph targets");
    }
    to.weights = reader.morph_weights(from.weights, morph_targets_of(to));
    return to;
}

} // namespace

void convert_meshes(GltfReader& reader, Model& model) {
    model.meshes = reader.convert_all("mesh", reader.gltf.meshes, to_mesh);
}

} // namespace ontic::detail
