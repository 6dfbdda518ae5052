#pragma once

#include <ontic/core/detail/config.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/world/detail/cell.hpp>
#include <ontic/world/detail/entity_index.hpp>
#include <ontic/world/detail/layout.hpp>

#include <array>
#include <cstddef>
#include <cstring>
#include <utility>

// Closing the gap that a row leaves, with its pool's last row.
//
// Destroying an entity is a few cache misses, and the fewer instructions lie between them, the more
// of them overlap. So a kind of plain components brings a SwapRemover with its cell sizes built in.
// Columns are ordered by size, so the sorted sizes are all that it has to know.

namespace ontic::detail {

/// The chunk with the pool's last row. Precondition: there is one.
ONTIC_INLINE Chunk& last_chunk(Pool& pool) noexcept {
    if (pool.tail->size == 0) [[unlikely]] {
        pool.tail = pool.tail->previous;
    }
    return *pool.tail;
}

/// Fills `row`, which `gone` has left. `move_cells(last_chunk, last_row)` brings the cells.
template <class MoveCells>
ONTIC_INLINE void swap_remove(EntityIndex& index, Entity gone, Chunk& chunk, std::size_t row,
                              MoveCells&& move_cells) noexcept {
    Chunk& last = last_chunk(*chunk.pool);
    const std::size_t last_row = --last.size;
    const Entity moved = last.entities[last_row];
    if (moved == gone) [[unlikely]] {
        return index.restart_if_empty();
    }
    chunk.entities[row] = moved;
    index.relocate(moved, {chunk.id, static_cast<std::uint32_t>(row)});
    move_cells(last, last_row);
}

template <std::size_t... Size>
void swap_remove_sized(EntityIndex& index, Entity gone, Chunk& chunk, std::size_t row) noexcept {
    swap_remove(index, gone, chunk, row,
                [&]([[maybe_unused]] Chunk& last, [[maybe_unused]] std::size_t last_row)
                    ONTIC_INLINE_LAMBDA {
                        [[maybe_unused]] std::size_t i = 0;
                        ((std::memcpy(chunk.columns()[i].data + row * Size,
                                      last.columns()[i].data + last_row * Size, Size),
                          ++i),
                         ...);
                    });
}

template <class... C>
inline constexpr std::array<std::size_t, sizeof...(C)> sorted_sizes = [] {
    std::array<std::size_t, sizeof...(C)> sizes = {sizeof(C)...};
    for (std::size_t next = 1; next < sizes.size(); ++next) {
        for (std::size_t i = next; i != 0 && sizes[i] < sizes[i - 1]; --i)
            std::swap(sizes[i], sizes[i - 1]);
    }
    return sizes;
}();

/// The SwapRemover for an archetype of exactly these parts, or null if they aren't all plain.
template <class... Part>
constexpr SwapRemover swap_remover() noexcept {
    if constexpr (((is_inert<Part> && !is_optional<Part> && !is_tracked<Part>) && ...)) {
        using Stored = Concat<ListIf<!is_tag<Part>, Part>...>;
        return
            []<class... C, std::size_t... I>(List<C...>, std::index_sequence<I...>) -> SwapRemover {
                return &swap_remove_sized<sorted_sizes<C...>[I]...>;
            }(Stored{}, std::make_index_sequence<Stored::size>{});
    } else {
        return nullptr;
    }
}

} // namespace ontic::detail
