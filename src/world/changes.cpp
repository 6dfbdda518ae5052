#include "horizon.hpp"
#include "snapshot_list.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/world/detail/storage.hpp>

#include <algorithm>
#include <utility>

// What `Changed` and `Added` match. Mostly that is the rows whose tick is later than the query's
// mark. But a mark can pass a change without the query having seen it:
//
// - Its entity was disabled. The mark then lists the change, and a query is owed the row once the
//   entity is enabled. `clear_changes` leaves out those that the latest query without a reader
//   saw, before the entity was disabled.
// - A restore brought back an earlier value, with its earlier tick. A reader is owed each row that
//   a restore has changed since its mark, unless it was rewound too: then it is a copy, whose mark
//   is on one of the ticks that led to the present.
// - A query dates its own writes to its start, and this reader was used inside that query. It is
//   owed the rows with that date.
//
// None of these alters a tick, so no other reader is told of a change twice.

namespace ontic::detail {

namespace {

using Owed = std::vector<const Tick*>;

/// Calls `visit(stamps)` with the column of ticks of each `Changed` and `Added`.
template <class F>
void for_each_stamps(std::span<const QueryTerm> terms, const Catalog& catalog, F&& visit) {
    for (const QueryTerm& term : terms) {
        if (!term.recent()) continue;
        if (const StoredType* type = catalog.find_type(*term.type))
            visit(*type->stamps[term.match == Match::changed ? 1 : 0]);
    }
}

bool sees_disabled(std::span<const QueryTerm> terms) noexcept {
    return std::ranges::any_of(terms, [](const QueryTerm& term) {
        return term.match != Match::without && term.match != Match::any &&
               same_type(*term.type, type_info_of<Disabled>);
    });
}

void list_missed(Storage& storage, const StoredType& type, ChangeMark& mark) {
    if (storage.catalog.find_type<Disabled>() == nullptr) return;
    const QueryTerm term = {&type_info_of<Disabled>, {}, Match::with};
    const Matches disabled = storage.matches({&term, 1});
    for (const Chunk* chunk : std::span{disabled.chunks, disabled.tables.size()}) {
        const ColumnRef column = type.column(chunk->id);
        if (!column) continue;
        const Stamps stamps{column};
        for (std::uint32_t row = stamps.next_after(mark.seen, 0, chunk->size); row != chunk->size;
             row = stamps.next_after(mark.seen, row + 1, chunk->size))
            mark.missed.push_back({chunk->entities[row], stamps.get(row), type.number()});
    }
}

/// Lists the rows that the mark has passed and for which `is_owed(tick, slot)`.
template <class F>
void list_passed(const Storage& storage, const StoredType& type, bool sees_all, ChangeMark& mark,
                 Owed& owed, F is_owed) {
    storage.for_each_chunk([&](const Chunk& chunk) {
        const ColumnRef column = type.column(chunk.id);
        const Stamps stamps{column};
        for (std::uint32_t row = 0; column && row != chunk.size; ++row) {
            const Tick tick = stamps.get(row);
            if (tick == 0 || tick > mark.seen ||
                !is_owed(tick, EntityLayout::index(chunk.entities[row])))
                continue;
            if (chunk.pool->archetype->disabled && !sees_all) {
                mark.missed.push_back({chunk.entities[row], tick, type.number()});
            } else {
                owed.push_back(&stamps.at(row));
            }
        }
    });
}

struct MissedRow {
    const Tick* tick = nullptr; ///< Null if the change is gone, or a later one stands for it.
    bool disabled = false;
};

MissedRow find_row(const Storage& storage, const ChangeMark::Missed& missed) noexcept {
    const auto types = storage.catalog.types();
    if (missed.stamps >= types.size() || !types[missed.stamps]->info.stamps) return {};
    const Location location = storage.index.locate(missed.entity);
    const ColumnRef column = types[missed.stamps]->column(location.chunk());
    if (!column || Stamps{column}.get(location.row()) != missed.tick) return {};
    return {&Stamps{column}.at(location.row()),
            storage.chunks.at(location).pool->archetype->disabled};
}

void list_enabled(const Storage& storage, const ChangeMark& mark, Owed& owed) {
    for (const ChangeMark::Missed& missed : mark.missed) {
        const MissedRow row = find_row(storage, missed);
        if (row.tick != nullptr && !row.disabled) owed.push_back(row.tick);
    }
}

/// Moves the mark on, and keeps of its list only what is still to be delivered.
void move_on(Storage& storage, ChangeMark& mark, bool any_enabled) noexcept {
    if (any_enabled || mark.missed.size() > 2 * mark.missed_when_pruned) {
        std::erase_if(mark.missed, [&](const ChangeMark::Missed& missed) {
            return !find_row(storage, missed).disabled;
        });
        if (mark.missed.empty() && mark.missed.capacity() > 4096) mark.missed = ChangeMark{}.missed;
        mark.missed_when_pruned = mark.missed.size();
    }
    mark.seen = storage.advance();
}

constexpr auto row_of = [](const auto& entry) {
    return std::pair{entry.entity.bits(), entry.stamps};
};

/// Sorts the switches by row, and keeps for each only the first since its column was last polled.
/// That one tells whether the entity was enabled then.
void prune_switches(Storage& storage) noexcept {
    using Switch = ClearMark::Switch;
    std::vector<Switch>& switches = storage.cleared.switches;
    std::erase_if(switches, [&](const Switch& one) {
        return !storage.index.locate(one.entity) ||
               one.polled !=
                   storage.catalog.types()[one.stamps]->polled.load(std::memory_order_relaxed);
    });
    std::ranges::sort(switches, {},
                      [](const Switch& one) { return std::pair{row_of(one), one.tick}; });
    switches.erase(std::ranges::unique(switches, {}, row_of).begin(), switches.end());
    storage.cleared.switches_when_pruned = switches.size();
}

/// Takes off the list what the latest query without a reader has seen.
void forget_polled(Storage& storage) noexcept {
    ClearMark& mark = storage.cleared;
    if (mark.switches.empty()) return;
    prune_switches(storage);
    std::erase_if(mark.missed, [&](const ChangeMark::Missed& missed) {
        const auto first = std::ranges::lower_bound(mark.switches, row_of(missed), {}, row_of);
        return first != mark.switches.end() && row_of(*first) == row_of(missed) &&
               first->disables && missed.tick <= first->polled;
    });
    mark.switches.clear();
    mark.switches_when_pruned = 0;
}

} // namespace

Horizon Storage::news_since(std::span<const QueryTerm> terms, ChangeReader& reader) {
    if (!has_readers_.load(std::memory_order_relaxed))
        has_readers_.store(true, std::memory_order_relaxed);
    ChangeMark& mark = reader.mark_;
    const bool sees_all = sees_disabled(terms);
    const bool any_enabled = last_enabled_ > mark.seen;
    const bool astray = snapshots && mark.seen < snapshots->history.last_branch() &&
                        !(reader.copied_ && snapshots->history.includes(mark.seen).value_or(true));
    Owed owed;
    if (any_enabled) list_enabled(*this, mark, owed);
    for_each_stamps(terms, catalog, [&](const StoredType& stamps) {
        if (!sees_all) list_missed(*this, stamps, mark);
        if (astray && mark.seen != 0) {
            list_passed(*this, stamps, sees_all, mark, owed, [&](Tick, std::uint32_t slot) {
                return slot < stamps.restored.size() && stamps.restored[slot] > mark.seen;
            });
        }
        const Tick date = stamps.backdated_to.load(std::memory_order_relaxed);
        if (date < mark.seen && mark.seen < stamps.backdated_at.load(std::memory_order_relaxed)) {
            list_passed(*this, stamps, sees_all, mark, owed,
                        [&](Tick tick, std::uint32_t) { return tick == date; });
        }
    });
    Horizon horizon{mark.seen, std::move(owed)};
    move_on(*this, mark, any_enabled);
    for_each_stamps(terms, catalog, [&](StoredType& stamps) {
        stamps.last_read.store(mark.seen, std::memory_order_relaxed);
    });
    reader.copied_ = false;
    return horizon;
}

Horizon Storage::news_since_cleared(std::span<const QueryTerm> terms) {
    if (sees_disabled(terms)) return {cleared.seen, {}};
    Owed owed;
    if (last_enabled_ > cleared.seen) list_enabled(*this, cleared, owed);
    const Tick tick = advance();
    for_each_stamps(terms, catalog, [&](StoredType& stamps) {
        stamps.polled.store(tick, std::memory_order_relaxed);
    });
    return {cleared.seen, std::move(owed)};
}

void Storage::note_switch(Entity entity, const Archetype& archetype, bool disables) noexcept {
    if (!disables) last_enabled_ = now();
    if (!archetype.watched) return;
    for (const Archetype::Column& column : archetype.columns) {
        const Tick polled = column.type->polled.load(std::memory_order_relaxed);
        if (polled <= cleared.seen) continue;
        if (cleared.switches.size() > 2 * cleared.switches_when_pruned) prune_switches(*this);
        // Without memory for it, a change may be reported once more.
        static_cast<void>(catch_bad_alloc([&] {
            cleared.switches.push_back(
                {entity, polled, advance(), column.type->number(), disables});
        }));
    }
}

void Storage::clear_changes() noexcept {
    const Result<void> listed = catch_bad_alloc([&] {
        for (const StoredType* type : catalog.types()) {
            if (type->info.stamps) list_missed(*this, *type, cleared);
        }
    });
    // Without memory for the list, changes are reported once more rather than lost.
    if (!listed) return;
    forget_polled(*this);
    move_on(*this, cleared, last_enabled_ > cleared.seen);
}

} // namespace ontic::detail
