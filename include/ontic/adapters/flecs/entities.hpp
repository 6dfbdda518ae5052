#pragma once

#include <ontic/adapters/flecs/tree.hpp>
#include <ontic/core/detail/type_name.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

// Which of a world's entities are the game's.
//
// Flecs makes entities of its types, modules, systems and prefabs too, and of their parts, such as
// an enum's constants. The game's may be children of those, so where an entity lies doesn't settle
// it. What it has does: one with a component of the game's is the game's. The exception is a
// module's own. Its import makes those again, so a load that added them too would double them.

namespace ontic::detail {

inline std::span<const ecs_id_t> flecs_ids_in(const ecs_table_t* table) noexcept {
    const ecs_type_t* type = ecs_table_get_type(table);
    return {type->array, static_cast<std::size_t>(type->count)};
}

/// Calls `visit(entity)` for each that has `id`, prefabs and the disabled included.
template <class F>
void flecs_for_each_with(const ecs_world_t* world, ecs_id_t id, const F& visit) {
    ecs_iter_t it = ecs_each_id(world, id);
    Guard left_early{[&] { ecs_iter_fini(&it); }};
    while (ecs_each_next(&it)) {
        for (const ecs_entity_t entity : std::span{it.entities, static_cast<std::size_t>(it.count)})
            visit(entity);
    }
    left_early.dismiss();
}

/// Calls `visit(id)` for what the entity has outside its table, because of DontFragment. All the
/// pairs of a relationship are one id, with a wildcard.
template <class F>
void flecs_for_each_loose_id(const ecs_world_t* world, ecs_entity_t entity, const F& visit) {
    if ((ecs_record_find(world, entity)->row & EcsEntityHasDontFragment) == 0) return;
    flecs_for_each_with(world, EcsDontFragment, [&](ecs_entity_t id) {
        if (ecs_owns_id(world, entity, id)) visit(id);
        if (ecs_get_target(world, entity, id, 0) != 0) visit(ecs_pair(id, EcsWildcard));
    });
}

/// Whether it comes with Flecs or one of its addons.
inline bool flecs_is_built_in(const ecs_world_t* world, ecs_entity_t entity) noexcept {
    while (entity != 0 && entity != EcsFlecs) entity = ecs_get_parent(world, entity);
    return entity != 0;
}

/// Whether this is a component, tag, relationship or prefab that the game has declared.
inline bool flecs_is_games_id(const ecs_world_t* world, ecs_id_t id) noexcept {
    if (flecs_is_link(id)) return false;
    if (!ECS_IS_PAIR(id)) return !flecs_is_built_in(world, id & ECS_COMPONENT_MASK);
    return !flecs_is_built_in(world, ECS_PAIR_FIRST(id) == EcsIsA ? ecs_pair_second(world, id)
                                                                  : ecs_pair_first(world, id));
}

/// What marks a type's entity, since `world.entity<T>()` makes no component of it.
inline ecs_id_t flecs_symbol_id() noexcept { return ecs_pair(ecs_id(EcsIdentifier), EcsSymbol); }

inline bool flecs_marks_machinery(ecs_id_t id) noexcept {
    const ecs_entity_t first = ECS_IS_PAIR(id) ? ECS_PAIR_FIRST(id) : id;
    return first == ecs_id(EcsComponent) || first == EcsModule || first == ecs_id(EcsPoly) ||
           id == flecs_symbol_id();
}

/// What the entities of one table have.
enum class FlecsContents : std::uint8_t {
    machinery, ///< They are types, modules, queries or prefabs.
    games,     ///< Something of the game's.
    traits,    ///< Only what Flecs has declared.
    name,      ///< A name and links, as a namespace has.
    nothing,   ///< At most links, and perhaps Disabled.
};

inline FlecsContents flecs_contents(const ecs_world_t* world, ecs_table_t* table) noexcept {
    if (ecs_table_has_flags(table, EcsTableIsPrefab) ||
        ecs_table_has_flags(table, EcsTableHasBuiltins))
        return FlecsContents::machinery;
    bool games = false;
    bool traits = false;
    bool named = false;
    bool disabled = false;
    for (const ecs_id_t id : flecs_ids_in(table)) {
        const ecs_entity_t first = ECS_IS_PAIR(id) ? ECS_PAIR_FIRST(id) : id;
        if (flecs_marks_machinery(id)) return FlecsContents::machinery;
        if (first == ecs_id(EcsIdentifier)) {
            named = true;
        } else if (id == EcsDisabled) {
            disabled = true;
        } else if (!games && !flecs_is_link(id)) {
            (flecs_is_games_id(world, id) ? games : traits) = true;
        }
    }
    if (games) return FlecsContents::games;
    if (traits || (named && disabled)) return FlecsContents::traits;
    return named ? FlecsContents::name : FlecsContents::nothing;
}

enum class FlecsRole : std::uint8_t {
    game,
    scope,    ///< It has only a name.
    setup,    ///< The program makes it, and no load would.
    imported, ///< It would be the game's, but it lies in a module.
};

inline bool flecs_is_machinery(const ecs_world_t* world, ecs_entity_t entity) noexcept {
    const ecs_table_t* table = ecs_get_table(world, entity);
    return std::ranges::any_of(flecs_ids_in(table), flecs_marks_machinery);
}

/// For one that isn't setup. A type has the game's entities under it even if a module declared it.
inline FlecsRole flecs_owner(const ecs_world_t* world, ecs_entity_t entity) noexcept {
    ecs_entity_t up = ecs_get_parent(world, entity);
    while (up != 0 && !flecs_is_machinery(world, up)) up = ecs_get_parent(world, up);
    return up != 0 && ecs_owns_id(world, up, EcsModule) ? FlecsRole::imported : FlecsRole::game;
}

inline FlecsRole flecs_role(const ecs_world_t* world, ecs_entity_t entity,
                            FlecsContents contents) noexcept {
    if (contents == FlecsContents::machinery) return FlecsRole::setup;
    bool games = contents == FlecsContents::games;
    if (!games) flecs_for_each_loose_id(world, entity, [&](ecs_id_t) { games = true; });
    if (games) return flecs_owner(world, entity);
    for (ecs_entity_t up = ecs_get_parent(world, entity); up != 0; up = ecs_get_parent(world, up)) {
        if (up == EcsFlecs || ecs_owns_id(world, up, ecs_pair(ecs_id(EcsPoly), EcsWildcard)))
            return FlecsRole::setup;
        if (contents == FlecsContents::traits &&
            (ecs_owns_id(world, up, ecs_id(EcsComponent)) || ecs_owns_id(world, up, EcsModule)))
            return FlecsRole::setup;
    }
    return contents == FlecsContents::name ? FlecsRole::scope : flecs_owner(world, entity);
}

inline FlecsRole flecs_role(const ecs_world_t* world, ecs_entity_t entity) noexcept {
    return flecs_role(world, entity, flecs_contents(world, ecs_get_table(world, entity)));
}

/// Whether a scope leads to some entity of the game's. Flecs's limit on depth bounds the recursion.
inline bool flecs_holds_game(const ecs_world_t* world, ecs_entity_t scope) {
    bool found = false;
    flecs_for_each_child(world, scope, [&](ecs_entity_t child) {
        if (found) return;
        const FlecsRole role = flecs_role(world, child);
        found =
            role == FlecsRole::game || (role == FlecsRole::scope && flecs_holds_game(world, child));
    });
    return found;
}

/// Whether a module has entities that would otherwise be the game's.
inline bool flecs_holds_imported(const ecs_world_t* world, ecs_entity_t parent) {
    bool found = false;
    flecs_for_each_child(world, parent, [&](ecs_entity_t child) {
        if (found || flecs_is_machinery(world, child)) return;
        found =
            flecs_role(world, child) == FlecsRole::imported || flecs_holds_imported(world, child);
    });
    return found;
}

/// Whether it is one of the engine's own entities, such as a type's, that the game's may be under.
inline bool flecs_is_setup(const ecs_world_t* world, ecs_entity_t entity) noexcept {
    return entity != 0 && flecs_role(world, entity) == FlecsRole::setup;
}

/// Its links don't count, except one to a type's entity, which is a `ChildOf<T>`.
inline std::size_t flecs_component_count(const ecs_world_t* world, ecs_entity_t entity) {
    std::size_t count = flecs_is_setup(world, ecs_get_parent(world, entity)) ? 1 : 0;
    const auto note = [&](ecs_id_t id) { count += flecs_is_link(id) ? 0U : 1U; };
    std::ranges::for_each(flecs_ids_in(ecs_get_table(world, entity)), note);
    flecs_for_each_loose_id(world, entity, note);
    return count;
}

/// The children of a type come in their order, which a save keeps.
template <class F>
void flecs_for_each_entity(const ecs_world_t* world, F& visit) {
    const ecs_entities_t all = ecs_get_entities(ecs_get_world(world));
    const ecs_table_t* last = nullptr;
    FlecsContents contents = FlecsContents::nothing;
    const auto role_of = [&](ecs_entity_t entity) {
        ecs_table_t* table = ecs_get_table(world, entity);
        if (std::exchange(last, table) != table) contents = flecs_contents(world, table);
        return flecs_role(world, entity, contents);
    };
    ecs_entity_t last_parent = 0;
    bool under_setup = false;
    std::vector<ecs_entity_t> children;
    for (const ecs_entity_t entity :
         std::span{all.ids, static_cast<std::size_t>(all.alive_count)}) {
        if (ecs_get_table(world, entity) == nullptr) continue;
        const FlecsRole role = role_of(entity);
        if (role == FlecsRole::game) {
            const ecs_entity_t parent = ecs_get_parent(world, entity);
            if (std::exchange(last_parent, parent) != parent)
                under_setup = flecs_is_setup(world, parent);
            if (!under_setup) visit(entity);
        } else if (role == FlecsRole::setup) {
            flecs_for_each_child(world, entity, [&](ecs_entity_t child) {
                // Such a scope is all that ties its descendants to a type, so it has a ChildOf<T>.
                const FlecsRole own = role_of(child);
                if (own == FlecsRole::game ||
                    (own == FlecsRole::scope && flecs_holds_game(world, child)))
                    children.push_back(child);
            });
        }
    }
    for (const ecs_entity_t child : children) visit(child);
}

/// The C++ name of a type's entity, or else its path.
inline std::string flecs_type_name(const ecs_world_t* world, ecs_entity_t entity) {
    const char* symbol = ecs_get_symbol(world, entity);
    if (symbol == nullptr) return flecs::string{ecs_id_str(world, entity)}.c_str();
    std::string name = symbol;
    for (std::size_t at = 0; (at = name.find('.', at)) != std::string::npos;)
        name.replace(at, 1, "::");
    return name;
}

/// Calls `visit(holder, id)` for what the game has put on a type's entity, or on `flecs::World`.
template <class F>
void flecs_for_each_id_of_types(const ecs_world_t* world, const F& visit) {
    const auto look = [&](ecs_entity_t holder) {
        const auto offer = [&](ecs_id_t id) {
            if (flecs_is_games_id(world, id)) visit(holder, id);
        };
        if (ecs_owns_id(world, holder, EcsPrefab)) return;
        std::ranges::for_each(flecs_ids_in(ecs_get_table(world, holder)), offer);
        flecs_for_each_loose_id(world, holder, offer);
    };
    flecs_for_each_with(world, ecs_id(EcsComponent), look);
    flecs_for_each_with(world, flecs_symbol_id(), [&](ecs_entity_t holder) {
        if (!ecs_owns_id(world, holder, ecs_id(EcsComponent)) &&
            !ecs_owns_id(world, holder, ecs_pair(ecs_id(EcsPoly), EcsWildcard)))
            look(holder);
    });
    look(EcsWorld);
}

/// Whether a type's entity has this id because the type is a singleton.
inline bool flecs_is_singleton_id(ecs_entity_t holder, ecs_id_t id) noexcept {
    return ECS_IS_PAIR(id) ? ECS_PAIR_FIRST(id) == static_cast<std::uint32_t>(holder)
                           : id == holder;
}

/// Calls `visit(name)` for each component, tag and pair of the game's that isn't `known`.
template <class F>
void flecs_for_each_other_id(ecs_world_t* world, std::span<const ecs_id_t> known, F& visit) {
    std::unordered_set<ecs_id_t> seen(known.begin(), known.end());
    const auto note = [&](ecs_id_t id) {
        if (!seen.insert(id).second) return;
        if (const FlecsState* state = FlecsState::find(world)) {
            const auto type = std::ranges::find(state->own_types, id, &FlecsType::id);
            if (type != state->own_types.end() && type->defined != nullptr)
                return visit(type->defined->label());
        }
        const flecs::string name{ecs_id_str(world, id)};
        visit(std::string_view{name.c_str()});
    };
    const auto note_parent = [&](ecs_entity_t parent) {
        const FlecsRole role = flecs_role(world, parent);
        if (role == FlecsRole::scope) note(ecs_pair(ecs_id(EcsIdentifier), EcsName));
        if (role != FlecsRole::setup) return;
        if (ecs_get_symbol(world, parent) == nullptr) return note(ecs_childof(parent));
        if (!seen.insert(ecs_childof(parent)).second) return;
        const std::string type = flecs_type_name(world, parent);
        visit(std::string{"ontic::ChildOf<"}.append(unqualified(type)).append(">"));
    };
    const ecs_table_t* last_table = nullptr;
    ecs_entity_t last_parent = 0;
    const auto look = [&](ecs_entity_t entity) {
        flecs_for_each_loose_id(world, entity, note);
        const ecs_entity_t parent = ecs_get_parent(world, entity);
        if (parent != 0 && std::exchange(last_parent, parent) != parent) note_parent(parent);
        const ecs_table_t* table = ecs_get_table(world, entity);
        if (std::exchange(last_table, table) == table) return;
        for (const ecs_id_t id : flecs_ids_in(table)) {
            if (!flecs_is_link(id)) note(id);
        }
    };
    flecs_for_each_entity(world, look);
    flecs_for_each_with(world, EcsModule, [&](ecs_entity_t library) {
        if (flecs_holds_imported(world, library)) note_parent(library);
    });
    // A tag on a type's entity is a trait, which says something of the type. A value is state.
    flecs_for_each_id_of_types(world, [&](ecs_entity_t holder, ecs_id_t id) {
        if (!flecs_is_singleton_id(holder, id) && ecs_get_type_info(world, id) != nullptr) note(id);
    });
}

} // namespace ontic::detail
