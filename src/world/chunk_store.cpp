#include "cells.hpp"
#include "core/pages.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/world/detail/chunk_store.hpp>

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

namespace ontic::detail {

namespace {

/// For rows that are asked for at once. Otherwise a chunk is a huge page at most.
constexpr std::size_t largest_bulk_bytes = 8 * huge_page_bytes;
/// Below this many rows, one longer run is worth more than the copying that it takes.
constexpr std::uint32_t small_chunk_rows = 4096;
/// From this many rows on, a column is a page long or more.
constexpr std::uint32_t padded_chunk_rows = 1024;
constexpr std::size_t fewest_rows = 4;

struct ChunkPlan {
    std::size_t entities = 0; ///< An offset.
    std::size_t bytes = 0;
    std::size_t alignment = column_alignment;
};

/// Lays out a chunk, and calls `place(column, offset)` for each stored column.
template <class Place>
ChunkPlan plan_chunk(const Archetype& archetype, std::uint32_t capacity, Place&& place) {
    const auto stored =
        static_cast<std::size_t>(std::ranges::count_if(archetype.columns, is_stored));
    ChunkPlan plan;
    plan.entities = round_up(sizeof(Chunk) + (stored + 1) * sizeof(ChunkColumn), column_alignment);
    plan.bytes = plan.entities + capacity * sizeof(Entity);
    for (const Archetype::Column& column : archetype.columns) {
        if (!is_stored(column)) continue;
        const ComponentInfo& info = column.type->info;
        // Large columns are often whole pages long. A line between them keeps the same row of each
        // from competing for one set of the cache.
        if (capacity >= padded_chunk_rows) plan.bytes += column_alignment;
        plan.bytes += bytes_below(*column.type, column.optional, capacity);
        plan.alignment = std::max(plan.alignment, info.alignment);
        plan.bytes = round_up(plan.bytes, alignment_of(*column.type, capacity));
        place(column, plan.bytes);
        plan.bytes += std::max<std::size_t>(capacity * info.size, 1);
    }
    return plan;
}

/// How many rows, at least one, a chunk of this many bytes has room for.
std::size_t rows_within(const Archetype& archetype, std::size_t bytes) noexcept {
    std::size_t row_bytes = sizeof(Entity);
    for (const Archetype::Column& column : archetype.columns) row_bytes += column.type->info.size;
    std::size_t rows = std::min<std::size_t>(bytes / row_bytes, Location::max_rows);
    while (rows > 1) {
        const std::size_t taken =
            plan_chunk(archetype, static_cast<std::uint32_t>(rows), [](auto&&...) {}).bytes;
        if (taken <= bytes) return rows;
        rows -= std::min((taken - bytes) / row_bytes + 1, rows);
    }
    return 1;
}

/// For a chunk that would grow to `doubled` rows, when `wanted` are still to be found room for.
std::uint32_t next_capacity(const Archetype& archetype, std::size_t doubled,
                            std::size_t wanted) noexcept {
    const std::size_t page = rows_within(archetype, huge_page_bytes);
    const std::size_t grown = doubled > page / 2 ? page : doubled;
    return static_cast<std::uint32_t>(
        wanted <= page ? std::max(grown, wanted)
                       : std::min(wanted, rows_within(archetype, largest_bulk_bytes)));
}

} // namespace

ChunkStore::ChunkStore(std::pmr::memory_resource* memory) noexcept
    : chunks_(memory), free_ids_(memory), memory_(memory) {}

ChunkStore::ChunkStore(ChunkStore&& other) noexcept
    : chunks_(std::move(other.chunks_)), free_ids_(std::move(other.free_ids_)),
      version_(other.version_), bytes_(std::exchange(other.bytes_, 0)), memory_(other.memory_) {}

ChunkStore::~ChunkStore() {
    for (Chunk* chunk : chunks_) {
        if (chunk != nullptr) deallocate(*chunk);
    }
}

void ChunkStore::deallocate(Chunk& chunk) noexcept {
    bytes_ -= chunk.bytes;
    deallocate_pages(*memory_, &chunk, {chunk.bytes, chunk.alignment});
}

Chunk& ChunkStore::allocate(Pool& pool, std::uint32_t capacity, std::uint32_t id, bool shrinks) {
    const Archetype& archetype = *pool.archetype;
    for (const Archetype::Column& column : archetype.columns) {
        StoredType& type = *column.type;
        // Every type has such a list, so doubling them all would waste much.
        if (type.columns.capacity() <= id) type.columns.reserve(std::size_t{id} + id / 4 + 8);
        if (type.columns.size() <= id) type.columns.resize(std::size_t{id} + 1);
        type.listed = {type.columns.data(), type.columns.size()};
    }
    const ChunkPlan plan = plan_chunk(archetype, capacity, [](auto&&...) {});
    const Extent needed = {plan.bytes, plan.alignment};
    Extent extent = shrinks ? align_to_pages(needed, *memory_) : round_to_pages(needed, *memory_);
    auto* bytes = static_cast<std::byte*>(allocate_pages(*memory_, extent));
    bytes_ += extent.bytes;

    // Sound: the plan gave each of these its own aligned stretch of `bytes`.
    Chunk& chunk = *::new (bytes) Chunk;
    chunk.capacity = capacity;
    chunk.id = id;
    chunk.entities = reinterpret_cast<Entity*>(bytes + plan.entities);
    chunk.pool = &pool;
    chunk.bytes = extent.bytes;
    chunk.alignment = extent.alignment;
    ChunkColumn* next = chunk.columns();
    plan_chunk(archetype, capacity, [&](const Archetype::Column& column, std::size_t offset) {
        StoredType* type = column.type;
        ::new (next++) ChunkColumn{bytes + offset,  type,
                                   type->order,     static_cast<std::uint32_t>(type->info.size),
                                   column.optional, type->info.inert};
        const std::size_t words = bytes_below(*type, column.optional, capacity);
        std::memset(bytes + offset - words, 0, words);
    });
    ::new (next) ChunkColumn{nullptr, nullptr, ~std::uint64_t{0}, 0, false, true};
    return chunk;
}

void ChunkStore::publish(Chunk& chunk) noexcept {
    const ChunkColumn* stored = chunk.columns();
    // A required tag needs only some aligned address that isn't null.
    const ColumnRef present{reinterpret_cast<std::byte*>(chunk.entities), false};
    for (const Archetype::Column& column : chunk.pool->archetype->columns) {
        ColumnRef& ref = column.type->columns[chunk.id];
        if (!column.type->info.share) {
            ref = is_stored(column) ? (stored++)->ref() : present;
        } else if (const SharedValue* value = chunk.pool->value_of(column.type)) {
            ref = {value->data, false};
        }
    }
    (chunk.previous != nullptr ? chunk.previous->next : chunk.pool->first) = &chunk;
    chunks_[chunk.id] = &chunk;
    ++version_;
}

Chunk& ChunkStore::append(Pool& pool, Chunk* last, std::uint32_t capacity) {
    if (free_ids_.empty()) {
        if (chunks_.empty()) chunks_.push_back(nullptr);
        reserve_one(chunks_);
        free_ids_.reserve(chunks_.capacity());
        free_ids_.push_back(static_cast<std::uint32_t>(chunks_.size()));
        chunks_.push_back(nullptr);
    }
    Chunk& chunk = allocate(pool, capacity, free_ids_.back(), false);
    free_ids_.pop_back();
    chunk.previous = last;
    if (last == nullptr) pool.tail = &chunk;
    publish(chunk);
    return chunk;
}

Chunk& ChunkStore::resize(Chunk& chunk, std::uint32_t capacity) {
    Pool& pool = *chunk.pool;
    Chunk& resized = allocate(pool, capacity, chunk.id, capacity <= chunk.capacity);
    resized.size = chunk.size;
    resized.previous = chunk.previous;
    std::uninitialized_copy_n(chunk.entities, chunk.size, resized.entities);
    const ChunkColumn* to = resized.columns();
    for (const ChunkColumn* from = chunk.columns(); from->type != nullptr; ++from, ++to) {
        if (from->type->info.relocates) {
            for (std::uint32_t row = 0; row != chunk.size; ++row)
                transfer<Cells::any>(*to, row, *from, row);
        } else {
            const std::size_t words = words_below(*from, chunk.size);
            std::memcpy(to->data - words, from->data - words,
                        words + std::size_t{from->size} * chunk.size);
        }
    }
    if (pool.tail == &chunk) pool.tail = &resized;
    publish(resized);
    deallocate(chunk);
    return resized;
}

void ChunkStore::free_last(Chunk& chunk) noexcept {
    Pool& pool = *chunk.pool;
    for (const Archetype::Column& column : pool.archetype->columns) {
        if (column.type->column(chunk.id)) column.type->columns[chunk.id] = {};
    }
    (chunk.previous != nullptr ? chunk.previous->next : pool.first) = nullptr;
    if (pool.tail == &chunk) pool.tail = chunk.previous;
    chunks_[chunk.id] = nullptr;
    free_ids_.push_back(chunk.id);
    ++version_;
    deallocate(chunk);
}

Result<void> ChunkStore::reserve(Pool& pool, std::size_t count) {
    std::size_t room = 0;
    Chunk* last = nullptr;
    for (Chunk* chunk = pool.tail; chunk != nullptr && room < count; chunk = chunk->next) {
        room += chunk->capacity - chunk->size;
        last = chunk;
    }
    Result<void> grown = catch_bad_alloc([&]() -> Result<void> {
        while (room < count) {
            const Archetype& archetype = *pool.archetype;
            const std::size_t before = last != nullptr ? last->capacity : 0;
            if (last != nullptr && before < small_chunk_rows && last->bytes < huge_page_bytes / 2) {
                last = &resize(*last, next_capacity(archetype, 2 * before, before + count - room));
                room += last->capacity - before;
            } else if (free_ids_.empty() && chunks_.size() == Location::max_chunks) {
                return Error{ErrorCode::out_of_capacity, "the World has no more chunks to give"};
            } else {
                const std::size_t doubled = std::max(2 * before, fewest_rows);
                last = &append(pool, last, next_capacity(archetype, doubled, count - room));
                room += last->capacity;
                if (room <= count) expect_writes(last, last->bytes);
            }
        }
        return {};
    });
    if (pool.tail != nullptr && !pool.has_room() && pool.tail->next != nullptr) {
        pool.tail = pool.tail->next;
    }
    return grown;
}

Result<void> ChunkStore::shrink_to_fit(Pool& pool) {
    Chunk* last = pool.tail;
    while (last != nullptr && last->next != nullptr) last = last->next;
    while (last != nullptr && last->size == 0) free_last(*std::exchange(last, last->previous));
    if (last == nullptr) return {};
    // A full chunk may still have been rounded up to a huge page. Little padding is left alone.
    const std::size_t needed = plan_chunk(*pool.archetype, last->size, [](auto&&...) {}).bytes;
    if (last->size == last->capacity && last->bytes - needed <= needed / 64) return {};
    return catch_bad_alloc([&] { resize(*last, last->size); });
}

void ChunkStore::close_up_ids(EntityIndex& index) {
    if (free_ids_.empty()) return;
    const std::size_t count = chunks_.size() - free_ids_.size();
    std::pmr::vector<std::uint32_t> no_free_ids{memory_};
    no_free_ids.reserve(count);
    std::uint32_t id = 1;
    for (Chunk* chunk : std::span{chunks_}.subspan(count)) {
        if (chunk == nullptr) continue;
        while (chunks_[id] != nullptr) ++id;
        for (const Archetype::Column& column : chunk->pool->archetype->columns) {
            if (column.type->column(chunk->id))
                column.type->columns[id] = std::exchange(column.type->columns[chunk->id], {});
        }
        chunk->id = id;
        chunks_[id] = chunk;
        for (std::uint32_t row = 0; row != chunk->size; ++row)
            index.relocate(chunk->entities[row], {id, row});
    }
    ++version_;
    free_ids_.swap(no_free_ids);
    chunks_.resize(count);
    fit(chunks_);
}

} // namespace ontic::detail
