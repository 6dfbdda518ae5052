#pragma once

#include "budget.hpp"

#include <ontic/assets/media.hpp>
#include <ontic/core/result.hpp>

#include <string_view>

namespace ontic::detail {

inline bool is_png(std::string_view bytes) noexcept { return bytes.starts_with("\x89PNG"); }

Result<ontic::Image> read_png(std::string_view bytes, Budget& budget);

} // namespace ontic::detail
