#include <ontic/world/world.hpp>

namespace ontic::detail {

namespace {

PoolFootprint footprint_of(const Pool& pool) noexcept {
    PoolFootprint footprint;
    if (!pool.empty()) footprint.sample = pool.first->entities[0];
    for (const Chunk* chunk = pool.first; chunk != nullptr; chunk = chunk->next) {
        footprint.entities += chunk->size;
        footprint.capacity += chunk->capacity;
        footprint.bytes += chunk->bytes;
    }
    return footprint;
}

} // namespace

} // namespace ontic::detail

std::vector<ontic::detail::ArchetypeFootprint>
ontic::Adapter<ontic::World>::footprint(World& world) {
    using namespace detail;
    std::vector<ArchetypeFootprint> all;
    for (const Archetype* archetype : storage_of(world).catalog.archetypes()) {
        ArchetypeFootprint footprint = {.columns = {}, .row_bytes = sizeof(Entity), .pools = {}};
        const Pool* pool = &archetype->plain;
        do {
            if (pool->first != nullptr) footprint.pools.push_back(footprint_of(*pool));
            pool = pool->next;
        } while (pool != nullptr);
        if (footprint.pools.empty()) continue;
        for (const Archetype::Column& column : archetype->columns) {
            footprint.row_bytes += column.type->info.size;
            if (!column.type->info.stamps) footprint.columns.push_back(column.type->info.label);
        }
        all.push_back(std::move(footprint));
    }
    return all;
}
