#pragma once

#include <ontic/backend/adapter.hpp>
#include <ontic/backend/deferral.hpp>
#include <ontic/backend/operations.hpp>
#include <ontic/backend/shares.hpp>
#include <ontic/backend/spawn.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/result.hpp>
#include <ontic/world/storage.hpp>
#include <ontic/world/typed_storage.hpp>
#include <ontic/world/walk.hpp>

#include <cstddef>
#include <memory_resource>
#include <utility>

namespace ontic {

class World;

namespace detail {
ONTIC_INLINE Storage& storage_of(World& world) noexcept;
} // namespace detail

template <>
struct Adapter<World> {
    using Id = Entity;
    static constexpr bool finds_dead_ids = true;

    ONTIC_INLINE static std::uint64_t to_bits(Entity entity) noexcept { return entity.bits(); }
    ONTIC_INLINE static Entity from_bits(std::uint64_t bits) noexcept {
        return Entity::from_bits(bits);
    }

    template <class... Part>
    ONTIC_INLINE static Result<Entity> spawn(World& world, Part&&... parts) {
        return detail::Spawner<Part...>::spawn(detail::storage_of(world), Entity{}, parts...);
    }
    template <class... Part, class Give>
        requires(!detail::spawn_layout<Part...>.keyed)
    static Result<void> spawn_n(World& world, std::size_t count, Entity* out, Give& give) {
        return detail::Spawner<Part...>::spawn_n(detail::storage_of(world), count, out, give);
    }
    ONTIC_INLINE static void destroy(World& world, Entity entity) noexcept {
        detail::storage_of(world).destroy(entity);
    }
    ONTIC_INLINE static bool alive(const World& world, Entity entity) noexcept {
        return static_cast<bool>(
            detail::storage_of(detail::for_reading(world)).index.locate(entity));
    }

    template <class C>
    ONTIC_INLINE static Result<void> set(World& world, Entity entity, C value) {
        return detail::set_component(detail::storage_of(world), entity, value);
    }
    template <class C>
    ONTIC_INLINE static C* find(World& world, Entity entity) noexcept {
        return detail::find_component<C>(detail::storage_of(world), entity);
    }
    template <class C>
    ONTIC_INLINE static bool has(World& world, Entity entity) noexcept {
        return detail::find_cell<C>(detail::storage_of(world), entity).occupied();
    }
    template <class C>
    ONTIC_INLINE static Result<void> erase(World& world, Entity entity) {
        return detail::erase_component<C>(detail::storage_of(world), entity);
    }

    template <class F>
    static void for_each_id(World& world, F visit) {
        detail::storage_of(world).for_each_chunk([&](const detail::Chunk& chunk) {
            for (std::uint32_t row = 0; row != chunk.size; ++row) visit(chunk.entities[row]);
        });
    }
    template <class... Terms, class Take>
    ONTIC_INLINE static void visit(World& world, Take& take) {
        cursor<Terms...>(world).visit(take);
    }
    template <class... Terms>
    ONTIC_INLINE static detail::Walk<Terms...> cursor(World& world) {
        return detail::Walk<Terms...>{detail::storage_of(world)};
    }

    static Context& context(World& world) noexcept { return detail::storage_of(world).context; }
};

template <>
struct detail::Deferral<World> {
    struct Scope : StructureLock::Share {
        Scope() noexcept = default;
        explicit Scope(World& world) noexcept : Share(&storage_of(world).lock) {}
    };

    ONTIC_INLINE static bool active(World& world) noexcept { return storage_of(world).lock.held(); }
    static ChangeQueue* existing_queue(World& world) noexcept { return queue(world); }
    static ChangeQueue* queue(World& world) noexcept { return &storage_of(world).lock.queue(); }

    template <class K>
    static Result<Entity> reserve(World& world) {
        return storage_of(world).reserve_handle();
    }
    static void abandon(World& world, Entity entity) noexcept { storage_of(world).abandon(entity); }
    /// A reserved handle has no row, so it isn't alive in the first place.
    ONTIC_INLINE static bool reserved(World& /*world*/, Entity /*entity*/) noexcept {
        return false;
    }

    template <class... Part>
    static Result<void> place(World& world, Entity entity, Part&&... parts) {
        return as_result(
            [&] { return Spawner<Part...>::spawn(storage_of(world), entity, parts...); });
    }
};

template <>
struct detail::Pools<World> {
    static constexpr bool present = true;

    static PoolId pool_of(World& world, Entity entity) noexcept;
    static ArchetypeId archetype_of(World& world, Entity entity) noexcept;
    static bool exists(World& world, OwnerId owner) noexcept;
    static void pin(World& world, OwnerId owner) noexcept;
    static void unpin(World& world, OwnerId owner) noexcept;

    template <class... Terms, class S>
    static SearchWalk<Terms...> open_where(World& world, const S& wanted) {
        IdentityHash hash;
        hash.add(wanted);
        return {storage_of(world), search(world, component_info<S>, std::addressof(wanted), hash)};
    }

private:
    static ChunkSearch search(World& world, const ComponentInfo& info, const void* wanted,
                              IdentityHash hash);
};

/// Ontic's own storage: archetypes of aligned columns, behind generational handles. Its members are
/// the portable operations under shorter names, and follow the same rules.
///
/// A kind's optional and lazy fields are columns with a presence bit, so setting and erasing them
/// moves nothing. Any other component moves the entity to another archetype. A structural change
/// invalidates pointers to components. The same calls in the same order give the same handles and
/// the same order of iteration, with every compiler.
///
/// Any number of threads may read and run queries at once, if no two touch a component that one of
/// them writes. Every other operation needs the World to itself.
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
    /// dead. Handles and the order of iteration don't change.
    Result<void> shrink_to_fit();

private:
    friend detail::Storage& detail::storage_of(World& world) noexcept;

    Result<void> reserve(const detail::SpawnLayout* layout, std::size_t count);

    // Mutable because a query on a const World still fills the cache and holds the lock.
    mutable detail::Storage storage_;
};

ONTIC_INLINE detail::Storage& detail::storage_of(World& world) noexcept { return world.storage_; }

} // namespace ontic
