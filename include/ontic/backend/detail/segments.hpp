#pragma once

#include <cstddef>
#include <cstdint>

// A query's rows by number, for splitting them among threads and for running several queries over
// one block of rows before the next.

namespace ontic::detail {

/// Rows that are numbered from 0. Some of them may not match.
struct Segment {
    /// Ranges of one segment that different threads visit start at multiples of this.
    static constexpr std::size_t step = 64;

    std::uint64_t rank; ///< In storage order. The same rows have the same rank in every query.
    std::size_t rows;
};

/// What a backend specialises if it can say that without visiting the rows, as World does. Its
/// `Rows<Terms...>` is made from the backend and the reader for `Changed`, is good while a query
/// runs, and has:
///
///     size(), at(i)                         the segments, in storage order
///     visit(i, first, last, take)           take(id, pointers...), where no row's call affects
///     another's visit_runs(i, first, last, take)      take(count, ids, pointers...)
template <class B>
struct Segments {
    static constexpr bool present = false;
};

} // namespace ontic::detail
