#pragma once

#include <ontic/core/detail/guard.hpp>
#include <ontic/kind/detail/parts.hpp>
#include <ontic/world/detail/cell.hpp>
#include <ontic/world/detail/storage.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

// The thin layer that knows components' types: it finds and constructs cells, and leaves every
// other part of a change to Storage. Only the common case of each operation is inlined.

namespace ontic::detail {

ONTIC_COLD Error died_meanwhile(Entity entity) noexcept;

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

template <class C>
Result<void> replace_component(Storage& storage, const CellRef& cell, C& value) {
    if constexpr (!Overwritable<C>) {
        Staged<C> staged{std::addressof(value), storage.memory};
        if (staged.failed()) return out_of_memory();
        staged.replace(cell.column.data(), cell.row);
    } else if constexpr (!is_tag<C>) {
        detail::overwrite(*component_at<C>(cell.column.data(), cell.row), value);
    }
    return {};
}

/// Says whether a type that the World has never stored may be set.
using Admit = Result<void> (*)(World& world);

/// An inert value comes as a copy, so that the caller's can stay in registers.
template <class C>
ONTIC_NOINLINE Result<void> set_component_slowly(Storage& storage, Entity entity,
                                                 std::conditional_t<is_inert<C>, C, C&&> value,
                                                 Admit admit) {
    const ChangeQueue::Hold hold{storage.lock};
    CellRef cell = find_cell<C>(storage, entity);
    const bool adds = !cell.occupied();
    if (adds) {
        // An operation on several components can lose its entity to a destructor or a hook halfway.
        if (!storage.index.locate(entity)) return died_meanwhile(entity);
        if (cell.type == nullptr && admit != nullptr) [[unlikely]] {
            if (auto admitted = admit(*storage.world); !admitted) return admitted;
        }
        Staged<C> staged{std::addressof(value), storage.memory};
        if (staged.failed()) return out_of_memory();
        if (cell.type == nullptr) {
            auto met =
                catch_bad_alloc([&] { cell.type = &storage.catalog.type(component_info<C>); });
            if (!met) return met;
        }
        if (!cell.column) {
            if (auto moved = storage.add_column(entity, *cell.type); !moved) return moved;
            cell = cell_at(cell.type, storage.index.locate(entity));
        }
        staged.commit(cell.column.data(), cell.row);
        cell.mark_present();
    } else if (auto replaced = replace_component(storage, cell, value); !replaced) {
        return replaced;
    }
    if (cell.type->watched) storage.announce_set(entity, *cell.type, adds);
    return {};
}

/// A share on its way into a pool's key: the World's one copy of the value, held until this ends.
/// The lock must be held meanwhile.
template <class C>
    requires is_share<C>
class Staged<C> {
public:
    Staged(C* source, Storage& storage) : pools_(storage.pools) {
        if (source == nullptr) return;
        failed_ = !catch_bad_alloc([&] {
            IdentityHash hash;
            hash.add(*source);
            value_ = &pools_.acquire(storage.catalog.type(component_info<C>), source, hash);
        });
    }
    Staged(const Staged&) = delete;
    Staged& operator=(const Staged&) = delete;
    ~Staged() {
        if (value_ != nullptr) pools_.release(*value_);
    }

    [[nodiscard]] bool failed() const noexcept { return failed_; }
    [[nodiscard]] SharedValue* value() const noexcept { return value_; }

private:
    PoolStore& pools_;
    SharedValue* value_ = nullptr;
    bool failed_ = false;
};

template <class C>
    requires is_share<C>
Result<void> set_component(Storage& storage, Entity entity, C& value, Admit /*admit*/) {
    if (!storage.index.locate(entity)) return died_meanwhile(entity);
    const ChangeQueue::Hold hold{storage.lock};
    const Staged<C> staged{std::addressof(value), storage};
    if (staged.failed()) return out_of_memory();
    const bool adds = !find_cell<C>(storage, entity).occupied();
    if (auto moved = storage.set_share(entity, *staged.value()); !moved) return moved;
    if (staged.value()->type->watched) storage.announce_set(entity, *staged.value()->type, adds);
    return {};
}

template <class C>
    requires(!is_share<C>)
ONTIC_INLINE Result<void> set_component(Storage& storage, Entity entity, C& value,
                                        Admit admit = nullptr) {
    if constexpr (is_inert<C>) {
        CellRef cell = find_cell<C>(storage, entity);
        if (cell.type != nullptr && !cell.type->watched) [[likely]] {
            if (!cell.column) cell = cell_at(cell.type, storage.move_quickly(entity, *cell.type));
            if (cell.column) [[likely]] {
                cell.mark_present();
                Staged<C>{std::addressof(value), nullptr}.commit(cell.column.data(), cell.row);
                return {};
            }
        }
    }
    return set_component_slowly<C>(storage, entity, std::move(value), admit);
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

/// Spawns entities from `Part...`: each a component, or a `std::optional` of one.
template <class... Part>
class RowSpawner {
public:
    /// With `reserved`, the entity takes that handle in place of a new one.
    ONTIC_INLINE static Result<Entity> spawn(Storage& storage, Entity reserved, Part&... parts) {
        const Hold hold{storage.lock};
        SpawnSite* const site = storage.catalog.find_site(layout);
        return append<false>(storage, site, reserved, Positions{}, parts...);
    }

    /// See `spawn_n` in the adapter contract. Not for shares, whose rows go to different pools.
    template <class Give>
    static Result<void> spawn_n(Storage& storage, std::size_t count, Entity* out, Give& give) {
        const ChangeQueue::Hold hold{storage.lock};
        const Result<SpawnSite*> prepared = storage.prepare_spawn(layout, count, count);
        if (!prepared) return prepared.error();
        SpawnSite* const site = *prepared;
        std::size_t made = 0;
        Guard take_back{[&] { storage.destroy_last(*site->pool, made); }};
        const auto sink = [&](Part&&... parts) -> Result<void> {
            Result<Entity> entity = append<true>(storage, site, Entity{}, Positions{}, parts...);
            if (!entity) [[unlikely]] {
                return std::move(entity).error();
            }
            if (out != nullptr) out[made] = *entity;
            return {};
        };
        for (; made != count; ++made) {
            if (Result<void> done = give(made, sink); !done) [[unlikely]] {
                return done;
            }
        }
        take_back.dismiss();
        return {};
    }

    static constexpr const SpawnLayout& layout = spawn_layout<Part...>;

private:
    using Positions = std::index_sequence_for<Part...>;
    using Hold =
        std::conditional_t<(is_inert<WithoutOptional<Part>> && ...), NoHold, ChangeQueue::Hold>;

    /// `site` may be null unless `HasSite`.
    template <bool HasSite, std::size_t... I>
    ONTIC_INLINE static Result<Entity> append(Storage& storage, SpawnSite* site, Entity reserved,
                                              std::index_sequence<I...> /*positions*/,
                                              Part&... parts) {
        [[maybe_unused]] Pack<Staged<WithoutOptional<Part>>...> staged{
            {{given_if(parts), allocator_for<WithoutOptional<Part>>(storage)}}...};
        if ((at<I>(staged).failed() || ...)) return out_of_memory();
        if ((!HasSite && site == nullptr) || !(layout.keyed || site->pool->has_room()) ||
            !(reserved || storage.index.has_room())) [[unlikely]] {
            Result<SpawnSite*> prepared = storage.prepare_spawn(layout, 1, reserved ? 0 : 1);
            if (!prepared) return std::move(prepared).error();
            if constexpr (!HasSite) site = *prepared;
        }
        const Pool* pool = site->pool;
        if constexpr (layout.keyed) {
            SharedValue* const values[] = {shared_value(at<I>(staged))...};
            Result<Pool*> prepared = storage.prepare_pool(*site, values, reserved ? 0 : 1);
            if (!prepared) return std::move(prepared).error();
            pool = *prepared;
        }
        Chunk& chunk = *pool->tail;
        const std::uint32_t row = chunk.size;
        // All is read before the first write, which for all the compiler knows may change it.
        [[maybe_unused]] std::byte* const columns[] = {column_of<Part>(chunk, *site, I)..., {}};
        Entity* const entities = chunk.entities;
        const Location location{chunk.id, row};
        (commit<Part>(at<I>(staged), columns[I], row), ...);
        chunk.size = row + 1;
        if (reserved) storage.place_reserved(reserved, location);
        const Entity entity = reserved ? reserved : storage.index.acquire(location);
        entities[row] = entity;
        if (pool->archetype->watched) [[unlikely]] {
            storage.announce_spawn(entity);
        }
        return entity;
    }

    template <class C>
    ONTIC_INLINE static auto& allocator_for(Storage& storage) noexcept {
        if constexpr (is_share<C>) {
            return storage;
        } else {
            return storage.memory;
        }
    }

    template <class C>
    static SharedValue* shared_value([[maybe_unused]] const Staged<C>& staged) noexcept {
        if constexpr (is_share<C>) return staged.value();
        return nullptr;
    }

    /// Null for a part that a spawn writes nothing for.
    template <class P>
    ONTIC_INLINE static std::byte* column_of([[maybe_unused]] Chunk& chunk,
                                             [[maybe_unused]] const SpawnSite& site,
                                             [[maybe_unused]] std::size_t part) noexcept {
        if constexpr (is_share<WithoutOptional<P>> || (!is_optional<P> && is_tag<P>)) {
            return nullptr;
        } else {
            return chunk.columns()[site.columns[part]].data;
        }
    }

    template <class P, class C>
    ONTIC_INLINE static void commit([[maybe_unused]] Staged<C>& staged,
                                    [[maybe_unused]] std::byte* data,
                                    [[maybe_unused]] std::uint32_t row) noexcept {
        if constexpr (is_share<C>) {
            return;
        } else if constexpr (is_optional<P>) {
            if (!staged.present()) return;
            staged.commit(data, row);
            ColumnRef{data, true}.word(row) |= ColumnRef::bit(row);
        } else if constexpr (!is_tag<C>) {
            staged.commit(data, row);
        }
    }
};

} // namespace ontic::detail
