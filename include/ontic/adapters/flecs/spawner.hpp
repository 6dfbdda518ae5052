#pragma once

#include <ontic/adapters/flecs/components.hpp>
#include <ontic/adapters/flecs/tree.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/kind/detail/parts.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

// Spawning into a Flecs world. An entity is made in its final table, and its values are written to
// the columns there. Where that can't be done they go through Flecs's queue, which merges them into
// one move. So do those of a spawn in `world.scope` or `world.with`, which change that table.

namespace ontic::detail {

/// Whether Flecs adds something to each new entity.
ONTIC_INLINE bool flecs_is_scoped(const ecs_world_t* world) noexcept {
    return (ecs_get_scope(world) | ecs_get_with(world)) != 0;
}

/// An entity as `world.entity()` makes it.
inline Result<ecs_entity_t> flecs_create(ecs_world_t* world) {
    if (flecs_is_threaded(world)) return flecs_threaded();
    if (!flecs_is_scoped(world)) return ecs_new(world);
    int depth = 0;
    for (ecs_entity_t up = ecs_get_scope(world); up != 0; up = ecs_get_parent(world, up), ++depth) {
        if (!ecs_is_alive(world, up))
            return Error{ErrorCode::dead_entity, "the world's scope has been deleted"};
    }
    if (depth >= FLECS_DAG_DEPTH_MAX) return flecs_too_deep();
    const ecs_entity_desc_t plain = {};
    return ecs_entity_init(world, &plain);
}

/// Finds the table of these components, and lists it under `parts`. Null ones are passed over.
ONTIC_COLD inline const FlecsSite& flecs_add_site(const ecs_world_t* stage, FlecsState& state,
                                                  const TypeInfo& parts, std::uint64_t optionals,
                                                  std::span<const FlecsType* const> types) {
    if (std::exchange(state.tables_deleted, state.counters->table_delete_total) !=
        state.tables_deleted) {
        state.sites.reset();
        state.own_sites.clear();
    }
    auto* const world = const_cast<ecs_world_t*>(ecs_get_world(stage));
    FlecsSite& site = state.own_sites.emplace_back();
    site.optionals = optionals;
    for (const FlecsType* type : types) {
        if (type != nullptr) site.table = ecs_table_add_id(world, site.table, type->id);
    }
    site.direct = site.table != nullptr;
    for (const FlecsType* type : types) {
        const bool placed = site.direct && type != nullptr;
        site.columns.push_back(placed ? ecs_table_get_column_index(world, site.table, type->id)
                                      : -1);
        if (!placed) continue;
        site.direct = type->info != nullptr
                          ? site.columns.back() >= 0 && type->info->hooks.on_replace == nullptr
                          : ecs_table_has_id(world, site.table, type->id);
    }
    if (auto* first = static_cast<FlecsSite*>(state.sites.find_type(parts))) {
        site.next = std::exchange(first->next, &site);
    } else {
        state.sites.insert(parts.signature, &parts, &site);
    }
    return site;
}

/// Writes a part to its column, unless `value` is null.
template <class C>
ONTIC_INLINE void flecs_put(ecs_world_t* world, const FlecsSite& site, std::size_t part,
                            std::int32_t row, ecs_entity_t entity, const FlecsType& type,
                            C* value) {
    if (is_tag<C> || value == nullptr) return;
    detail::overwrite(*static_cast<C*>(ecs_table_get_column(site.table, site.columns[part], row)),
                      *value);
    ecs_modified_id(world, entity, type.id);
}

/// Spawns entities from `Part...`: each a component, or a `std::optional` of one.
template <class Positions, class... Part>
class FlecsSpawner;

template <std::size_t... I, class... Part>
class FlecsSpawner<std::index_sequence<I...>, Part...> {
public:
    ONTIC_INLINE explicit FlecsSpawner(ecs_world_t* world)
        : world_(world), state_(FlecsState::of(world)) {}

    /// Registers the components. Nothing else may be called before it, or after it has failed.
    ONTIC_INLINE Result<void> prepare() {
        Result<void> ready;
        static_cast<void>(((ready = resolve<I, WithoutOptional<Part>>()).has_value() && ...));
        return ready;
    }

    ONTIC_INLINE Result<ecs_entity_t> spawn(Part&... parts) {
        if constexpr (has_sites) {
            if (at_once()) [[likely]] {
                const FlecsSite& place = site(presence(parts...));
                if (place.direct) [[likely]] {
                    return spawn_at(place, parts...);
                }
            }
        }
        if (flecs_is_threaded(world_)) return flecs_threaded();
        const FlecsDeferred one_move{world_};
        Result<ecs_entity_t> entity = flecs_create(world_);
        if (entity) fill(*entity, parts...);
        return entity;
    }

    /// The entity is deleted if this throws.
    void fill(ecs_entity_t entity, Part&... parts) {
        const FlecsDeferred one_move{world_};
        Guard unfinished{[&] { ecs_delete(world_, entity); }};
        ((given_if(parts) != nullptr ? flecs_set(world_, entity, *types_[I], *given_if(parts))
                                     : void()),
         ...);
        unfinished.dismiss();
    }

    /// See `spawn_n` in the adapter contract.
    template <class Give>
    Result<void> spawn_n(std::size_t count, ecs_entity_t* out, Give& give) {
        if (count > INT32_MAX)
            return Error{ErrorCode::out_of_capacity, "Flecs can't have so many entities"};
        if constexpr (has_sites && sizeof...(Part) < FLECS_ID_DESC_MAX &&
                      (!is_optional<Part> && ...)) {
            if (count != 0 && at_once() && site(0).direct) return spawn_columns(count, out, give);
        }
        std::vector<ecs_entity_t> own_ids(out == nullptr ? count : 0);
        ecs_entity_t* const ids = out != nullptr ? out : own_ids.data();
        std::size_t made = 0;
        Guard take_back{[&] {
            while (made != 0) {
                if (ecs_is_alive(world_, ids[--made])) ecs_delete(world_, ids[made]);
            }
        }};
        const auto sink = [&](Part&&... parts) ONTIC_INLINE_LAMBDA -> Result<void> {
            Result<ecs_entity_t> entity = spawn(parts...);
            if (!entity) return std::move(entity).error();
            ids[made] = *entity;
            return {};
        };
        for (; made != count; ++made) {
            if (Result<void> done = give(made, sink); !done) return done;
        }
        take_back.dismiss();
        return {};
    }

private:
    static constexpr bool has_sites = sizeof...(Part) != 0 && sizeof...(Part) <= 64 &&
                                      (flecs_constructs<WithoutOptional<Part>> && ...);

    [[nodiscard]] ONTIC_INLINE bool at_once() const noexcept {
        return !ecs_is_deferred(world_) && !flecs_is_scoped(world_);
    }

    template <std::size_t Position, class C>
    ONTIC_INLINE Result<void> resolve() {
        Result<const FlecsType*> type = flecs_type<C>(world_, state_);
        if (!type) return std::move(type).error();
        types_[Position] = *type;
        return {};
    }

    ONTIC_INLINE static std::uint64_t presence(Part&... parts) noexcept {
        return ((is_optional<Part> && given_if(parts) != nullptr ? std::uint64_t{1} << I : 0) |
                ...);
    }

    ONTIC_INLINE const FlecsSite& site(std::uint64_t optionals) {
        if (state_->counters->table_delete_total == state_->tables_deleted) [[likely]] {
            auto* known = static_cast<const FlecsSite*>(state_->sites.find_type<List<Part...>>());
            for (; known != nullptr; known = known->next) {
                if (known->optionals == optionals) return *known;
            }
        }
        const FlecsType* const present[] = {
            (!is_optional<Part> || (optionals >> I) % 2 != 0 ? types_[I] : nullptr)...};
        return flecs_add_site(world_, *state_, type_info_of<List<Part...>>, optionals, present);
    }

    /// Observers of OnSet, and whatever any observer changes, wait until the entity is whole.
    ONTIC_INLINE ecs_entity_t spawn_at(const FlecsSite& place, Part&... parts) {
        const FlecsDeferred observers{world_};
        const std::int32_t row = ecs_table_count(place.table);
        const ecs_entity_t entity = ecs_new_w_table(world_, place.table);
        Guard unfinished{[&]() ONTIC_INLINE_LAMBDA { ecs_delete(world_, entity); }};
        (flecs_put(world_, place, I, row, entity, *types_[I], given_if(parts)), ...);
        unfinished.dismiss();
        return entity;
    }

    template <class Give>
    Result<void> spawn_columns(std::size_t count, ecs_entity_t* out, Give& give) {
        Pack<std::vector<Part>...> columns;
        (at<I>(columns).reserve(is_tag<Part> ? 0 : count), ...);
        const auto sink = [&](Part&&... parts) ONTIC_INLINE_LAMBDA {
            ((is_tag<Part> ? void() : at<I>(columns).push_back(std::move(parts))), ...);
        };
        for (std::size_t row = 0; row != count; ++row) {
            if (Result<void> given = give(row, sink); !given) return given;
        }
        void* data[] = {at<I>(columns).data()...};
        ecs_bulk_desc_t batch = {};
        batch.count = static_cast<std::int32_t>(count);
        batch.data = data;
        ((batch.ids[I] = types_[I]->id), ...);
        const FlecsDeferred observers{world_};
        const ecs_entity_t* made =
            ecs_bulk_init(const_cast<ecs_world_t*>(ecs_get_world(world_)), &batch);
        if (out != nullptr) std::copy_n(made, count, out);
        return {};
    }

    ecs_world_t* world_;
    FlecsState* state_;
    std::array<const FlecsType*, sizeof...(Part)> types_ = {};
};

} // namespace ontic::detail
