#include "matching.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/core/detail/mix.hpp>
#include <ontic/world/detail/query_cache.hpp>
#include <ontic/world/world.hpp>

#include <algorithm>
#include <thread>
#include <utility>

namespace ontic::detail {

struct QueryCache::Entry {
    /// What tells one term from another. The library that the type is in may be gone.
    struct Key {
        const TypeInfo* type;
        Match match;
        Scopes scopes;
    };

    explicit Entry(std::pmr::memory_resource* memory) noexcept
        : keys(memory), types(memory), archetypes(memory), chunks(memory), tables(memory),
          columns(memory) {}

    void refresh(std::span<const QueryTerm> terms, const Catalog& catalog, const ValueSet& shares);

    std::uint64_t version = ~std::uint64_t{0};
    std::pmr::vector<Key> keys;
    std::pmr::vector<const StoredType*> types; ///< By term; null until the World meets the type.
    std::pmr::vector<const Archetype*> archetypes;
    std::pmr::vector<const Chunk*> chunks;
    std::pmr::vector<CachedTable> tables;
    std::pmr::vector<BlockColumn> columns; ///< For each chunk, one for each term.
    std::size_t archetypes_seen = 0;
    Entry* older = nullptr;
};

void QueryCache::Entry::refresh(std::span<const QueryTerm> terms, const Catalog& catalog,
                                const ValueSet& shares) {
    const std::size_t count = terms.size();
    types.clear();
    for (const QueryTerm& term : terms) types.push_back(ArchetypeMatcher::find_type(term, catalog));
    const ArchetypeMatcher matcher{terms, catalog, shares, types.data()};

    for (const auto all = catalog.archetypes(); archetypes_seen != all.size(); ++archetypes_seen) {
        if (matcher.accepts(*all[archetypes_seen])) archetypes.push_back(all[archetypes_seen]);
    }

    chunks.clear();
    columns.resize(count);
    for (const Archetype* archetype : archetypes) {
        for (const Pool* pool = &archetype->plain; pool != nullptr; pool = pool->next) {
            for (const Chunk* chunk = pool->first; chunk != nullptr; chunk = chunk->next) {
                BlockColumn* found = columns.data() + chunks.size() * count;
                if (chunk != pool->first) std::copy_n(found - count, count, found);
                if (!matcher.find_columns(*chunk, found, chunk != pool->first)) break;
                chunks.push_back(chunk);
                columns.resize(columns.size() + count);
            }
        }
    }

    // The columns have stopped moving.
    tables.resize(chunks.size());
    for (std::size_t i = 0; i != chunks.size(); ++i) {
        const BlockColumn* found = columns.data() + i * count;
        tables[i] = {chunks[i]->entities, found, &chunks[i]->size, matcher.plain(found)};
    }
}

QueryCache::QueryCache(std::pmr::memory_resource* memory) noexcept
    : index_(memory), constants_(memory), memory_(memory) {}

QueryCache::QueryCache(QueryCache&& other) noexcept
    : index_(std::move(other.index_)), constants_(std::move(other.constants_)),
      newest_(std::exchange(other.newest_, nullptr)), memory_(other.memory_) {}

QueryCache::~QueryCache() { clear(); }

void QueryCache::clear() noexcept {
    while (newest_ != nullptr) {
        std::pmr::polymorphic_allocator<>{memory_}.delete_object(
            std::exchange(newest_, newest_->older));
    }
    index_.reset();
    constants_.reset();
}

QueryCache::Entry& QueryCache::entry(std::span<const QueryTerm> terms) {
    std::uint64_t sum = 0;
    for (const QueryTerm& term : terms) {
        sum = sum * 31 + (term.type != nullptr ? term.type->signature : 0) +
              static_cast<unsigned>(term.match);
    }
    const std::uint64_t hash = mix(sum);
    const auto same = [](const Entry::Key& key, const QueryTerm& term) {
        return key.type == term.type && key.match == term.match && key.scopes == term.scopes;
    };
    // Sound, twice: the index holds nothing else.
    const HashTable::Entry* known = index_.find(hash, [&](const HashTable::Entry& other) {
        return std::ranges::equal(static_cast<Entry*>(other.value)->keys, terms, same);
    });
    if (known != nullptr) return *static_cast<Entry*>(known->value);

    std::pmr::vector<Entry::Key> keys{memory_};
    keys.reserve(terms.size());
    for (const QueryTerm& term : terms) keys.push_back({term.type, term.match, term.scopes});
    index_.reserve_one();
    auto* entry = std::pmr::polymorphic_allocator<>{memory_}.new_object<Entry>(memory_);
    entry->keys = std::move(keys);
    entry->older = std::exchange(newest_, entry);
    index_.insert(hash, nullptr, entry);
    return *entry;
}

/// Takes the lock, which is held for too short a time to be worth a mutex.
ONTIC_NOINLINE QueryCache::Entry& QueryCache::renew(std::span<const QueryTerm> terms,
                                                    std::uint64_t hash, const Catalog& catalog,
                                                    const ValueSet& shares, std::uint64_t version) {
    while (busy_.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
    const Guard unlock{[this] { busy_.store(false, std::memory_order_release); }};
    void* known = hash != 0 ? constants_.find_address(hash, terms.data()) : nullptr;
    Entry& cached = known != nullptr ? *static_cast<Entry*>(known) : entry(terms);
    if (known == nullptr && hash != 0) {
        constants_.reserve_one();
        constants_.insert(hash, terms.data(), &cached);
    }
    if (cached.version != version) {
        cached.refresh(terms, catalog, shares);
        cached.version = version;
    }
    return cached;
}

Matches QueryCache::matches(std::span<const QueryTerm> terms, std::uint64_t hash,
                            const Catalog& catalog, const ValueSet& shares, std::uint64_t version) {
    // Once a constant list has run, it takes a lookup and a comparison.
    if (hash != 0 && !busy_.exchange(true, std::memory_order_acquire)) [[likely]] {
        const HashTable::Entry* known = constants_.find(
            hash, [&](const HashTable::Entry& other) { return other.key == terms.data(); });
        const auto* cached = known != nullptr ? static_cast<const Entry*>(known->value) : nullptr;
        const bool current = cached != nullptr && cached->version == version;
        busy_.store(false, std::memory_order_release);
        if (current) return {cached->tables, cached->chunks.data()};
    }
    const Entry& cached = renew(terms, hash, catalog, shares, version);
    return {cached.tables, cached.chunks.data()};
}

Matches Storage::matches(std::span<const QueryTerm> terms, std::uint64_t hash) {
    const ValueSet& shares = ContextAccess::shares(context);
    return queries_.matches(terms, hash, catalog, shares, chunks.version() + shares.version());
}

} // namespace ontic::detail

ONTIC_FLATTEN std::span<const ontic::detail::CachedTable>
ontic::Adapter<ontic::World>::cached_tables(World& world, std::span<const QueryTerm> terms,
                                            std::uint64_t hash) {
    return detail::storage_of(world).matches(terms, hash).tables;
}
