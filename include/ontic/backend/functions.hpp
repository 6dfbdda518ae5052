#pragma once

#include <ontic/backend/block_source.hpp>
#include <ontic/backend/context.hpp>
#include <ontic/backend/detail/entity_functions.hpp>
#include <ontic/backend/scope.hpp>
#include <ontic/kind/component_type.hpp>
#include <ontic/type/detail/engine_ids.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

// The adapter contract in its erased form, which AnyBackend stands on. An entry is null where the
// backend can't do that, or nobody has asked for it. Each function takes the backend first, and a
// living entity unless it says otherwise. None checks needs or queues a change.

namespace ontic {

/// Values of one kind, side by side, that are offered a few at a time.
struct KindValues {
    /// Call whenever one more is due.
    Result<void> top_up() const { return next == end ? refill() : Result<void>{}; }

    std::byte* next = nullptr;
    std::byte* end = nullptr;
    std::size_t stride = 0;
    /// It leaves some values also if it fails.
    std::function<Result<void>()> refill = {};
};

namespace detail {

struct QueryHost;

using Task = std::function<Result<void>()>;
using ValueVisitor = std::function<void(const void*)>;
using NameTest = std::function<bool(std::string_view)>;
using NameVisitor = std::function<void(std::string_view)>;
using TypeVisitor = std::function<void(const TypeInfo&, std::string_view label)>;
using EntityVisitor = std::function<void(std::span<const Entity>)>;

/// How the entities of one block have a component.
enum class Holding : std::uint8_t {
    none,
    some,
    all,
    cells, ///< All have it, side by side.
};

/// One component of a pool or archetype.
struct PlaceColumn {
    const TypeInfo* type = nullptr;
    bool optional = false;
    void* value = nullptr;                    ///< A share's, in a pool's key.
    const ComponentType* component = nullptr; ///< Where it is given to the backend.
    std::string_view label = {};              ///< Where it comes from the backend.
};

/// The bytes of a component for many entities, side by side and not aligned.
struct RawColumn {
    const TypeInfo* type;
    const std::byte* cells;
};

struct PoolContents {
    OwnerId id;
    std::vector<std::span<const Entity>> blocks;
};

struct ArchetypeContents {
    OwnerId id;
    std::vector<PoolContents> pools;
};

/// An archetype as it was saved, and the entities that it had, in order. Some may be null or dead.
struct ArchetypeRows {
    std::vector<PlaceColumn> columns;
    std::vector<std::span<const Entity>> rows;
};

/// The entities that have one component, in the order in which they are stored.
struct SetContents {
    std::vector<Entity> slots;      ///< Null in a hole.
    std::vector<std::size_t> holes; ///< In the order in which they will be filled.
};

/// The memory of rows that lie together. It doesn't count what components own.
struct PoolFootprint {
    Entity sample; ///< One of its entities, or null.
    std::size_t entities = 0;
    std::size_t capacity = 0;
    std::size_t bytes = 0;
};

/// That of the entities which have one set of columns.
struct ArchetypeFootprint {
    std::vector<std::string_view> columns;
    std::size_t row_bytes = 0;
    std::vector<PoolFootprint> pools;
};

/// For one C++ type, or for all that the adapter takes by type.
struct ComponentFunctions {
    using Find = const void* (*)(void*, Entity, const ComponentType&);

    const TypeInfo* identity = nullptr;
    bool (*has)(void*, Entity, const ComponentType&) = nullptr;
    /// The stored value, or null. This function is null where the value has no address.
    Find find = nullptr;
    /// For a value without an address: calls `visit` with a copy, if there is one.
    void (*read)(void*, Entity, const ValueVisitor& visit) = nullptr;
    /// What a query is given in place of such a value.
    QueryTerm::Lend lend_to_read = nullptr;
    QueryTerm::Lend lend_to_write = nullptr;
    /// Adds or replaces.
    Result<void> (*put)(void*, Entity, const ComponentType&, void* from) = nullptr;
    Result<void> (*erase)(void*, Entity, const ComponentType&) = nullptr;
    /// Tells of a query's writes to neighbouring rows. By type, it is only for a tracked one.
    void (*written)(void*, std::span<const Entity>, const ComponentType&) = nullptr;
    bool (*knows)(void*, const ComponentType&) = nullptr;
    std::uint64_t (*type_id)(void*, const ComponentType&) = nullptr;
    const void* native = nullptr; ///< The adapter's `native_type`.
    // For an adapter with `SparseSets`. A component has at most one of the last two.
    SetContents (*set)(void*, const ComponentType&) = nullptr;
    void (*arrange)(void*, const ComponentType&, std::span<const Entity>) = nullptr;
    void (*open_holes)(void*, std::span<const std::size_t>) = nullptr;
};

/// What a C++ kind has in place of being taken apart by its description.
struct KindFunctions {
    using Install = Result<void> (*)(void*, Entity, void* from);

    const TypeInfo* tag = nullptr;
    Result<Entity> (*reserve)(void*) = nullptr;
    Install place = nullptr; ///< Spawns a settled value at a reserved handle.
    /// Only for a kind that needn't be settled. If it fails, it has made none.
    Result<void> (*spawn)(void*, KindValues&, std::span<Entity> made) = nullptr;
    Result<void> (*recompute)(void*, Entity) = nullptr;
    std::span<const Install> custom = {}; ///< By field; null for one without that attribute.
};

/// For an engine that keeps resources of its own.
struct ResourceFunctions {
    const TypeInfo* identity = nullptr;
    std::uint64_t (*type_id)(void*) = nullptr;
    Result<void> (*check)(void*) = nullptr; ///< Fails if a save would lose it.
    void* (*find)(void*) = nullptr;
    /// Gives nothing if the value is for the Context.
    std::optional<Result<void>> (*store)(void*, void* from, bool also_component) = nullptr;
    void (*erase)(void*) = nullptr;
    void (*written)(void*) = nullptr; ///< Tells the engine of an edit in place.
    bool (*hidden)(void*) = nullptr;  ///< Whether the engine has one where Ontic doesn't look.
};

/// What one backend needs for the C++ types of one `schema<...>()`.
struct TypedFunctions {
    const TypeInfo* backend = nullptr;
    std::span<const ComponentFunctions* const> components = {};
    std::span<const KindFunctions> kinds = {};
    std::span<const ResourceFunctions> resources = {};
    void (*for_each_other_component)(void*, const NameVisitor&) = nullptr;
};

/// For a backend that keeps entities in archetypes and pools. Saves then take a column at a time,
/// keep the order of visiting, and can name a pool or archetype that has no entities.
struct ArchetypeFunctions {
    void (*for_each_block)(void*, const EntityVisitor&);
    Holding (*holding)(void*, Entity, const TypeInfo&); ///< For that entity's block.
    OwnerId (*place_of)(void*, Entity, Scope);
    std::vector<PlaceColumn> (*columns)(void*, OwnerId);
    /// All, empty ones too, in the order of visiting.
    std::vector<ArchetypeContents> (*list)(void*);
    /// The place is pinned.
    Result<OwnerId> (*make_place)(void*, Scope, std::span<const PlaceColumn>);
    bool (*exists)(void*, OwnerId);
    void (*pin)(void*, OwnerId);
    void (*unpin)(void*, OwnerId);
    /// Spawns them, given a column for each part but the tags. It gives false, and does nothing,
    /// unless bytes are all that they are and nobody has to be told.
    Result<bool> (*append)(void*, std::span<const KindPart>, std::span<const RawColumn>,
                           std::span<Entity> made);
    /// Gives it these, as far as they fit.
    Result<void> (*arrange)(void*, std::span<const ArchetypeRows>);
    void (*renew_pool)(void*, Entity); ///< Makes that entity's pool the youngest.
    /// `forget` frees the unused archetypes that were made since the `mark`.
    std::uint64_t (*mark)(void*);
    void (*forget)(void*, std::uint64_t mark);
};

/// One sort of backend.
struct BackendFunctions : EntityFunctions {
    const TypeInfo* identity = nullptr;
    std::string_view name = {};
    std::span<const IdConversion> id_conversions = {};
    bool fixed_kinds = false;      ///< Every entity has a kind, and keeps it.
    bool disables = false;         ///< Queries pass over an entity that has `Disabled`.
    bool lists_all = false;        ///< It has no components but those that it can list.
    bool finds_any_handle = false; ///< `by_type.find` takes one that is dead or another's.

    std::uint64_t any_lap = 0; ///< See `Ids`.
    /// Completes a reference, which may be any handle. It is null if none needs that.
    Entity (*with_lap)(void*, Entity) = nullptr;
    void (*list)(void*, std::vector<Entity>& all) = nullptr;
    const QueryHost* host = nullptr;
    Result<void> (*as_query)(void*, const Task&) = nullptr;
    Entity (*parent_of)(void*, Entity) = nullptr;
    std::vector<Entity> (*children)(void*, Entity, std::size_t most) = nullptr;

    /// Runs the task as one operation: what observers queue waits for its end.
    Result<void> (*as_steps)(void*, const Task&) = nullptr;
    /// A handle for a spawn, and what makes an entity without components of it.
    Result<Entity> (*reserve)(void*) = nullptr;
    Result<void> (*place)(void*, Entity) = nullptr;
    void (*abandon)(void*, Entity) = nullptr; ///< It takes any handle.
    Result<void> (*set_parent)(void*, Entity child, Entity parent, std::size_t position) = nullptr;

    // The adapter's members of the same names.
    bool (*stores_by_type)(const ComponentType&) = nullptr;
    ComponentFunctions by_type = {};
    Result<void> (*spawn_by_type)(void*, std::span<const KindPart>, KindValues&,
                                  std::span<Entity>) = nullptr;
    void (*for_each_type)(void*, const TypeVisitor&) = nullptr;
    void (*for_each_other_id)(void*, std::span<const std::uint64_t> known,
                              const NameVisitor&) = nullptr;
    std::size_t (*component_count)(void*, Entity) = nullptr;
    std::vector<ArchetypeFootprint> (*footprint)(void*) = nullptr;
    Result<void> (*check_save)(void*, std::span<const std::uint64_t> resources,
                               std::span<const std::uint64_t> components,
                               const NameTest& left_out) = nullptr;

    // For keeping the order of visiting. A backend has the first with one of the other two parts.
    bool (*empty)(void*) = nullptr;
    const ArchetypeFunctions* archetypes = nullptr;
    SetContents (*set_of_entities)(void*) = nullptr;
    void (*arrange_entities)(void*, std::span<const Entity>) = nullptr;
};

} // namespace detail

} // namespace ontic
