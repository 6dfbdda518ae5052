#include "cells.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/world/detail/stamps.hpp>
#include <ontic/world/detail/storage.hpp>

#include <utility>

// The changes that move rows: destroying an entity, and taking it to another pool.
//
// Both empty the row's cells and then close the gap with the pool's last row. A value that has to
// be destroyed is first retired to its type's spare cell, so that its destructor runs when every
// invariant holds again.

namespace ontic::detail {

namespace {

/// The destination by an edge that has been used before, if it has room.
ONTIC_INLINE Pool* known_way(const Pool& from, const StoredType& type) noexcept {
    if (from.archetype->involved) return nullptr;
    for (const Archetype::Edge& edge : from.archetype->edges) {
        if (edge.type != &type) continue;
        Pool* to = &edge.neighbour->plain;
        return to->has_room() ? to : nullptr;
    }
    return nullptr;
}

ONTIC_NOINLINE ONTIC_FLATTEN bool destroy_inert(EntityIndex& index, Entity entity, Chunk& chunk,
                                                std::uint32_t row) noexcept {
    index.release(entity);
    for (const ChunkColumn* column = chunk.columns(); column->type != nullptr; ++column) {
        take_presence(*column, row);
    }
    swap_remove_any<Cells::inert>(index, entity, chunk, row);
    return true;
}

} // namespace

void Storage::retire(const ChunkColumn& column, std::uint32_t row) noexcept {
    if (!take_presence(column, row) || column.inert) return;
    StoredType& type = *column.type;
    type.relocate(type.spare, column.cell(row));
    type.next_dying = std::exchange(dying_, &type);
}

void Storage::destroy_retired() noexcept {
    while (StoredType* type = dying_) {
        dying_ = type->next_dying;
        if (type->destroy != nullptr) [[likely]] {
            type->destroy(type->spare);
        } else {
            type->info.destroy(type->spare, memory);
        }
    }
}

ONTIC_INLINE void Storage::remove_row(Entity entity, Chunk& chunk, std::uint32_t row) noexcept {
    index.release(entity);
    for (const ChunkColumn* column = chunk.columns(); column->type != nullptr; ++column) {
        retire(*column, row);
    }
    swap_remove_any<Cells::any>(index, entity, chunk, row);
}

bool Storage::destroy_slowly(Entity entity, Chunk& chunk, std::uint32_t row,
                             bool spare_parents) noexcept {
    const Archetype& archetype = *chunk.pool->archetype;
    if (archetype.destroy_as == Cells::inert) return destroy_inert(index, entity, chunk, row);
    return archetype.linked ? destroy_involved(entity, chunk, row, spare_parents)
                            : destroy_any(entity, chunk, row);
}

ONTIC_NOINLINE ONTIC_FLATTEN bool Storage::destroy_any(Entity entity, Chunk& chunk,
                                                       std::uint32_t row) noexcept {
    const ChangeQueue::Hold hold{lock};
    remove_row(entity, chunk, row);
    destroy_retired();
    return true;
}

ONTIC_NOINLINE bool Storage::destroy_involved(Entity entity, Chunk& chunk, std::uint32_t row,
                                              bool spare_parents) noexcept {
    const Archetype& archetype = *chunk.pool->archetype;
    if (spare_parents && archetype.parental) return false;
    const ChangeQueue::Hold hold{lock};
    for (const Archetype::Column& column : archetype.columns) {
        if (column.type->watched && column.type->column(chunk.id).holds(row))
            notify(*column.type, Moment::removed, entity);
    }
    if (archetype.filial) unlist(entity);
    remove_row(entity, chunk, row);
    if (archetype.watched) restamp(chunk, row);
    destroy_retired();
    reclaim(*chunk.pool);
    return true;
}

void Storage::destroy_last(Pool& pool, std::size_t count) noexcept {
    for (; count != 0 && !pool.empty(); --count) {
        const Chunk& last = last_chunk(pool);
        destroy(last.entities[last.size - 1]);
    }
}

template <Cells Sort>
ONTIC_NOINLINE Location Storage::move_row(Entity entity, Chunk& from, std::uint32_t row,
                                          Chunk& to) noexcept {
    const std::uint32_t to_row = to.size++;
    const Location location{to.id, to_row};
    to.entities[to_row] = entity;
    index.relocate(entity, location);
    const ChunkColumn* target = to.columns();
    for (const ChunkColumn* source = from.columns(); source->type != nullptr; ++source) {
        while (target->order < source->order) ++target;
        if (target->order == source->order) [[likely]] {
            transfer<Sort>(*target++, to_row, *source, row);
        } else if constexpr (Sort == Cells::any) { // a column left behind is never an optional one
            retire(*source, row);
        }
    }
    const SwapRemover close =
        Sort == Cells::plain ? from.pool->archetype->swap_remove : &swap_remove_any<Sort>;
    close(index, entity, from, row);
    return location;
}

Location Storage::move_quickly(Entity entity, const StoredType& type) noexcept {
    const Location location = index.locate(entity);
    if (!location) return {};
    Chunk& from = chunks.at(location);
    const Cells cells = from.pool->archetype->cells;
    if (cells == Cells::any) return {};
    const Pool* to = known_way(*from.pool, type);
    if (to == nullptr) return {};
    return cells == Cells::plain ? move_row<Cells::plain>(entity, from, location.row(), *to->tail)
                                 : move_row<Cells::inert>(entity, from, location.row(), *to->tail);
}

Result<void> Storage::move_slowly(Entity entity, StoredType& type, SharedValue* value,
                                  bool erases) {
    limit_capacity();
    const std::uint64_t archetypes_made = catalog.archetypes_made;
    const Location location = index.locate(entity);
    Pool& from = *chunks.at(location).pool;
    Pool* to = nullptr;
    Result<void> ready = catch_bad_alloc([&] {
        const Archetype::Column* column = from.archetype->find(&type);
        const bool stays = column != nullptr && (column->optional || !erases);
        to = &pools.like(from, stays ? *from.archetype : catalog.neighbour(*from.archetype, type),
                         type, value);
    });
    if (!ready || to == &from) return ready;
    const std::size_t bytes = chunks.bytes();
    ready = chunks.reserve(*to, 1);
    grown_by_moves_ += chunks.bytes() - std::min(bytes, chunks.bytes());
    if (ready) {
        if (type.info.disables) note_switch(entity, *from.archetype, !erases);
        if (erases) announce_removal(type, entity);
        const Location moved =
            move_row<Cells::any>(entity, chunks.at(location), location.row(), *to->tail);
        if (type.tracked() && from.archetype->find(&type) == nullptr) { // its ticks are raw memory
            for (const StoredType* ticks : type.stamps)
                Stamps{ticks->column(moved.chunk())}.at(moved.row()) = 0;
        }
        for (const Location filled : {location, moved}) restamp(chunks.at(filled), filled.row());
        destroy_retired();
    }
    reclaim(ready ? from : *to);
    if (catalog.archetypes_made != archetypes_made) limit_archetypes();
    return ready;
}

Result<void> Storage::add_column(Entity entity, StoredType& type) {
    const Location location = index.locate(entity);
    if (!location) return died_meanwhile(entity);
    Chunk& from = chunks.at(location);
    Pool* known = known_way(*from.pool, type);
    if (known == nullptr) [[unlikely]] {
        return move_slowly(entity, type, nullptr, false);
    }
    move_row<Cells::any>(entity, from, location.row(), *known->tail);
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

    const ChangeQueue::Hold hold{lock};
    if (const ColumnRef column = type.column(from.id); column.optional()) {
        if (type.watched) announce_removal(type, entity);
        column.word(row) &= ~ColumnRef::bit(row);
        if (!type.info.inert) type.info.destroy(column.data() + type.info.size * row, memory);
        return {};
    }
    Pool* known = known_way(*from.pool, type);
    if (known == nullptr) [[unlikely]] {
        return move_slowly(entity, type, nullptr, true);
    }
    move_row<Cells::any>(entity, from, row, *known->tail);
    destroy_retired();
    return {};
}

} // namespace ontic::detail
