#include "snapshot_list.hpp"

#include <ontic/world/world.hpp>

#include <algorithm>
#include <mutex>

namespace ontic::detail {

void SnapshotList::Member::join(const Counted<SnapshotList>& snapshots) noexcept {
    leave();
    list_ = snapshots;
    const std::lock_guard held{list_->lock_};
    older_ = std::exchange(list_->newest_, this);
    if (older_ != nullptr) older_->newer_ = this;
}

void SnapshotList::Member::leave() noexcept {
    if (!list_) return;
    const std::lock_guard held{list_->lock_};
    (newer_ != nullptr ? newer_->older_ : list_->newest_) = older_;
    if (older_ != nullptr) older_->newer_ = newer_;
    older_ = newer_ = nullptr;
}

bool SnapshotList::keeps(Entity entity, Period taken) noexcept {
    const std::lock_guard held{lock_};
    for (const Member* member = newest_; member != nullptr; member = member->older_) {
        if (taken.contains(*member->taken_) && member->index_->locate(entity)) return true;
    }
    return false;
}

Tick SnapshotList::given_out(Entity entity) noexcept {
    if (history.last_branch() == 0) return 0;
    const std::lock_guard held{lock_};
    Tick latest = 0;
    for (const Member* member = newest_; member != nullptr; member = member->older_) {
        if (!member->index_->locate(entity))
            latest = std::max(latest, history.resumption_of(*member->taken_));
    }
    return latest;
}

std::optional<bool> WorldRewinding::includes(World& world, Tick moment) noexcept {
    const Counted<SnapshotList>& snapshots = storage_of(world).snapshots;
    return snapshots ? snapshots->history.includes(moment) : true;
}

LastRestore WorldRewinding::last_restore(World& world) noexcept {
    const Counted<SnapshotList>& snapshots = storage_of(world).snapshots;
    if (!snapshots) return {};
    return {snapshots->history.last_branch(), snapshots->history.last_fork()};
}

bool WorldRewinding::keeps(World& world, Entity entity, Period taken) noexcept {
    const Counted<SnapshotList>& snapshots = storage_of(world).snapshots;
    return snapshots && snapshots->keeps(entity, taken);
}

Tick WorldRewinding::given_out(World& world, Entity entity) noexcept {
    const Counted<SnapshotList>& snapshots = storage_of(world).snapshots;
    return snapshots ? snapshots->given_out(entity) : 0;
}

} // namespace ontic::detail
