#pragma once

#include <ontic/adapters/flecs/meta.hpp>
#include <ontic/adapters/flecs/state.hpp>
#include <ontic/kind/component_type.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

// Registering a component that was defined at run time. It is an ordinary component of Flecs's,
// named ontic.types.Name, whose hooks call its Type's functions.

namespace ontic::detail {

/// The hooks own the Type, since Flecs destroys values after Ontic's state has gone.
class FlecsHooks {
public:
    static ecs_type_hooks_t of(const Lifetime& lifetime) {
        ecs_type_hooks_t hooks = {};
        hooks.lifecycle_ctx = new Held{keep_alive(lifetime)};
        hooks.lifecycle_ctx_free = [](void* held) { delete &as<Held>(held); };
        hooks.ctor = [](void* place, std::int32_t count, const ecs_type_info_t* info) noexcept {
            type_of(info).construct(place, static_cast<std::size_t>(count));
        };
        if (lifetime.plain) return hooks;
        hooks.dtor = [](void* values, std::int32_t count, const ecs_type_info_t* info) noexcept {
            each_pair<&destroy>(values, values, count, info);
        };
        hooks.move_ctor = &each_pair<&move, void>;
        hooks.move = &each_pair<&assign, void>;
        if (lifetime.copy != nullptr) {
            hooks.copy_ctor = &each_pair<&copy, const void>;
            hooks.copy = &each_pair<&copy_assign, const void>;
        } else {
            hooks.flags = ECS_TYPE_HOOK_COPY_ILLEGAL | ECS_TYPE_HOOK_COPY_CTOR_ILLEGAL;
        }
        return hooks;
    }

private:
    using Held = std::shared_ptr<const Type>;

    static const Type& type_of(const ecs_type_info_t* info) noexcept {
        return *as<Held>(info->hooks.lifecycle_ctx);
    }

    /// No exception may pass through Flecs.
    template <auto Step, class From>
    static void each_pair(void* to, From* from, std::int32_t count,
                          const ecs_type_info_t* info) noexcept {
        const Type& type = type_of(info);
        const std::size_t end = static_cast<std::size_t>(count) * type.size();
        // Sound: a step that is given a const value only reads it.
        auto* const source = const_cast<std::byte*>(static_cast<const std::byte*>(from));
        for (std::size_t at = 0; at != end; at += type.size())
            Step(type, static_cast<std::byte*>(to) + at, source + at);
    }

    static void destroy(const Type& type, void* value, void* /*same*/) { type.destroy(value); }
    static void move(const Type& type, void* place, void* from) { type.move(place, from); }
    static void copy(const Type& type, void* place, void* from) { type.copy(place, from); }
    static void assign(const Type& type, void* value, void* from) {
        if (value != from) type.assign(value, from);
    }
    static void copy_assign(const Type& type, void* value, void* from) {
        if (value == from) return;
        type.destroy(value);
        type.copy(value, from);
    }
};

ONTIC_COLD inline Result<const FlecsType*> flecs_register(ecs_world_t* stage, FlecsState* state,
                                                          const ComponentType& type) {
    if (state == nullptr || flecs_is_threaded(stage)) return flecs_threaded();
    const FlecsImmediate now{stage};
    const Lifetime& lifetime = type.lifetime();
    const std::string name{type.label()};
    const ecs_entity_t scope = flecs::world{now.world}.entity("ontic::types");
    ecs_component_desc_t component = {};
    component.entity = ecs_new_w_pair(now.world, EcsChildOf, scope);
    if (!name.starts_with('#')) { // which Flecs would read as a number
        // The name passes to the newest definition.
        if (const ecs_entity_t older = ecs_lookup_child(now.world, scope, name.c_str()))
            ecs_remove_pair(now.world, older, ecs_id(EcsIdentifier), EcsName);
        ecs_set_name(now.world, component.entity, name.c_str());
    }
    if (!type.is_tag()) {
        component.type.size = static_cast<ecs_size_t>(lifetime.size());
        component.type.alignment = static_cast<ecs_size_t>(lifetime.alignment());
        component.type.hooks = FlecsHooks::of(lifetime);
    }
    const ecs_entity_t id = ecs_component_init(now.world, &component);
    FlecsType& made = state->own_types.emplace_back(FlecsType{
        .id = id,
        .info = ecs_get_type_info(now.world, id),
        .defined = std::shared_ptr<const ComponentType>{type.info->owner->lock(), &type}});
#ifdef FLECS_META
    FlecsMeta{now.world, *state}.describe_component(*lifetime.built, id);
#endif
    state->types.insert(type.identity->signature, type.identity, &made);
    return &made;
}

/// Null until Ontic has stored or queried it. `state` may be null.
inline const FlecsType* flecs_known_type(const FlecsState* state,
                                         const ComponentType& type) noexcept {
    return static_cast<const FlecsType*>(state != nullptr ? state->types.find_type(*type.identity)
                                                          : nullptr);
}

inline Result<const FlecsType*> flecs_type(ecs_world_t* world, FlecsState* state,
                                           const ComponentType& type) {
    if (const FlecsType* known = flecs_known_type(state, type)) return known;
    return flecs_register(world, state, type);
}

} // namespace ontic::detail
