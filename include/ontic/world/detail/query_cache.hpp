#pragma once

#include <ontic/backend/block_source.hpp>
#include <ontic/backend/detail/cached_table.hpp>
#include <ontic/backend/detail/value_set.hpp>
#include <ontic/core/detail/hash_table.hpp>
#include <ontic/world/detail/catalog.hpp>
#include <ontic/world/detail/layout.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>

namespace ontic::detail {

/// The chunks that may hold a query's rows, in storage order; some may be empty.
struct Matches {
    std::span<const CachedTable> tables;
    const Chunk* const* chunks = nullptr; ///< One for each table.
};

/// Remembers each query's matches. An archetype is tested against a query once, and the flat list
/// of chunks is rebuilt only after a chunk, or a share above the entities, has been made, moved or
/// freed.
class QueryCache {
public:
    explicit QueryCache(std::pmr::memory_resource* memory) noexcept;
    QueryCache(QueryCache&& other) noexcept;
    QueryCache& operator=(QueryCache&&) = delete;
    ~QueryCache();

    /// Good until `version` changes. Several threads may ask at once. Throws what the
    /// allocator throws. For `hash`, see QueryRequest.
    Matches matches(std::span<const QueryTerm> terms, std::uint64_t hash, const Catalog& catalog,
                    const ValueSet& shares, std::uint64_t version);

    void clear() noexcept;

private:
    struct Entry;

    Entry& entry(std::span<const QueryTerm> terms);
    Entry& renew(std::span<const QueryTerm> terms, std::uint64_t hash, const Catalog& catalog,
                 const ValueSet& shares, std::uint64_t version);

    HashTable index_;     ///< By the terms' contents.
    HashTable constants_; ///< The same entries, by the terms' address.
    Entry* newest_ = nullptr;
    std::atomic<bool> busy_{false};
    std::pmr::memory_resource* memory_;
};

} // namespace ontic::detail
