#pragma once

#include "budget.hpp"

#include <ontic/core/result.hpp>

#include <nlohmann/json.hpp>

#include <string_view>

namespace ontic::detail {

/// Reads the JSON of a glTF or GLB into `root`, and charges for what that and tinygltf's model of
/// it will take. Gives a GLB's binary chunk, as a part of `bytes`.
Result<std::string_view> read_gltf_json(std::string_view bytes, Budget& budget,
                                        nlohmann::json& root);

} // namespace ontic::detail
