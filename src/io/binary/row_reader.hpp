#pragma once

#include "io/document/document.hpp"
#include "packing.hpp"

#include <cstddef>
#include <vector>

// A group's columns, read a row at a time as the nodes that JSON would have.

namespace ontic::detail::io {

/// The lists and objects around a field's value: the root, "entities", the entity and "fields".
inline constexpr std::size_t field_depth = 4;

class ColumnCursor {
public:
    ColumnCursor(const Document& document, const Column& column, std::size_t rows) noexcept
        : document_(document), column_(column), values_(column.values, document.keys), rows_(rows) {
    }

    Result<Node> next(NodeBuilder& nodes);

    /// For a column of fixed size: the values of the next rows, which must all have one.
    const std::byte* take(std::size_t rows) noexcept {
        row_ += rows;
        return values_.take(rows * column_.format.size());
    }
    /// Passes over the next row if it has no value.
    bool skip_absent() noexcept { return !column_.holds(row_) && (++row_, true); }

private:
    std::optional<Node> next_flat(NodeBuilder& nodes);

    const Document& document_;
    const Column& column_;
    Unpacker values_;
    std::size_t rows_;
    std::size_t row_ = 0;
};

class RowCursor {
public:
    /// `first` is the number of entities before the group.
    RowCursor(const Document& document, const Group& group, std::size_t first);

    Result<Node> next(NodeBuilder& nodes);

private:
    const Group& group_;
    const Column* ids_;
    std::vector<ColumnCursor> columns_;
    std::uint64_t number_;
};

/// Visits each item of "entities", and each row of a group. A row's nodes last for its visit.
Result<void> for_each_entity(const Document& document, const NodeVisitor& visit);

/// Replaces the groups by their entities.
Result<void> expand_groups(Document& document);

} // namespace ontic::detail::io
