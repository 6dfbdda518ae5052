#pragma once

#include "io/binary/flat_plan.hpp"
#include "io/binary/row_reader.hpp"
#include "io/json/json.hpp"
#include "staged_entity.hpp"

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace ontic::detail::io {

/// For `read_saved_json`: the form in which a ColumnLoader would copy these values. `versions` are
/// the document's.
ColumnHint column_hint(const BoundBackend& target, Document& document, const Versions& versions,
                       std::string_view kind_name, Section section, std::string_view name);

/// Loads a group a column at a time. That is possible when its columns are the fields of
/// today's kind and components that today's schema has; any other group goes row by row.
class ColumnLoader {
public:
    /// Null unless it is possible. Precondition: the group's first row has made `sample`.
    static std::unique_ptr<ColumnLoader> of(const BoundBackend& target, const Document& document,
                                            const Group& group, const StagedEntity& sample,
                                            Decoder& decoder);

    ColumnLoader(const BoundBackend& target, const Document& document, const Group& group,
                 const SchemaIndex::Kind* kind, Decoder& decoder) noexcept
        : target_(target), document_(document), group_(group), kind_(kind), decoder_(decoder) {}

    /// `first` is the number of its first entity.
    Result<void> check(std::size_t first);

    /// Spawns at `handles`, or fills those in if they aren't `reserved`.
    Result<void> spawn(std::span<Entity> handles, bool reserved);

private:
    struct Binding {
        const Column* column;
        SchemaIndex::Slot slot; ///< For a field, it has that one.
        std::optional<FlatPlan> plan;
    };

    bool bind(const Column& column);
    [[nodiscard]] std::vector<ColumnCursor> field_cursors() const;
    [[nodiscard]] std::size_t block_rows() const noexcept;

    /// Makes the values of the next `count` rows, from row `first` on.
    Result<void> fill(std::vector<ColumnCursor>& cursors, std::size_t first, std::size_t count,
                      ValueBuffer& rows);
    Result<void> fill(const Binding& field, ColumnCursor& cursor, std::size_t first,
                      std::size_t count, std::byte* rows);
    /// Hands the columns to the backend as they are. False if that isn't possible.
    Result<bool> append(std::span<Entity> handles) const;
    Result<void> spawn_kinds(std::span<Entity> handles);
    /// Without handles it only reads.
    Result<void> put(const Binding& extra, std::span<const Entity> handles);

    const BoundBackend& target_;
    const Document& document_;
    const Group& group_;
    const SchemaIndex::Kind* kind_;
    Decoder& decoder_;
    std::size_t first_ = 0;
    std::vector<Binding> fields_;
    std::vector<Binding> extras_;
    std::vector<std::uint8_t> given_;
};

} // namespace ontic::detail::io
