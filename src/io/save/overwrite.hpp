#pragma once

#include <ontic/core/result.hpp>

#include <filesystem>

namespace ontic::detail::io {

/// Fails if the file has prefabs, which a save in its place would delete.
Result<void> check_overwrite(const std::filesystem::path& path);

} // namespace ontic::detail::io
