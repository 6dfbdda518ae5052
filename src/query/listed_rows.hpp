#pragma once

#include <ontic/query/detail/cursor.hpp>

#include <algorithm>
#include <bit>
#include <span>

// Cuts a table by its presence bits, for a loop that takes lists of rows. That needs no state but
// the next row, so a piece of a split system does it without a Cursor.

namespace ontic::detail {

inline constexpr std::size_t word_rows = 64;
inline constexpr std::uint64_t all_rows = ~std::uint64_t{0};

/// Whether the column's values are anything but an array, or one share for all rows.
ONTIC_INLINE bool lies_apart(const QueryTerm& term, const BlockColumn& column) noexcept {
    return (column.boxed || (term.scopes != 0 && column.stride != 0)) && term.fetched() &&
           column.data != nullptr;
}

/// The first row from `row`, which begins a word, that doesn't match; or `last`. No term that may
/// be absent has presence bits.
std::size_t end_of_matches(std::span<const QueryTerm> terms, const BlockColumn* columns,
                           std::size_t row, std::size_t last) noexcept;

/// Gives `block`, which has the table's ids and columns, the rows from `row` to the end of a span,
/// or to `last`. Where all match and none lies `apart`, it is plain, for as far as that goes on.
/// False if none matches.
ONTIC_INLINE bool take_listed(std::span<const QueryTerm> terms, std::size_t row, std::size_t last,
                              bool apart, RowBlock& block) noexcept {
    block.first = row;
    const std::size_t start = block.start();
    const std::size_t stop = std::min(start + RowBlock::span, last);
    const std::size_t low = (row - start) / word_rows;
    const std::size_t high = (stop - 1 - start) / word_rows;

    std::uint64_t* const matches = block.matches;
    for (std::size_t word = 0; word != std::size(block.matches); ++word)
        matches[word] = word - low <= high - low ? all_rows : 0;
    matches[low] = all_rows << row % word_rows;
    matches[high] &= all_rows >> (word_rows - 1 - (stop - 1) % word_rows);

    std::uint64_t unlike = apart ? all_rows : 0;
    const BlockColumn* column = block.columns;
    for (const QueryTerm& term : terms) {
        const std::uint64_t* const presence = column++->presence;
        if (presence == nullptr) continue;
        if (term.match == Match::maybe) {
            unlike = all_rows;
            continue;
        }
        const std::uint64_t flip = term.match == Match::without ? 0 : all_rows;
        for (std::size_t word = low; word <= high; ++word) {
            const std::uint64_t lost =
                matches[word] & (*(presence - start / word_rows - word) ^ flip);
            matches[word] ^= lost;
            unlike |= lost;
        }
    }
    block.plain = unlike == 0;
    block.last =
        block.plain && stop != last ? end_of_matches(terms, block.columns, stop, last) : stop;
    return (matches[0] | matches[1] | matches[2] | matches[3]) != 0;
}

} // namespace ontic::detail
