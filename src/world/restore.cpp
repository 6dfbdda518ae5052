#include "image.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/world/detail/stamps.hpp>
#include <ontic/world/world.hpp>

#include <algorithm>
#include <cstring>

// Restoring a snapshot, in three steps:
//
// 1. Stage. Whatever can fail: copying the values that aren't plain, and making the archetypes,
//    pools and chunks that are missing. No entity changes, and what was made can be taken back.
// 2. Commit. The old cells are moved aside and the saved rows copied in. Only moves run here.
// 3. Clean up. The World is sound again, so the destructors of the old values can run.
//
// While a pool has the chunks that it had, its rows go back to the Locations that the saved index
// names, and all of it is `memcpy`. Other rows are pointed at one by one.

namespace ontic::detail {

/// The lists that a restore works with. The World keeps them, so that the next allocates nothing.
struct RestoreScratch {
    struct Type {
        CellStack incoming;
        CellStack outgoing;
        std::size_t living = 0;
    };

    explicit RestoreScratch(std::pmr::memory_resource* memory) noexcept
        : types(memory), archetypes(memory), pools(memory), values(memory), key(memory),
          shares(memory), resources(memory) {}

    std::pmr::vector<Type> types;
    // These three have the counterparts of the image's.
    std::pmr::vector<Archetype*> archetypes;
    std::pmr::vector<Pool*> pools;
    std::pmr::vector<SharedValue*> values;
    std::pmr::vector<SharedValue*> key;
    StagedValues shares;
    StagedValues resources;
    ClearMark cleared;
};

void FreeRestoreScratch::operator()(RestoreScratch* scratch) const noexcept {
    std::pmr::polymorphic_allocator<>{scratch->types.get_allocator()}.delete_object(scratch);
}

namespace {

std::size_t count_rows(const Pool& pool) noexcept {
    std::size_t rows = 0;
    for (const Chunk* chunk = pool.first; chunk != nullptr; chunk = chunk->next)
        rows += chunk->size;
    return rows;
}

/// Some rows of one saved chunk, on their way to the end of one chunk.
struct Transfer {
    std::uint32_t saved_rows;
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t count;

    /// Precondition: the words of the rows from `to` on are clear.
    void copy_words(const ChunkColumn& column, std::byte* saved) const noexcept {
        if (const std::size_t words = words_below(column, count); to == 0 && count == saved_rows) {
            std::memcpy(column.data - words, saved - words, words);
        } else if (column.optional) {
            for (std::uint32_t i = 0; i != count; ++i) {
                if (ColumnRef{saved, true}.holds(from + i))
                    column.ref().word(to + i) |= ColumnRef::bit(to + i);
            }
        } else if (column.type->info.stamps) {
            const Stamps stamps{column.ref()};
            for (std::uint32_t row = to; row != to + count; ++row)
                stamps.latest(row) = std::max(stamps.latest(row), stamps.at(row));
        }
    }
};

} // namespace

/// One restore. The lock is held throughout.
class Restoration {
public:
    Restoration(Storage& storage, const WorldImage& image, RestoreScratch& scratch) noexcept
        : storage_(storage), image_(image), scratch_(scratch),
          shares_(ContextAccess::shares(storage.context)),
          resources_(ContextAccess::resources(storage.context)),
          archetypes_before_(storage.catalog.archetypes().size()),
          numbers_before_(storage.catalog.archetypes_made), pools_before_(storage.pools.made()) {}

    /// Throws what a copy or the allocator throws.
    Result<void> run() {
        Guard undo{[this] { take_back(); }};
        if (Result<void> staged = stage(); !staged) return staged;
        undo.dismiss();
        commit();
        const Result<void> pointed = SavedPointees::commit(pointees_);
        pointees_.clear();
        clean_up();
        return pointed;
    }

private:
    Result<void> stage() {
        stage_cells();
        stage_entity_shares();
        scratch_.shares.stage(image_.shares, shares_);
        scratch_.resources.stage(image_.resources, resources_);
        if (Result<void> alike = image_.pointees.stage(pointees_); !alike) return alike;
        stage_archetypes();
        if (Result<void> room = stage_pools(); !room) return room;
        if (!storage_.lock.empty())
            return Error{ErrorCode::busy, "copying a value made a structural change"};
        scratch_.cleared = image_.cleared;
        if (storage_.has_readers_.load(std::memory_order_relaxed)) note_changed_rows();
        return storage_.index.assign(image_.index);
    }

    /// Tells the readers that aren't rewound which rows are about to change; see changes.cpp. Every
    /// snapshot and restore ends a tick, so rows with the same tick have had the same write.
    void note_changed_rows() {
        const auto slots = static_cast<std::size_t>(image_.index.records().slots);
        for (StoredType* type : storage_.catalog.types()) {
            if (type->info.stamps && type->restored.size() < slots) type->restored.resize(slots);
        }
        ImageCursor cursor;
        const WorldImage::Run* run = image_.runs.data();
        for (std::size_t i = 0; i != image_.pools.size(); ++i) {
            for (std::size_t rows = 0; rows != image_.pools[i].rows; rows += run++->rows) {
                // Sound: a chunk's handles were copied there.
                const std::span entities{
                    reinterpret_cast<const Entity*>(image_.bytes + cursor.entities(run->rows)),
                    run->rows};
                for (const ChunkColumn* column = scratch_.pools[i]->first->columns();
                     column->type != nullptr; ++column) {
                    const ColumnRef saved{image_.bytes + cursor.column(*column, run->rows), false};
                    if (column->type->info.stamps)
                        note_changed_rows(*column->type, entities, Stamps{saved});
                }
            }
        }
    }

    void note_changed_rows(StoredType& type, std::span<const Entity> entities,
                           Stamps saved) const noexcept {
        const Tick now = storage_.now();
        for (std::uint32_t row = 0; row != entities.size(); ++row) {
            const Location location = storage_.index.locate(entities[row]);
            const ColumnRef column = type.column(location.chunk());
            if (!column || Stamps{column}.at(location.row()) != saved.at(row))
                type.restored[EntityLayout::index(entities[row])] = now;
        }
    }

    void stage_cells() {
        const auto types = storage_.catalog.types();
        scratch_.types.reserve(types.size());
        for (const StoredType* type : types.subspan(scratch_.types.size()))
            scratch_.types.push_back(
                {{type->info, storage_.memory}, {type->info, storage_.memory}});
        for (RestoreScratch::Type& type : scratch_.types) type.living = 0;
        storage_.for_each_chunk([&](Chunk& chunk) {
            for_each_owning_column(chunk, [&](const ChunkColumn& column) {
                scratch_.types[column.type->number()].living += count_cells(column, chunk.size);
            });
        });
        for (RestoreScratch::Type& type : scratch_.types) type.outgoing.reserve(type.living);
        for (std::size_t number = 0; number != image_.types.size(); ++number) {
            const WorldImage::Type& saved = image_.types[number];
            CellStack& incoming = scratch_.types[number].incoming;
            incoming.reserve(saved.cells.size());
            for (std::size_t i = 0; i != saved.cells.size(); ++i)
                incoming.push_copy(*saved.lifetime, saved.cells.at(i));
            incoming.destroy_leftovers();
        }
    }

    void stage_entity_shares() {
        scratch_.values.reserve(image_.value_ids.size());
        for (std::size_t i = 0; i != image_.value_ids.size(); ++i) {
            const ValueSet::Node& saved = image_.values[i];
            scratch_.values.push_back(
                &storage_.pools.acquire(image_.value_ids[i], *saved.lifetime, saved.value));
        }
    }

    void stage_archetypes() {
        scratch_.archetypes.clear();
        std::span<const Archetype::Column> rest = image_.columns;
        for (const WorldImage::SavedArchetype& saved : image_.archetypes) {
            scratch_.archetypes.push_back(&storage_.catalog.revive(
                scratch_.archetypes.size(), rest.first(saved.columns), saved.fitted_remover));
            rest = rest.subspan(saved.columns);
        }
    }

    Result<void> stage_pools() {
        scratch_.pools.reserve(image_.pools.size());
        const ValueId* next_key = image_.keys.data();
        for (const WorldImage::Group& saved : image_.pools) {
            scratch_.key.resize(saved.keys);
            for (SharedValue*& value : scratch_.key) value = storage_.pools.find(*next_key++);
            Pool& pool = storage_.pools.with(*scratch_.archetypes[saved.archetype], scratch_.key);
            scratch_.pools.push_back(&pool);
            const std::size_t rows = count_rows(pool);
            if (rows >= saved.rows) continue;
            if (Result<void> room = storage_.chunks.reserve(pool, saved.rows - rows); !room)
                return room;
        }
        return {};
    }

    void take_back() noexcept {
        for (Pool* pool : scratch_.pools) storage_.reclaim(*pool);
        scratch_.pools.clear();
        storage_.pools.set_made(pools_before_);
        drop_archetypes_from(archetypes_before_);
        storage_.catalog.archetypes_made = numbers_before_;
        release_entity_shares();
        for (RestoreScratch::Type& type : scratch_.types) type.incoming.clear();
        scratch_.shares.clear();
        scratch_.resources.clear();
    }

    void commit() noexcept {
        storage_.for_each_pool([&](Pool& pool) { vacate(pool); });
        const WorldImage::Run* run = image_.runs.data();
        bool same_ids = true;
        for (std::size_t i = 0; i != image_.pools.size(); ++i) {
            const WorldImage::Group& saved = image_.pools[i];
            Pool& pool = *scratch_.pools[i];
            pool.pins = saved.pins;
            for (std::size_t rows = 0; rows != saved.rows; rows += run++->rows) append(pool, *run);
            same_ids = same_ids && (saved.keys == 0 || pool.id == saved.id);
        }
        if (!same_ids) renumber_pools();
        storage_.pools.set_made(image_.pools_made);
        if (storage_.catalog.put_first(scratch_.archetypes)) storage_.order_changed();
        if (storage_.catalog.renumber(image_.numbers)) storage_.order_changed();
        storage_.catalog.archetypes_made = image_.archetypes_made;
        for (SharedValue* value : scratch_.values) PoolStore::make_newest(*value);
        for (StoredType* type : storage_.catalog.types()) {
            const WorldImage::Type* saved =
                type->number() < image_.types.size() ? &image_.types[type->number()] : nullptr;
            type->hash_misleads = saved != nullptr && saved->hash_misleads;
            type->polled.store(saved != nullptr ? saved->polled : 0, std::memory_order_relaxed);
            if (saved == nullptr) continue;
            type->backdated_to.store(saved->backdated_to, std::memory_order_relaxed);
            type->backdated_at.store(saved->backdated_at, std::memory_order_relaxed);
        }
        rewind_saves();
        // The clock runs on. Later writes are then later than any reader, rewound or not.
        storage_.last_enabled_ = storage_.advance();
        storage_.snapshots->history.branch(storage_.now(), image_.tick);
        std::swap(storage_.cleared, scratch_.cleared);
    }

    /// What saves and loads have noted about the entities goes back with them.
    void rewind_saves() noexcept {
        const auto alive = [](const void* index, Entity entity) {
            // Sound: it is given only the index below.
            return static_cast<bool>(static_cast<const EntityIndex*>(index)->locate(entity));
        };
        ContextAccess::ids(storage_.context).rewind(image_.ids, &storage_.index, alive);
        LoadHistory::rewind(ContextAccess::loads(storage_.context), image_.loads);
    }

    void vacate(Pool& pool) noexcept {
        for (Chunk* chunk = pool.first; chunk != nullptr && chunk->size != 0; chunk = chunk->next) {
            for_each_owning_column(*chunk, [&](const ChunkColumn& column) {
                CellStack& outgoing = scratch_.types[column.type->number()].outgoing;
                for_each_cell(column, chunk->size,
                              [&](std::byte* cell) { outgoing.push_moved(cell); });
            });
            for (const ChunkColumn* column = chunk->columns(); column->type != nullptr; ++column) {
                const std::size_t words = words_below(*column, chunk->size);
                std::memset(column->data - words, 0, words);
            }
            chunk->size = 0;
        }
        pool.tail = pool.first;
        pool.pins = 0;
    }

    void append(Pool& pool, WorldImage::Run run) noexcept {
        const ImageCursor start = cursor_;
        for (std::uint32_t done = 0; done != run.rows;) {
            if (!pool.has_room()) pool.tail = pool.tail->next;
            Chunk& chunk = *pool.tail;
            const Transfer rows{run.rows, done, chunk.size,
                                std::min(run.rows - done, chunk.capacity - chunk.size)};
            cursor_ = start;
            copy_rows(chunk, rows);
            if (chunk.id != run.chunk || rows.to != rows.from) point_at(chunk, rows.to);
            done += rows.count;
        }
    }

    void copy_rows(Chunk& chunk, const Transfer& rows) noexcept {
        const std::byte* entities = image_.bytes + cursor_.entities(rows.saved_rows);
        std::memcpy(static_cast<void*>(chunk.entities + rows.to),
                    entities + rows.from * sizeof(Entity), rows.count * sizeof(Entity));
        for (const ChunkColumn* column = chunk.columns(); column->type != nullptr; ++column) {
            std::byte* saved = image_.bytes + cursor_.column(*column, rows.saved_rows);
            std::memcpy(column->cell(rows.to), saved + ImageCursor::inert_bytes(*column, rows.from),
                        ImageCursor::inert_bytes(*column, rows.count));
            rows.copy_words(*column, saved);
            if (column->inert) continue;
            CellStack& incoming = scratch_.types[column->type->number()].incoming;
            for (std::uint32_t row = rows.to; row != rows.to + rows.count; ++row) {
                if (column->ref().holds(row)) incoming.move_out(column->cell(row));
            }
        }
        chunk.size += rows.count;
    }

    /// Gives the index the places of a chunk's rows, from `first` on.
    void point_at(const Chunk& chunk, std::uint32_t first) noexcept {
        for (std::uint32_t row = first; row != chunk.size; ++row)
            storage_.index.relocate(chunk.entities[row], {chunk.id, row});
    }

    /// Pools are listed in the order of their ids, so giving back the one gives back the other.
    void renumber_pools() noexcept {
        storage_.for_each_pool([&](Pool& pool) { storage_.pools.take_id(pool); });
        for (std::size_t i = 0; i != image_.pools.size(); ++i) {
            if (image_.pools[i].keys != 0) scratch_.pools[i]->id = image_.pools[i].id;
        }
        std::ranges::sort(scratch_.pools, {}, &Pool::id);
        for (Pool* pool : scratch_.pools) storage_.pools.make_newest(*pool);
        storage_.chunks.note_change();
    }

    void clean_up() noexcept {
        scratch_.pools.clear();
        scratch_.shares.commit(image_.shares, shares_);
        keep_only(image_.shares, shares_);
        scratch_.resources.commit(image_.resources, resources_);

        for (std::size_t number = 0; number != scratch_.types.size(); ++number) {
            RestoreScratch::Type& type = scratch_.types[number];
            if (storage_.catalog.types()[number]->info.parental) {
                // Nobody can tell that old lists of children live on, to hold the next copies.
                type.incoming.swap(type.outgoing);
                type.incoming.rewind();
            }
            type.outgoing.clear();
        }
        storage_.for_each_pool([&](Pool& pool) { storage_.reclaim(pool); });
        release_entity_shares();
        drop_archetypes_from(image_.archetypes.size());
        drop_later_resources();
        drop_queued_changes();
        ContextAccess::audiences(storage_.context).follow_restore();
    }

    [[nodiscard]] bool is_later(const ValueSet::Node& resource) const noexcept {
        for (std::size_t i = 0; i != image_.resources.size(); ++i) {
            if (same_type(*image_.resources[i].type, *resource.type)) return false;
        }
        return !is_left_alone(image_.listed, resource);
    }

    /// Newest first. A destructor may change the list, so each search starts afresh.
    void drop_later_resources() noexcept {
        for (ValueSet::Node* node = resources_.newest(); node != nullptr;) {
            if (is_later(*node)) {
                resources_.erase(*node);
                node = resources_.newest();
            } else {
                node = node->older;
            }
        }
    }

    void release_entity_shares() noexcept {
        for (SharedValue* value : scratch_.values) storage_.pools.release(*value);
        scratch_.values.clear();
    }

    /// Precondition: they have no rows, and no pools with a key.
    void drop_archetypes_from(std::size_t first) noexcept {
        const auto all = storage_.catalog.archetypes();
        if (first == all.size()) return;
        for (std::size_t place = 0; place != all.size(); ++place)
            all[place]->marked = place >= first;
        storage_.free_marked();
    }

    /// What the old values' destructors asked for belongs to the state that is gone.
    void drop_queued_changes() noexcept {
        if (!storage_.lock.empty()) storage_.lock.release();
        if (std::exchange(storage_.reserved_, 0) == 0) return;
        static_cast<void>(storage_.index.assign(image_.index)); // it has had the room before
        storage_.for_each_chunk([&](const Chunk& chunk) { point_at(chunk, 0); });
    }

    Storage& storage_;
    const WorldImage& image_;
    RestoreScratch& scratch_;
    ValueSet& shares_;
    ValueSet& resources_;
    std::size_t archetypes_before_;
    std::uint64_t numbers_before_;
    std::uint64_t pools_before_;
    ImageCursor cursor_;
    std::vector<SavedPointees::Staged> pointees_;
};

} // namespace ontic::detail

namespace ontic {

Result<void> World::restore(const Snapshot& snapshot) {
    const auto put_back = [&]() -> Result<void> {
        if (snapshot.empty()) return Error{ErrorCode::invalid_argument, "the snapshot is empty"};
        if (!snapshot.image_->membership.is_of(storage_.snapshots))
            return Error{ErrorCode::invalid_argument, "the snapshot is of another World"};
        if (Result<void> idle = detail::check_at_rest(storage_); !idle) return idle;
        if (Result<void> own = detail::check_own_resources(snapshot.image_->listed, storage_); !own)
            return own;
        if (!storage_.restore_scratch) {
            storage_.restore_scratch.reset(
                std::pmr::polymorphic_allocator<>{storage_.memory}
                    .new_object<detail::RestoreScratch>(storage_.memory));
        }
        const detail::ChangeQueue::Hold hold{storage_.lock};
        return detail::Restoration{storage_, *snapshot.image_, *storage_.restore_scratch}.run();
    };
    return detail::explained({"restore"}, detail::catch_bad_alloc(put_back));
}

} // namespace ontic
