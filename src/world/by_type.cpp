#include "archetypes.hpp"

#include <algorithm>
#include <cstring>

// A World's components by their descriptions, and its table of functions. Saves, `hash` and
// AnyBackend go this way for every type, so they instantiate nothing for a World.

namespace ontic {

namespace detail {

/// Spawns entities of one kind that is known only by its parts.
class DescribedSpawn {
public:
    DescribedSpawn(Storage& storage, std::span<const KindPart> parts)
        : storage_(storage), hold_(storage.lock), parts_(parts) {
        // Every such layout has one address, so its hash has to tell it from all the others.
        SpawnLayout& layout = storage.described_ = {};
        infos_.reserve(parts.size());
        for (const KindPart& part : parts) {
            const ComponentInfo& info = *part.component->info;
            infos_.push_back({&info, part.optional});
            layout.hash =
                combine(layout.hash, 2 * std::uint64_t{storage.catalog.type(info).number()} +
                                         (part.optional ? 2 : 1));
            layout.keyed = layout.keyed || info.share;
            direct_ = direct_ && !info.share && !info.boxed;
        }
        layout.parts = infos_;
    }

    Result<void> spawn(KindValues& values, std::span<Entity> handles) {
        const Result<SpawnSite*> site = prepare(handles);
        if (!site) return site.error();
        if (!direct_ || (*site)->pool->archetype->watched) return spawn_each(values, handles);
        while (!handles.empty()) {
            if (Result<void> more = values.top_up(); !more) return more;
            const auto ready = static_cast<std::size_t>(values.end - values.next) / values.stride;
            const Result<NewRows> rows =
                add_rows(*(*site)->pool, handles.first(std::min(ready, handles.size())));
            if (!rows) return rows.error();
            for (std::size_t part = 0; part != parts_.size(); ++part)
                fill(**site, part, *rows, values);
            rows->chunk->size += rows->count;
            values.next += rows->count * values.stride;
            handles = handles.subspan(rows->count);
        }
        return {};
    }

    Result<bool> append(std::span<const RawColumn> columns, std::span<Entity> made) {
        const Result<SpawnSite*> site = prepare(made);
        if (!site) return site.error();
        if ((*site)->pool->archetype->watched) return false;
        for (std::size_t done = 0; done != made.size();) {
            const Result<NewRows> rows = add_rows(*(*site)->pool, made.subspan(done));
            if (!rows) return rows.error();
            for (const RawColumn& column : columns) {
                const StoredType& type = *storage_.catalog.find_type(*column.type);
                const std::size_t size = type.info.size;
                std::memcpy(type.column(rows->chunk->id).data() + rows->first * size,
                            column.cells + done * size, rows->count * size);
            }
            rows->chunk->size += rows->count;
            done += rows->count;
        }
        return true;
    }

private:
    struct NewRows {
        Chunk* chunk;
        std::uint32_t first;
        std::uint32_t count;
    };

    Result<SpawnSite*> prepare(std::span<const Entity> handles) {
        return storage_.prepare_spawn(storage_.described_, handles.size(),
                                      handles[0] ? 0 : handles.size());
    }

    /// Gives as many of the handles a row as fit in one chunk, whose size is yet to grow.
    Result<NewRows> add_rows(Pool& pool, std::span<Entity> handles) {
        if (!pool.has_room()) pool.tail = pool.tail->next;
        Chunk& chunk = *pool.tail;
        const NewRows rows = {&chunk, chunk.size,
                              static_cast<std::uint32_t>(std::min<std::size_t>(
                                  chunk.capacity - chunk.size, handles.size()))};
        const std::span<Entity> entities{chunk.entities + rows.first, rows.count};
        if (!handles[0]) {
            // The user's code may have reserved handles meanwhile.
            if (Result<void> room = storage_.index.reserve(rows.count); !room) return room.error();
            storage_.index.acquire({chunk.id, rows.first}, entities);
            std::ranges::copy(entities, handles.begin());
            return rows;
        }
        for (const Entity entity : handles.first(rows.count)) {
            if (!storage_.index.is_reserved(entity)) return died_meanwhile(entity);
        }
        for (std::uint32_t i = 0; i != rows.count; ++i)
            storage_.index.relocate(entities[i] = handles[i], {chunk.id, rows.first + i});
        storage_.reserved_ -= rows.count;
        return rows;
    }

    template <std::size_t Size>
    static void gather(std::byte* to, const std::byte* from, std::size_t stride,
                       std::size_t count) noexcept {
        for (; count != 0; --count, to += Size, from += stride) std::memcpy(to, from, Size);
    }

    void fill(const SpawnSite& site, std::size_t number, const NewRows& rows,
              const KindValues& values) const noexcept {
        const KindPart& part = parts_[number];
        const ComponentInfo& info = *part.component->info;
        if (part.member == nullptr || (info.size == 0 && !part.optional)) return;
        const ChunkColumn& column = rows.chunk->columns()[site.columns[number]];
        if (info.inert && !part.optional) {
            std::byte* const to = column.cell(rows.first);
            const auto* from = static_cast<const std::byte*>(part.value(values.next));
            switch (info.size) {
            case 4:
                return gather<4>(to, from, values.stride, rows.count);
            case 8:
                return gather<8>(to, from, values.stride, rows.count);
            case 12:
                return gather<12>(to, from, values.stride, rows.count);
            case 16:
                return gather<16>(to, from, values.stride, rows.count);
            default:
                break;
            }
        }
        for (std::uint32_t i = 0; i != rows.count; ++i) {
            void* const value = part.value(values.next + i * values.stride);
            if (value == nullptr) continue;
            const std::uint32_t row = rows.first + i;
            if (info.size != 0) info.lifetime->move(column.cell(row), value);
            if (part.optional) column.ref().word(row) |= ColumnRef::bit(row);
        }
    }

    Result<void> spawn_each(KindValues& values, std::span<Entity> handles) {
        std::vector<void*> addresses(parts_.size());
        std::vector<SharedValue*> key;
        for (Entity& handle : handles) {
            if (Result<void> more = values.top_up(); !more) return more;
            void* const kind = std::exchange(values.next, values.next + values.stride);
            for (std::size_t i = 0; i != parts_.size(); ++i) addresses[i] = parts_[i].value(kind);
            key.assign(parts_.size(), nullptr);
            const Result<Entity> made =
                storage_.spawn(storage_.described_, handle, addresses.data(), key.data());
            if (!made) return made.error();
            handle = *made;
        }
        return {};
    }

    Storage& storage_;
    ChangeQueue::Hold hold_;
    std::span<const KindPart> parts_;
    std::vector<PartInfo> infos_;
    bool direct_ = true; ///< Each value lies in its cell.
};

namespace {

Result<bool> append_columns(void* world, std::span<const KindPart> parts,
                            std::span<const RawColumn> columns, std::span<Entity> made) {
    const auto is_bytes = [](const KindPart& part) {
        const ComponentInfo& info = *part.component->info;
        return info.inert && !info.share && !part.optional;
    };
    if (made.empty() || !std::ranges::all_of(parts, is_bytes)) return false;
    return DescribedSpawn{storage_of(as<World>(world)), parts}.append(columns, made);
}

ONTIC_INLINE void* value_in(const Storage& storage, const StoredType& type,
                            Entity entity) noexcept {
    const Location location = storage.index.locate(entity);
    const ColumnRef column = type.column(location.chunk());
    if (column.optional() || !column) [[unlikely]] {
        if (!column.holds(location.row())) return nullptr;
    }
    std::byte* const cell = column.data() + type.info.size * location.row();
    return type.info.boxed ? as<void*>(cell) : cell;
}

ONTIC_NOINLINE void* search_value(const Storage& storage, const TypeInfo& identity,
                                  Entity entity) noexcept {
    const StoredType* type = storage.catalog.find_type(identity);
    return type != nullptr ? value_in(storage, *type, entity) : nullptr;
}

constexpr ArchetypeFunctions world_archetypes = {
    &WorldArchetypes::for_each_block,
    &WorldArchetypes::holding,
    [](void* world, Entity entity, Scope scope) {
        return scope == Scope::pool ? owner_of(as<World>(world).pool_of(entity))
                                    : owner_of(as<World>(world).archetype_of(entity));
    },
    &WorldArchetypes::columns,
    &WorldArchetypes::list,
    &WorldArchetypes::make_place,
    [](void* world, OwnerId owner) { return owner_exists(as<World>(world), owner); },
    [](void* world, OwnerId owner) { Pools<World>::pin(as<World>(world), owner); },
    [](void* world, OwnerId owner) { Pools<World>::unpin(as<World>(world), owner); },
    &append_columns,
    &WorldArchetypes::arrange,
    &WorldArchetypes::renew_pool,
    &WorldArchetypes::mark,
    &WorldArchetypes::forget};

} // namespace

} // namespace detail

void* Adapter<World>::find_by_type(World& world, Entity entity,
                                   const ComponentType& type) noexcept {
    const detail::Storage& storage = detail::storage_of(world);
    if (const detail::StoredType* stored = storage.catalog.guess_type(*type.identity)) [[likely]] {
        return detail::value_in(storage, *stored, entity);
    }
    return detail::search_value(storage, *type.identity, entity);
}

Result<void> Adapter<World>::set_by_type(World& world, Entity entity, const ComponentType& type,
                                         void* from) {
    detail::Storage& storage = detail::storage_of(world);
    const detail::ComponentInfo& info = *type.info;
    detail::StoredType* const stored = storage.catalog.find_type(*type.identity);
    void* const present = stored != nullptr && !info.share && !info.boxed
                              ? detail::value_in(storage, *stored, entity)
                              : nullptr;
    if (present == nullptr || (info.inert && stored->watched))
        return storage.set(entity, info, stored, from);
    if (info.inert) { // as several threads may do at once
        std::memmove(present, from, info.size);
        return {};
    }
    const detail::ChangeQueue::Hold hold{storage.lock};
    type.lifetime().assign(present, from);
    if (stored->watched) storage.announce_set(entity, *stored, false);
    return {};
}

Result<void> Adapter<World>::erase_by_type(World& world, Entity entity, const ComponentType& type) {
    detail::Storage& storage = detail::storage_of(world);
    if (find_by_type(world, entity, type) == nullptr) return {};
    return storage.erase(entity, *storage.catalog.find_type(*type.identity));
}

Result<void> Adapter<World>::spawn_by_type(World& world, std::span<const KindPart> parts,
                                           KindValues& values, std::span<Entity> handles) {
    if (handles.empty()) return {};
    return detail::DescribedSpawn{detail::storage_of(world), parts}.spawn(values, handles);
}

std::size_t Adapter<World>::component_count(World& world, Entity entity) noexcept {
    const detail::Storage& storage = detail::storage_of(world);
    const detail::Location location = storage.index.locate(entity);
    std::size_t count = 0;
    for (const auto [type, optional] : storage.chunks.at(location).pool->archetype->columns) {
        const detail::ComponentInfo& info = type->info;
        if (!info.stamps && !info.parental && !info.filial &&
            type->column(location.chunk()).holds(location.row()))
            ++count;
    }
    return count;
}

const detail::BackendFunctions& Adapter<World>::functions() noexcept {
    static constexpr detail::BackendFunctions all = [] {
        detail::BackendFunctions made = detail::ErasedBackend<World>::make<true>();
        made.disables = true;
        made.empty = [](void* world) { return detail::as<World>(world).size() == 0; };
        made.archetypes = &detail::world_archetypes;
        return made;
    }();
    return all;
}

} // namespace ontic
