#pragma once

#include <ontic/backend/adapter.hpp>
#include <ontic/backend/detail/value_set.hpp>
#include <ontic/core/detail/mix.hpp>
#include <ontic/world/detail/catalog.hpp>
#include <ontic/world/detail/layout.hpp>

#include <array>
#include <cstdint>
#include <span>

// Which chunks a query matches, and where its terms are in each.

namespace ontic::detail {

struct TermInfo {
    const TypeInfo* type;
    Match match;
    Scopes scopes;
};

/// The terms of one query. Its address and hash find its cached matches.
struct QueryLayout {
    std::span<const TermInfo> terms;
    std::uint64_t hash;
};

template <class... T>
inline constexpr std::array<TermInfo, sizeof...(T)> term_infos = {
    TermInfo{&type_info_of<typename T::Component>, T::match, T::scopes}...};

template <class... T>
inline constexpr QueryLayout query_layout = {
    term_infos<T...>,
    combine_all(signature_of<typename T::Component> + static_cast<unsigned>(T::match)...)};

/// Writes each term's type, which is null until the World meets it. That of `Added` or `Changed` is
/// the column of ticks.
void find_types(const QueryLayout& layout, const Catalog& catalog,
                const StoredType** types) noexcept;

struct Matcher {
    /// Whether any of its pools can match.
    [[nodiscard]] bool accepts(const Archetype& archetype) const noexcept;

    /// Writes a column for each term, and tells whether the chunk's pool matches. A share's column
    /// is the address of the nearest value; for a later chunk of the `same_pool`, it is left as it
    /// is.
    bool find_columns(const Chunk& chunk, ColumnRef* columns, bool same_pool) const noexcept;

    const QueryLayout& layout;
    const StoredType* const* types;
    const ValueSet& shares;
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
    const Chunk* next(const Matcher& matcher, ColumnRef* columns) noexcept;

private:
    const Pool* next_pool() noexcept;

    const Membership* member_ = nullptr;
    std::span<Archetype* const> archetypes_;
    const Pool* pool_ = nullptr; ///< The next of the current archetype.
    const Chunk* chunk_ = nullptr;
};

} // namespace ontic::detail
