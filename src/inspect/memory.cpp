#include "memory.hpp"

#include "graph.hpp"
#include "values.hpp"

#include <algorithm>

namespace ontic::detail::inspection {

namespace {

constexpr std::size_t most_archetypes = 200;
constexpr std::size_t most_pools = 16;

std::vector<ArchetypeFootprint> estimate(const Attachment& game, const EntityList* entity_list) {
    std::vector<ArchetypeFootprint> all;
    const auto& kinds = game.view.schema.kinds;
    for (std::size_t i = 0; entity_list != nullptr && i != kinds.size(); ++i) {
        const std::vector<Entity>& entities = entity_list->by_kind[i];
        if (entities.empty()) continue;
        ArchetypeFootprint& footprint = all.emplace_back();
        for (std::size_t field = 0; field != kinds[i].components.size(); ++field) {
            const Type* type = game.view.type_of(kinds[i].components[field]);
            if (type == nullptr) continue;
            footprint.columns.push_back(kinds[i].fields[field].part.naming.name);
            footprint.row_bytes += type->size();
        }
        const auto living = std::ranges::find_if(
            entities, [&](Entity entity) { return game.target.alive(entity); });
        footprint.pools = {{living != entities.end() ? *living : Entity{}, entities.size(),
                            entities.size(), footprint.row_bytes * entities.size()}};
    }
    return all;
}

PoolFootprint sum_of(std::span<const PoolFootprint> pools) noexcept {
    PoolFootprint sum;
    for (const PoolFootprint& pool : pools) {
        if (!sum.sample) sum.sample = pool.sample;
        sum.entities += pool.entities;
        sum.capacity += pool.capacity;
        sum.bytes += pool.bytes;
    }
    return sum;
}

/// Puts the largest first, and gives those.
template <class T, class F>
std::span<T> largest(std::vector<T>& items, std::size_t most, F bytes_of) {
    const std::span<T> kept = std::span{items}.first(std::min(most, items.size()));
    std::ranges::partial_sort(items, items.begin() + std::ssize(kept), std::greater{}, bytes_of);
    return kept;
}

void write_sizes(const PoolFootprint& pool, JsonWriter& json) {
    json.member("entities", pool.entities);
    json.member("capacity", pool.capacity);
    json.member("bytes", pool.bytes);
}

/// The share values that the entity's pool is for.
std::string key_of(const View& view, Entity entity) {
    std::string key;
    for (const Piece& piece : view.pieces_of(entity)) {
        if (!view.schema.components[piece.component].type->info->share) continue;
        view.look(entity, piece.component, [&](const void* value) {
            add_item(key, io::joined(
                              {piece.name, " ",
                               spelt(view, *view.type_of(piece.component), value, {.most = 60})}));
        });
    }
    return key;
}

struct Row {
    ArchetypeFootprint* archetype;
    PoolFootprint sum;
};

void write_row(const View& view, const Row& row, JsonWriter& json) {
    const auto object = json.object();
    json.member("kind", row.sum.sample ? kind_name(view.source.kind_of(row.sum.sample)) : "");
    json.list_member("columns", row.archetype->columns);
    json.member("rowBytes", row.archetype->row_bytes);
    json.member("poolCount", row.archetype->pools.size());
    write_sizes(row.sum, json);
    const auto pools = json.key("pools").list();
    if (view.source.functions->archetypes == nullptr) return;
    for (const PoolFootprint& pool :
         largest(row.archetype->pools, most_pools, &PoolFootprint::bytes)) {
        const auto entry = json.object();
        json.member("key", pool.sample ? key_of(view, pool.sample) : "");
        write_sizes(pool, json);
    }
}

void write_all(const View& view, std::vector<ArchetypeFootprint> archetypes, JsonWriter& json) {
    std::vector<Row> rows;
    std::vector<PoolFootprint> sums;
    rows.reserve(archetypes.size());
    for (ArchetypeFootprint& archetype : archetypes)
        rows.push_back({&archetype, sums.emplace_back(sum_of(archetype.pools))});

    json.member("archetypeCount", rows.size());
    write_sizes(sum_of(sums), json);
    const auto list = json.key("archetypes").list();
    for (const Row& row :
         largest(rows, most_archetypes, [](const Row& one) { return one.sum.bytes; }))
        write_row(view, row, json);
}

} // namespace

void MemoryReport::write(EntityListKeeper& entity_list, double deadline, JsonWriter& json) {
    const bool measured = game_.target.functions->footprint != nullptr;
    if (!measured) entity_list.advance(deadline);
    json.member("measured", measured);
    json.member("busy", !measured && entity_list.busy());
    if (!measured) {
        const std::shared_ptr<const EntityList> latest = entity_list.latest();
        return write_all(game_.view, estimate(game_, latest.get()), json);
    }
    if (pace_.due()) {
        pace_.work(deadline, [&] {
            JsonWriter members;
            write_all(game_.view, game_.target.functions->footprint(game_.target.backend), members);
            members_ = members.take();
            return true;
        });
    }
    json.splice(members_);
}

} // namespace ontic::detail::inspection
