#pragma once

#include "files.hpp"

#include <ontic/core/result.hpp>

#include <string_view>
#include <vector>

namespace ontic::detail {

bool is_data_uri(std::string_view uri) noexcept;

/// The type that a data URI declares, such as "image/webp".
std::string_view data_uri_type(std::string_view uri) noexcept;

/// The bytes in a data URI, or of the file that any other URI names. They are never empty.
Result<std::vector<unsigned char>> read_gltf_uri(std::string_view uri, AssetFiles& files);

} // namespace ontic::detail
