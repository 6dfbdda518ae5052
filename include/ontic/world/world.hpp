#pragma once

#include <ontic/core/entity.hpp>
#include <ontic/core/result.hpp>
#include <ontic/kind/dynamic_schema.hpp>
#include <ontic/ops/operations.hpp>
#include <ontic/ops/shares.hpp>
#include <ontic/ops/spawn.hpp>
#include <ontic/world/adapter.hpp>
#include <ontic/world/snapshot.hpp>

#include <cstddef>
#include <memory_resource>
#include <utility>

namespace ontic {

/// Ontic's own storage: archetypes of aligned columns, behind generational handles. Its members are
/// the portable operations under shorter names, and follow the same rules.
///
/// A kind's optional and lazy fields are columns with a presence bit, so setting and erasing them
/// moves nothing. Any other component moves the entity to another archetype. A structural change
/// invalidates pointers to components. The same calls in the same order give the same handles and
/// the same order of iteration, with every compiler.
///
/// Any number of threads may read and run queries at once, if no two touch a component that one of
/// them writes. Every other operation needs the World to itself, and so does a query that writes an
/// entity share, or a tracked component that has a change observer.
class World {
public:
    /// Allocates nothing until it is used.
    World() noexcept : World(std::pmr::get_default_resource()) {}

    /// Takes its entities, resources and queues from `memory`, which must outlive it.
    explicit World(std::pmr::memory_resource* memory) noexcept : World(memory, {}) {}

    /// Narrow limits let a test use up the handles.
    World(std::pmr::memory_resource* memory, detail::HandleLimits limits) noexcept;

    /// Handles, components' addresses and the allocator go along, and `other` is left empty. No
    /// query may be running on a World that is moved, assigned to or destroyed.
    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    ~World();

    /// Null on failure.
    template <class K>
    ONTIC_INLINE Entity spawn(K&& kind) {
        return ontic::spawn_into(*this, std::forward<K>(kind)).value_or(Entity{});
    }
    template <class K>
    ONTIC_INLINE Result<Entity> try_spawn(K&& kind) {
        return ontic::spawn_into(*this, std::forward<K>(kind));
    }

    /// An entity without components; null on failure.
    Entity create();

    template <class C>
    ONTIC_INLINE Result<void> set(Entity entity, C value) {
        return ontic::set(*this, entity, std::move(value));
    }
    template <class C>
    ONTIC_INLINE Result<void> erase(Entity entity) {
        return ontic::erase<C>(*this, entity);
    }
    ONTIC_INLINE Result<void> destroy(Entity entity) { return ontic::remove_from(*this, entity); }

    template <class C>
    [[nodiscard]] ONTIC_INLINE bool has(Entity entity) const noexcept {
        return ontic::has<C>(*this, entity);
    }
    /// For a tracked type this counts as a write, unless `C` is const.
    template <class C>
    [[nodiscard]] ONTIC_INLINE detail::Found<World, C>* find(Entity entity) noexcept {
        return ontic::find<C>(*this, entity);
    }
    template <class C>
    [[nodiscard]] ONTIC_INLINE const C* find(Entity entity) const noexcept {
        return ontic::find<C>(*this, entity);
    }
    [[nodiscard]] ONTIC_INLINE bool alive(Entity entity) const noexcept {
        return Adapter<World>::alive(*this, entity);
    }

    [[nodiscard]] PoolId pool_of(Entity entity) const noexcept {
        return ontic::pool_of(*this, entity);
    }
    [[nodiscard]] ArchetypeId archetype_of(Entity entity) const noexcept {
        return ontic::archetype_of(*this, entity);
    }

    template <class T>
    Result<void> set_share(T value) {
        return detail::move_share<T, Scope::world>(*this, detail::OwnerId::world, value);
    }
    template <class T, Scope S>
    Result<void> set_share(detail::ScopeId<S> place, T value) {
        return detail::move_share<T, S>(*this, owner_of(place), value);
    }
    /// The first argument may be a pool or an archetype.
    template <class T, class... Argument>
    Result<void> emplace_share(Argument&&... arguments) {
        return ontic::emplace_share<T>(*this, std::forward<Argument>(arguments)...);
    }
    /// `place` is nothing, a pool or an archetype; for `find_share` it may be an entity too.
    template <class T, class... Place>
    Result<void> erase_share(Place... place) {
        return ontic::erase_share<T>(*this, place...);
    }
    template <class T, class... Place>
    [[nodiscard]] const T* find_share(Place... place) const noexcept {
        return ontic::find_share<T>(*this, place...);
    }

    /// A disabled entity keeps its data, which `find` and the other operations still reach, and is
    /// in no query that doesn't name `Disabled`. Its children are not affected.
    Result<void> disable(Entity entity);
    Result<void> enable(Entity entity);
    [[nodiscard]] bool enabled(Entity entity) const noexcept;

    /// Calls `observer(entity, component)` or `observer(entity)` whenever an entity has been given
    /// a `C`. Its structural changes wait for the operation to end, and an exception from it is
    /// logged as a skipped command. Throws if memory runs out.
    template <class C, class F>
    Subscription on_add(F observer) {
        return observe<C>(detail::Moment::added, observer);
    }
    /// Likewise, when its `C` has been replaced; for a tracked one, also when a query has had write
    /// access.
    template <class C, class F>
    Subscription on_change(F observer) {
        return observe<C>(detail::Moment::changed, observer);
    }
    /// Likewise, just before its `C` is erased or it is destroyed, but not when the World is.
    template <class C, class F>
    Subscription on_remove(F observer) {
        return observe<C>(detail::Moment::removed, observer);
    }

    /// From now on, `Changed` and `Added` leave out what has happened so far. Readers don't notice.
    void clear_changes() noexcept { storage_.clear_changes(); }

    /// The number of living entities.
    [[nodiscard]] std::size_t size() const noexcept { return storage_.size(); }

    /// Makes room for `count` more entities of kind `K`, so that spawning them allocates nothing.
    /// Like `shrink_to_fit`, it may move components and fails while a query runs. For a kind with
    /// shares, whose pools depend on their values, it reserves only handles.
    template <class K>
    Result<void> reserve(std::size_t count) {
        if constexpr (detail::check_kind<K>()) {
            return [&]<class... Part>(detail::List<Part...>) {
                return reserve(&detail::spawn_layout<Part...>, count);
            }(detail::PartsOf<K>{});
        } else {
            return detail::ill_formed();
        }
    }

    /// Makes room for `count` more handles, whatever their kinds.
    Result<void> reserve(std::size_t count) { return reserve(nullptr, count); }

    /// Frees the memory that no living entity uses, but for 12 bytes a slot that keep dead handles
    /// dead. Handles, and the order in which the living are visited, don't change.
    Result<void> shrink_to_fit();

    /// Copies every entity, share and resource. `schema` has to list each resource of the game's,
    /// as `Resource<T>` or `NotRewound<T>`, and each component or share that isn't trivially
    /// copyable, or the error names it. Fails inside a query, an observer or another operation. An
    /// exception from a copy is passed on.
    template <class S = Schema<>>
    [[nodiscard]] Result<Snapshot> snapshot(const S& schema = {}) const {
        Snapshot taken;
        if (Result<void> done = snapshot_into(taken, schema); !done) return std::move(done).error();
        return taken;
    }

    /// The same, into the memory that `target` has already. A refusal leaves `target` as it was; a
    /// failed allocation or copy leaves it empty.
    template <class... Entry>
    Result<void> snapshot_into(Snapshot& target, Schema<Entry...> /*schema*/ = {}) const {
        return capture(target, detail::snapshot_types<Entry...>, nullptr);
    }
    Result<void> snapshot_into(Snapshot& target, const DynamicSchema& schema) const;

    /// Puts this World back to a snapshot of it, so that the same calls give the same handles,
    /// order and values as they did from there. It is a structural change that calls no observer.
    /// After an error, or an exception from a copy, the World is as it was.
    Result<void> restore(const Snapshot& snapshot);

private:
    friend detail::Storage& detail::storage_of(World& world) noexcept;

    Result<void> reserve(const detail::SpawnLayout* layout, std::size_t count);
    Result<void> capture(Snapshot& target, const detail::SnapshotTypes& listed,
                         std::shared_ptr<const void> owner) const;

    template <class C, class F>
    Subscription observe([[maybe_unused]] detail::Moment moment, [[maybe_unused]] F& observer) {
        if constexpr (!detail::check_component<C>()) {
            return {};
        } else if constexpr (!std::is_invocable_v<F&, Entity, const C&> &&
                             !std::is_invocable_v<F&, Entity>) {
            static_assert(
                detail::never<F>,
                "ontic: an observer takes (ontic::Entity, const Component&), or only the entity");
            return {};
        } else {
            detail::Observers& observers = storage_.catalog.observers(detail::component_info<C>);
            Subscription added = observers.at(moment).add(
                storage_.next_notice(),
                [call = std::move(observer), ticket = detail::ObserverTicket{&observers}](
                    Entity entity, [[maybe_unused]] const void* value) mutable {
                    if constexpr (!std::is_invocable_v<F&, Entity, const C&>) {
                        call(entity);
                    } else if constexpr (detail::is_tag<C>) {
                        call(entity, std::as_const(*detail::shared_instance<C>()));
                    } else {
                        call(entity, *static_cast<const C*>(value)); // Sound: it is C's list.
                    }
                });
            storage_.catalog.watch(observers);
            return added;
        }
    }

    // Mutable because a query on a const World still fills the cache and holds the lock.
    mutable detail::Storage storage_;
};

ONTIC_INLINE detail::Storage& detail::storage_of(World& world) noexcept { return world.storage_; }

} // namespace ontic
