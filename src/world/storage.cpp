#include "snapshot_list.hpp"

#include <ontic/core/check.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/world/detail/storage.hpp>

#include <utility>

// Storage's lifetime, handles and capacity. rows.cpp has the changes that move rows.

namespace ontic::detail {

namespace {

Storage& idle(Storage& storage) {
    ONTIC_CHECK(!storage.lock.held(), "ontic: a World was moved or destroyed while a query was "
                                      "running on it; let the query's iterators end first");
    return storage;
}

} // namespace

Error died_meanwhile(Entity entity) noexcept {
    return Error::join(ErrorCode::dead_entity,
                       {EntityText{entity}.view(), " was destroyed meanwhile"});
}

Storage::Storage(std::pmr::memory_resource* resource, HandleLimits limits) noexcept
    : memory(resource), index(resource, limits), catalog(resource), pools(resource),
      chunks(resource), context(resource), lock(resource, &ContextAccess::skipped(context)),
      queries_(resource) {}

Storage::Storage(Storage&& other) noexcept
    : memory(idle(other).memory), index(std::move(other.index)), catalog(std::move(other.catalog)),
      pools(std::move(other.pools)), chunks(std::move(other.chunks)),
      context(std::move(other.context)),
      lock(std::move(other.lock), &ContextAccess::skipped(context)),
      cleared(std::move(other.cleared)), snapshots(std::move(other.snapshots)),
      restore_scratch(std::move(other.restore_scratch)), clock_(other.now()),
      last_enabled_(other.last_enabled_),
      has_readers_(other.has_readers_.load(std::memory_order_relaxed)), notices_(other.notices_),
      queries_(std::move(other.queries_)) {}

Storage::~Storage() {
    // Destructors may call back. Entities go first, while resources are still there, and whatever
    // any of them queues is dropped.
    const ChangeQueue::Hold hold{idle(*this).lock};
    world = nullptr;
    catalog.forget_observers();
    for_each_pool([&](Pool& pool) {
        if (pool.archetype->cells != Cells::any) return;
        pool.pins = 1;
        destroy_last(pool, ~std::size_t{0});
        pool.pins = 0;
        reclaim(pool);
    });
    lock.release();
    ContextAccess::clear(context);
    lock.release();
}

Result<SpawnSite*> Storage::prepare_spawn(const SpawnLayout& layout, std::size_t count,
                                          std::size_t handles) {
    SpawnSite* site = nullptr;
    Result<void> ready = index.reserve(handles);
    if (ready) ready = catch_bad_alloc([&] { site = &catalog.site(layout); });
    if (ready) ready = chunks.reserve(*site->pool, layout.keyed ? 0 : count);
    // Growing a chunk moves components, and a move constructor may have reserved handles.
    if (ready) ready = index.reserve(handles);
    if (!ready) return std::move(ready).error();
    return site;
}

void Storage::reclaim(Pool& pool) noexcept {
    if (pool.key.empty() || !pool.empty() || pool.pins != 0) return;
    static_cast<void>(chunks.shrink_to_fit(pool)); // with no rows, it only frees
    pools.free(pool);
}

Pool* Storage::find_pool(OwnerId owner) const noexcept {
    if (sort_of(owner) != OwnerSort::plain_pool) return pools.find(owner);
    Archetype* archetype = catalog.find_archetype(owner);
    return archetype != nullptr ? &archetype->plain : nullptr;
}

Result<Entity> Storage::reserve_handle() {
    if (auto room = index.reserve(1); !room) return std::move(room).error();
    ++reserved_;
    return index.acquire(EntityIndex::reserved);
}

void Storage::abandon(Entity entity) noexcept {
    if (index.is_reserved(entity)) {
        index.release(entity);
        --reserved_;
    } else if (index.locate(entity)) {
        destroy(entity);
    }
}

void Storage::rank_chunks() noexcept {
    if (std::exchange(ranked_, chunks.version()) == chunks.version()) return;
    std::uint32_t next = 0;
    for_each_chunk([&](Chunk& chunk) { chunk.rank = next++; });
}

void Storage::order_changed() noexcept {
    queries_.clear();
    chunks.note_change();
}

} // namespace ontic::detail
