#pragma once

#include <ontic/core/detail/config.hpp>
#include <ontic/world/detail/layout.hpp>
#include <ontic/world/detail/swap_remove.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory_resource>

// Moving cells without knowing their type, for the World's source files.

namespace ontic::detail {

/// Copies `Width` to `2 * Width` bytes as a head and a tail, which may overlap.
template <std::size_t Width>
ONTIC_INLINE void copy_ends(std::byte* to, const std::byte* from, std::size_t size) noexcept {
    std::memcpy(to, from, Width);
    std::memcpy(to + size - Width, from + size - Width, Width);
}

/// `memcpy` for one cell. Most are so small that a call, and the registers saved around it, would
/// cost more than the copy.
ONTIC_INLINE void copy_cell(std::byte* to, const std::byte* from, std::size_t size) noexcept {
    if (size - 8 <= 8) [[likely]] {
        copy_ends<8>(to, from, size);
    } else if (size == 4) {
        std::memcpy(to, from, 4);
    } else if (size > 16) {
        for (std::size_t done = 0; done < size - 16; done += 16)
            std::memcpy(to + done, from + done, 16);
        std::memcpy(to + size - 16, from + size - 16, 16);
    } else if (size > 4) {
        copy_ends<4>(to, from, size);
    } else if (size != 0) {
        copy_ends<1>(to, from, size);
        to[size / 2] = from[size / 2];
    }
}

/// Clears the row's presence bit, and tells whether the cell held a value.
ONTIC_INLINE bool take_presence(const ChunkColumn& column, std::uint32_t row) noexcept {
    if (!column.optional) return true;
    std::uint64_t& word = column.ref().word(row);
    const bool present = (word & ColumnRef::bit(row)) != 0;
    word &= ~ColumnRef::bit(row);
    return present;
}

/// Moves a cell and its presence bit to a different, vacant row of a column of the same type.
template <Cells Sort>
ONTIC_INLINE void transfer(const ChunkColumn& to, std::size_t to_row, const ChunkColumn& from,
                           std::size_t from_row) noexcept {
    const std::size_t size = from.size;
    std::byte* const target = to.data + size * to_row;
    std::byte* const source = from.data + size * from_row;
    bool present = true;
    if (Sort != Cells::plain && from.optional) {
        const auto row = static_cast<std::uint32_t>(to_row);
        present = take_presence(from, static_cast<std::uint32_t>(from_row));
        to.ref().word(row) |= std::uint64_t{present} << (row % rows_a_word);
    }
    if (Sort != Cells::any || from.inert) {
        copy_cell(target, source, size); // an absent cell's bytes do no harm, and a branch would
    } else if (present) {
        from.type->relocate(target, source);
    }
}

template <Cells Sort>
void swap_remove_any(EntityIndex& index, Entity gone, Chunk& chunk, std::size_t row) noexcept {
    swap_remove(
        index, gone, chunk, row, [&](Chunk& last, std::size_t last_row) ONTIC_INLINE_LAMBDA {
            const ChunkColumn* from = last.columns();
            for (const ChunkColumn* to = chunk.columns(); to->type != nullptr; ++to, ++from) {
                transfer<Sort>(*to, row, *from, last_row);
            }
        });
}

constexpr std::size_t round_up(std::size_t value, std::size_t step) noexcept {
    return (value + step - 1) / step * step;
}

constexpr std::size_t presence_bytes(std::uint32_t rows) noexcept {
    return round_up(rows, rows_a_word) / rows_a_word * sizeof(std::uint64_t);
}

/// The bytes below a column's cells: its presence words, or its blocks' ticks.
inline std::size_t bytes_below(const StoredType& type, bool optional, std::uint32_t rows) noexcept {
    return optional || type.info.stamps ? presence_bytes(rows) : 0;
}
inline std::size_t words_below(const ChunkColumn& column, std::uint32_t rows) noexcept {
    return bytes_below(*column.type, column.optional, rows);
}

/// A few ticks aren't worth a cache line of their own.
inline std::size_t alignment_of(const StoredType& type, std::uint32_t rows) noexcept {
    if (type.info.stamps && rows < rows_a_word) return sizeof(Tick);
    return std::max(column_alignment, type.info.alignment);
}

/// How many values the column has in a chunk of this size.
inline std::size_t count_cells(const ChunkColumn& column, std::uint32_t rows) noexcept {
    if (!column.optional) return rows;
    std::size_t count = 0;
    for (std::uint32_t row = 0; row < rows; row += rows_a_word)
        count += static_cast<std::size_t>(std::popcount(column.ref().word(row)));
    return count;
}

/// Whether chunks have a ChunkColumn for it.
inline bool is_stored(const Archetype::Column& column) noexcept {
    return column.type->info.size != 0 || (column.optional && !column.type->info.share);
}

/// Makes sure that the next `push_back` can't throw.
template <class T>
void reserve_one(std::pmr::vector<T>& vector) {
    if (vector.size() == vector.capacity())
        vector.reserve(std::max<std::size_t>(2 * vector.size(), 1));
}

/// `shrink_to_fit`, which libstdc++ makes do nothing where exceptions are off.
template <class T>
void fit(std::pmr::vector<T>& vector) {
    if (vector.size() != vector.capacity())
        std::pmr::vector<T>{vector, vector.get_allocator()}.swap(vector);
}

} // namespace ontic::detail
