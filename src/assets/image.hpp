#pragma once

#include "budget.hpp"

#include <ontic/assets/media.hpp>
#include <ontic/core/result.hpp>

#include <cstdint>
#include <string_view>

namespace ontic::detail {

inline bool is_png(std::string_view bytes) noexcept { return bytes.starts_with("\x89PNG"); }
inline bool is_jpeg(std::string_view bytes) noexcept { return bytes.starts_with("\xFF\xD8"); }

/// With `size`, an image has no pixels. The budget is spent all the same.
enum class ImageRead : std::uint8_t { size, pixels };

Result<ontic::Image> read_png(std::string_view bytes, Budget& budget, ImageRead wanted);
Result<ontic::Image> read_jpeg(std::string_view bytes, Budget& budget, ImageRead wanted);
/// Either of them, by its first bytes.
Result<ontic::Image> read_image(std::string_view bytes, Budget& budget,
                                ImageRead wanted = ImageRead::pixels);

} // namespace ontic::detail
