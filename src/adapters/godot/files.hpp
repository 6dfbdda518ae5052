#pragma once

#include <ontic/core/result.hpp>

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace ontic::detail::tscn {

/// It stops once it has more than `limit` bytes.
Result<std::string> read_file(const std::filesystem::path& path, std::size_t limit);

/// Writes beside the file and renames, so that a failure leaves the old one whole.
Result<void> replace_file(const std::filesystem::path& path, std::string_view text);

} // namespace ontic::detail::tscn
