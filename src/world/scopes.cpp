#include <ontic/world/world.hpp>

// A World's pools and archetypes, as the portable operations on shares see them.

namespace ontic::detail {

namespace {

const Pool* pool_holding(const Storage& storage, Entity entity) noexcept {
    const Location location = storage.index.locate(entity);
    return location ? storage.chunks.at(location).pool : nullptr;
}

} // namespace

PoolId Pools<World>::pool_of(World& world, Entity entity) noexcept {
    const Pool* pool = pool_holding(storage_of(world), entity);
    return pool != nullptr ? pool->id : PoolId{};
}

ArchetypeId Pools<World>::archetype_of(World& world, Entity entity) noexcept {
    const Pool* pool = pool_holding(storage_of(world), entity);
    return pool != nullptr ? pool->archetype->id : ArchetypeId{};
}

bool Pools<World>::exists(World& world, OwnerId owner) noexcept {
    const Storage& storage = storage_of(world);
    return sort_of(owner) == OwnerSort::archetype ? storage.catalog.find_archetype(owner) != nullptr
                                                  : storage.find_pool(owner) != nullptr;
}

void Pools<World>::pin(World& world, OwnerId owner) noexcept {
    if (Pool* pool = storage_of(world).find_pool(owner)) ++pool->pins;
}

void Pools<World>::unpin(World& world, OwnerId owner) noexcept {
    if (Pool* pool = storage_of(world).find_pool(owner)) {
        --pool->pins;
        storage_of(world).reclaim(*pool);
    }
}

ChunkSearch Pools<World>::search(World& world, const ComponentInfo& info, const void* wanted,
                                 IdentityHash hash) {
    Storage& storage = storage_of(world);
    // Any pool may get its value from a fallback, so one that is wanted too rules none out.
    const ValueSet& shares = ContextAccess::shares(storage.context);
    for (const ValueSet::Node* node = nullptr;
         (node = shares.next(*info.type, every_scope, node)) != nullptr;) {
        if (info.same(node->value, wanted)) return ChunkSearch{storage.catalog};
    }
    const StoredType* type = storage.catalog.find_type(*info.type);
    if (type == nullptr) return {};
    if (!hash.may_miss(type->value_count, type->hash_misleads)) {
        const SharedValue* value = storage.pools.find(*type, wanted, hash);
        return value != nullptr ? ChunkSearch{*value} : ChunkSearch{};
    }
    // Values that are equal may have been stored apart.
    const SharedValue* only = nullptr;
    for (const SharedValue* value = type->newest_value; value != nullptr; value = value->older) {
        if (!info.same(value->data, wanted)) continue;
        if (std::exchange(only, value) != nullptr) return ChunkSearch{storage.catalog};
    }
    return only != nullptr ? ChunkSearch{*only} : ChunkSearch{};
}

} // namespace ontic::detail
