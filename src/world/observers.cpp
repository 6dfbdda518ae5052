#include <ontic/core/detail/guard.hpp>
#include <ontic/world/detail/stamps.hpp>
#include <ontic/world/world.hpp>

// What happens when a watched type is added, written or removed: its ticks, and its observers.

namespace ontic::detail {

namespace {

struct LateNotice {
    StoredType* type;
    Entity entity;
};

/// The component in that row, as `find` would give it.
const void* value_at(const StoredType& type, Location location) noexcept {
    const std::byte* cell = type.column(location.chunk()).data() + type.info.size * location.row();
    return type.info.boxed ? *reinterpret_cast<const void* const*>(cell) : cell; // Sound: see Cell.
}

bool holds(const StoredType& type, Location location) noexcept {
    return location && type.column(location.chunk()).holds(location.row());
}

void set_ticks(const StoredType& type, Location location, Tick tick) noexcept {
    if (!type.tracked()) return;
    for (const StoredType* column : type.stamps) {
        const Stamps stamps{column->column(location.chunk())};
        stamps.at(location.row()) = 0;
        stamps.raise(location.row(), location.row() + 1, tick);
    }
}

} // namespace

void Storage::notify(StoredType& type, Moment moment, Entity entity) noexcept {
    if (!type.observed(moment)) return;
    const Listeners::Walk walk{type.observers->at(moment)};
    const std::uint64_t number = notices_++;
    const bool outermost = !std::exchange(notifying_, true);
    for (Listener* listener = type.observers->at(moment).first(); listener != nullptr;
         listener = listener->next) {
        if (number < listener->from) continue;
        const Result<void> done = catch_all(
            [&] { listener->call(*listener, entity, value_at(type, index.locate(entity))); });
        if (!done)
            ContextAccess::skipped(context).add(
                entity, explain({"observe", type.info.label}, done.error()));
    }
    if (outermost) notifying_ = false;
}

void Storage::notify_change(StoredType& type, Entity entity) noexcept {
    if (!notifying_) return notify(type, Moment::changed, entity);
    // An observer's own write waits, so that no observer runs inside another.
    static constexpr ChangeType notice = {[](void* backend, Entity /*none*/, void* value) {
                                              Storage& storage =
                                                  storage_of(*static_cast<World*>(backend));
                                              const auto [written, row] =
                                                  *static_cast<LateNotice*>(value);
                                              const ChangeQueue::Hold hold{storage.lock};
                                              if (holds(*written, storage.index.locate(row)))
                                                  storage.notify(*written, Moment::changed, row);
                                              return Result<void>{};
                                          },
                                          {},
                                          &queued_value<LateNotice>};
    LateNotice late = {&type, entity};
    lock.backend = world;
    const Result<void> queued = catch_bad_alloc([&] { lock.append(notice, Entity{}, &late); });
    if (!queued)
        ContextAccess::skipped(context).add(entity,
                                            explain({"observe", type.info.label}, queued.error()));
}

void Storage::announce_set(Entity entity, StoredType& type, bool added) noexcept {
    if (!added) return announce_writes(type, {&entity, 1}, 0);
    set_ticks(type, index.locate(entity), now());
    notify(type, Moment::added, entity);
}

void Storage::announce_writes(StoredType& type, std::span<const Entity> run, Tick stamp) noexcept {
    if (run.empty()) return;
    if (type.tracked()) {
        StoredType& ticks = *type.stamps[1];
        if (stamp != 0 && stamp < ticks.last_read.load(std::memory_order_relaxed)) {
            ticks.backdated_to.store(stamp, std::memory_order_relaxed);
            ticks.backdated_at.store(now(), std::memory_order_relaxed);
        }
        const Location first = index.locate(run.front());
        Stamps{ticks.column(first.chunk())}.raise(
            first.row(), first.row() + static_cast<std::uint32_t>(run.size()),
            stamp != 0 ? stamp : now());
    }
    if (!type.observed(Moment::changed)) return;
    for (const Entity entity : run) notify_change(type, entity);
}

void Storage::announce_spawn(Entity entity) noexcept {
    const ChangeQueue::Hold hold{lock};
    const Location location = index.locate(entity);
    const auto& columns = chunks.at(location).pool->archetype->columns;
    for (const Archetype::Column& column : columns)
        set_ticks(*column.type, location, holds(*column.type, location) ? now() : 0);
    for (const Archetype::Column& column : columns) {
        if (holds(*column.type, location)) notify(*column.type, Moment::added, entity);
    }
}

void Storage::announce_removal(StoredType& type, Entity entity) noexcept {
    notify(type, Moment::removed, entity);
    set_ticks(type, index.locate(entity), 0);
}

void Storage::restamp(Chunk& chunk, std::uint32_t row) noexcept {
    if (row >= chunk.size) return;
    for (const ChunkColumn* column = chunk.columns(); column->type != nullptr; ++column) {
        if (!column->type->info.stamps) continue;
        const Stamps stamps{column->ref()};
        stamps.latest(row) = std::max(stamps.latest(row), stamps.at(row));
    }
}

} // namespace ontic::detail
