#include "cells.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/world/detail/storage.hpp>

#include <algorithm>
#include <bit>

// Giving back the memory that entities have left behind.
//
// An archetype that is freed loses its place in the order of iteration. So when that happens
// depends only on the list of archetypes, and on which have entities or shares: a World that is
// restored or loaded has the same, and does the same from then on. Capacity decides no order, and
// is trimmed by a count of bytes.

namespace ontic::detail {

namespace {

/// So many of the first archetypes are never freed. Most games have no others.
constexpr std::size_t lasting_archetypes = 256;
/// So many more may be unused at any time, or else half as many as are in use.
constexpr std::size_t spare_archetypes = 4096;

/// Chunks may take this much, and this many times what their rows need, before they are trimmed.
constexpr std::size_t spare_bytes = std::size_t{16} << 20U;
constexpr std::size_t spare_factor = 4;

struct Usage {
    std::size_t bytes = 0;
    std::size_t needed = 0;

    void add(const Pool& pool) noexcept {
        for (const Chunk* chunk = pool.first; chunk != nullptr; chunk = chunk->next) {
            bytes += chunk->bytes;
            needed += chunk->bytes / chunk->capacity * chunk->size;
        }
    }
};

} // namespace

std::size_t Storage::mark_unused(std::size_t first) noexcept {
    const auto all = catalog.archetypes();
    for (std::size_t place = 0; place != all.size(); ++place) {
        const Pool& plain = all[place]->plain;
        all[place]->marked = place >= first && plain.empty() && plain.next == nullptr;
    }
    const ValueSet& shares = ContextAccess::shares(context);
    for (const ValueSet::Node* node = shares.newest(); node != nullptr; node = node->older) {
        const OwnerSort sort = sort_of(node->owner);
        if (sort != OwnerSort::archetype && sort != OwnerSort::plain_pool) continue;
        if (Archetype* owner = catalog.find_archetype(node->owner)) owner->marked = false;
    }
    return static_cast<std::size_t>(std::ranges::count(all, true, &Archetype::marked));
}

void Storage::free_marked() noexcept {
    for (Archetype* archetype : catalog.archetypes()) {
        // With no rows, it only frees.
        if (archetype->marked) static_cast<void>(chunks.shrink_to_fit(archetype->plain));
    }
    catalog.free_marked();
    order_changed();
}

void Storage::limit_archetypes() noexcept {
    const std::size_t count = catalog.archetypes().size();
    // Looking only at every so many keeps the time for each new archetype constant.
    if (count <= spare_archetypes || count % (std::bit_floor(count) / 8) != 0) return;
    if (catalog.keepers != 0) return;
    const std::size_t unused = mark_unused(lasting_archetypes);
    if (unused > std::max(spare_archetypes, (count - unused) / 2)) return free_marked();
    // Their chunks needn't wait, and each takes a place in every type's list of columns.
    for (Archetype* archetype : catalog.archetypes()) {
        if (archetype->marked && !archetype->reserved)
            static_cast<void>(chunks.shrink_to_fit(archetype->plain));
    }
}

void Storage::limit_capacity() noexcept {
    if (grown_by_moves_ < chunks.bytes() / 4 + spare_bytes / 4) return;
    grown_by_moves_ = 0;
    Usage total;
    for_each_pool([&](const Pool& pool) {
        if (!pool.archetype->reserved) total.add(pool);
    });
    if (total.bytes <= spare_bytes + spare_factor * total.needed) return;
    for_each_pool([&](Pool& pool) {
        Usage own;
        own.add(pool);
        // Without memory for a smaller chunk, the large one stays.
        if (!pool.archetype->reserved && own.bytes > 2 * own.needed + own.bytes / 4)
            static_cast<void>(chunks.shrink_to_fit(pool));
    });
}

void Storage::reorder(std::span<Archetype* const> order) noexcept {
    catalog.put_first(order);
    mark_unused(order.size());
    free_marked();
}

Result<void> Storage::shrink_to_fit() {
    queries_.clear();
    restore_scratch.reset();
    if (lock.empty()) lock.release();
    const ChangeQueue::Hold hold{lock};
    if (catalog.keepers == 0 && mark_unused(lasting_archetypes) != 0) free_marked();
    Result<void> outcome = index.shrink_to_fit();
    for_each_pool([&](Pool& pool) {
        pool.archetype->reserved = false;
        if (auto shrunk = chunks.shrink_to_fit(pool); !shrunk) outcome = std::move(shrunk);
    });
    const Result<void> tables = catch_bad_alloc([&] {
        chunks.close_up_ids(index);
        catalog.shrink_to_fit();
        pools.shrink_to_fit();
        ContextAccess::shares(context).shrink_to_fit();
    });
    return outcome ? tables : outcome;
}

} // namespace ontic::detail
