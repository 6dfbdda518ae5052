#pragma once

#include <ontic/adapters/flecs/child_of.hpp>
#include <ontic/adapters/flecs/components.hpp>
#include <ontic/adapters/flecs/entities.hpp>
#include <ontic/adapters/flecs/runtime_components.hpp>
#include <ontic/adapters/flecs/singletons.hpp>
#include <ontic/adapters/flecs/source.hpp>
#include <ontic/adapters/flecs/spawner.hpp>
#include <ontic/adapters/flecs/tree.hpp>
#include <ontic/backend/adapter.hpp>
#include <ontic/backend/detail/own_id.hpp>
#include <ontic/query/detail/typed_functions.hpp>

#include <flecs.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

// Makes flecs::world a backend. Components live in Flecs's own tables under their own types, so its
// systems, observers and explorer see them like any others. docs/flecs.md lists what Flecs limits.

namespace ontic {

template <>
struct Adapter<flecs::world> {
    using World = flecs::world;
    using Id = flecs::entity_t;
    using Resources = detail::FlecsSingletons;

    template <class C>
    static constexpr bool supports = detail::flecs_supports<C>;
    /// An iterator takes its memory from the stage.
    static constexpr bool queries_on_one_thread = true;

    static constexpr detail::IdLayout id_layout = detail::flecs_id_layout;
    static std::uint64_t to_bits(Id id) noexcept { return id; }
    static Id from_bits(std::uint64_t bits) noexcept {
        return Entity::from_bits(bits) ? bits & ~id_layout.any_lap() : bits;
    }
    static const detail::Laps* laps(World& world) noexcept {
        const detail::FlecsState* state = detail::FlecsState::find(world);
        return state != nullptr ? &state->laps : nullptr;
    }

    static Result<Id> create(World& world) { return detail::flecs_create(world); }
    template <class... Part>
    ONTIC_INLINE static Result<Id> spawn(World& world, Part&&... parts) {
        Spawner<Part...> spawner{world};
        if (Result<void> ready = spawner.prepare(); !ready) return std::move(ready).error();
        return spawner.spawn(parts...);
    }
    template <class... Part>
    static Result<void> fill(World& world, Id id, Part&&... parts) {
        Spawner<Part...> spawner{world};
        Result<void> ready = spawner.prepare();
        if (ready) spawner.fill(id, parts...);
        return ready;
    }
    template <class... Part, class Give>
    static Result<void> spawn_n(World& world, std::size_t count, Id* out, Give& give) {
        Spawner<Part...> spawner{world};
        return spawner.prepare().and_then([&] { return spawner.spawn_n(count, out, give); });
    }
    ONTIC_INLINE static void destroy(World& world, Id id) {
        detail::FlecsState::destroy(world, id);
    }
    ONTIC_INLINE static bool alive(const World& world, Id id) { return ecs_is_valid(world, id); }

    template <class C>
    ONTIC_INLINE static detail::FlecsWriter<C> writer(World& world) {
        return {world, detail::flecs_type<C>(world, detail::FlecsState::of(world))};
    }
    template <class C>
    ONTIC_INLINE static Result<void> set(World& world, Id id, C value) {
        const auto through = writer<C>(world);
        Result<void> status = through.status();
        if (status) through.set(id, std::move(value));
        return status;
    }
    template <class C>
    ONTIC_INLINE static C* find(World& world, Id id) {
        const Id type = detail::flecs_known_id<C>(world);
        return type != 0 ? static_cast<C*>(detail::flecs_own_value(world, id, type)) : nullptr;
    }
    template <class C>
        requires detail::is_tracked<C>
    static C* edit(World& world, Id id) {
        C* found = find<C>(world, id);
        if (found == nullptr) return nullptr;
        const detail::FlecsType* type = used_type<C>(world);
        detail::flecs_mark_written(world, id, detail::flecs_known_id<C>(world),
                                   type != nullptr ? type->marker : nullptr);
        return found;
    }
    template <class C>
    ONTIC_INLINE static bool has(World& world, Id id) {
        const Id type = detail::flecs_known_id<C>(world);
        return type != 0 && ecs_owns_id(world, id, type);
    }
    template <class C>
    static std::uint64_t type_id(World& world) {
        return detail::flecs_known_id<C>(world);
    }
    template <class C>
    static bool knows(World& world) {
        const detail::FlecsType* type = used_type<C>(world);
        if (type == nullptr) return detail::FlecsId<C>::find(world) != 0;
        return !type->only_queried || ecs_id_in_use(ecs_get_world(world), type->id);
    }
    template <class C>
    ONTIC_INLINE static void erase(World& world, Id id) {
        if (const Id type = detail::flecs_known_id<C>(world)) ecs_remove_id(world, id, type);
    }

    template <class C>
        requires detail::is_tracked<C>
    static void written(World& world, Id id) {
        if (may_be_told(world)) looked_up<C>(world, id);
    }
    template <class C>
    static void looked_up(World& world, Id id) {
        if (!detail::is_tag<C> && alive(world, id) && has<C>(world, id))
            ecs_modified_id(world, id, detail::flecs_known_id<C>(world));
    }

    /// Only typed code can register a C++ type so that Flecs's own API finds it.
    static bool stores_by_type(const ComponentType& type) noexcept {
        return type.is_defined() && type.lifetime().alignment() <= detail::flecs_alignment;
    }
    static std::uint64_t id_by_type(World& world, const ComponentType& type) noexcept {
        const detail::FlecsType* known = flecs_known_type(detail::FlecsState::find(world), type);
        return known != nullptr ? known->id : 0;
    }
    static void* find_by_type(World& world, Id id, const ComponentType& type) noexcept {
        const Id stored = id_by_type(world, type);
        if (stored == 0) return nullptr;
        if (type.is_tag()) return ecs_owns_id(world, id, stored) ? world.c_ptr() : nullptr;
        return detail::flecs_own_value(world, id, stored);
    }
    static Result<void> set_by_type(World& world, Id id, const ComponentType& type, void* from) {
        const auto stored = detail::flecs_type(world, detail::FlecsState::of(world), type);
        if (!stored) return stored.error();
        // So that a new value is built aside, and is whole before any observer runs.
        const detail::FlecsDeferred aside{world};
        if (type.is_tag()) {
            ecs_add_id(world, id, (*stored)->id);
        } else {
            const detail::Lifetime& lifetime = type.lifetime();
            lifetime.assign(ecs_ensure_id(world, id, (*stored)->id, lifetime.size()), from);
            ecs_modified_id(world, id, (*stored)->id);
        }
        return {};
    }
    static Result<void> erase_by_type(World& world, Id id, const ComponentType& type) {
        if (const Id stored = id_by_type(world, type)) ecs_remove_id(world, id, stored);
        return {};
    }
    static void written_by_type(World& world, std::span<const Entity> run,
                                const ComponentType& type) {
        if (!may_be_told(world)) return;
        for (const Entity entity : run) {
            const Id id = from_bits(entity.bits());
            if (alive(world, id) && find_by_type(world, id, type) != nullptr)
                ecs_modified_id(world, id, id_by_type(world, type));
        }
    }

    template <class F>
    static void for_each_id(World& world, F visit) {
        detail::flecs_for_each_entity(world, visit);
    }
    static std::size_t component_count(World& world, Id id) {
        return detail::flecs_component_count(world, id);
    }
    static void for_each_other_id(World& world, std::span<const std::uint64_t> known,
                                  const detail::NameVisitor& visit) {
        detail::flecs_for_each_other_id(world, known, visit);
    }
    template <class C>
        requires(!std::is_same_v<C, Parent>)
    static constexpr const void* native_type = &detail::flecs_term<C>;
    static BlockSource* open_blocks(World& world, const QueryRequest& request,
                                    std::pmr::memory_resource& memory) {
        return detail::FlecsSource::open(world, request, memory);
    }

    static std::optional<Id> parent(World& world, Id id) {
        const Id above = ecs_get_parent(world, id);
        return above != 0 ? std::optional{above} : std::nullopt;
    }
    static Result<void> set_parent(World& world, Id id, std::optional<Id> above,
                                   std::size_t position) {
        return detail::FlecsReparenting{id, above.value_or(0), position}.run(world);
    }
    template <class F>
    static void for_each_child(World& world, Id id, F visit) {
        detail::flecs_for_each_child(world, id, visit);
    }
    ONTIC_INLINE static bool has_children(World& world, Id id) {
        return detail::flecs_may_have_children(world, id);
    }

    static bool is_engine_entity(World& world, Id id) { return detail::flecs_is_setup(world, id); }

    static Context& context(World& world) {
        detail::FlecsState* state = detail::FlecsState::of(world);
        ONTIC_CHECK(state != nullptr,
                    "ontic: use this world once before Flecs runs on several threads");
        return state->context;
    }
    static Context* find_context(World& world) noexcept {
        detail::FlecsState* state = detail::FlecsState::find(world);
        return state != nullptr ? &state->context : nullptr;
    }

private:
    /// Only a stage may be told of anything while Flecs runs on several threads.
    static bool may_be_told(const World& world) noexcept {
        return !detail::flecs_is_threaded(world) || world.is_stage();
    }

    /// Null until Ontic has stored or queried a `C`.
    template <class C>
    static const detail::FlecsType* used_type(World& world) noexcept {
        const detail::FlecsState* state = detail::FlecsState::find(world);
        return static_cast<const detail::FlecsType*>(state != nullptr ? state->types.find_type<C>()
                                                                      : nullptr);
    }

    template <class... Part>
    using Spawner = detail::FlecsSpawner<std::index_sequence_for<Part...>, Part...>;
};

namespace detail {
List<flecs::world> known_backend(BackendSlot<2>*, const void*);
} // namespace detail

template <>
struct detail::OwnIds<flecs::world> {
    using Types = List<flecs::entity>;
};

template <>
struct detail::OwnId<flecs::world, flecs::entity> {
    static Entity to_entity(const flecs::entity& id) noexcept {
        return id.id() != 0 ? Entity::from_bits(id.id()) : Entity{};
    }
    static flecs::entity from_entity(flecs::world& world, Entity entity) noexcept {
        return flecs::entity{world, entity ? Adapter<flecs::world>::from_bits(entity.bits()) : 0};
    }
};

template <>
struct detail::EngineId<flecs::entity> {
    static flecs::entity null() noexcept { return {}; }
    static bool is_null(const flecs::entity& id) noexcept { return id.id() == 0; }
};

} // namespace ontic
