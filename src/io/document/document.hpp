#pragma once

#include "io/binary/column_format.hpp"
#include "node.hpp"

#include <ontic/core/result.hpp>
#include <ontic/io/options.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// A save of either format, read but not yet understood. Both are the same tree. An item of
// "entities" may be a list that stands for a Group, which has many entities and keeps them as
// columns.

namespace ontic::detail::io {

inline constexpr std::uint32_t format_version = 2;

using Bytes = std::span<const std::byte>;

/// Where in an entity a column's values belong.
enum class Section : std::uint8_t { entity, fields, components };
inline constexpr std::string_view section_names[] = {"entity", "fields", "components"};
inline const std::string_view& section_key(Section section) noexcept {
    return section_names[static_cast<std::size_t>(section)];
}

struct Column {
    [[nodiscard]] bool holds(std::size_t row) const noexcept {
        return presence.empty() ||
               (std::to_integer<unsigned>(presence[row / 8]) >> row % 8 & 1U) != 0;
    }

    Section section = Section::entity;
    const std::string_view* name = nullptr;
    const Node* type = nullptr;
    ColumnFormat format;
    Bytes presence; ///< If there is any, a row whose bit is clear is null and has no value.
    Bytes values;
    bool partial = false; ///< Such a row isn't null: it lacks the key.
};

struct Group {
    std::size_t rows = 0;
    bool numbered = false;        ///< Each row's id is its place among the file's entities.
    const Node* common = nullptr; ///< The keys that all rows have alike.
    std::vector<Column> columns;
    std::size_t line = 0; ///< Of its first row, in JSON.
};

class PlaceIds;

struct Document {
    /// "file:line: path: cause", for a node of this document or any other.
    [[nodiscard]] Error fault(const Node& at, std::string_view cause,
                              ErrorCode code = ErrorCode::bad_format) const;
    [[nodiscard]] Error fault(std::size_t line, std::string_view path, std::string_view cause,
                              ErrorCode code = ErrorCode::bad_format) const;
    /// For a binary file whose checksum is right and whose contents aren't.
    [[nodiscard]] Error malformed(std::string_view what) const;

    /// Such as "entities[3].fields.health"; empty if the node isn't in the tree. It searches.
    [[nodiscard]] std::string path_of(const Node& node) const;

    std::string name;
    SaveFormat format = SaveFormat::json;
    NodeBuilder nodes;
    Node root;
    std::vector<Group> groups;          ///< In the order of their items.
    std::vector<std::string_view> keys; ///< Of packed objects.
    std::string storage;                ///< The bytes that the columns are in, unless the caller's.
    std::shared_ptr<const PlaceIds> place_ids; ///< Null where each entity's id is its place.
};

using DocumentPointer = std::unique_ptr<Document>;

/// A failure ends the walk.
using NodeVisitor = std::function<Result<void>(const Node&)>;
using EntityWalk = std::function<Result<void>(const NodeVisitor&)>;

/// A node counts its bytes and items in 32 bits.
[[nodiscard]] inline std::size_t most_bytes(const SaveLimits& limits) noexcept {
    return std::min<std::size_t>(limits.bytes, 0xffffffff);
}

/// A binary document refers to `bytes`.
Result<DocumentPointer> read_document(Bytes bytes, std::string name, const SaveLimits& limits);
Result<DocumentPointer> read_document(std::string bytes, std::string name,
                                      const SaveLimits& limits);
Result<DocumentPointer> read_document(const std::filesystem::path& path, const SaveLimits& limits);

[[nodiscard]] SaveFormat format_for(const std::filesystem::path& path);

Error newer_format(const Document& document, std::size_t line, std::uint64_t version);
Error too_many(std::string_view file, std::string_view what, std::size_t limit);

inline std::string_view as_text(Bytes bytes) noexcept {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; // Sound: char aliases all.
}

} // namespace ontic::detail::io
