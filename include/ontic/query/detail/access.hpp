#pragma once

#include <ontic/backend/context.hpp>
#include <ontic/backend/detail/blocks.hpp>
#include <ontic/backend/detail/sparse_sets.hpp>
#include <ontic/kind/detail/schema_types.hpp>
#include <ontic/type/detail/engine_ids.hpp>

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

// A backend, with its type and the schema's erased. reading.hpp and writing.hpp fill these in, with
// null for whatever that backend can't do. Each function takes the backend first, and a living
// entity unless it says otherwise.

namespace ontic::detail::io {

using Task = std::function<Result<void>()>;
using ValueVisitor = std::function<void(const void*)>;
using NameTest = std::function<bool(std::string_view)>;
using EntityVisitor = std::function<void(std::span<const Entity>)>;

struct ComponentReading {
    bool (*has)(void*, Entity) = nullptr;
    /// The stored value, or null. This function is null where the value has no address.
    const void* (*find)(void*, Entity) = nullptr;
    /// For a value without an address: calls `visit` with a copy, if there is one.
    void (*read)(void*, Entity, const ValueVisitor& visit) = nullptr;
    SetContents (*set)(void*) = nullptr;
};

struct Reading {
    /// The value of a resource that the schema keeps, or null.
    [[nodiscard]] void* resource(void* backend, const TypeInfo& type) const {
        if (Context* held = context != nullptr ? context(backend) : nullptr) {
            if (const auto* node = ContextAccess::resources(*held).find(type, OwnerId::world))
                return node->value;
        }
        return engine_resource != nullptr ? engine_resource(backend, type) : nullptr;
    }

    [[nodiscard]] EngineIds ids(void* backend) const noexcept { return {id_conversions, backend}; }

    const SchemaTypes& (*types)() noexcept = nullptr;
    std::span<const IdConversion> id_conversions = {};
    std::span<const ComponentReading> components = {};
    bool fixed_kinds = false; ///< Every entity has a kind, and keeps it.
    bool refuses_disabled =
        false;              ///< `Disabled` does nothing here, and the schema doesn't list it.
    bool lists_all = false; ///< No entity has more than `for_each_other_component` tells of.
    // These two take any handle. The second completes a reference, and is null if none needs it.
    bool (*alive)(void*, Entity) = nullptr;
    Entity (*with_lap)(void*, Entity) = nullptr;
    /// Runs the task as a query.
    Result<void> (*as_query)(void*, const Task&) = nullptr;
    /// Without `holding`, each block is one entity, and good only during its visit.
    void (*for_each_block)(void*, const EntityVisitor&) = nullptr;
    Holding (*holding)(void*, Entity, const TypeInfo&) = nullptr;
    void (*for_each_other_component)(void*, const std::function<void(std::string_view)>&) = nullptr;
    /// Whether it has any component beside those of the hierarchy.
    bool (*has_any)(void*, Entity) = nullptr;
    /// Fails if the game has given the engine itself something that a save would lose.
    Result<void> (*check_engine)(void*, const NameTest& left_out) = nullptr;
    void* (*engine_resource)(void*, const TypeInfo&) = nullptr;
    Entity (*parent_of)(void*, Entity) = nullptr;
    std::vector<Entity> (*children)(void*, Entity) = nullptr;
    Context* (*context)(void*) = nullptr;
    Context* (*make_context)(void*) = nullptr; ///< The same, made if there is none yet.
    OwnerId (*place_of)(void*, Entity, Scope) = nullptr;
    std::vector<PlaceColumn> (*columns)(void*, OwnerId) = nullptr;
    std::vector<ArchetypeContents> (*archetypes)(void*) = nullptr;
    SetContents (*set_of_entities)(void*) = nullptr;
};

/// Adds or replaces a component, and checks no needs.
using Put = Result<void> (*)(void*, Entity, void* from);

enum class OnlyAKind : std::uint8_t { never, once_spawned, already };

struct ComponentWriting {
    Put put = nullptr;
    Result<void> (*erase)(void*, Entity) = nullptr;
    const void* recipe = nullptr;
    // See SparseSets. A component has at most one of these two.
    void (*arrange)(void*, std::span<const Entity>) = nullptr;
    void (*open_holes)(void*, std::span<const std::size_t>) = nullptr;
    /// When `set` takes it for a kind. Null if it never does.
    OnlyAKind (*only_a_kind)(void*) = nullptr;
};

/// The values of a kind for a bulk spawn, a few at a time.
struct SpawnValues {
    std::byte* next = nullptr;
    std::byte* end = nullptr;
    std::function<void()> refill;
};

struct KindWriting {
    Result<Entity> (*reserve)(void*) = nullptr;
    /// Spawns a settled value at a reserved handle.
    Result<void> (*place)(void*, Entity, void* from) = nullptr;
    /// Only for a kind that needn't be settled.
    Result<void> (*spawn)(void*, SpawnValues&, std::span<Entity> made) = nullptr;
    Result<void> (*recompute)(void*, Entity) = nullptr;
    std::span<const Put> fields = {};
    const void* layout = nullptr; ///< For `Writing::append`.
};

struct SingleWriting {
    /// A type that can't be moved gets a default value, and is given no `from`.
    Result<void> (*store)(void*, OwnerId, void* from) = nullptr;
    Result<void> (*remove)(void*, OwnerId) = nullptr;
    void (*written)(void*) = nullptr; ///< Tells the engine of an edit in place.
};

struct Writing {
    const TypeInfo* backend = nullptr;
    const Reading* reading = nullptr;
    std::span<const ComponentWriting> components = {};
    std::span<const KindWriting> kinds = {};
    std::span<const SingleWriting> resources = {};
    std::span<const SingleWriting> shares = {};
    KindWriting no_kind = {};
    bool (*in_query)(void*) = nullptr;
    /// Runs the task as one operation: what observers queue waits for its end.
    Result<void> (*as_steps)(void*, const Task&) = nullptr;
    /// In a query: queues the task that spawns this reserved entity.
    Result<void> (*later)(void*, Entity, Task) = nullptr;
    // These two take any handle.
    bool (*alive)(void*, Entity) = nullptr;
    void (*abandon)(void*, Entity) = nullptr;
    Result<void> (*remove)(void*, Entity) = nullptr;
    Result<void> (*set_parent)(void*, Entity child, Entity parent, std::size_t position) = nullptr;
    Result<OwnerId> (*make_place)(void*, Scope, std::span<const PlaceColumn>) = nullptr;
    Result<bool> (*append)(void*, const void* layout, std::span<const RawColumn>,
                           std::span<Entity>) = nullptr;
    void (*unpin)(void*, OwnerId) = nullptr;
    /// Gives what frees the places that are made from now on, if those are unused by then.
    std::function<void()> (*mark_places)(void*) = nullptr;
    // For a layout. A backend has the first with either the second, or the last two.
    bool (*empty)(void*) = nullptr;
    void (*arrange_entities)(void*, std::span<const Entity>) = nullptr;
    Result<void> (*arrange_archetypes)(void*, std::span<const ArchetypeRows>) = nullptr;
    void (*renew_pool)(void*, Entity) = nullptr;
};

} // namespace ontic::detail::io
