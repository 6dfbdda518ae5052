#include <ontic/world/world.hpp>

#include <algorithm>
#include <cstring>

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

void Blocks<World>::for_each(World& world, const void* context,
                             void (*visit)(const void*, std::span<const Entity>)) {
    storage_of(world).for_each_chunk([&](const Chunk& chunk) {
        if (chunk.size != 0) visit(context, {chunk.entities, chunk.size});
    });
}

Holding Blocks<World>::holding(World& world, Entity entity, const TypeInfo& type) noexcept {
    const Storage& storage = storage_of(world);
    const StoredType* stored = storage.catalog.find_type(type);
    if (stored == nullptr) return Holding::none;
    const Location location = storage.index.locate(entity);
    const ColumnRef column = stored->column(location.chunk());
    if (!has_any(storage.chunks.at(location), column)) return Holding::none;
    if (column.optional()) return Holding::some;
    return stored->info.size == 0 || stored->info.boxed ? Holding::all : Holding::cells;
}

std::vector<PlaceColumn> Blocks<World>::columns(World& world, OwnerId owner) {
    const Storage& storage = storage_of(world);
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

Result<OwnerId> Blocks<World>::make_place(World& world, Scope scope,
                                          std::span<const PlaceColumn> columns) {
    Storage& storage = storage_of(world);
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
            const auto& how = *static_cast<const Recipe*>(column.recipe); // Sound: see PlaceColumn.
            parts.push_back({how.info, column.optional});
            if (column.value == nullptr) continue;
            key.push_back(&storage.pools.acquire(storage.catalog.type(*how.info), column.value,
                                                 how.hash(column.value)));
        }
        Archetype& archetype = storage.catalog.archetype_of(parts);
        owner = scope == Scope::archetype ? owner_of(archetype.id)
                                          : owner_of(storage.pools.with(archetype, key).id);
        Pools<World>::pin(world, owner);
    });
    if (!made) return made.error();
    return owner;
}

Result<bool> Blocks<World>::append(World& world, const void* layout,
                                   std::span<const RawColumn> columns, std::span<Entity> made) {
    Storage& storage = storage_of(world);
    const ChangeQueue::Hold hold{storage.lock};
    // Sound: it is what `layout` gave.
    const Result<SpawnSite*> site =
        storage.prepare_spawn(*static_cast<const SpawnLayout*>(layout), made.size(), made.size());
    if (!site) return site.error();
    Pool& pool = *(*site)->pool;
    if (pool.archetype->watched) return false;
    for (std::size_t done = 0; done != made.size();) {
        if (!pool.has_room()) pool.tail = pool.tail->next;
        Chunk& chunk = *pool.tail;
        const std::uint32_t first = chunk.size;
        const auto count = static_cast<std::uint32_t>(
            std::min<std::size_t>(chunk.capacity - first, made.size() - done));
        for (const RawColumn& column : columns) {
            const StoredType& type = *storage.catalog.find_type(*column.type);
            const std::size_t size = type.info.size;
            std::memcpy(type.column(chunk.id).data() + first * size, column.cells + done * size,
                        count * size);
        }
        storage.index.acquire({chunk.id, first}, {chunk.entities + first, count});
        std::copy_n(chunk.entities + first, count, &made[done]);
        chunk.size += count;
        done += count;
    }
    return true;
}

std::vector<ArchetypeContents> Blocks<World>::archetypes(World& world) {
    std::vector<ArchetypeContents> all;
    storage_of(world).for_each_pool([&](const Pool& pool) {
        if (&pool == &pool.archetype->plain) all.push_back({owner_of(pool.archetype->id), {}});
        PoolContents contents = {owner_of(pool.id), {}};
        for (const Chunk* chunk = pool.first; chunk != nullptr; chunk = chunk->next) {
            if (chunk->size != 0) contents.blocks.emplace_back(chunk->entities, chunk->size);
        }
        all.back().pools.push_back(std::move(contents));
    });
    return all;
}

bool Blocks<World>::empty(World& world) noexcept { return world.size() == 0; }

std::vector<const ComponentInfo*> Blocks<World>::types_in_use(World& world) {
    std::vector<const ComponentInfo*> used;
    storage_of(world).for_each_chunk([&](const Chunk& chunk) {
        for (const Archetype::Column& column : chunk.pool->archetype->columns) {
            const ComponentInfo& info = column.type->info;
            const auto place = std::ranges::lower_bound(used, &info);
            if (!info.stamps && (place == used.end() || *place != &info) &&
                has_any(chunk, column.type->column(chunk.id)))
                used.insert(place, &info);
        }
    });
    return used;
}

} // namespace ontic::detail
