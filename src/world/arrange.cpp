#include "archetypes.hpp"
#include "cells.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/world/world.hpp>

#include <algorithm>
#include <map>
#include <unordered_map>

// Gives a World that has just been loaded the order of the one that was saved.
//
// That order has three levels: archetypes, their pools, and rows. A load gets all three wrong,
// since it builds an entity step by step, through archetypes that the saved World may never have
// had. So each entity is moved to the very archetype that it was saved from, if it fits there; then
// each pool's rows are sorted, and last the archetypes. No value changes, and no observer is told.

namespace ontic::detail {

class WorldArchetypes::Arranger {
public:
    explicit Arranger(Storage& storage) noexcept : storage_(storage) {}

    /// Throws what the allocator throws.
    Result<void> gather(const ArchetypeRows& saved) {
        std::vector<PartInfo> parts;
        for (const PlaceColumn& column : saved.columns) {
            const ComponentInfo* info = column.component->info;
            parts.push_back({info, column.optional && !info->disables});
        }
        Archetype& home = storage_.catalog.archetype_of(parts);
        for (std::span<const Entity> rest : saved.rows) {
            while (!rest.empty()) {
                const Result<std::size_t> taken = gather(rest, home);
                if (!taken) return taken.error();
                rest = rest.subspan(*taken);
            }
        }
        claim(home, Claim::empty);
        return {};
    }

    void sort(std::span<const Entity> rest) {
        while (!rest.empty()) {
            const Location location = storage_.index.locate(rest[0]);
            std::size_t taken = 1;
            if (location) {
                Chunk& chunk = storage_.chunks.at(location);
                Row& next =
                    next_rows_.try_emplace(chunk.pool, Row{chunk.pool->first, 0}).first->second;
                if (next.row == next.chunk->size && next.chunk->next != nullptr)
                    next = {next.chunk->next, 0};
                if (next.row != next.chunk->size) {
                    swap_rows(next, {&chunk, location.row()});
                    taken = neighbours(next, rest);
                    next.row += static_cast<std::uint32_t>(taken);
                }
            }
            rest = rest.subspan(taken);
        }
    }

    [[nodiscard]] std::vector<Archetype*> order() const {
        std::map<std::size_t, Archetype*> ranked;
        for (const auto& [archetype, best] : claims_) ranked.emplace(best.second, archetype);
        std::vector<Archetype*> all;
        all.reserve(ranked.size());
        for (const auto& entry : ranked) all.push_back(entry.second);
        return all;
    }

private:
    struct Row {
        Chunk* chunk;
        std::uint32_t row;
    };

    /// Why an archetype should have a rank, the best reason first.
    enum class Claim : std::uint8_t {
        own,    ///< Its entities were saved there.
        refuge, ///< It has those that don't fit there, for want of a transient component, say.
        empty,
    };

    void claim(Archetype& archetype, Claim claim) {
        const std::pair offer{claim, claims_made_++};
        auto& best = claims_.try_emplace(&archetype, offer).first->second;
        best = std::min(best, offer);
    }

    /// How many of `entities` lie side by side from this row on.
    static std::size_t neighbours(Row from, std::span<const Entity> entities) noexcept {
        const std::span<const Entity> rows{from.chunk->entities + from.row,
                                           from.chunk->size - from.row};
        return static_cast<std::size_t>(std::ranges::mismatch(entities, rows).in1 -
                                        entities.begin());
    }

    [[nodiscard]] Row row_of(Entity entity) const noexcept {
        const Location location = storage_.index.locate(entity);
        return {&storage_.chunks.at(location), location.row()};
    }

    /// Deals with the first of these at least, and tells with how many.
    Result<std::size_t> gather(std::span<const Entity> entities, Archetype& home) {
        const Entity entity = entities[0];
        if (!storage_.index.locate(entity)) return std::size_t{1};
        if (const Row at = row_of(entity); at.chunk->pool->archetype == &home)
            return claim(home, Claim::own), neighbours(at, entities);

        // A parent keeps its list when its last child has gone.
        if (home.parental && !row_of(entity).chunk->pool->archetype->parental) {
            Children none;
            if (Result<void> set = set_component(storage_, entity, none); !set) return set.error();
        }
        const Row at = row_of(entity);
        Archetype& current = *at.chunk->pool->archetype;
        if (!fits(at, home)) return claim(current, Claim::refuge), std::size_t{1};
        claim(home, Claim::own);
        if (Result<void> moved = &current != &home ? move(entity, home) : Result<void>{}; !moved)
            return moved.error();
        return std::size_t{1};
    }

    static bool holds(Row at, const StoredType& type) noexcept {
        const ColumnRef column = type.column(at.chunk->id);
        return column && column.holds(at.row);
    }

    static bool fits(Row at, const Archetype& home) noexcept {
        const auto has_room = [&](const Archetype::Column& column) {
            return column.type->info.stamps || !holds(at, *column.type) ||
                   home.find(column.type) != nullptr;
        };
        const auto is_filled = [&](const Archetype::Column& column) {
            return column.type->info.stamps || column.optional || holds(at, *column.type);
        };
        return std::ranges::all_of(at.chunk->pool->archetype->columns, has_room) &&
               std::ranges::all_of(home.columns, is_filled);
    }

    static void mark_present(const ChunkColumn& column, std::uint32_t row) noexcept {
        if (column.optional) column.ref().word(row) |= ColumnRef::bit(row);
    }

    /// Precondition: it fits, so the two archetypes differ only in which columns are optional.
    Result<void> move(Entity entity, Archetype& home) {
        const ChangeQueue::Hold hold{storage_.lock};
        Pool& source = *row_of(entity).chunk->pool;
        key_.clear();
        for (const Membership& member : source.key) key_.push_back(member.value);
        Pool& pool = storage_.pools.with(home, key_);
        if (Result<void> room = storage_.chunks.reserve(pool, 1); !room)
            return storage_.reclaim(pool), room;

        const Row from = row_of(entity);
        const Row to = {pool.tail, pool.tail->size++};
        to.chunk->entities[to.row] = entity;
        storage_.index.relocate(entity, {to.chunk->id, to.row});
        for (const ChunkColumn* column = to.chunk->columns(); column->type != nullptr; ++column) {
            const StoredType& type = *column->type;
            if (holds(from, type)) {
                mark_present(*column, to.row);
                if (column->size != 0)
                    type.info.relocate(column->cell(to.row),
                                       type.column(from.chunk->id).data() +
                                           std::size_t{column->size} * from.row);
            } else if (type.info.stamps) {
                std::memset(column->cell(to.row), 0, column->size);
            }
        }
        for (const ChunkColumn* column = from.chunk->columns(); column->type != nullptr; ++column)
            take_presence(*column, from.row);
        swap_remove_any<Cells::any>(storage_.index, entity, *from.chunk, from.row);
        for (const Row& filled : {from, to}) Storage::restamp(*filled.chunk, filled.row);
        storage_.reclaim(source);
        return {};
    }

    /// Precondition: they are in one pool.
    void swap_rows(Row a, Row b) noexcept {
        if (a.chunk == b.chunk && a.row == b.row) return;
        std::swap(a.chunk->entities[a.row], b.chunk->entities[b.row]);
        const ChunkColumn* right = b.chunk->columns();
        for (const ChunkColumn* left = a.chunk->columns(); left->type != nullptr; ++left, ++right) {
            const StoredType& type = *left->type;
            std::byte* const x = left->cell(a.row);
            std::byte* const y = right->cell(b.row);
            const bool had_x = take_presence(*left, a.row);
            const bool had_y = take_presence(*right, b.row);
            if (had_x) mark_present(*right, b.row);
            if (had_y) mark_present(*left, a.row);
            if (!type.info.relocates) {
                std::swap_ranges(x, x + left->size, y);
                continue;
            }
            if (had_x) type.info.relocate(type.spare, x);
            if (had_y) type.info.relocate(x, y);
            if (had_x) type.info.relocate(y, type.spare);
        }
        for (const Row& at : {a, b}) {
            storage_.index.relocate(at.chunk->entities[at.row], {at.chunk->id, at.row});
            Storage::restamp(*at.chunk, at.row);
        }
    }

    Storage& storage_;
    std::unordered_map<Archetype*, std::pair<Claim, std::size_t>> claims_;
    std::size_t claims_made_ = 0;
    std::unordered_map<const Pool*, Row> next_rows_; ///< Those before it are in order.
    std::vector<SharedValue*> key_;
};

Result<void> WorldArchetypes::arrange(void* world, std::span<const ArchetypeRows> archetypes) {
    Storage& storage = storage_at(world);
    return catch_bad_alloc([&]() -> Result<void> {
        std::vector<Archetype*> order;
        {
            ++storage.catalog.keepers;
            const Guard let_go{[&] { --storage.catalog.keepers; }};
            Arranger arranger{storage};
            for (const ArchetypeRows& saved : archetypes) {
                if (Result<void> gathered = arranger.gather(saved); !gathered) return gathered;
            }
            const ChangeQueue::Hold hold{storage.lock};
            for (const ArchetypeRows& saved : archetypes) {
                for (const std::span<const Entity> rows : saved.rows) arranger.sort(rows);
            }
            order = arranger.order();
        }
        storage.reorder(order);
        return {};
    });
}

std::uint64_t WorldArchetypes::mark(void* world) noexcept {
    return storage_at(world).catalog.archetypes_made;
}

void WorldArchetypes::forget(void* world, std::uint64_t mark) {
    Storage& storage = storage_at(world);
    if (storage.catalog.archetypes_made == mark) return;
    std::vector<Archetype*> earlier;
    for (Archetype* archetype : storage.catalog.archetypes()) {
        if (archetype->number() < mark) earlier.push_back(archetype);
    }
    storage.reorder(earlier);
}

void WorldArchetypes::renew_pool(void* world, Entity member) noexcept {
    Storage& storage = storage_at(world);
    const Location location = storage.index.locate(member);
    Pool* pool = location ? storage.chunks.at(location).pool : nullptr;
    // Pools are listed in the order of their ids, and a share knows its pool by that.
    if (pool == nullptr || pool->key.empty() || pool->pins != 0) return;
    const std::uint64_t number = storage.pools.made();
    storage.pools.take_id(*pool);
    pool->id = PoolId{make_owner(OwnerSort::keyed_pool, number)};
    storage.pools.set_made(number + 1);
    storage.pools.make_newest(*pool);
    storage.order_changed();
}

} // namespace ontic::detail
