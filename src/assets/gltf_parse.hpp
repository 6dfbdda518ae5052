#pragma once

#include "files.hpp"

#include <ontic/assets/model.hpp>
#include <ontic/core/result.hpp>

#include <tiny_gltf.h>

#include <string>
#include <vector>

namespace ontic::detail {

/// The members of one object that tinygltf would drop, alter or wrongly refuse.
struct GltfAside {
    std::string extras;
    JsonMembers extensions;
    std::string uri; ///< An image's, as is `mime_type`.
    std::string mime_type;
    int indices = -1; ///< A primitive's.
};

struct ParsedGltf {
    /// Images are left encoded: one with a URI in its `image`, and any other in its buffer view.
    /// No index has been checked. An object's `extras`, if any, is the number of its aside.
    tinygltf::Model model;
    std::vector<GltfAside> asides;
    JsonMembers other; ///< As in `Model`.
};

/// Parses a glTF or GLB, and reads the files that it refers to.
Result<void> parse_gltf(std::string bytes, AssetFiles& files, ParsedGltf& parsed);

} // namespace ontic::detail
