#pragma once

#include "budget.hpp"

#include <ontic/core/result.hpp>

#include <string>

namespace ontic::detail {

/// Stands for `+` in a URI, which tinygltf would turn into a space. No path may have this in it.
inline constexpr char gltf_plus = '\x7F';

/// Makes a glTF or GLB safe to give to tinygltf, in place, and charges for what that will take.
///
/// tinygltf has no limits of its own. It reads past the end of a GLB whose last chunk is a little
/// short, copies that chunk for every buffer, and recurses into `extras` and `extensions`, which
/// it copies many times over. Nothing here needs those two, so their keys are blotted out.
Result<void> screen_gltf(std::string& bytes, Budget& budget);

} // namespace ontic::detail
