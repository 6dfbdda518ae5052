#pragma once

#include "budget.hpp"

#include <ontic/assets/media.hpp>
#include <ontic/core/result.hpp>

#include <string_view>

namespace ontic::detail {

inline bool is_png(std::string_view bytes) noexcept { return bytes.starts_with("\x89PNG"); }
inline bool is_jpeg(std::string_view bytes) noexcept { return bytes.starts_with("\xFF\xD8"); }

Result<ontic::Image> read_png(std::string_view bytes, Budget& budget);
Result<ontic::Image> read_jpeg(std::string_view bytes, Budget& budget);
/// Either of them, by its first bytes.
Result<ontic::Image> read_image(std::string_view bytes, Budget& budget);

} // namespace ontic::detail
