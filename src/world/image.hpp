#pragma once

#include "backend/id_record.hpp"
#include "cell_stack.hpp"
#include "cells.hpp"
#include "saved_pointees.hpp"
#include "saved_values.hpp"
#include "snapshot_list.hpp"

#include <ontic/kind/detail/schema_types.hpp>
#include <ontic/world/detail/storage.hpp>
#include <ontic/world/snapshot.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

// What a Snapshot holds. snapshot.cpp fills it in, and restore.cpp puts it back.
//
// It has all that decides later handles, order and results, and nothing of capacity: a pool's rows
// go back into whatever chunks it has by then. The only addresses of the World's that it keeps are
// those of StoredTypes, which last as long as the World does, and only `restore` follows them.

namespace ontic::detail {

/// Places the pieces of saved chunks one after another. Each is laid out as in a chunk, with its
/// words below its cells, so that one copy takes both and a ColumnRef can read it.
class ImageCursor {
public:
    /// The offset of the chunk's handles.
    std::size_t entities(std::uint32_t rows) noexcept { return place(0, rows * sizeof(Entity)); }

    /// The offset of the column's cells, which it has only if they are inert.
    std::size_t column(const ChunkColumn& column, std::uint32_t rows) noexcept {
        return place(words_below(column, rows), inert_bytes(column, rows));
    }

    [[nodiscard]] std::size_t end() const noexcept { return end_; }

    static std::size_t inert_bytes(const ChunkColumn& column, std::uint32_t rows) noexcept {
        return column.inert ? std::size_t{column.size} * rows : 0;
    }

private:
    std::size_t place(std::size_t words, std::size_t cells) noexcept {
        // A long copy is faster between like alignments, and a short one isn't worth the padding.
        const std::size_t alignment = cells >= 1024 ? column_alignment : alignof(std::uint64_t);
        const std::size_t offset = round_up(end_ + words, alignment);
        end_ = offset + cells;
        return offset;
    }

    std::size_t end_ = 0;
};

struct WorldImage {
    struct Type {
        CellStack cells; ///< In storage order; none if they are inert.
        const Lifetime* lifetime = nullptr;
        bool hash_misleads = false;
        Tick backdated_to = 0;
        Tick backdated_at = 0;
        Tick polled = 0;
        std::size_t count = 0; ///< Of the cells, before they are copied.
    };
    struct SavedArchetype {
        std::size_t columns;
        SwapRemover fitted_remover;
    };
    struct Group {
        PoolId id;
        std::size_t archetype; ///< Its place.
        std::size_t pins;
        std::size_t keys;
        std::size_t rows;
    };
    struct Run {
        std::uint32_t chunk;
        std::uint32_t rows;
    };

    explicit WorldImage(std::pmr::memory_resource* resource) noexcept
        : memory(resource), index(resource, {}), types(resource), archetypes(resource),
          numbers(resource), columns(resource), pools(resource), keys(resource), runs(resource),
          value_ids(resource), values(resource), shares(resource), resources(resource) {}
    WorldImage(const WorldImage&) = delete;
    WorldImage& operator=(const WorldImage&) = delete;
    ~WorldImage();

    /// Makes `bytes` at least this long, and loses what they hold.
    void make_room(std::size_t size);

    std::pmr::memory_resource* memory;
    bool complete = false;
    SavedPointees pointees; ///< First, so that it is the last to let go of them.

    EntityIndex index;
    Tick tick = 0; ///< The last before it was taken.
    SnapshotList::Member membership{index, tick};
    ClearMark cleared;
    std::uint64_t archetypes_made = 0;
    std::uint64_t pools_made = 0;
    decltype(LastingIds{}.get()) ids;
    LoadHistory::Mark loads{};

    std::pmr::vector<Type> types;                ///< By their numbers.
    std::pmr::vector<SavedArchetype> archetypes; ///< Each has the next so many of `columns`.
    std::pmr::vector<std::uint64_t> numbers;     ///< Of the archetypes.
    std::pmr::vector<Archetype::Column> columns;
    /// In storage order, less the plain ones that hold nothing. Each has the next so many of
    /// `keys`, and the next of `runs` that add up to its rows.
    std::pmr::vector<Group> pools;
    std::pmr::vector<ValueId> keys;
    std::pmr::vector<Run> runs; ///< The chunks that have rows.
    std::byte* bytes = nullptr; ///< Their pieces; see ImageCursor.
    std::size_t capacity = 0;

    std::pmr::vector<ValueId> value_ids; ///< Of the entity shares, each type's oldest first.
    SavedValues values;                  ///< For each of those.
    SavedValues shares;                  ///< Those above the entities, oldest first.
    SavedValues resources;
    SnapshotTypes listed; ///< Its schema's.
    std::shared_ptr<const void> listed_owner;
};

/// Calls `visit(cell)` for each value in a chunk's column.
template <class F>
void for_each_cell(const ChunkColumn& column, std::uint32_t rows, F&& visit) {
    for (std::uint32_t row = 0; row != rows; ++row) {
        if (column.ref().holds(row)) visit(column.cell(row));
    }
}

/// Calls `visit(column)` for each of a chunk's columns that isn't inert.
template <class F>
void for_each_owning_column(Chunk& chunk, F&& visit) {
    if (chunk.pool->archetype->cells != Cells::any) return;
    for (const ChunkColumn* column = chunk.columns(); column->type != nullptr; ++column) {
        if (!column->inert) visit(*column);
    }
}

/// Whether a snapshot with this schema leaves the resource alone.
bool is_left_alone(const SnapshotTypes& listed, const ValueSet::Node& resource) noexcept;

/// An error if one of Ontic's own resources holds state of the game, and isn't `NotRewound`.
Result<void> check_own_resources(const SnapshotTypes& listed, Storage& storage) noexcept;

/// An error unless the World is between operations, with no change queued or half made.
Result<void> check_at_rest(Storage& storage) noexcept;

} // namespace ontic::detail
