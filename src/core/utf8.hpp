#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace ontic::detail {

/// The length of the UTF-8 character that `text` starts with, or 0 if that is none.
[[nodiscard]] std::size_t character_size(std::string_view text) noexcept;
[[nodiscard]] bool is_utf8(std::string_view text) noexcept;

/// Precondition: `character` is one whole character of UTF-8, or a single byte.
[[nodiscard]] char32_t code_point(std::string_view character) noexcept;

/// Half a surrogate pair becomes bytes that `is_utf8` refuses.
void append_utf8(std::string& text, char32_t code);

} // namespace ontic::detail
