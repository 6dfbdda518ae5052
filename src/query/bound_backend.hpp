#pragma once

#include "kind/schema_index.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/query/any_backend.hpp>

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace ontic::detail {

/// Calls `step`, which gives a Result, and turns `std::bad_alloc` into an error.
template <class F>
auto without_bad_alloc(F&& step) -> decltype(step()) {
    std::optional<decltype(step())> outcome;
    const Result<void> ran = catch_bad_alloc([&] { outcome.emplace(step()); });
    if (!ran) return ran.error();
    return *std::move(outcome);
}

/// The inside of an AnyBackend, which saves, `hash` and the inspector work with. It goes by the
/// numbers that the schema gives its types, and for each it has picked typed functions if there are
/// any, or else the adapter's by type.
///
/// Its changes are made at once and check no needs. An entity must be alive unless it says
/// otherwise.
class BoundBackend {
public:
    using Kind = SchemaIndex::Kind;

    /// Ends the construction of one that has a DynamicSchema. `of` reports a schema's faults, since
    /// a later addition may mend them.
    static void follow_schema(AnyBackend& any);
    /// For its schema as that is now, which is bound once. Several threads may call it at once.
    static Result<BoundBackend> of(const AnyBackend& any);
    /// The same, but it fails if the backend is const.
    static Result<BoundBackend> for_writing(const AnyBackend& any);

    /// `own` is null, or has every type that the backend can hold.
    static Result<BoundBackend> bind(void* backend, const BackendFunctions& functions,
                                     std::shared_ptr<const SchemaIndex> schema,
                                     const TypedFunctions* own);

    // The first four take any handle.
    [[nodiscard]] bool alive(Entity entity) const { return functions->alive(backend, entity); }
    /// Completes a reference's target.
    [[nodiscard]] Entity with_lap(Entity entity) const {
        return functions->with_lap != nullptr ? functions->with_lap(backend, entity) : entity;
    }
    /// The handle of an entity as a cursor names it, which may be without its lap.
    [[nodiscard]] Entity handle_of(Entity entity) const {
        return with_lap(Entity::from_bits(entity.bits() | functions->any_lap));
    }
    [[nodiscard]] Entity parent_of(Entity entity) const {
        return functions->parent_of != nullptr ? functions->parent_of(backend, entity) : Entity{};
    }
    [[nodiscard]] std::vector<Entity> children(Entity entity, std::size_t most = no_index) const;
    /// Without archetypes, each block is one entity, and good only during its visit.
    void for_each_block(const EntityVisitor& visit) const;

    [[nodiscard]] EngineIds ids() const noexcept { return {functions->id_conversions, backend}; }
    [[nodiscard]] bool in_query() const { return functions->in_query(backend); }
    /// Null if there is none, or none yet.
    [[nodiscard]] Context* context() const {
        return functions->context != nullptr ? functions->context(backend) : nullptr;
    }
    /// `none` on a backend without that scope.
    [[nodiscard]] OwnerId owner_at(Scope scope, Entity entity) const;
    /// `Disabled` does nothing here, and the schema doesn't list it.
    [[nodiscard]] bool refuses_disabled() const;

    /// In a query: queues a task as a change of that sort. `component` may be `no_index`.
    Result<void> later(Entity entity, Effect effect, std::size_t component, Task task) const;

    // Components.

    [[nodiscard]] const ComponentType& type_of(std::size_t component) const noexcept {
        return *schema->components[component].type;
    }
    [[nodiscard]] const ComponentFunctions& functions_for(std::size_t component) const noexcept {
        return *choices_->components[component];
    }
    /// False for a link.
    [[nodiscard]] bool has(Entity entity, std::size_t component) const {
        const auto test = functions_for(component).has;
        return test != nullptr && test(backend, entity, type_of(component));
    }
    /// The stored value. Null if it is absent, or has no address.
    [[nodiscard]] const void* find(Entity entity, std::size_t component) const {
        const auto search = functions_for(component).find;
        return search != nullptr ? search(backend, entity, type_of(component)) : nullptr;
    }
    /// Calls `visit(value)` unless it is absent. One without an address is a copy for that visit.
    template <class F>
    void look(Entity entity, std::size_t component, F&& visit) const {
        if (const auto read = functions_for(component).read) {
            read(backend, entity, [&](const void* value) { visit(value); });
        } else if (const void* value = find(entity, component)) {
            visit(value);
        }
    }
    /// In a query: the newest value of one that can't be overwritten, if that waits in the queue.
    [[nodiscard]] void* waiting_value(Entity entity, std::size_t component) const;
    [[nodiscard]] bool can_put(std::size_t component) const noexcept {
        return functions_for(component).put != nullptr;
    }
    /// Adds or replaces, and moves from the value.
    Result<void> put(Entity entity, std::size_t component, void* from) const;
    Result<void> erase(Entity entity, std::size_t component) const;

    /// Whether `set` takes it for a kind, or will once one is `spawned`.
    [[nodiscard]] bool only_a_kind(std::size_t component, bool spawned) const;
    /// The names of the components that some entity has and the schema doesn't know. Nothing if the
    /// backend can't tell.
    [[nodiscard]] std::optional<std::set<std::string, std::less<>>> unknown_components() const;
    /// Whether the entity has one of those, if the backend can tell that by itself.
    [[nodiscard]] std::optional<bool> has_unknown(Entity entity) const;
    /// Fails if the game has given the engine itself something that a save would lose.
    [[nodiscard]] Result<void> check_engine(const NameTest& left_out) const;

    // Kinds. Null stands for an entity without one.

    [[nodiscard]] const Kind* kind_of(Entity entity) const;
    [[nodiscard]] const KindFunctions& functions_for(const Kind& kind) const noexcept {
        return *choices_->kinds[kind.number];
    }
    [[nodiscard]] bool holds(const Kind* kind) const noexcept;
    [[nodiscard]] Result<Entity> reserve(const Kind* kind) const;
    /// Spawns a settled value at a handle that was reserved for it. A failure frees the handle.
    Result<void> place(const Kind* kind, Entity entity, void* from) const;
    /// The same for many, whose handles are all reserved or all null. After a failure, the caller
    /// abandons those that aren't null.
    Result<void> spawn(const Kind* kind, KindValues& values, std::span<Entity> handles) const;

    // Resources, and shares above the entity. `single` must be one of the schema's own.

    /// The value, or null.
    [[nodiscard]] void* find(const SingleType& single, OwnerId owner = OwnerId::world) const;
    /// Adds or replaces. A type that can't be moved gets a default value. A share can't be stored
    /// or removed in a query.
    Result<void> store(const SingleType& single, OwnerId owner, void* from) const;
    Result<void> remove(const SingleType& single, OwnerId owner) const;
    /// Tells the engine of an edit in place.
    void written(const SingleType& single) const;

    void* backend = nullptr;
    const BackendFunctions* functions = nullptr;
    std::shared_ptr<const SchemaIndex> schema;

private:
    struct Choices {
        std::vector<const TypedFunctions*> typed;
        std::vector<const ComponentFunctions*> components;
        std::vector<const KindFunctions*> kinds;
        std::vector<const ResourceFunctions*> resources;
    };

    Result<void> choose(Choices& choices, const TypedFunctions* own) const;
    [[nodiscard]] bool spawns_by_type(const Kind& kind) const noexcept;
    /// Null for a share.
    [[nodiscard]] const ResourceFunctions* functions_for(const SingleType& single) const noexcept;

    std::shared_ptr<const Choices> choices_;
};

} // namespace ontic::detail
