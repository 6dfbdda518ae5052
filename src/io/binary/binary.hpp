#pragma once

#include "binary_frame.hpp"
#include "io/document/document.hpp"
#include "packing.hpp"

#include <cstddef>
#include <vector>

// The binary format, which docs/formats.md describes:
//
//     magic | version | size | contents' offset | columns... | keys | contents | checksum

namespace ontic::detail::io {

/// Which rows of a column have a value.
enum class ColumnPresence : std::uint8_t {
    all,
    sparse,  ///< The others are null.
    partial, ///< The others lack the key.
};
inline constexpr std::string_view partial_name = "partial";

/// Also for the start of a file that was cut short.
[[nodiscard]] bool looks_binary(Bytes bytes) noexcept;

Result<void> read_binary(Bytes bytes, Document& document, const SaveLimits& limits);

/// What a group's rows have that takes no bytes in its columns; see `SaveLimits::expansion`.
[[nodiscard]] std::uint64_t expansion_of(const Node& group) noexcept;

/// Appends the columns in the order of their entries, and then the contents that list them.
class BinaryWriter {
public:
    /// `out` must be empty.
    BinaryWriter(std::vector<std::byte>& out, NodeBuilder& nodes);

    /// Adds to the open list of `nodes` an entry for the bytes since the last column.
    void end_column(Section section, std::string_view name, const Node& type,
                    ColumnPresence presence);

    /// An item of "entities".
    Node group(std::size_t rows, bool numbered, const Node& common, const Node& columns);

    void finish(const Node& root);

    Packer packer;

private:
    NodeBuilder& nodes_;
    std::size_t column_start_ = header_size;
};

/// Precondition: the document has no groups, and has passed as an Outline.
std::vector<std::byte> write_binary(const Document& document);

} // namespace ontic::detail::io
