#pragma once

#include <ontic/backend/block_source.hpp>
#include <ontic/backend/detail/value_set.hpp>
#include <ontic/world/detail/catalog.hpp>
#include <ontic/world/detail/layout.hpp>

#include <span>

// Which chunks a query matches, and where its terms are in each.

namespace ontic::detail {

struct ArchetypeMatcher {
    /// Null until the World meets it. That of `Added` or `Changed` is the column of ticks.
    [[nodiscard]] static const StoredType* find_type(const QueryTerm& term,
                                                     const Catalog& catalog) noexcept;

    /// Whether any of its pools can match.
    [[nodiscard]] bool accepts(const Archetype& archetype) const noexcept;

    /// Writes a column for each term, and tells whether the chunk's pool matches. A share's column
    /// is the address of the nearest value; for a later chunk of the `same_pool`, it is left as it
    /// is.
    bool find_columns(const Chunk& chunk, BlockColumn* columns, bool same_pool) const noexcept;

    /// Whether a block with these columns is.
    [[nodiscard]] bool plain(const BlockColumn* columns) const noexcept;

    [[nodiscard]] const StoredType* type_of(std::size_t term) const noexcept {
        return types != nullptr ? types[term] : find_type(terms[term], catalog);
    }

    std::span<const QueryTerm> terms;
    const Catalog& catalog;
    const ValueSet& shares;
    const StoredType* const* types = nullptr; ///< By term, if they have been looked up.
};

/// Finds matching chunks without the cache, whose upkeep takes time in the number of pools.
class ChunkSearch {
public:
    /// Finds nothing.
    ChunkSearch() noexcept = default;
    /// Looks at the pools that have this value, oldest first.
    explicit ChunkSearch(const SharedValue& value) noexcept : member_(value.first) {}
    /// Looks at every pool.
    explicit ChunkSearch(const Catalog& catalog) noexcept : archetypes_(catalog.archetypes()) {}

    /// Null at the end. `columns` must keep what the previous call wrote.
    const Chunk* next(const ArchetypeMatcher& matcher, BlockColumn* columns) noexcept;

private:
    const Pool* next_pool() noexcept;

    const Membership* member_ = nullptr;
    std::span<Archetype* const> archetypes_;
    const Pool* pool_ = nullptr; ///< The next of the current archetype.
    const Chunk* chunk_ = nullptr;
};

} // namespace ontic::detail
