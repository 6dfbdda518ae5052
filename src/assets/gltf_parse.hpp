#pragma once

#include "files.hpp"

#include <ontic/core/result.hpp>

#include <tiny_gltf.h>

#include <string>

namespace ontic::detail {

/// Parses a glTF or GLB, and reads the files that it refers to. Images are left encoded: one with a
/// URI in its `image`, and any other in its buffer view. No index has been checked.
Result<void> parse_gltf(std::string bytes, AssetFiles& files, tinygltf::Model& model);

} // namespace ontic::detail
