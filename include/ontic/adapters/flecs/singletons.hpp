#pragma once

#include <ontic/adapters/flecs/components.hpp>
#include <ontic/adapters/flecs/entities.hpp>
#include <ontic/backend/functions.hpp>
#include <ontic/type/detail/copyable.hpp>
#include <ontic/type/detail/own_resources.hpp>

#include <algorithm>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

// Flecs's singletons, as resources. A singleton is a component of its own type's entity.

namespace ontic::detail {

struct FlecsSingletons {
    template <class T>
    static T* find(flecs::world& world) {
        const ecs_entity_t id = held_id<T>(world);
        if constexpr (std::is_empty_v<T>) {
            return id != 0 ? shared_instance<T>() : nullptr;
        } else {
            return id != 0 ? static_cast<T*>(flecs_own_value(world, id, id)) : nullptr;
        }
    }

    template <bool Declares, class T>
    static std::optional<Result<void>> set(flecs::world& world, [[maybe_unused]] T& value) {
        ecs_entity_t id = id_of<T>(world);
        if constexpr (!writable<T>) {
            if (held_id<T>(world) == 0) return std::nullopt;
            return Error{ErrorCode::unsupported, "it is a singleton that only Flecs can replace"};
        } else {
            if constexpr (Declares && registrable<T>) {
                if (id == 0) id = register_new<T>(world);
            }
            if (id == 0 ||
                (!Declares && !ecs_owns_id(world, id, id) && !ecs_owns_id(world, id, EcsSingleton)))
                return std::nullopt;
            if (is_pair(world, id)) return as_pair(label_of<T>);
            flecs_set(world, id, FlecsType{id, ecs_get_type_info(world, id)}, value);
            return Result<void>{};
        }
    }

    template <class T>
    static void written(flecs::world& world) {
        const ecs_entity_t id = held_id<T>(world);
        if (id != 0 && !std::is_empty_v<T>) ecs_modified_id(world, id, id);
    }

    template <class T>
    static void erase(flecs::world& world) {
        // Its addition may still be in Flecs's queue.
        if (const ecs_entity_t id = id_of<T>(world)) ecs_remove_id(world, id, id);
    }

    /// The type's entity, or 0. Unlike `id_if_registered`, it compiles for any resource.
    template <class T>
    static ecs_entity_t id_of([[maybe_unused]] const flecs::world& world) {
        if constexpr (std::is_pointer_v<T>) {
            return 0;
        } else {
            const ecs_entity_t id = flecs_component_ids_get(world, flecs::_::type<T>::index());
            if (id != 0) return ecs_is_alive(world, id) ? id : 0;
            // Another shared library may have registered it.
            const ecs_entity_t named = file_local<T> ? 0 : flecs_type_named(world, type_name<T>);
            const ecs_type_info_t* info = named != 0 ? ecs_get_type_info(world, named) : nullptr;
            const bool fits = info != nullptr ? info->size == sizeof(T) : std::is_empty_v<T>;
            return fits ? named : 0;
        }
    }

    template <class T>
    static Result<void> check(flecs::world& world) {
        if (is_pair(world, id_of<T>(world))) return as_pair(label_of<T>);
        FlecsState* state = FlecsState::find(world);
        if (held_id<T>(world) == 0 || state == nullptr ||
            ContextAccess::resources(state->context).find<T>() == nullptr)
            return {};
        return Error::join(ErrorCode::type_conflict,
                           {"the world has the resource ", label_of<T>,
                            " twice, from set_resource and then as a singleton; use one of the "
                            "two, or give the type the trait flecs::Singleton first"});
    }

    static Result<void> check_save(flecs::world& world, std::span<const std::uint64_t> declared,
                                   std::span<const std::uint64_t> components,
                                   const NameTest& left_out) {
        if (Result<void> done = check_modules(world, components); !done) return done;
        return check_types(world, declared, components, left_out);
    }

private:
    template <class T>
    static constexpr bool writable = flecs_supports<T> && Overwritable<T> && !std::is_pointer_v<T>;
    /// Registering compiles a copy of whatever claims to be copyable.
    template <class T>
    static constexpr bool registrable =
        !flecs_may_be_module<T> &&
        (!std::is_copy_constructible_v<T> || copyable<T, Trust::unless_seen>);

    /// The type's entity, if there is a singleton.
    template <class T>
    static ecs_entity_t held_id(const flecs::world& world) {
        const ecs_entity_t id = id_of<T>(world);
        return id != 0 && ecs_owns_id(world, id, id) ? id : 0;
    }

    /// Sparse, so that it keeps its address as any resource does. 0 if Flecs can't take it.
    template <class T>
    static ecs_entity_t register_new(flecs::world& world) {
        const Result<const FlecsType*> type = flecs_type<T>(world, FlecsState::of(world), true);
        if (!type) return 0;
        if (!is_tag<T> && !is_tracked<T> && !ecs_id_in_use(ecs_get_world(world), (*type)->id)) {
            const FlecsImmediate now{world};
            ecs_add_id(now.world, (*type)->id, EcsSparse);
        }
        return (*type)->id;
    }

    static bool is_pair(const flecs::world& world, ecs_entity_t id) noexcept {
        return id != 0 && ecs_owns_id(world, id, ecs_pair(id, EcsWildcard));
    }
    /// An import makes the module a singleton, and gives one without members a byte. Flecs keeps no
    /// other trace of that, but it zeroes the byte, and only a member can change it.
    static bool is_empty_module(const flecs::world& world, ecs_entity_t id) noexcept {
        if (!ecs_owns_id(world, id, EcsModule)) return false;
        const ecs_type_info_t* info = ecs_get_type_info(world, id);
        if (info == nullptr) return true;
#ifdef FLECS_META
        if (ecs_owns_id(world, id, ecs_id(EcsStruct))) return false;
#endif
        const auto* value = static_cast<const unsigned char*>(flecs_own_value(world, id, id));
        return info->size == 1 && (value == nullptr || *value == 0);
    }
    static Error as_pair(std::string_view name) noexcept {
        return Error::join(ErrorCode::unsupported,
                           {"Flecs holds the resource ", name,
                            " as a pair, which has no saved form; give it a value with world.set, "
                            "or list it as ontic::Transient<ontic::Resource<T>>"});
    }

    static Result<void> check_modules(const flecs::world& world,
                                      std::span<const std::uint64_t> components) {
        for (const ecs_id_t id : components) {
            if (!ECS_IS_PAIR(id) || ECS_PAIR_FIRST(id) != EcsChildOf) continue;
            const ecs_entity_t parent = ecs_pair_second(world, id);
            if (parent == 0 || !ecs_owns_id(world, parent, EcsModule) ||
                !flecs_holds_imported(world, parent))
                continue;
            const std::string type = flecs_type_name(world, parent);
            return Error::join(ErrorCode::unlisted_component,
                               {"the module ", unqualified(type),
                                " has entities, which its import would make again beside the ",
                                "loaded ones; list ontic::Transient<ontic::ChildOf<",
                                unqualified(type),
                                ">> to leave them to the import, or spawn those that are to be ",
                                "saved outside the module"});
        }
        return {};
    }

    static Result<void> check_types(flecs::world& world, std::span<const std::uint64_t> declared,
                                    std::span<const std::uint64_t> components,
                                    const NameTest& left_out) {
        const FlecsState* state = FlecsState::find(world);
        Result<void> done;
        std::set<std::string> unlisted;
        flecs_for_each_id_of_types(world, [&](ecs_entity_t holder, ecs_id_t id) {
            const bool singleton = flecs_is_singleton_id(holder, id);
            if (singleton
                    ? std::ranges::count(declared, holder) != 0 || is_empty_module(world, holder) ||
                          (state != nullptr && holder == state->holder)
                    : std::ranges::count(components, id) == 0)
                return;
            const std::string type = flecs_type_name(world, holder);
            const std::string_view name = unqualified(type);
            if (left_out(name) || is_own_resource(type)) return;
            if (singleton) return void(unlisted.emplace(name));
            done = Error::join(ErrorCode::unlisted_component,
                               {"the entity of the type ", name, " has ",
                                unqualified(flecs_type_name(world, id)),
                                ", which no load would put back; give that to an ordinary entity, ",
                                "or name ", name, " in SaveOptions::leave_out"});
        });
        if (unlisted.empty()) return done;
        std::string names;
        for (const std::string& name : unlisted)
            names.append(names.empty() ? "" : ", ").append(name);
        return Error::join(ErrorCode::unlisted_component,
                           {"the schema doesn't know the resource",
                            unlisted.size() == 1 ? " " : "s ", names,
                            "; list each singleton as ontic::Resource<T>, or as "
                            "ontic::Transient<ontic::Resource<T>> if it isn't to be saved, or name "
                            "it in SaveOptions::leave_out"});
    }
};

} // namespace ontic::detail
