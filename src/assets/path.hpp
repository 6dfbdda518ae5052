#pragma once

#include <ontic/core/result.hpp>

#include <string>
#include <string_view>

namespace ontic::detail {

/// The one spelling of a path: relative, with single forward slashes and no `.` or `..`. The rules
/// are the same on every platform. It fails for one that leaves the root.
Result<std::string> tidy_file_path(std::string_view path);

/// The same, but leaves a fragment as it is.
Result<std::string> tidy_asset_path(std::string_view path);

struct AssetAddress {
    std::string_view file;
    std::string_view fragment;
};

/// A `#` starts a fragment only after ".glb" or ".gltf", so "F#.wav" is a file.
AssetAddress split_asset_path(std::string_view path) noexcept;

} // namespace ontic::detail
