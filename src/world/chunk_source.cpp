#include "horizon.hpp"
#include "matching.hpp"

#include <ontic/world/world.hpp>

#include <utility>

// A World's queries. Each chunk is one block, whose columns are read straight from the query cache.
// With `Changed` or `Added`, each stretch of news in it is a block.

namespace ontic {

namespace detail {

namespace {

/// What both sources have: the terms, and the rows that are news to them.
class WorldSource : public BlockSource {
protected:
    WorldSource(Storage& storage, const QueryRequest& request)
        : world_storage(&storage), terms(request.terms) {
        for (std::size_t i = 0; i != terms.size(); ++i) {
            if (terms[i].recent() && recent++ == 0) first_recent_ = i;
        }
        resolves_shares = true;
        if (request.reader != nullptr) {
            horizon_ = storage.news_since(terms, *request.reader);
        } else if (recent != 0) {
            horizon_ = storage.news_since_cleared(terms);
        }
    }

    /// Describes the first block from `row` up to `last`, and moves `row` past it.
    bool block_in(const CachedTable& table, std::size_t& row, std::size_t last,
                  QueryBlock& block) const noexcept {
        return recent != 0 ? news_in(table, row, last, block) : rows_in(table, row, last, block);
    }

    Storage* world_storage;
    std::span<const QueryTerm> terms;
    std::size_t recent = 0; ///< How many are `Changed` or `Added`.

private:
    static bool rows_in(const CachedTable& table, std::size_t& row, std::size_t last,
                        QueryBlock& block) noexcept {
        if (row >= last) return false;
        block = {table.ids, table.columns, std::exchange(row, last), last, table.plain};
        return true;
    }

    ONTIC_NOINLINE bool news_in(const CachedTable& table, std::size_t& row, std::size_t last,
                                QueryBlock& block) const noexcept {
        auto first = static_cast<std::uint32_t>(row);
        auto end = static_cast<std::uint32_t>(last);
        const auto stamps = [&](std::size_t place) {
            return Stamps{{static_cast<std::byte*>(table.columns[place].data), false}};
        };
        // Each term moves the start on, until all have agreed on one row.
        std::size_t term = first_recent_;
        for (std::size_t agreed = 0; agreed != recent; term = next_recent(term)) {
            const std::uint32_t news = horizon_.next_news(stamps(term), first, end);
            agreed = std::exchange(first, news) == news ? agreed + 1 : 1;
        }
        for (std::size_t i = 0; i != recent; ++i, term = next_recent(term))
            end = horizon_.end_of_news(stamps(term), first, end);
        row = first;
        return rows_in(table, row, end, block);
    }

    /// Goes round.
    [[nodiscard]] std::size_t next_recent(std::size_t term) const noexcept {
        if (recent == 1) return term;
        do {
            term = (term + 1) % terms.size();
        } while (!terms[term].recent());
        return term;
    }

    std::size_t first_recent_ = 0;
    Horizon horizon_;
};

class CachedChunks final : public WorldSource {
public:
    CachedChunks(Storage& storage, const QueryRequest& request)
        : WorldSource(storage, request), matches_(storage.matches(terms, request.hash)) {}

    bool next(QueryBlock& block, BlockColumn* /*room*/) override {
        if (recent != 0) return next_news(block);
        while (position_ != matches_.tables.size()) {
            const CachedTable& table = matches_.tables[position_++];
            if (*table.rows == 0) continue;
            block = {table.ids, table.columns, 0, *table.rows, table.plain};
            return true;
        }
        return false;
    }
    BlockSource* copy(std::pmr::memory_resource& memory) const override {
        return make_in<CachedChunks>(memory, *this);
    }

    void list_segments(std::vector<QuerySegment>& segments) override {
        world_storage->rank_chunks();
        for (const Chunk* chunk : std::span{matches_.chunks, matches_.tables.size()})
            segments.push_back({chunk->rank, chunk->size});
    }
    bool next_in(std::size_t segment, std::size_t& row, std::size_t last,
                 QueryBlock& block) const override {
        return block_in(matches_.tables[segment], row, last, block);
    }

private:
    ONTIC_NOINLINE bool next_news(QueryBlock& block) {
        for (; position_ != matches_.tables.size(); ++position_, row_ = 0) {
            if (next_in(position_, row_, *matches_.tables[position_].rows, block)) return true;
        }
        return false;
    }

    Matches matches_;
    std::size_t position_ = 0;
    std::size_t row_ = 0;
};

/// The chunks that a ChunkSearch finds.
class SearchedChunks final : public WorldSource {
public:
    SearchedChunks(Storage& storage, const QueryRequest& request, ChunkSearch search)
        : WorldSource(storage, request), search_(search) {}

    bool next(QueryBlock& block, BlockColumn* room) override {
        const ArchetypeMatcher matcher{terms, world_storage->catalog,
                                       ContextAccess::shares(world_storage->context)};
        while (chunk_ == nullptr || !block_in({chunk_->entities, room, &chunk_->size, plain_}, row_,
                                              chunk_->size, block)) {
            row_ = 0;
            chunk_ = search_.next(matcher, room);
            if (chunk_ == nullptr) return false;
            plain_ = matcher.plain(room);
        }
        return true;
    }
    BlockSource* copy(std::pmr::memory_resource& memory) const override {
        return make_in<SearchedChunks>(memory, *this);
    }

private:
    ChunkSearch search_;
    const Chunk* chunk_ = nullptr;
    bool plain_ = true;
    std::size_t row_ = 0;
};

/// A search that finds at least the pools whose nearest share is the wanted one.
ChunkSearch search_for(Storage& storage, const TypeInfo& info, const WantedShare& wanted) {
    // Any pool may get its value from a fallback, so one that is wanted too rules none out.
    const ValueSet& shares = ContextAccess::shares(storage.context);
    for (const ValueSet::Node* node = nullptr;
         (node = shares.next(info, every_scope, node)) != nullptr;) {
        if (wanted.same(node->value, wanted.value)) return ChunkSearch{storage.catalog};
    }
    const StoredType* type = storage.catalog.find_type(info);
    if (type == nullptr) return {};
    const IdentityHash hash = wanted.hash(wanted.value);
    if (!hash.may_miss(type->value_count, type->hash_misleads)) {
        const SharedValue* value = storage.pools.find(*type, wanted.value, hash);
        return value != nullptr ? ChunkSearch{*value} : ChunkSearch{};
    }
    // Values that are equal may have been stored apart.
    const SharedValue* only = nullptr;
    for (const SharedValue* value = type->newest_value; value != nullptr; value = value->older) {
        if (!wanted.same(value->data, wanted.value)) continue;
        if (std::exchange(only, value) != nullptr) return ChunkSearch{storage.catalog};
    }
    return only != nullptr ? ChunkSearch{*only} : ChunkSearch{};
}

} // namespace

} // namespace detail

BlockSource& Adapter<World>::open_blocks(World& world, const QueryRequest& request,
                                         std::pmr::memory_resource& memory) {
    detail::Storage& storage = detail::storage_of(world);
    if (request.wanted.empty() || request.wanted[0].hash == nullptr)
        return *make_in<detail::CachedChunks>(memory, storage, request);
    const QueryTerm& first = request.terms[request.terms.size() - request.wanted.size()];
    return *make_in<detail::SearchedChunks>(
        memory, storage, request, detail::search_for(storage, *first.type, request.wanted[0]));
}

bool Adapter<World>::knows_type(World& world, const detail::TypeInfo& type) noexcept {
    const detail::Catalog& catalog = detail::storage_of(world).catalog;
    return catalog.find_type(type) != nullptr || catalog.waiting_observers(type) != nullptr;
}

void Adapter<World>::mark_written(World& world, const detail::TypeInfo& type,
                                  std::span<const Entity> entities, std::uint64_t tick) noexcept {
    detail::Storage& storage = detail::storage_of(world);
    storage.announce_writes(*storage.catalog.find_type(type), entities, tick);
}

bool Adapter<World>::observed(World& world, const detail::TypeInfo& type) noexcept {
    const detail::StoredType* stored = detail::storage_of(world).catalog.find_type(type);
    return stored != nullptr && stored->observed(detail::Moment::changed);
}

RowDirectory Adapter<World>::directory(World& world, const detail::TypeInfo& type) noexcept {
    const detail::Storage& storage = detail::storage_of(world);
    const detail::StoredType* stored = storage.catalog.find_type(type);
    if (stored == nullptr || stored->info.size == 0 || stored->info.boxed) return {};
    return {&storage.index.records(), stored->listed};
}

} // namespace ontic
