#include "gltf_convert.hpp"

#include <algorithm>

namespace ontic::detail {

namespace {

std::uint32_t node_index(GltfReader& reader, int node) {
    return reader.required_index(node, reader.gltf.nodes.size(), "node").value_or(0);
}

/// tinygltf has 0 for a number that is left out, where glTF allows only positive ones.
std::optional<float> if_given(double number) noexcept {
    return number != 0 ? std::optional{static_cast<float>(number)} : std::nullopt;
}

Model::Camera to_camera(GltfReader& reader, const tinygltf::Camera& from) {
    auto to = reader.named<Model::Camera>(from);
    if (from.type == "perspective") {
        to.vertical_fov = static_cast<float>(from.perspective.yfov);
        to.aspect_ratio = if_given(from.perspective.aspectRatio);
        to.near_plane = static_cast<float>(from.perspective.znear);
        to.far_plane = if_given(from.perspective.zfar);
    } else { // tinygltf refuses any third type
        to.projection = Model::Camera::Projection::orthographic;
        to.half_width = static_cast<float>(from.orthographic.xmag);
        to.half_height = static_cast<float>(from.orthographic.ymag);
        to.near_plane = static_cast<float>(from.orthographic.znear);
        to.far_plane = static_cast<float>(from.orthographic.zfar);
    }
    return to;
}

Model::Light to_light(GltfReader& reader, const tinygltf::Light& from) {
    auto to = reader.named<Model::Light>(from);
    to.shape = reader.choose<Model::Light::Shape, std::string_view>(
        from.type, {"directional", "point", "spot"}, "it has an unknown type");
    reader.copy_numbers(from.color, to.color);
    to.intensity = static_cast<float>(from.intensity);
    to.range = if_given(from.range);
    to.inner_cone_angle = static_cast<float>(from.spot.innerConeAngle);
    to.outer_cone_angle = static_cast<float>(from.spot.outerConeAngle);
    return to;
}

Model::Node to_node(GltfReader& reader, const Model& model, const tinygltf::Node& from) {
    auto to = reader.named<Model::Node>(from);
    to.children = reader.convert_all({}, from.children, node_index);
    to.mesh = reader.index(from.mesh, model.meshes.size(), "mesh");
    to.skin = reader.index(from.skin, model.skins.size(), "skin");
    to.camera = reader.index(from.camera, model.cameras.size(), "camera");
    if (const auto lit = from.extensions.find("KHR_lights_punctual");
        lit != from.extensions.end()) {
        to.light =
            reader.index(lit->second.Get("light").GetNumberAsInt(), model.lights.size(), "light");
    }
    reader.copy_numbers(from.translation, to.translation);
    reader.copy_numbers(from.rotation, to.rotation);
    reader.copy_numbers(from.scale, to.scale);
    if (!from.matrix.empty()) reader.copy_numbers(from.matrix, to.matrix.emplace());
    to.weights =
        reader.morph_weights(from.weights, to.mesh ? morph_targets_of(model.meshes[*to.mesh]) : 0);
    return to;
}

Model::Scene to_scene(GltfReader& reader, const tinygltf::Scene& from) {
    auto to = reader.named<Model::Scene>(from);
    to.roots = reader.convert_all({}, from.nodes, node_index);
    return to;
}

Model::Skin to_skin(GltfReader& reader, const tinygltf::Skin& from) {
    auto to = reader.named<Model::Skin>(from);
    to.joints = reader.convert_all({}, from.joints, node_index);
    to.skeleton = reader.index(from.skeleton, reader.gltf.nodes.size(), "node");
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

    const int scene = reader.gltf.defaultScene;
    reader.enter("scene", static_cast<std::size_t>(std::max(scene, 0)));
    model.default_scene = reader.index(scene, model.scenes.size(), "scene");
    if (model.default_scene) model.roots = model.scenes[*model.default_scene].roots;
}

void check_joints(GltfReader& reader, const Model& model) {
    std::vector<std::size_t> joints_used(model.meshes.size());
    for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        const auto count = [&](const std::vector<std::array<std::uint16_t, 4>>& set) {
            for (const std::array<std::uint16_t, 4>& joints : set) {
                const std::size_t last = *std::ranges::max_element(joints);
                joints_used[mesh] = std::max(joints_used[mesh], last + 1);
            }
        };
        for (const Model::Primitive& primitive : model.meshes[mesh].primitives) {
            count(primitive.joints);
            std::ranges::for_each(primitive.more_joints, count);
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

void convert_nodes(GltfReader& reader, Model& model) {
    const tinygltf::Model& gltf = reader.gltf;
    model.cameras = reader.convert_all("camera", gltf.cameras, to_camera);
    model.lights = reader.convert_all("light", gltf.lights, to_light);
    model.skins = reader.convert_all("skin", gltf.skins, to_skin);
    model.nodes = reader.convert_all("node", gltf.nodes, [&](GltfReader&, const auto& node) {
        return to_node(reader, model, node);
    });
    model.scenes = reader.convert_all("scene", gltf.scenes, to_scene);
    if (reader.status()) link_nodes(reader, model);
    if (reader.status()) check_joints(reader, model);
}

} // namespace ontic::detail
