#include "cells.hpp"

#include <ontic/world/detail/stamps.hpp>
#include <ontic/world/detail/storage.hpp>

#include <algorithm>

// Checks the invariants that layout.hpp lists.

namespace ontic::detail {

namespace {

std::string_view validate_columns(Chunk& chunk) noexcept {
    const ChunkColumn* stored = chunk.columns();
    for (const Archetype::Column& column : chunk.pool->archetype->columns) {
        const ColumnRef ref = column.type->column(chunk.id);
        if (column.type->info.share) {
            const SharedValue* value = chunk.pool->value_of(column.type);
            if (value == nullptr && !column.optional) return "a pool's key lacks a required share";
            if (ref.data() != (value != nullptr ? value->data : nullptr))
                return "a share is not its pool's";
            continue;
        }
        if (!ref || ref.optional() != column.optional) return "a type doesn't know its column";
        if (!is_stored(column)) continue;
        if (stored->type != column.type || stored->ref() != ref) return "a column is out of place";
        const std::size_t alignment = alignment_of(*column.type, chunk.capacity);
        if (reinterpret_cast<std::uintptr_t>(stored->data) % alignment != 0) {
            return "a column is misaligned";
        }
        for (std::uint32_t row = chunk.size; column.optional && row != chunk.capacity; ++row) {
            if (ref.holds(row)) return "a presence bit is set beyond the last row";
        }
        for (std::uint32_t row = 0; column.type->info.stamps && row != chunk.size; ++row) {
            if (Stamps{ref}.at(row) > Stamps{ref}.latest(row))
                return "a row is later than its block";
        }
        ++stored;
    }
    return stored->type == nullptr ? "" : "a chunk has a column that its archetype lacks";
}

std::string_view validate_place(const Chunk& chunk, bool past_tail) noexcept {
    const Pool& pool = *chunk.pool;
    if ((chunk.previous != nullptr ? chunk.previous->next : pool.first) != &chunk) {
        return "a pool's list of chunks is broken";
    }
    if (chunk.size > chunk.capacity) return "a chunk is overfull";
    if (past_tail && chunk.size != 0) return "a chunk after the tail has rows";
    if (!past_tail && &chunk != pool.tail && chunk.size != chunk.capacity) {
        return "a chunk before the tail has a gap";
    }
    return {};
}

/// Holds only between operations.
std::string_view validate_key(const Pool& pool) noexcept {
    if (!pool.key.empty() && pool.empty() && pool.pins == 0)
        return "an empty pool was not reclaimed";
    for (const Membership& member : pool.key) {
        const SharedValue& value = *member.value;
        if (pool.archetype->find(value.type) == nullptr)
            return "a key has a share that its archetype lacks";
        if ((member.previous != nullptr ? member.previous->next : value.first) != &member ||
            (member.next != nullptr ? member.next->previous : value.last) != &member) {
            return "a value's list of pools is broken";
        }
        if (member.previous != nullptr) continue;
        std::size_t pools = 0;
        for (const Membership* user = &member; user != nullptr; user = user->next) ++pools;
        if (pools != value.users) return "a value's count of users is wrong";
    }
    return {};
}

} // namespace

std::string_view Storage::validate() const noexcept {
    std::string_view fault;
    std::size_t rows = 0;
    bool past_tail = false;
    for_each_chunk([&](Chunk& chunk) {
        past_tail = chunk.previous != nullptr && (past_tail || chunk.previous == chunk.pool->tail);
        if (fault.empty()) fault = validate_place(chunk, past_tail);
        if (fault.empty()) fault = validate_columns(chunk);
        for (std::uint32_t row = 0; fault.empty() && row != chunk.size; ++row) {
            const Location location = index.locate(chunk.entities[row]);
            if (!location || &chunks.at(location) != &chunk || location.row() != row) {
                fault = "the index doesn't point at a row";
            }
        }
        rows += chunk.size;
    });
    for_each_pool([&](const Pool& pool) {
        if (fault.empty() && !lock.held()) fault = validate_key(pool);
    });
    if (fault.empty() && rows != size()) fault = "a living handle has no row";
    if (fault.empty() && dying_ != nullptr && !lock.held())
        fault = "a retired value was not destroyed";
    return fault;
}

} // namespace ontic::detail
