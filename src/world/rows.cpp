#include "cells.hpp"

#include <ontic/core/guard.hpp>
#include <ontic/world/storage.hpp>

#include <utility>

// The changes that move rows: destroying an entity, and taking it to another pool.
//
// Both empty the row's cells and then close the gap with the pool's last row. A value that has to
// be destroyed is first retired to its type's spare cell, so that its destructor runs when every
// invariant holds again. `Inert` selects the copy of a routine that runs none of the user's code.

namespace ontic::detail {

namespace {

/// The chunk with the pool's last row. Precondition: there is one.
ONTIC_INLINE Chunk& last_chunk(Pool& pool) noexcept {
    if (pool.tail->size == 0) [[unlikely]] {
        pool.tail = pool.tail->previous;
    }
    return *pool.tail;
}

/// The destination by an edge that has been used before, if it has room.
ONTIC_INLINE Pool* known_way(const Pool& from, const StoredType& type) noexcept {
    if (!from.key.empty()) return nullptr;
    for (const Archetype::Edge& edge : from.archetype->edges) {
        if (edge.type != &type) continue;
        Pool* to = edge.neighbour->pools.front();
        return to->has_room() ? to : nullptr;
    }
    return nullptr;
}

void announce_removal(const StoredType& type, Entity entity) noexcept {
    if (type.hooks.removing != nullptr) type.hooks.removing(type.hooks.user, entity);
}

} // namespace

void Storage::retire(const ChunkColumn& column, std::uint32_t row) noexcept {
    if (!take_presence(column, row) || column.inert) return;
    StoredType& type = *column.type;
    relocate_cell(type, type.spare, column.cell(row));
    type.next_dying = std::exchange(dying_, &type);
}

void Storage::destroy_retired() noexcept {
    while (StoredType* type = dying_) {
        dying_ = type->next_dying;
        type->info.destroy(type->spare, memory);
    }
}

template <bool Inert>
ONTIC_INLINE void Storage::close_gap(Chunk& chunk, std::uint32_t row) noexcept {
    Chunk& last = last_chunk(*chunk.pool);
    const std::uint32_t last_row = --last.size;
    const Entity moved = last.entities[last_row];
    if (&last == &chunk && last_row == row) return;
    chunk.entities[row] = moved;
    index.relocate(moved, {chunk.id, row});
    const ChunkColumn* from = last.columns();
    for (const ChunkColumn* to = chunk.columns(); to->type != nullptr; ++to, ++from) {
        transfer<Inert>(*to, row, *from, last_row);
    }
}

void Storage::destroy(Entity entity) noexcept {
    const Location location = index.locate(entity);
    Chunk& chunk = chunks.at(location);
    const Archetype& archetype = *chunk.pool->archetype;
    if (!archetype.inert) return destroy_slowly(entity, location);
    if (archetype.has_optional) {
        for (const ChunkColumn* column = chunk.columns(); column->type != nullptr; ++column) {
            take_presence(*column, location.row());
        }
    }
    index.release(entity);
    close_gap<true>(chunk, location.row());
}

ONTIC_NOINLINE void Storage::destroy_slowly(Entity entity, Location location) noexcept {
    const StructureLock::Hold hold{lock};
    Chunk& chunk = chunks.at(location);
    if (const Archetype& archetype = *chunk.pool->archetype; archetype.watched) {
        for (const Archetype::Column& column : archetype.columns) {
            if (column.type->column(chunk.id).holds(location.row())) {
                announce_removal(*column.type, entity);
            }
        }
    }
    index.release(entity);
    for (const ChunkColumn* column = chunk.columns(); column->type != nullptr; ++column) {
        retire(*column, location.row());
    }
    close_gap<false>(chunk, location.row());
    destroy_retired();
}

void Storage::destroy_last(Pool& pool, std::size_t count) noexcept {
    for (; count != 0 && pool.first != nullptr && pool.first->size != 0; --count) {
        const Chunk& last = last_chunk(pool);
        destroy(last.entities[last.size - 1]);
    }
}

template <bool Inert>
ONTIC_INLINE void Storage::move_row(Entity entity, Chunk& from, std::uint32_t row,
                                    Chunk& to) noexcept {
    const std::uint32_t to_row = to.size++;
    to.entities[to_row] = entity;
    index.relocate(entity, {to.id, to_row});
    const ChunkColumn* target = to.columns();
    for (const ChunkColumn* source = from.columns(); source->type != nullptr; ++source) {
        while (target->order < source->order) ++target;
        if (target->order == source->order) {
            transfer<Inert>(*target++, to_row, *source, row);
        } else if constexpr (!Inert) { // the column that is left behind is never an optional one
            retire(*source, row);
        }
    }
    close_gap<Inert>(from, row);
    if constexpr (!Inert) destroy_retired();
}

Result<void> Storage::make_way(const Pool& from, StoredType* flipped,
                               std::span<const std::uint32_t> key, Pool*& to) {
    Result<void> found = catch_bad_alloc([&] {
        to = flipped != nullptr ? &catalog.neighbour(from, *flipped)
                                : &catalog.pool(*from.archetype, key);
    });
    return found && to != &from ? chunks.reserve(*to, 1) : found;
}

void Storage::move(Entity entity, Chunk& from, std::uint32_t row, Pool& to) noexcept {
    if (from.pool->archetype->inert) {
        move_row<true>(entity, from, row, *to.tail);
    } else {
        move_row<false>(entity, from, row, *to.tail);
    }
}

Result<void> Storage::add_column(Entity entity, StoredType& type) {
    const Location location = index.locate(entity);
    Chunk& from = chunks.at(location);
    Pool* to = known_way(*from.pool, type);
    if (to == nullptr) [[unlikely]] {
        if (auto way = make_way(*from.pool, &type, {}, to); !way) return way;
    }
    move(entity, from, location.row(), *to);
    return {};
}

Result<void> Storage::erase(Entity entity, StoredType& type) {
    const Location location = index.locate(entity);
    const std::uint32_t row = location.row();
    Chunk& from = chunks.at(location);
    for (const Archetype::Need& need : from.pool->archetype->needs) {
        if (need.needed == &type && need.dependant->column(from.id).holds(row)) {
            return Error::join(ErrorCode::unmet_need,
                               {need.dependant->info.label, " needs it; erase that first"});
        }
    }

    const StructureLock::Hold hold{lock};
    if (const ColumnRef column = type.column(from.id); column.optional()) {
        announce_removal(type, entity);
        column.word(row) &= ~ColumnRef::bit(row);
        if (type.info.destroy != nullptr)
            type.info.destroy(column.data() + type.info.size * row, memory);
        return {};
    }
    Pool* to = known_way(*from.pool, type);
    if (to == nullptr) [[unlikely]] {
        if (auto way = make_way(*from.pool, &type, {}, to); !way) return way;
    }
    announce_removal(type, entity);
    move(entity, from, row, *to);
    return {};
}

Result<void> Storage::regroup(Entity entity, std::span<const std::uint32_t> key) {
    const StructureLock::Hold hold{lock};
    const Location location = index.locate(entity);
    Chunk& from = chunks.at(location);
    Pool* to = nullptr;
    if (auto way = make_way(*from.pool, nullptr, key, to); !way) return way;
    if (to != from.pool) move(entity, from, location.row(), *to);
    return {};
}

} // namespace ontic::detail
