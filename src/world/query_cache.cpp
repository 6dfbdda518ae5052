#include <ontic/core/detail/guard.hpp>
#include <ontic/world/detail/query_cache.hpp>

#include <algorithm>
#include <thread>
#include <utility>

namespace ontic::detail {

struct QueryCache::Entry {
    explicit Entry(std::pmr::memory_resource* memory) noexcept
        : types(memory), archetypes(memory), chunks(memory), columns(memory) {}

    void refresh(const QueryLayout& layout, const Catalog& catalog, const ValueSet& shares);

    std::uint64_t version = ~std::uint64_t{0};
    std::pmr::vector<const StoredType*> types; ///< By term; null until the World meets the type.
    std::pmr::vector<const Archetype*> archetypes;
    std::pmr::vector<const Chunk*> chunks;
    std::pmr::vector<ColumnRef> columns;
    std::size_t archetypes_seen = 0;
    Entry* older = nullptr;
};

void QueryCache::Entry::refresh(const QueryLayout& layout, const Catalog& catalog,
                                const ValueSet& shares) {
    const std::size_t terms = layout.terms.size();
    types.resize(terms);
    find_types(layout, catalog, types.data());
    const Matcher matcher{layout, types.data(), shares};

    for (const auto all = catalog.archetypes(); archetypes_seen != all.size(); ++archetypes_seen) {
        if (matcher.accepts(*all[archetypes_seen])) archetypes.push_back(all[archetypes_seen]);
    }

    chunks.clear();
    columns.resize(terms);
    for (const Archetype* archetype : archetypes) {
        for (const Pool* pool = &archetype->plain; pool != nullptr; pool = pool->next) {
            for (const Chunk* chunk = pool->first; chunk != nullptr; chunk = chunk->next) {
                ColumnRef* found = columns.data() + chunks.size() * terms;
                if (chunk != pool->first) std::copy_n(found - terms, terms, found);
                if (!matcher.find_columns(*chunk, found, chunk != pool->first)) break;
                chunks.push_back(chunk);
                columns.resize(columns.size() + terms);
            }
        }
    }
}

QueryCache::QueryCache(std::pmr::memory_resource* memory) noexcept
    : index_(memory), memory_(memory) {}

QueryCache::QueryCache(QueryCache&& other) noexcept
    : index_(std::move(other.index_)), newest_(std::exchange(other.newest_, nullptr)),
      memory_(other.memory_) {}

QueryCache::~QueryCache() { clear(); }

void QueryCache::clear() noexcept {
    while (newest_ != nullptr) {
        std::pmr::polymorphic_allocator<>{memory_}.delete_object(
            std::exchange(newest_, newest_->older));
    }
    index_.reset();
}

QueryCache::Entry& QueryCache::entry(const QueryLayout& layout) {
    if (void* known = index_.find_address(layout.hash, &layout)) return *static_cast<Entry*>(known);
    index_.reserve_one();
    auto* entry = std::pmr::polymorphic_allocator<>{memory_}.new_object<Entry>(memory_);
    entry->older = std::exchange(newest_, entry);
    index_.insert(layout.hash, &layout, entry);
    return *entry;
}

Matches QueryCache::matches(const QueryLayout& layout, const Catalog& catalog,
                            const ValueSet& shares, std::uint64_t version) {
    // Once a query has run, this is a lookup and a comparison: too short to be worth a mutex.
    while (busy_.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
    const Guard unlock{[this] { busy_.store(false, std::memory_order_release); }};
    Entry& cached = entry(layout);
    if (cached.version != version) {
        cached.refresh(layout, catalog, shares);
        cached.version = version;
    }
    return {cached.chunks.data(), cached.columns.data(), cached.chunks.size()};
}

} // namespace ontic::detail
