#pragma once

#include "gltf_parse.hpp"

#include <ontic/core/result.hpp>

#include <nlohmann/json.hpp>

namespace ontic::detail {

/// Checks the type of each member, and leaves in `root` only what every tinygltf reads rightly.
/// The rest goes to `parsed.asides` and `parsed.other`.
///
/// By itself tinygltf takes a member of the wrong type for a missing one, and so too an integer
/// written as `4.0`, which glTF allows. It also changes `extras` and copies them many times over.
Result<void> conform_gltf(nlohmann::json& root, ParsedGltf& parsed);

} // namespace ontic::detail
