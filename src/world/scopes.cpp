#include <ontic/world/world.hpp>

// A World's pools and archetypes, as the portable operations on shares see them.

namespace ontic::detail {

namespace {

const Pool* pool_holding(const Storage& storage, Entity entity) noexcept {
    const Location location = storage.index.locate(entity);
    return location ? storage.chunks.at(location).pool : nullptr;
}

} // namespace

PoolId WorldPools::pool_of(World& world, Entity entity) noexcept {
    const Pool* pool = pool_holding(storage_of(world), entity);
    return pool != nullptr ? pool->id : PoolId{};
}

ArchetypeId WorldPools::archetype_of(World& world, Entity entity) noexcept {
    const Pool* pool = pool_holding(storage_of(world), entity);
    return pool != nullptr ? pool->archetype->id : ArchetypeId{};
}

bool WorldPools::exists(World& world, OwnerId owner) noexcept {
    const Storage& storage = storage_of(world);
    return sort_of(owner) == OwnerSort::archetype ? storage.catalog.find_archetype(owner) != nullptr
                                                  : storage.find_pool(owner) != nullptr;
}

void WorldPools::pin(World& world, OwnerId owner) noexcept {
    if (Pool* pool = storage_of(world).find_pool(owner)) ++pool->pins;
}

void WorldPools::unpin(World& world, OwnerId owner) noexcept {
    if (Pool* pool = storage_of(world).find_pool(owner)) {
        --pool->pins;
        storage_of(world).reclaim(*pool);
    }
}

} // namespace ontic::detail
