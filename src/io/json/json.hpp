#pragma once

#include "io/document/document.hpp"

#include <string>

namespace ontic::detail::io {

/// Makes `text` the strict UTF-8 JSON that it means, with every token on the line that it was on.
Result<void> tidy_json(std::string& text, const Document& document);

/// Parses any JSON value into the document's root.
Result<void> read_json(std::string text, Document& document);

/// Names the first word that JSON doesn't have, such as `.5`, and says what to write. Empty if none
/// starts before `stop`.
[[nodiscard]] std::string slip_before(std::string_view text, std::size_t stop);

/// The document, with its groups as entities.
Result<std::string> write_json(const Document& document);

/// A value on one line, and on as many as it needs to be read.
std::string json_line(const Node& node);
std::string json_lines(const Node& node);

/// The key of an object that stands for a string which isn't UTF-8, in hexadecimal.
inline constexpr std::string_view bytes_key = "$bytes";

} // namespace ontic::detail::io
