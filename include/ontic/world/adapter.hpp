#pragma once

#include <ontic/backend/adapter.hpp>
#include <ontic/backend/block_source.hpp>
#include <ontic/backend/detail/rewinding.hpp>
#include <ontic/backend/scope.hpp>
#include <ontic/ops/detail/deferral.hpp>
#include <ontic/ops/detail/tree.hpp>
#include <ontic/ops/detail/writers.hpp>
#include <ontic/query/detail/typed_functions.hpp>
#include <ontic/world/detail/storage.hpp>
#include <ontic/world/detail/typed_storage.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

// What makes World a backend. world.hpp defines the class and `storage_of`.

namespace ontic {

class World;

namespace detail {
Storage& storage_of(World& world) noexcept;
List<World> known_backend(BackendSlot<0>*, const void*);
struct WorldPools;
struct WorldRewinding;

template <>
inline constexpr bool adapter_check::is_prechecked<Adapter<World>> = true; // in world.cpp
} // namespace detail

template <>
struct Adapter<World> {
    using Id = Entity;
    static constexpr bool finds_dead_ids = true;
    static constexpr bool checks_new_types = true;
    static constexpr bool all_by_type = true;
    using PoolShares = detail::WorldPools;
    using Rewinding = detail::WorldRewinding;

    ONTIC_INLINE static std::uint64_t to_bits(Entity entity) noexcept { return entity.bits(); }
    ONTIC_INLINE static Entity from_bits(std::uint64_t bits) noexcept {
        return Entity::from_bits(bits);
    }

    template <class... Part>
    ONTIC_INLINE static Result<Entity> spawn(World& world, Part&&... parts) {
        detail::Storage& storage = detail::storage_of(world);
        constexpr bool inert = (detail::is_inert<detail::WithoutOptional<Part>> && ...);
        const std::conditional_t<inert, detail::NoHold, detail::ChangeQueue::Hold> hold{
            storage.lock};
        return detail::spawn_row<false>(
            storage, storage.catalog.find_site(detail::spawn_layout<Part...>), parts...);
    }
    template <class... Part>
    static Result<void> fill(World& world, Entity reserved, Part&&... parts) {
        Result<Entity> placed = detail::spawn_slowly(detail::storage_of(world), reserved, parts...);
        if (!placed) return std::move(placed).error();
        return {};
    }
    /// Not for shares, whose rows go to different pools.
    template <class... Part, class Give>
        requires(!detail::spawn_layout<Part...>.keyed)
    static Result<void> spawn_n(World& world, std::size_t count, Entity* out, Give& give) {
        detail::Storage& storage = detail::storage_of(world);
        const detail::ChangeQueue::Hold hold{storage.lock};
        const auto prepared = storage.prepare_spawn(detail::spawn_layout<Part...>, count, count);
        if (!prepared) return prepared.error();
        detail::SpawnSite* const site = *prepared;
        std::size_t made = 0;
        detail::Guard take_back{[&] { storage.destroy_last(*site->pool, made); }};
        const auto sink = [&](Part&&... parts) -> Result<void> {
            Result<Entity> entity = detail::spawn_row<true>(storage, site, parts...);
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
    ONTIC_INLINE static void destroy(World& world, Entity entity) noexcept {
        detail::storage_of(world).destroy(entity);
    }
    ONTIC_INLINE static bool alive(const World& world, Entity entity) noexcept {
        return static_cast<bool>(
            detail::storage_of(detail::for_reading(world)).index.locate(entity));
    }

    template <class C>
    ONTIC_INLINE static Result<void> set(World& world, Entity entity, C value,
                                         detail::Admit admit = nullptr) {
        return detail::set_component(detail::storage_of(world), entity, value, admit);
    }
    template <class C>
    ONTIC_INLINE static C* find(World& world, Entity entity) noexcept {
        return detail::find_component<C>(detail::storage_of(world), entity);
    }
    template <class C>
        requires detail::is_tracked<C>
    ONTIC_INLINE static C* edit(World& world, Entity entity) noexcept {
        return detail::edit_component<C>(detail::storage_of(world), entity);
    }
    template <class C>
    ONTIC_INLINE static bool knows(World& world) noexcept {
        const detail::Catalog& catalog = detail::storage_of(world).catalog;
        return catalog.find_type<C>() != nullptr ||
               catalog.waiting_observers(detail::type_info_of<C>) != nullptr;
    }
    template <class C>
    ONTIC_INLINE static bool has(World& world, Entity entity) noexcept {
        return detail::find_cell<C>(detail::storage_of(world), entity).occupied();
    }
    template <class C>
    ONTIC_INLINE static Result<void> erase(World& world, Entity entity) {
        return detail::erase_component<C>(detail::storage_of(world), entity);
    }

    template <class F>
    static void for_each_id(World& world, F visit) {
        detail::storage_of(world).for_each_chunk([&](const detail::Chunk& chunk) {
            for (std::uint32_t row = 0; row != chunk.size; ++row) visit(chunk.entities[row]);
        });
    }

    static bool knows_type(World& world, const detail::TypeInfo& type) noexcept;

    static constexpr bool has_segments = true;
    static BlockSource& open_blocks(World& world, const QueryRequest& request,
                                    std::pmr::memory_resource& memory);
    static std::span<const detail::CachedTable>
    cached_tables(World& world, std::span<const QueryTerm> terms, std::uint64_t hash);
    static void mark_written(World& world, const detail::TypeInfo& type,
                             std::span<const Entity> entities, std::uint64_t tick) noexcept;
    static bool observed(World& world, const detail::TypeInfo& type) noexcept;
    static RowDirectory directory(World& world, const detail::TypeInfo& type) noexcept;

    // These are compiled once, in src/world/by_type.cpp.
    static bool stores_by_type(const ComponentType& /*type*/) noexcept { return true; }
    static void* find_by_type(World& world, Entity entity, const ComponentType& type) noexcept;
    static Result<void> set_by_type(World& world, Entity entity, const ComponentType& type,
                                    void* from);
    static Result<void> erase_by_type(World& world, Entity entity, const ComponentType& type);
    static Result<void> spawn_by_type(World& world, std::span<const KindPart> parts,
                                      KindValues& values, std::span<Entity> handles);
    static void for_each_type(World& world, const detail::TypeVisitor& visit);
    static std::size_t component_count(World& world, Entity entity) noexcept;
    static std::vector<detail::ArchetypeFootprint> footprint(World& world);
    static const detail::BackendFunctions& functions() noexcept;

    static Context& context(World& world) noexcept { return detail::storage_of(world).context; }

    ONTIC_INLINE static detail::ChangeQueue& change_queue(World& world) noexcept {
        return detail::storage_of(world).lock;
    }
    template <class K>
    static Result<Entity> reserve_id(World& world) {
        return detail::storage_of(world).reserve_handle();
    }
    static void abandon_id(World& world, Entity entity) noexcept {
        detail::storage_of(world).abandon(entity);
    }

    ONTIC_INLINE static Result<void> destroy_with_children(World& world, Entity entity) {
        if (detail::storage_of(world).destroy(entity, true)) [[likely]] {
            return {};
        }
        return destroy_parent(world, entity);
    }
    static std::uint64_t untold_departures(World& /*world*/) noexcept { return 0; }

    template <class... C>
        requires(sizeof...(C) != 0 &&
                 ((detail::is_inert<C> && std::is_trivially_copy_constructible_v<C>) && ...))
    ONTIC_INLINE static bool assign_all(World& world, Entity entity,
                                        const detail::Assignment<C>&... assignments) noexcept {
        const detail::CellRef cells[] = {
            detail::find_cell<C>(detail::storage_of(world), entity)...};
        const detail::CellRef* cell = cells;
        if (!(is_quiet(*cell++, assignments) && ...)) return false;
        cell = cells;
        (apply(*cell++, assignments), ...);
        return true;
    }

    template <class C>
        requires(detail::is_inert<C> && std::is_trivially_copy_constructible_v<C> &&
                 !detail::is_tag<C>)
    ONTIC_INLINE static C* find_assignable(World& world, Entity entity) noexcept {
        const detail::CellRef cell = detail::find_cell<C>(detail::storage_of(world), entity);
        return cell.occupied() && !cell.type->watched
                   ? detail::component_at<C>(cell.column.data(), cell.row)
                   : nullptr;
    }

private:
    static Result<void> destroy_parent(World& world, Entity entity);

    /// Whether it moves no row and concerns no observer or need.
    template <class C>
    ONTIC_INLINE static bool is_quiet(const detail::CellRef& cell,
                                      const detail::Assignment<C>& next) noexcept {
        if (!cell.column) return !next.value;
        return !cell.type->watched &&
               (!next.erases || (cell.column.optional() && !cell.type->needed));
    }

    template <class C>
    ONTIC_INLINE static void apply(const detail::CellRef& cell,
                                   const detail::Assignment<C>& next) noexcept {
        if (next.value) {
            cell.mark_present();
            if constexpr (!detail::is_tag<C>)
                std::construct_at(detail::component_at<C>(cell.column.data(), cell.row),
                                  *next.value);
        } else if (next.erases && cell.column) {
            cell.column.word(cell.row) &= ~detail::ColumnRef::bit(cell.row);
        }
    }
};

struct detail::WorldPools {
    static PoolId pool_of(World& world, Entity entity) noexcept;
    static ArchetypeId archetype_of(World& world, Entity entity) noexcept;
    static bool exists(World& world, OwnerId owner) noexcept;
    static void pin(World& world, OwnerId owner) noexcept;
    static void unpin(World& world, OwnerId owner) noexcept;
};

struct detail::WorldRewinding {
    static Tick now(World& world) noexcept { return storage_of(world).now(); }
    static std::optional<bool> includes(World& world, Tick moment) noexcept;
    static LastRestore last_restore(World& world) noexcept;
    static bool keeps(World& world, Entity entity, Period taken) noexcept;
    static Tick given_out(World& world, Entity entity) noexcept;
};

} // namespace ontic
