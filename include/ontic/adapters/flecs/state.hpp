#pragma once

#include <ontic/backend/context.hpp>
#include <ontic/backend/detail/laps.hpp>
#include <ontic/core/check.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/core/detail/hash_table.hpp>
#include <ontic/core/result.hpp>
#include <ontic/kind/component_type.hpp>

#include <flecs.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <memory_resource>
#include <vector>

// What Ontic keeps for one Flecs world, and the modes that a world can be in.

static_assert(FLECS_VERSION_MAJOR == 4 && (FLECS_VERSION_MINOR > 1 || FLECS_VERSION_PATCH >= 5),
              "ontic: the Flecs adapter needs Flecs 4, from 4.1.5 on");

namespace ontic::detail {

/// Flecs queues the world's changes for as long as this lives.
class FlecsDeferred {
public:
    ONTIC_INLINE explicit FlecsDeferred(ecs_world_t* world) noexcept : world_(world) {
        ecs_defer_begin(world);
    }
    FlecsDeferred(const FlecsDeferred&) = delete;
    FlecsDeferred& operator=(const FlecsDeferred&) = delete;
    ONTIC_INLINE ~FlecsDeferred() { ecs_defer_end(world_); }

private:
    ecs_world_t* world_;
};

/// The opposite, and outside any scope, for making Ontic's own entities. Not while Flecs runs a
/// system on several threads.
class FlecsImmediate {
public:
    explicit FlecsImmediate(ecs_world_t* stage) noexcept
        : world(flecs_suspend_readonly(stage, before_)), scope_(ecs_set_scope(world, 0)),
          with_(ecs_set_with(world, 0)) {}
    FlecsImmediate(const FlecsImmediate&) = delete;
    FlecsImmediate& operator=(const FlecsImmediate&) = delete;
    ~FlecsImmediate() {
        ecs_set_with(world, with_);
        ecs_set_scope(world, scope_);
        flecs_resume_readonly(world, before_);
    }

private:
    /// Room for two, since it is bigger in a debug build of Flecs than it may be in this one.
    ecs_suspend_readonly_state_t before_[2] = {};

public:
    ecs_world_t* const world;

private:
    ecs_entity_t scope_;
    ecs_id_t with_;
};

inline bool flecs_is_threaded(const ecs_world_t* world) noexcept {
    constexpr ecs_flags32_t both = EcsWorldReadonly | EcsWorldMultiThreaded;
    return (ecs_world_get_flags(world) & both) == both;
}

ONTIC_COLD inline Error flecs_threaded() noexcept {
    return {ErrorCode::busy, "Flecs makes no entity, component or query while it runs a system on "
                             "several threads; do it, or do it once, before"};
}

inline constexpr IdLayout flecs_id_layout = {32, 16, 48};

/// A component that Ontic has used.
struct FlecsType {
    ecs_entity_t id;
    const ecs_type_info_t* info;   ///< Null for a tag.
    bool only_queried = false;     ///< Flecs has it because one of Ontic's queries named it.
    ecs_query_t* marker = nullptr; ///< Of a tracked one; see `flecs_mark_written`.
    std::shared_ptr<const ComponentType> defined = {}; ///< Null for a C++ type.
};

/// A table that a list of parts is spawned into, and each part's column there.
struct FlecsSite {
    ecs_table_t* table = nullptr;
    std::uint64_t optionals = 0; ///< Which of them are present.
    std::vector<std::int32_t> columns;
    bool direct = false; ///< Each part is in the table itself, and may be written unannounced.
    FlecsSite* next = nullptr;
};

/// One of Ontic's queries, and what it was asked for with.
struct FlecsQuery {
    struct Key {
        ecs_id_t id;
        std::int16_t oper;
        std::int16_t inout;
        friend bool operator==(const Key&, const Key&) noexcept = default;
    };

    ecs_query_t* query;
    std::vector<Key> terms;
};

struct FlecsState {
    /// Null if Ontic hasn't used the world yet. It changes nothing.
    ONTIC_INLINE static FlecsState* find(ecs_world_t* world) noexcept {
        // Sound: only `attach` fills this slot.
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        auto* state = reinterpret_cast<FlecsState*>(flecs_component_ids_get(world, slot()));
        return state != nullptr ? state : search(world);
    }

    /// Null only if it would have to be made while Flecs runs on several threads.
    ONTIC_INLINE static FlecsState* of(ecs_world_t* world) {
        FlecsState* state = find(world);
        return state != nullptr ? state : make(world);
    }

    /// The handle of an id. `state` may be null.
    static Entity entity_of(const FlecsState* state, const ecs_world_t* world,
                            ecs_entity_t id) noexcept {
        if (state == nullptr) return Entity::from_bits(id);
        const auto alive = [&] { return ecs_is_valid(world, id); };
        return Entity::from_bits(id | state->laps.lap_bits<flecs_id_layout>(id, alive));
    }

    /// Deletes a living entity.
    ONTIC_INLINE static void destroy(ecs_world_t* world, ecs_entity_t id) {
        FlecsState* state = find(world);
        if (state == nullptr && !ecs_is_fini(ecs_get_world(world))) state = make(world);
        if (state == nullptr) return ecs_delete(world, id);
        const Laps::Grave grave = state->laps.grave_of<flecs_id_layout>(id);
        if (ecs_is_deferred(world)) return state->destroy_later(world, id, grave);
        state->laps.make_room(grave);
        ecs_delete(world, id);
        state->laps.bury(grave);
    }

    Context context;
    Laps laps;
    HashTable types{std::pmr::get_default_resource()};   ///< Each a FlecsType.
    HashTable sites{std::pmr::get_default_resource()};   ///< By list of parts.
    HashTable queries{std::pmr::get_default_resource()}; ///< Each a FlecsQuery.
    HashTable described{std::pmr::get_default_resource()};
    std::deque<FlecsType> own_types;
    std::deque<FlecsSite> own_sites;
    std::deque<FlecsQuery> own_queries;
    const ecs_world_info_t* counters = nullptr;
    std::int64_t tables_deleted = 0; ///< When the sites were made.
    ecs_entity_t holder = 0;
    ecs_entity_t reparent_event = 0;

private:
    static constexpr const char* holder_name = "ontic.state";

    /// While Flecs defers the entity lives on, so its burial waits in the same queue, as an event.
    void destroy_later(ecs_world_t* world, ecs_entity_t id, Laps::Grave grave) noexcept {
        ecs_delete(world, id);
        const ecs_type_t ids = {&holder, 1};
        ecs_event_desc_t event = {};
        event.event = burial_event_;
        event.ids = &ids;
        event.entity = holder;
        event.const_param = &grave;
        ecs_enqueue(world, &event);
    }

    void listen_for_burials(ecs_world_t* world) {
        burial_event_ = flecs::world{world}.id<Laps::Grave>();
        ecs_observer_desc_t observer = {};
        observer.query.terms[0].id = holder;
        observer.events[0] = burial_event_;
        observer.callback = [](ecs_iter_t* it) {
            FlecsState* state = find(it->world);
            if (state == nullptr) return;
            const auto grave = *static_cast<const Laps::Grave*>(it->param); // Sound: see above.
            if (catch_bad_alloc([&] { state->laps.make_room(grave); })) state->laps.bury(grave);
        };
        ecs_observer_init(world, &observer);
    }

    ecs_entity_t burial_event_ = 0;

    /// Each world has an array for its language bindings, which is the quickest place to look.
    ONTIC_INLINE static std::int32_t slot() noexcept {
        static const std::int32_t index = flecs_component_ids_index_get();
        return index;
    }
    static void attach(ecs_world_t* world, FlecsState* state) noexcept {
        flecs_component_ids_set(world, slot(), reinterpret_cast<std::uintptr_t>(state));
    }

    /// For a shared library with a slot of its own.
    ONTIC_COLD static FlecsState* search(ecs_world_t* world) noexcept {
        const ecs_entity_t found = ecs_lookup_symbol(world, holder_name, false, false);
        const void* held = found != 0 ? ecs_get_id(world, found, found) : nullptr;
        return held != nullptr ? *static_cast<FlecsState* const*>(held) : nullptr;
    }

    ONTIC_COLD static FlecsState* make(ecs_world_t* stage) {
        if (flecs_is_threaded(stage)) return nullptr;
        const FlecsImmediate now{stage};
        auto* state = new FlecsState;
        state->counters = ecs_get_world_info(now.world);
        ecs_entity_desc_t entity = {};
        entity.name = entity.symbol = holder_name;
        ecs_component_desc_t component = {};
        component.entity = ecs_entity_init(now.world, &entity);
        component.type.size = component.type.alignment = sizeof(void*);
        state->holder = ecs_component_init(now.world, &component);
        ecs_set_id(now.world, state->holder, state->holder, sizeof(void*), &state);
        attach(now.world, state);
        state->listen_for_burials(now.world);
        ecs_atfini(now.world, &release, state);
        return state;
    }

    static void release(ecs_world_t* world, void* held) noexcept {
        auto* state = static_cast<FlecsState*>(held);
        ContextAccess::clear(state->context);
        if (ecs_is_alive(world, state->holder)) {
            if (void* link = ecs_get_mut_id(world, state->holder, state->holder))
                *static_cast<FlecsState**>(link) = nullptr;
        }
        attach(world, nullptr);
        delete state;
    }
};

} // namespace ontic::detail
