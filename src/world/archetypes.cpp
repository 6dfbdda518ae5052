#include "archetypes.hpp"

#include <algorithm>

namespace ontic::detail {

namespace {

bool has_any(const Chunk& chunk, ColumnRef column) noexcept {
    if (!column.optional()) return column && chunk.size != 0;
    for (std::uint32_t row = 0; row < chunk.size; row += rows_a_word) {
        if (column.word(row) != 0) return true;
    }
    return false;
}

} // namespace

void WorldArchetypes::for_each_block(void* world, const EntityVisitor& visit) {
    storage_at(world).for_each_chunk([&](const Chunk& chunk) {
        if (chunk.size != 0) visit({chunk.entities, chunk.size});
    });
}

Holding WorldArchetypes::holding(void* world, Entity entity, const TypeInfo& type) noexcept {
    const Storage& storage = storage_at(world);
    const StoredType* stored = storage.catalog.find_type(type);
    if (stored == nullptr) return Holding::none;
    const Location location = storage.index.locate(entity);
    const ColumnRef column = stored->column(location.chunk());
    if (!has_any(storage.chunks.at(location), column)) return Holding::none;
    if (column.optional()) return Holding::some;
    return stored->info.size == 0 || stored->info.boxed ? Holding::all : Holding::cells;
}

std::vector<PlaceColumn> WorldArchetypes::columns(void* world, OwnerId owner) {
    const Storage& storage = storage_at(world);
    const Pool& pool = sort_of(owner) == OwnerSort::archetype
                           ? storage.catalog.find_archetype(owner)->plain
                           : *storage.find_pool(owner);
    std::vector<PlaceColumn> found;
    for (const Archetype::Column& column : pool.archetype->columns) {
        if (column.type->info.stamps) continue;
        const SharedValue* value = pool.value_of(column.type);
        found.push_back({column.type->info.type, column.optional,
                         value != nullptr ? value->data : nullptr, nullptr,
                         column.type->info.label});
    }
    return found;
}

Result<OwnerId> WorldArchetypes::make_place(void* world, Scope scope,
                                            std::span<const PlaceColumn> columns) {
    Storage& storage = storage_at(world);
    const ChangeQueue::Hold hold{storage.lock};
    std::vector<SharedValue*> key;
    const Guard release{[&] {
        for (SharedValue* value : key) storage.pools.release(*value);
    }};
    OwnerId owner = OwnerId::none;
    const Result<void> made = catch_bad_alloc([&] {
        std::vector<PartInfo> parts;
        key.reserve(columns.size());
        for (const PlaceColumn& column : columns) {
            const ComponentInfo& info = *column.component->info;
            parts.push_back({&info, column.optional});
            if (column.value == nullptr) continue;
            key.push_back(&storage.pools.acquire(storage.catalog.type(info), column.value,
                                                 info.hash(column.value)));
        }
        Archetype& archetype = storage.catalog.archetype_of(parts);
        owner = scope == Scope::archetype ? owner_of(archetype.id)
                                          : owner_of(storage.pools.with(archetype, key).id);
        Pools<World>::pin(as<World>(world), owner);
    });
    if (!made) return made.error();
    return owner;
}

std::vector<ArchetypeContents> WorldArchetypes::list(void* world) {
    std::vector<ArchetypeContents> all;
    storage_at(world).for_each_pool([&](const Pool& pool) {
        if (&pool == &pool.archetype->plain) all.push_back({owner_of(pool.archetype->id), {}});
        PoolContents contents = {owner_of(pool.id), {}};
        for (const Chunk* chunk = pool.first; chunk != nullptr; chunk = chunk->next) {
            if (chunk->size != 0) contents.blocks.emplace_back(chunk->entities, chunk->size);
        }
        all.back().pools.push_back(std::move(contents));
    });
    return all;
}

} // namespace ontic::detail

namespace ontic {

void Adapter<World>::for_each_type(World& world, const detail::TypeVisitor& visit) {
    const detail::Storage& storage = detail::storage_of(world);
    std::vector<bool> seen(storage.catalog.types().size());
    storage.for_each_chunk([&](const detail::Chunk& chunk) {
        for (const auto [type, optional] : chunk.pool->archetype->columns) {
            if (type->info.stamps || seen[type->number()] ||
                !detail::has_any(chunk, type->column(chunk.id)))
                continue;
            seen[type->number()] = true;
            visit(*type->info.type, type->info.label);
        }
    });
}

} // namespace ontic
