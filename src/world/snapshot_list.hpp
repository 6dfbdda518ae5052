#pragma once

#include "tick_history.hpp"

#include <ontic/backend/detail/rewinding.hpp>
#include <ontic/backend/detail/value_set.hpp>
#include <ontic/core/detail/counted.hpp>
#include <ontic/world/detail/entity_index.hpp>

namespace ontic::detail {

/// The living snapshots of one World, and its restores. Each holds this too, so no other World's
/// can have its address.
class SnapshotList {
public:
    /// A snapshot's place in the list. It may be destroyed on any thread.
    class Member {
    public:
        Member(const EntityIndex& index, const Tick& taken) noexcept
            : index_(&index), taken_(&taken) {}
        Member(const Member&) = delete;
        Member& operator=(const Member&) = delete;
        ~Member() { leave(); }

        [[nodiscard]] bool is_of(const Counted<SnapshotList>& snapshots) const noexcept {
            return list_ == snapshots;
        }
        void join(const Counted<SnapshotList>& snapshots) noexcept;

    private:
        friend class SnapshotList;

        void leave() noexcept;

        Counted<SnapshotList> list_;
        const EntityIndex* index_;
        const Tick* taken_;
        Member* older_ = nullptr;
        Member* newer_ = nullptr;
    };

    /// See `NoRewinding`.
    [[nodiscard]] bool keeps(Entity entity, Period taken) noexcept;
    [[nodiscard]] Tick given_out(Entity entity) noexcept;

    TickHistory history;

private:
    WriterLock lock_;
    Member* newest_ = nullptr;
};

} // namespace ontic::detail
