#pragma once

#include <ontic/backend/adapter.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/query/detail/rows.hpp>
#include <ontic/world/detail/cell.hpp>
#include <ontic/world/detail/horizon.hpp>
#include <ontic/world/detail/query_cache.hpp>
#include <ontic/world/detail/stamps.hpp>
#include <ontic/world/detail/storage.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

// Walks a query's matches.
//
// Where no term that decides the match is an optional column, a chunk is one counted loop over
// plain pointers, which the compiler can vectorise. Otherwise presence bits are combined for a
// batch of rows. A batch in which all match takes that same loop. Any other is first turned into a
// list of rows, without a branch for each, since such a branch is one that the processor can't
// predict.

namespace ontic::detail {

struct RowBatch {
    static constexpr std::uint32_t words = 4;
    static constexpr std::uint32_t rows = words * rows_a_word;

    /// Writes the positions of the bits of `matches` to `offsets`, in order, and counts them.
    std::size_t list() noexcept;

    std::uint64_t matches[words];
    std::uint8_t offsets[rows];
};

/// One chunk as a query sees it.
template <class Positions, class... Terms>
class ChunkView;

template <std::size_t... I, class... Terms>
class ChunkView<std::index_sequence<I...>, Terms...> {
public:
    ONTIC_INLINE ChunkView(const Chunk& chunk, [[maybe_unused]] const ColumnRef* columns) noexcept
        : entities_(chunk.entities), size_(chunk.size), columns_{columns[I]...} {}
    ONTIC_INLINE ChunkView(const Matches& matches, std::size_t position) noexcept
        : ChunkView(*matches.chunks[position], matches.columns + position * sizeof...(Terms)) {}

    [[nodiscard]] ONTIC_INLINE std::uint32_t size() const noexcept { return size_; }

    /// Leaves out the rows from `end` on.
    void cut(std::uint32_t end) noexcept { size_ = end; }

    /// Calls `take(entity, pointers...)` for the matching rows from `row` up to `end`. They are
    /// `Independent` if no call reaches, by any other way, what another is given to write.
    template <bool Independent = false, class Take>
    ONTIC_INLINE void visit(std::uint32_t row, std::uint32_t end, Take& take) const {
        const bool masked = has_mask();
        while (row < end) {
            std::uint32_t stop = end;
            if (masked) {
                const std::uint32_t start = row / RowBatch::rows * RowBatch::rows;
                stop = start + RowBatch::rows < end ? start + RowBatch::rows : end;
                RowBatch batch;
                if (!fill(batch, start, row, stop)) {
                    visit_listed(start, batch, take, columns_[I].data()...);
                    row = stop;
                    continue;
                }
            }
            if constexpr (Independent) {
                visit_independent(row, stop, take);
            } else {
                visit_all(row, stop, take, columns_[I].data()...);
            }
            row = stop;
        }
    }

    /// Visits all rows and gives true, if they are too few to be worth setting up vectors for.
    template <class Take>
    ONTIC_INLINE bool visit_if_few(Take& take) const {
        if (size_ >= 8 || has_mask()) return false;
        visit_all(0, size_, take, columns_[I].data()...);
        return true;
    }

    /// Calls `take(count, entities, pointers...)` for the first run at or after `row`, and moves
    /// `row` past it. False if there is none.
    template <class Take>
    ONTIC_INLINE bool take_run(std::uint32_t& row,
                               [[maybe_unused]] const HorizonFor<Terms...>& horizon,
                               Take& take) const {
        const bool masked = has_mask();
        for (std::uint32_t before = ~row; before != row;) {
            if (masked) row = skip(row, size_, [&](std::uint32_t at) { return matching(at); });
            before = row;
            if constexpr ((Terms::recent || ...))
                ((row = Terms::recent ? horizon.next_news(Stamps{columns_[I]}, row, size_) : row),
                 ...);
        }
        if (row >= size_) return false;
        const std::uint32_t first = row;
        std::uint32_t end = (apart<Terms> || ...) ? first + 1 : size_;
        // With presence bits too, runs are short, and the ticks are not to be read far ahead for
        // each.
        if ((Terms::recent || ...) && (columns_[I].optional() || ...) && end - first > rows_a_word)
            end = first + rows_a_word;
        if constexpr ((Terms::recent || ...))
            ((end = Terms::recent ? horizon.end_of_news(Stamps{columns_[I]}, first, end) : end),
             ...);
        row = end;
        if (masked || (varies<Terms>(columns_[I]) || ...)) {
            row = skip(first, end, [&](std::uint32_t at) {
                return (~matching(at) | ... | differing<Terms>(columns_[I], first, at));
            });
        }
        take(std::size_t{row - first}, entities_ + first,
             pointer<Terms>(columns_[I], columns_[I].data(), first)...);
        return true;
    }

private:
    template <class T>
    static constexpr bool decides = !T::uniform && (T::required || T::match == Match::without);
    /// Boxed components don't lie side by side.
    template <class T>
    static constexpr bool apart = T::fetched && !T::uniform && is_boxed<typename T::Component>;

    ONTIC_INLINE static std::uint64_t low_bits(std::uint32_t count) noexcept {
        return ~std::uint64_t{0} >> (rows_a_word - count);
    }

    [[nodiscard]] ONTIC_INLINE bool has_mask() const noexcept {
        return ((decides<Terms> && columns_[I].optional()) || ...);
    }

    /// A bit for `row` and for each later row of its word, set where the row matches.
    [[nodiscard]] ONTIC_INLINE std::uint64_t matching(std::uint32_t row) const noexcept {
        return (~std::uint64_t{0} & ... & accepted<Terms>(columns_[I], row)) >> (row % rows_a_word);
    }

    template <class T>
    ONTIC_INLINE static std::uint64_t accepted(ColumnRef column, std::uint32_t row) noexcept {
        if (!decides<T> || !column.optional()) return ~std::uint64_t{0};
        return T::required ? column.word(row) : ~column.word(row);
    }

    template <class T>
    ONTIC_INLINE static bool varies(ColumnRef column) noexcept {
        return T::match == Match::maybe && column.optional();
    }

    /// Like `matching`, set where a `maybe` term is present in only one of that row and `first`.
    template <class T>
    ONTIC_INLINE static std::uint64_t differing(ColumnRef column, std::uint32_t first,
                                                std::uint32_t row) noexcept {
        if (!varies<T>(column)) return 0;
        return (column.holds(first) ? ~column.word(row) : column.word(row)) >> (row % rows_a_word);
    }

    /// The first row at or after `row` whose bit is set, or `end`.
    template <class Bits>
    ONTIC_INLINE static std::uint32_t skip(std::uint32_t row, std::uint32_t end,
                                           Bits&& bits) noexcept {
        while (row < end) {
            const std::uint32_t left = rows_a_word - row % rows_a_word;
            if (const std::uint64_t found = bits(row) & low_bits(left)) {
                row += static_cast<std::uint32_t>(std::countr_zero(found));
                break;
            }
            row += left;
        }
        return row < end ? row : end;
    }

    template <class T>
    ONTIC_INLINE static typename T::Pointer pointer([[maybe_unused]] ColumnRef column,
                                                    [[maybe_unused]] std::byte* data,
                                                    [[maybe_unused]] std::size_t row) noexcept {
        if constexpr (!T::fetched) {
            return nullptr;
        } else if constexpr (T::uniform) {
            return reinterpret_cast<typename T::Pointer>(data); // Sound: see Matcher::find_columns.
        } else {
            if constexpr (T::match == Match::maybe) {
                if (!column.holds(static_cast<std::uint32_t>(row))) return nullptr;
            }
            return component_at<typename T::Component>(data, row);
        }
    }

    template <class Take>
    ONTIC_INLINE void visit_all(std::size_t row, std::size_t end, Take& take,
                                Repeat<I, std::byte*>... data) const {
        for (; row != end; ++row) take(entities_[row], pointer<Terms>(columns_[I], data, row)...);
    }

    /// With a count that it knows, and `__restrict`, the compiler vectorises even at -O2.
    template <class Take>
    ONTIC_INLINE void visit_blocks(std::size_t row, std::size_t end, Take& take,
                                   Repeat<I, std::byte*>... data) const {
        for (; end - row >= rows_a_word; row += rows_a_word) {
            for (std::size_t i = 0; i != rows_a_word; ++i)
                take(entities_[row + i], pointer<Terms>(columns_[I], data, row + i)...);
        }
        visit_all(row, end, take, data...);
    }

    /// The compiler would forget `__restrict` if these were inlined.
    template <class Take>
    ONTIC_NOINLINE ONTIC_FLATTEN static void
    visit_portably(const ChunkView view, std::size_t row, std::size_t end, Take take,
                   Repeat<I, std::byte* __restrict>... data) {
        view.visit_blocks(row, end, take, data...);
    }
#if ONTIC_CHOOSES_AVX2
    template <class Take>
    ONTIC_WIDE ONTIC_FLATTEN static void visit_with_avx2(const ChunkView view, std::size_t row,
                                                         std::size_t end, Take take,
                                                         Repeat<I, std::byte* __restrict>... data) {
        view.visit_blocks(row, end, take, data...);
    }
#endif

    template <class Take>
    ONTIC_INLINE void visit_independent(std::size_t row, std::size_t end, Take& take) const {
#if ONTIC_CHOOSES_AVX2
        if (ONTIC_HAS_WIDE_VECTORS)
            return visit_with_avx2(*this, row, end, take, columns_[I].data()...);
#endif
        visit_portably(*this, row, end, take, columns_[I].data()...);
    }

    template <class Take>
    ONTIC_INLINE void visit_listed(std::size_t start, RowBatch& batch, Take& take,
                                   Repeat<I, std::byte*>... data) const {
        for (std::size_t i = 0, count = batch.list(); i != count; ++i) {
            const std::size_t row = start + batch.offsets[i];
            take(entities_[row], pointer<Terms>(columns_[I], data, row)...);
        }
    }

    /// Marks the matching rows from `row` up to `stop` in the batch that begins at `start`, and
    /// tells whether that is all of them.
    ONTIC_INLINE bool fill(RowBatch& batch, std::uint32_t start, std::uint32_t row,
                           std::uint32_t stop) const noexcept {
        bool all = true;
        for (std::uint64_t& word : batch.matches) word = 0;
        while (row < stop) {
            const std::uint32_t left = rows_a_word - row % rows_a_word;
            const std::uint64_t wanted = low_bits(stop - row < left ? stop - row : left);
            const std::uint64_t found = matching(row) & wanted;
            batch.matches[(row - start) / rows_a_word] = found << (row % rows_a_word);
            all = all && found == wanted;
            row += left;
        }
        return all;
    }

    const Entity* entities_;
    std::uint32_t size_;
    ColumnRef columns_[sizeof...(Terms) + 1];
};

/// What `Changed` and `Added` match: the news since the reader was last used, which moves it on, or
/// without one since `clear_changes`.
template <class... Terms>
ONTIC_INLINE HorizonFor<Terms...> find_horizon([[maybe_unused]] Storage& storage,
                                               [[maybe_unused]] ChangeReader* reader) {
    if constexpr ((Terms::recent || ...)) {
        return reader != nullptr ? storage.news_since(query_layout<Terms...>, *reader)
                                 : storage.news_since_cleared(query_layout<Terms...>);
    } else {
        if (reader != nullptr) storage.news_since(query_layout<Terms...>, *reader);
        return {};
    }
}

/// A query's rows in one Storage, which must stay locked while this is used. It is also the World's
/// cursor.
template <class... Terms>
class Walk {
    using View = ChunkView<std::index_sequence_for<Terms...>, Terms...>;

public:
    Walk() noexcept = default;
    ONTIC_INLINE explicit Walk(Storage& storage, ChangeReader* reader = nullptr)
        : matches_(storage.matches(query_layout<Terms...>)),
          horizon_(find_horizon<Terms...>(storage, reader)) {}

    template <class Take>
    ONTIC_INLINE void visit(Take& take) const {
        const Matches matches = matches_;
        for (std::size_t i = 0; i != matches.count; ++i) {
            const View view{matches, i};
            if constexpr (is_detached<Take>) {
                if (view.visit_if_few(take)) continue;
                if (ONTIC_HAS_WIDE_VECTORS) {
                    visit_wide(*matches.chunks[i], matches.columns + i * sizeof...(Terms), take);
                    continue;
                }
            }
            view.visit(0, view.size(), take);
        }
    }

    template <class Take>
    ONTIC_INLINE bool next(Take&& take) {
        for (; chunk_ != matches_.count; ++chunk_, row_ = 0) {
            if (View{matches_, chunk_}.take_run(row_, horizon_, take)) return true;
        }
        return false;
    }

private:
    /// The compiler tests for overlap itself, so this is still exactly the plain loop.
    template <class Take>
    ONTIC_WIDE static void visit_wide(const Chunk& chunk, const ColumnRef* columns, Take& take) {
        Take local = take; // No write to a component can reach this one.
        View{chunk, columns}.visit(0, chunk.size, local);
        std::memcpy(static_cast<void*>(&take), &local, sizeof take); // for `mutable` members
    }

    Matches matches_;
    HorizonFor<Terms...> horizon_;
    std::size_t chunk_ = 0;
    std::uint32_t row_ = 0;
};

/// A cursor over the chunks that a ChunkSearch finds.
template <class... Terms>
class SearchWalk {
    using View = ChunkView<std::index_sequence_for<Terms...>, Terms...>;

public:
    SearchWalk() noexcept = default;
    SearchWalk(Storage& storage, ChunkSearch search)
        : shares_(&ContextAccess::shares(storage.context)), search_(search),
          horizon_(find_horizon<Terms...>(storage, nullptr)) {
        find_types(query_layout<Terms...>, storage.catalog, types_);
    }

    template <class Take>
    ONTIC_INLINE bool next(Take&& take) {
        while (chunk_ == nullptr || !View{*chunk_, columns_}.take_run(row_, horizon_, take)) {
            row_ = 0;
            chunk_ = search_.next({query_layout<Terms...>, types_, *shares_}, columns_);
            if (chunk_ == nullptr) return false;
        }
        return true;
    }

private:
    const ValueSet* shares_ = nullptr;
    ChunkSearch search_;
    HorizonFor<Terms...> horizon_;
    const Chunk* chunk_ = nullptr;
    std::uint32_t row_ = 0;
    const StoredType* types_[sizeof...(Terms)] = {};
    ColumnRef columns_[sizeof...(Terms)];
};

} // namespace ontic::detail
