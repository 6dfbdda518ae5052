#pragma once

#include "io/document/document.hpp"
#include "platform/files.hpp"

#include <string>

namespace ontic::detail::io {

/// Makes `text` the strict UTF-8 JSON that it means, with every token on the line that it was on.
Result<void> tidy_json(std::string& text, const Document& document);

/// Parses any JSON value into the document's root.
Result<void> read_json(std::string text, Document& document);

/// How today's types would have a column.
struct ColumnHint {
    const Node* format = nullptr; ///< Null unless it has a fixed size. It lives in the document.
    bool optional = false;
};
using ColumnHints =
    std::function<ColumnHint(std::string_view kind, Section section, std::string_view name)>;

/// Reads a file that `save` wrote, a block at a time, and keeps runs of like entities as groups.
/// `hints` is asked once the document's root has its "versions". Gives the file's digest, or
/// nothing for any other file and for one with a fault, which are then for `read_json`.
std::optional<std::uint64_t> read_saved_json(const ReadBlock& read, const ColumnHints& hints,
                                             Document& document);

/// Names the first word that JSON doesn't have, such as `.5`, and says what to write. Empty if none
/// starts before `stop`.
[[nodiscard]] std::string slip_before(std::string_view text, std::size_t stop);

/// Writes a save whose "entities" are those of the walk. Each call of `write` but the last has a
/// multiple of `block_bytes`.
Result<void> write_json(const Node& root, const EntityWalk& entities, const WriteBlock& write);

/// A value on one line, and on as many as it needs to be read.
std::string json_line(const Node& node);
std::string json_lines(const Node& node);

/// The key of an object that stands for a string which isn't UTF-8, in hexadecimal.
inline constexpr std::string_view bytes_key = "$bytes";

} // namespace ontic::detail::io
