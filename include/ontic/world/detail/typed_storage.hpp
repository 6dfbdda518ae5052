#pragma once

#include <ontic/world/detail/cell.hpp>
#include <ontic/world/detail/storage.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

// The thin layer that knows components' types: it finds and constructs cells, and leaves every
// other part of a change to Storage. Only the common case of each operation is inlined.

namespace ontic::detail {

/// A place for one component of one entity. Its column is null if the entity is dead, or of an
/// archetype without that type.
struct CellRef {
    StoredType* type = nullptr;
    ColumnRef column;
    std::uint32_t row = 0;

    [[nodiscard]] ONTIC_INLINE bool occupied() const noexcept { return column.holds(row); }
    ONTIC_INLINE void mark_present() const noexcept {
        if (column.optional()) column.word(row) |= ColumnRef::bit(row);
    }
};

ONTIC_INLINE CellRef cell_at(StoredType* type, Location location) noexcept {
    return {type, type->column(location.chunk()), location.row()};
}

template <class C>
ONTIC_INLINE CellRef find_cell(const Storage& storage, Entity entity) noexcept {
    StoredType* type = storage.catalog.find_type<C>();
    if (type == nullptr) [[unlikely]] {
        return {};
    }
    return cell_at(type, storage.index.locate(entity));
}

template <class C>
ONTIC_INLINE C* find_component(const Storage& storage, Entity entity) noexcept {
    const CellRef cell = find_cell<C>(storage, entity);
    if (cell.column.optional()) [[unlikely]] {
        return cell.occupied() ? component_at<C>(cell.column.data(), cell.row) : nullptr;
    }
    return cell.column ? component_at<C>(cell.column.data(), cell.row) : nullptr;
}

/// `find_component` for a tracked type, which counts as a write. Threads may call it at once.
template <class C>
C* edit_component(const Storage& storage, Entity entity) noexcept {
    const StoredType* type = storage.catalog.find_type<C>();
    if (type == nullptr) return nullptr;
    const Location location = storage.index.locate(entity);
    const ColumnRef column = type->column(location.chunk());
    const std::uint32_t row = location.row();
    if (!column.holds(row)) return nullptr;
    const Stamps stamps{type->stamps[1]->column(location.chunk())};
    if (const Tick now = storage.now(); stamps.get(row) < now) stamps.raise(row, row + 1, now);
    return component_at<C>(column.data(), row);
}

/// Null for an empty optional.
template <class Part>
ONTIC_INLINE void* part_address(Part& part) noexcept {
    if constexpr (is_optional<Part>) {
        return part ? part_address(*part) : nullptr;
    } else {
        return &reinterpret_cast<unsigned char&>(part); // whatever its `operator&` does
    }
}

/// Moves a component, or a `std::optional` of one, to a cell that holds none.
template <class Part>
ONTIC_INLINE void put_part([[maybe_unused]] std::byte* column, [[maybe_unused]] std::uint32_t row,
                           [[maybe_unused]] Part& part) noexcept {
    if constexpr (is_optional<Part>) {
        if (!part) return;
        put_part(column, row, *part);
        ColumnRef{column, true}.word(row) |= ColumnRef::bit(row);
    } else if constexpr (!is_tag<Part>) {
        ::new (static_cast<void*>(column + sizeof(Part) * row)) Part(static_cast<Part&&>(part));
    }
}

/// Its moves can't fail, and it lies in its cell.
template <class C>
inline constexpr bool is_stored_directly = !is_boxed<C> && !is_share<C>;

/// For a set that may run the user's code: a move, a destructor or an observer. An inert value
/// comes as a copy, so that the caller's can stay in registers.
template <class C>
ONTIC_NOINLINE Result<void> set_under_hold(Storage& storage, Entity entity,
                                           std::conditional_t<is_inert<C>, C, C&&> value,
                                           Admit admit) {
    CellRef cell = find_cell<C>(storage, entity);
    if (cell.type == nullptr) [[unlikely]] {
        return storage.set(entity, component_info<C>, nullptr, part_address(value), admit);
    }
    const ChangeQueue::Hold hold{storage.lock};
    const bool adds = !cell.occupied();
    if (adds) {
        if (!cell.column) {
            if (auto moved = storage.add_column(entity, *cell.type); !moved) return moved;
            cell = cell_at(cell.type, storage.index.locate(entity));
        }
        put_part(cell.column.data(), cell.row, value);
        cell.mark_present();
    } else if constexpr (!is_tag<C>) {
        detail::overwrite(*component_at<C>(cell.column.data(), cell.row), value);
    }
    if (cell.type->watched) storage.announce_set(entity, *cell.type, adds);
    return {};
}

template <class C>
ONTIC_INLINE Result<void> set_component(Storage& storage, Entity entity, C& value,
                                        Admit admit = nullptr) {
    if constexpr (is_inert<C>) {
        CellRef cell = find_cell<C>(storage, entity);
        if (cell.type != nullptr && !cell.type->watched) [[likely]] {
            if (!cell.column) cell = cell_at(cell.type, storage.move_quickly(entity, *cell.type));
            if (cell.column) [[likely]] {
                cell.mark_present();
                put_part(cell.column.data(), cell.row, value);
                return {};
            }
        }
    }
    if constexpr (is_stored_directly<C>) {
        return set_under_hold<C>(storage, entity, static_cast<C&&>(value), admit);
    } else {
        return storage.set(entity, component_info<C>, nullptr, part_address(value), admit);
    }
}

template <class C>
ONTIC_INLINE Result<void> erase_component(Storage& storage, Entity entity) {
    const CellRef cell = find_cell<C>(storage, entity);
    if (is_inert<C> && cell.column && !cell.type->watched && !cell.type->needed) [[likely]] {
        if (cell.column.optional()) {
            cell.column.word(cell.row) &= ~ColumnRef::bit(cell.row);
            return {};
        }
        if (storage.move_quickly(entity, *cell.type)) return {};
    }
    if (!cell.occupied()) return {};
    return storage.erase(entity, *cell.type);
}

struct NoHold {
    ONTIC_INLINE explicit NoHold(ChangeQueue& /*lock*/) noexcept {}
};

/// Spawns an entity from `parts`, at `reserved` unless that is null, by compiled code.
template <class... Part>
Result<Entity> spawn_slowly(Storage& storage, Entity reserved, Part&... parts) {
    void* values[] = {part_address(parts)..., nullptr};
    SharedValue* key[sizeof...(Part) + 1] = {};
    return storage.spawn(spawn_layout<Part...>, reserved, values, key);
}

/// Spawns an entity from `parts`: each a component, or a `std::optional` of one. The caller holds
/// the queue unless all are inert. `site` may be null unless `HasSite`.
template <bool HasSite, class... Part>
ONTIC_INLINE Result<Entity> spawn_row(Storage& storage, [[maybe_unused]] SpawnSite* site,
                                      Part&... parts) {
    if constexpr (!(is_stored_directly<WithoutOptional<Part>> && ...)) {
        return spawn_slowly(storage, Entity{}, parts...);
    } else {
        if ((!HasSite && site == nullptr) || !site->pool->has_room() || !storage.index.has_room())
            [[unlikely]] {
            Result<SpawnSite*> prepared = storage.prepare_spawn(spawn_layout<Part...>, 1, 1);
            if (!prepared) return std::move(prepared).error();
            if constexpr (!HasSite) site = *prepared;
        }
        const Pool& pool = *site->pool;
        Chunk& chunk = *pool.tail;
        const std::uint32_t row = chunk.size;
        // All is read before the first write, which for all the compiler knows may change it.
        [[maybe_unused]] const std::uint32_t* place = site->columns.data();
        std::byte* const columns[] = {(!is_optional<Part> && is_tag<Part>
                                           ? (++place, nullptr)
                                           : chunk.columns()[*place++].data)...,
                                      nullptr};
        Entity* const entities = chunk.entities;
        const Location location{chunk.id, row};
        [[maybe_unused]] std::byte* const* column = columns;
        (put_part(*column++, row, parts), ...);
        chunk.size = row + 1;
        const Entity entity = storage.index.acquire(location);
        entities[row] = entity;
        if (pool.archetype->watched) [[unlikely]] {
            storage.announce_spawn(entity);
        }
        return entity;
    }
}

} // namespace ontic::detail
