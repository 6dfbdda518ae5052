#pragma once

#include <ontic/adapters/flecs/child_of.hpp>
#include <ontic/adapters/flecs/meta.hpp>
#include <ontic/adapters/flecs/state.hpp>
#include <ontic/kind/component.hpp>

#include <cstddef>
#include <mutex>
#include <string>
#include <type_traits>
#include <utility>

// Registering a component with Flecs, and writing one. Each is the component that Flecs's own C++
// API has for that type.

namespace ontic::detail {

/// Flecs can make room for one before it has a value, which is how it adds several in one move.
template <class C>
inline constexpr bool flecs_constructs =
    is_tag<C> || (std::is_default_constructible_v<C> && std::is_move_assignable_v<C>);

inline constexpr std::size_t flecs_alignment = 16;

/// Flecs aligns no further, stores nothing of an empty type, compiles a copy of whatever claims to
/// be copyable, and can't take back the room for a value whose constructor throws.
template <class C>
inline constexpr bool flecs_supports =
    alignof(C) <= flecs_alignment && (is_tag<C> || !std::is_empty_v<C>) &&
    !falsely_copyable<typename ComponentTraits<C>::Value>() &&
    (flecs_constructs<C> || std::is_nothrow_move_constructible_v<C>);

/// Flecs takes such a type for imported once it is registered, so only an import may register it.
template <class T>
inline constexpr bool flecs_may_be_module =
    std::is_class_v<T> && !std::is_aggregate_v<T> && std::is_constructible_v<T, flecs::world&>;

/// How Flecs's C++ API comes by the id of a `C`.
template <class C>
struct FlecsId {
    static ecs_id_t find(flecs::world& world) { return world.id_if_registered<C>(); }
    static ecs_id_t make(flecs::world& world) { return world.id<C>(); }
};
template <class T>
struct FlecsId<ChildOf<T>> {
    static ecs_id_t find(flecs::world& world) {
        const ecs_entity_t parent = world.id_if_registered<T>();
        return parent != 0 ? ecs_childof(parent) : 0;
    }
    static ecs_id_t make(flecs::world& world) {
        if constexpr (flecs_may_be_module<T>) world.import <T>();
        return ecs_childof(world.id<T>().raw_id());
    }
};

/// The id of `C`, or 0. It registers nothing.
template <class C>
ONTIC_INLINE ecs_entity_t flecs_known_id(flecs::world& world) {
    const FlecsState* state = FlecsState::find(world);
    const void* type = state != nullptr ? state->types.find_type<C>() : nullptr;
    return type != nullptr ? static_cast<const FlecsType*>(type)->id : FlecsId<C>::find(world);
}

/// The entity of a type with this name, or 0.
inline ecs_entity_t flecs_type_named(const ecs_world_t* world, std::string_view name) {
    std::string symbol{name};
    for (std::size_t at = 0; (at = symbol.find("::", at)) != std::string::npos;)
        symbol.replace(at, 2, ".");
    return ecs_lookup_symbol(world, symbol.c_str(), false, false);
}

/// A query that writes this component. With an `owner`, Flecs frees it with the world.
inline ecs_query_t* flecs_make_marker(ecs_world_t* world, ecs_entity_t id, ecs_entity_t owner) {
    ecs_query_desc_t wanted = {};
    wanted.entity = owner;
    wanted.cache_kind = EcsQueryCacheNone;
    wanted.flags = EcsQueryMatchDisabled | EcsQueryMatchPrefab;
    wanted.terms[0].id = id;
    wanted.terms[0].src.id = EcsThis | EcsIsVariable | EcsSelf;
    wanted.terms[0].inout = EcsOut;
    return ecs_query_init(world, &wanted);
}

/// Tells Flecs's change detection of a write that is yet to come, and so runs no observer. Only a
/// query can do that. Threads take turns, since it takes its memory from the stage.
inline void flecs_mark_written(const flecs::world& world, ecs_entity_t entity, ecs_entity_t id,
                               ecs_query_t* marker) {
    if (flecs_is_threaded(world) && (marker == nullptr || !world.is_stage())) return;
    static std::mutex turns;
    const std::lock_guard lock{turns};
    ecs_query_t* query = marker != nullptr ? marker : flecs_make_marker(world, id, 0);
    if (query == nullptr) return;
    ecs_iter_t it = ecs_query_iter(world, query);
    ecs_iter_set_var(&it, 0, entity);
    while (ecs_query_next(&it)) {
    }
    if (query != marker) ecs_query_fini(query);
}

template <class C>
ONTIC_COLD Result<const FlecsType*> flecs_register(ecs_world_t* stage, FlecsState* state,
                                                   bool for_query) {
    if (state == nullptr || flecs_is_threaded(stage)) return flecs_threaded();
    const FlecsImmediate now{stage};
    flecs::world world{now.world};
    const bool is_new = FlecsId<C>::find(world) == 0;
    if (is_new) {
        // Flecs joins types by name, and so would take two file-local ones for one.
        const bool taken = flecs_type_named(world, type_name<C>) != 0;
        if (file_local<C> && taken) {
            return Error::join(ErrorCode::type_conflict,
                               {"Flecs gives one id to two file-local types named ", type_name<C>,
                                "; rename one of them"});
        }
        if constexpr (!std::is_same_v<C, typename ComponentTraits<C>::Value>) {
            // A compiler's name for a Named is no help in the explorer.
            const std::string name = "ontic::fields::" + std::string{component_label<C>};
            if (!taken && !world.lookup(name.c_str())) world.component<C>(name.c_str());
        }
    }
    const ecs_entity_t id = FlecsId<C>::make(world);
    if (const void* known = state->types.find_type<C>()) // a module's constructor has used it
        return static_cast<const FlecsType*>(known);
#ifdef FLECS_META
    // A description is added to the type's entity, which would move a singleton in its table.
    if (ECS_IS_PAIR(id) || !ecs_table_has_id(world, ecs_get_table(world, id), id) ||
        ecs_owns_id(world, id, EcsSparse))
        FlecsMeta{world, *state}.describe_component<C>(id);
#endif
    FlecsType& type = state->own_types.emplace_back(
        FlecsType{id, ecs_get_type_info(world, id), is_new && for_query});
    if constexpr (is_tracked<C> && !is_tag<C>)
        type.marker = flecs_make_marker(world, id, ecs_new(world));
    state->types.insert(signature_of<C>, &type_info_of<C>, &type);
    return &type;
}

template <class C>
ONTIC_INLINE Result<const FlecsType*> flecs_type(ecs_world_t* world, FlecsState* state,
                                                 bool for_query = false) {
    if (const void* known = state != nullptr ? state->types.find_type<C>() : nullptr) [[likely]] {
        return static_cast<const FlecsType*>(known);
    }
    return flecs_register<C>(world, state, for_query);
}

/// The entity's own value, and not one that it inherits.
ONTIC_INLINE void* flecs_own_value(const ecs_world_t* world, ecs_entity_t entity,
                                   ecs_entity_t id) noexcept {
    return const_cast<void*>(ecs_record_get_id(world, ecs_record_find(world, entity), id));
}

/// Adds or replaces, and tells Flecs. While that is deferring, an addition is queued.
template <class C>
ONTIC_INLINE void flecs_set(ecs_world_t* world, ecs_entity_t entity, const FlecsType& type,
                            [[maybe_unused]] C& value) {
    if constexpr (is_tag<C>) {
        ecs_add_id(world, entity, type.id);
    } else {
        void* held = type.info->hooks.on_replace == nullptr ? ecs_get_mut_id(world, entity, type.id)
                                                            : nullptr;
        if (held != nullptr) {
            if (ecs_is_deferred(world))
                ecs_add_id(world, entity, type.id); // it may be queued to go
            // What the old value releases may use the world.
            std::optional<FlecsDeferred> callbacks;
            if (!std::is_trivially_copyable_v<C>) callbacks.emplace(world);
            detail::overwrite(*static_cast<C*>(held), value);
            ecs_modified_id(world, entity, type.id);
        } else if constexpr (flecs_constructs<C>) {
            // So that the value is built aside, and Flecs is whole if that throws.
            std::optional<FlecsDeferred> aside;
            if (!std::is_nothrow_move_assignable_v<C>) aside.emplace(world);
            flecs::set(world, entity, std::move(value), type.id);
        } else {
            const FlecsDeferred whole_before_observers{world};
            bool is_new = false;
            C* place = static_cast<C*>(ecs_emplace_id(world, entity, type.id, sizeof(C), &is_new));
            is_new ? void(std::construct_at(place, std::move(value)))
                   : detail::overwrite(*place, value);
            ecs_modified_id(world, entity, type.id);
        }
    }
}

template <class C>
struct FlecsWriter {
    ecs_world_t* world;
    Result<const FlecsType*> type;

    [[nodiscard]] ONTIC_INLINE Result<void> status() const noexcept {
        if (!type) [[unlikely]] {
            return type.error();
        }
        return {};
    }
    // An observer of the kind's previous component may have deleted the entity.
    ONTIC_INLINE void set(ecs_entity_t entity, C&& value) const {
        if (ecs_is_alive(world, entity)) flecs_set(world, entity, **type, value);
    }
    ONTIC_INLINE void erase(ecs_entity_t entity) const {
        if (ecs_is_alive(world, entity)) ecs_remove_id(world, entity, (*type)->id);
    }
};

} // namespace ontic::detail
