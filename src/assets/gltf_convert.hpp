#pragma once

#include "gltf_reader.hpp"

#include <ontic/assets/model.hpp>

// The steps from a parsed glTF to a Model, in their order. None trusts the file's numbers, and each
// does nothing after a fault.

namespace ontic::detail {

void convert_meshes(GltfReader& reader, Model& model);
/// With their images and samplers.
void convert_materials(GltfReader& reader, Model& model);
/// With their scenes, skins, cameras and lights.
void convert_nodes(GltfReader& reader, Model& model);
void convert_animations(GltfReader& reader, Model& model);

inline std::size_t morph_targets_of(const Model::Mesh& mesh) noexcept {
    return mesh.primitives.empty() ? 0 : mesh.primitives.front().targets.size();
}

} // namespace ontic::detail
