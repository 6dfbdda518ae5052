#pragma once

#include <ontic/backend/change_reader.hpp>
#include <ontic/backend/context.hpp>
#include <ontic/backend/functions.hpp>
#include <ontic/core/detail/counted.hpp>
#include <ontic/core/detail/owned.hpp>
#include <ontic/core/result.hpp>
#include <ontic/ops/detail/change_queue.hpp>
#include <ontic/world/detail/catalog.hpp>
#include <ontic/world/detail/chunk_store.hpp>
#include <ontic/world/detail/clear_mark.hpp>
#include <ontic/world/detail/entity_index.hpp>
#include <ontic/world/detail/pool_store.hpp>
#include <ontic/world/detail/query_cache.hpp>
#include <ontic/world/detail/stamps.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string_view>
#include <utility>

namespace ontic {
class World;
} // namespace ontic

namespace ontic::detail {

ONTIC_COLD Error died_meanwhile(Entity entity) noexcept;

class Horizon;
class SnapshotList;
class Restoration;
struct RestoreScratch;
struct FreeRestoreScratch {
    void operator()(RestoreScratch* scratch) const noexcept;
};

/// Says whether a type that the World has never stored may be set.
using Admit = Result<void> (*)(World& world);

/// The World's state, and every structural change that doesn't need to know a component's type.
/// layout.hpp describes the memory; typed_storage.hpp has the part that does know the types.
///
/// Changes happen at once: it is the portable operations that queue them while the lock is held.
/// Each makes room first and only then moves anything, so one that fails has changed no entity.
class Storage {
public:
    Storage(std::pmr::memory_resource* resource, HandleLimits limits) noexcept;
    Storage(Storage&& other) noexcept;
    Storage& operator=(Storage&&) = delete;
    ~Storage();

    [[nodiscard]] std::size_t size() const noexcept { return index.size() - reserved_; }

    /// Makes room for `count` spawns of `layout`, and for `handles` new handles.
    Result<SpawnSite*> prepare_spawn(const SpawnLayout& layout, std::size_t count,
                                     std::size_t handles);

    /// Spawns an entity of any layout, at `reserved` unless that is null. It moves from `values`,
    /// which has null for an absent part. That and `key`, which starts as nulls, have a place for
    /// each part, and are used up.
    Result<Entity> spawn(const SpawnLayout& layout, Entity reserved, void** values,
                         SharedValue** key);

    /// Adds or replaces a component of any type, moving from `value`. `type` and `admit` may be
    /// null. Precondition for replacing: the type is inert, boxed or a share, or its Lifetime can
    /// `assign`.
    Result<void> set(Entity entity, const ComponentInfo& info, StoredType* type, void* value,
                     Admit admit = nullptr);

    /// A handle that is not alive until a spawn is placed at it, or it is abandoned.
    Result<Entity> reserve_handle();

    /// Takes back a spawn, whether its handle is still reserved, alive, or dead already.
    void abandon(Entity entity) noexcept;

    /// Gives an entity a cell for a type that it has no column for, by moving it to another
    /// archetype. The caller holds the lock, and constructs the cell at the new Location.
    Result<void> add_column(Entity entity, StoredType& type);

    /// Moves an entity to the archetype with `type` added or taken away, and gives its new
    /// Location, in the common case that this needs no allocation and runs none of the user's code.
    /// Otherwise, and for a dead entity, it does nothing and gives nowhere. `type` must be inert
    /// and unwatched.
    Location move_quickly(Entity entity, const StoredType& type) noexcept;

    /// Precondition: the entity is alive and has a `type`.
    Result<void> erase(Entity entity, StoredType& type);

    /// Frees a pool that has a key and neither rows nor pins. The caller holds the lock.
    void reclaim(Pool& pool) noexcept;

    /// Null if there is no such pool, also for an archetype's id.
    [[nodiscard]] Pool* find_pool(OwnerId owner) const noexcept;

    /// Precondition: the entity is alive. With `spare_parents`, one that has Children is left
    /// alone, and the result is false.
    ONTIC_INLINE bool destroy(Entity entity, bool spare_parents = false) noexcept {
        const Location location = index.locate(entity);
        Chunk& chunk = chunks.at(location);
        const SwapRemover close = chunk.pool->archetype->plain_destroy;
        if (close == nullptr) return destroy_slowly(entity, chunk, location.row(), spare_parents);
        index.release(entity);
        close(index, entity, chunk, location.row());
        return true;
    }

    /// Destroys the last `count` rows of `pool`, or all if it has fewer. The caller holds the lock,
    /// and the pool is plain or pinned.
    void destroy_last(Pool& pool, std::size_t count) noexcept;

    /// Stamps the ticks and calls the observers of a watched type, or of all that a new entity has.
    /// The caller of the first two holds the lock.
    void announce_set(Entity entity, StoredType& type, bool added) noexcept;
    /// For neighbouring rows. A stamp of 0 means now.
    void announce_writes(StoredType& type, std::span<const Entity> run, Tick stamp) noexcept;
    void announce_spawn(Entity entity) noexcept;

    /// What an observer that is added now is to pass to `Listeners::add`.
    [[nodiscard]] std::uint64_t next_notice() const noexcept { return notices_; }

    [[nodiscard]] Tick now() const noexcept { return clock_.load(std::memory_order_relaxed); }
    /// Ends the present tick, and gives it.
    Tick advance() noexcept { return clock_.fetch_add(1, std::memory_order_relaxed); }

    /// What a query's `Changed` and `Added` match, which is good while the lock is held. The first
    /// moves the reader on to now. Several threads may ask at once. Throws `std::bad_alloc`.
    Horizon news_since(std::span<const QueryTerm> terms, ChangeReader& reader);
    [[nodiscard]] Horizon news_since_cleared(std::span<const QueryTerm> terms);
    void clear_changes() noexcept;

    /// Good while the lock is held.
    Matches matches(std::span<const QueryTerm> terms, std::uint64_t hash = 0);

    void rank_chunks() noexcept;

    Result<void> shrink_to_fit();

    /// Makes these the first archetypes in the order of iteration, and frees the others that have
    /// neither entities nor shares. No id changes. Precondition: none is listed twice.
    void reorder(std::span<Archetype* const> order) noexcept;

    /// The first invariant that doesn't hold, or nothing. It takes time in the size of the World.
    [[nodiscard]] std::string_view validate() const noexcept;

    /// Calls `visit(pool)` for each pool, in storage order. It may reclaim that pool.
    template <class F>
    void for_each_pool(F&& visit) const {
        for (Archetype* archetype : catalog.archetypes()) {
            for (Pool* pool = &archetype->plain; pool != nullptr;)
                visit(*std::exchange(pool, pool->next));
        }
    }
    template <class F>
    void for_each_chunk(F&& visit) const {
        for_each_pool([&](const Pool& pool) {
            for (Chunk* chunk = pool.first; chunk != nullptr; chunk = chunk->next) visit(*chunk);
        });
    }

    World* world = nullptr; ///< The one that this is in; null while it is being destroyed.
    std::pmr::memory_resource* memory;
    EntityIndex index;
    Catalog catalog;
    PoolStore pools;
    ChunkStore chunks;
    Context context;
    ChangeQueue lock;
    ClearMark cleared;               ///< Where `clear_changes` last was.
    Counted<SnapshotList> snapshots; ///< Made by the first snapshot.
    Owned<RestoreScratch, FreeRestoreScratch> restore_scratch;

private:
    friend class Restoration;
    friend struct WorldArchetypes;
    friend class DescribedSpawn;

    /// Archetypes have changed places, or gone.
    void order_changed() noexcept;

    /// Marks and counts the archetypes from this place on that have neither entities nor shares.
    std::size_t mark_unused(std::size_t first) noexcept;
    void free_marked() noexcept;
    /// Call when a move has made a new archetype, and is done.
    void limit_archetypes() noexcept;
    /// Trims spare capacity if moves have left too much of it. It may move any component.
    void limit_capacity() noexcept;

    /// Takes the entity to where it belongs once `type` is erased or set, a share to `value`.
    Result<void> move_slowly(Entity entity, StoredType& type, SharedValue* value, bool erases);

    template <Cells Sort>
    Location move_row(Entity entity, Chunk& from, std::uint32_t row, Chunk& to) noexcept;
    bool destroy_slowly(Entity entity, Chunk& chunk, std::uint32_t row,
                        bool spare_parents) noexcept;
    bool destroy_any(Entity entity, Chunk& chunk, std::uint32_t row) noexcept;
    /// See `Archetype::linked`.
    bool destroy_involved(Entity entity, Chunk& chunk, std::uint32_t row,
                          bool spare_parents) noexcept;
    /// Takes an entity that is being destroyed off its parent's list.
    void unlist(Entity child) const noexcept;
    void remove_row(Entity entity, Chunk& chunk, std::uint32_t row) noexcept;
    void retire(const ChunkColumn& column, std::uint32_t row) noexcept;
    void destroy_retired() noexcept;

    /// Call when an entity of this archetype is disabled or enabled.
    void note_switch(Entity entity, const Archetype& archetype, bool disables) noexcept;
    void announce_removal(StoredType& type, Entity entity) noexcept;
    void notify(StoredType& type, Moment moment, Entity entity) noexcept;
    void notify_change(StoredType& type, Entity entity) noexcept;
    /// Brings the blocks' ticks up to date with a row that has been moved there, if there is one.
    static void restamp(Chunk& chunk, std::uint32_t row) noexcept;

    std::atomic<Tick> clock_{1};
    Tick last_enabled_ = 0; ///< When an entity with ticks was last enabled, or may have been.
    std::atomic<bool> has_readers_{false};
    std::size_t grown_by_moves_ = 0; ///< Bytes of chunks, since `limit_capacity` last looked.
    std::uint64_t ranked_ = 0;       ///< The chunks' version.
    std::uint64_t notices_ = 0;
    bool notifying_ = false;
    SpawnLayout described_ = {}; ///< Of the running DescribedSpawn.
    QueryCache queries_;
    StoredType* dying_ = nullptr; ///< The types whose spare cells hold a value.
    std::size_t reserved_ = 0;
};

} // namespace ontic::detail
