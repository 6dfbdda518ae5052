#pragma once

#include <ontic/backend/adapter.hpp>
#include <ontic/core/hash_table.hpp>
#include <ontic/core/mix.hpp>
#include <ontic/world/catalog.hpp>
#include <ontic/world/layout.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>

namespace ontic::detail {

struct TermInfo {
    const TypeInfo* type;
    Match match;
};

/// The terms of one query. Its address and hash find its cached matches.
struct QueryLayout {
    std::span<const TermInfo> terms;
    std::uint64_t hash;
};

template <class... T>
inline constexpr std::array<TermInfo, sizeof...(T)> term_infos = {
    TermInfo{&type_info_of<typename T::Component>, T::match}...};

template <class... T>
inline constexpr QueryLayout query_layout = {
    term_infos<T...>,
    combine_all(signature_of<typename T::Component> + static_cast<unsigned>(T::match)...)};

/// The chunks that may hold a query's rows, in storage order; some may be empty.
struct Matches {
    const Chunk* const* chunks = nullptr;
    const ColumnRef* columns = nullptr; ///< For each chunk, one for each term.
    std::size_t count = 0;
};

/// Remembers each query's matches. An archetype is tested against a query once, and the flat list
/// of chunks is rebuilt only after a chunk has been made, moved or freed.
class QueryCache {
public:
    explicit QueryCache(std::pmr::memory_resource* memory) noexcept;
    QueryCache(QueryCache&& other) noexcept;
    QueryCache& operator=(QueryCache&&) = delete;
    ~QueryCache();

    /// Good until `chunk_version` changes. Several threads may ask at once. Throws what the
    /// allocator throws.
    Matches matches(const QueryLayout& layout, const Catalog& catalog, std::uint64_t chunk_version);

    void clear() noexcept;

private:
    struct Entry;

    Entry& entry(const QueryLayout& layout);

    HashTable index_;
    Entry* newest_ = nullptr;
    std::atomic<bool> busy_{false};
    std::pmr::memory_resource* memory_;
};

} // namespace ontic::detail
