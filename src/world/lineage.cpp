#include "lineage.hpp"

#include <ontic/world/world.hpp>

#include <algorithm>
#include <mutex>

namespace ontic::detail {

void Lineage::Member::join(const Counted<Lineage>& lineage) noexcept {
    leave();
    lineage_ = lineage;
    const std::lock_guard held{lineage_->lock_};
    older_ = std::exchange(lineage_->newest_, this);
    if (older_ != nullptr) older_->newer_ = this;
}

void Lineage::Member::leave() noexcept {
    if (!lineage_) return;
    const std::lock_guard held{lineage_->lock_};
    (newer_ != nullptr ? newer_->older_ : lineage_->newest_) = older_;
    if (older_ != nullptr) older_->newer_ = newer_;
    older_ = newer_ = nullptr;
}

bool Lineage::keeps(Entity entity, Period taken) noexcept {
    const std::lock_guard held{lock_};
    for (const Member* member = newest_; member != nullptr; member = member->older_) {
        if (taken.contains(*member->taken_) && member->index_->locate(entity)) return true;
    }
    return false;
}

Tick Lineage::given_out(Entity entity) noexcept {
    if (timeline.last_branch() == 0) return 0;
    const std::lock_guard held{lock_};
    Tick latest = 0;
    for (const Member* member = newest_; member != nullptr; member = member->older_) {
        if (!member->index_->locate(entity))
            latest = std::max(latest, timeline.resumption_of(*member->taken_));
    }
    return latest;
}

std::optional<bool> WorldRewinding::includes(World& world, Tick moment) noexcept {
    const Counted<Lineage>& lineage = storage_of(world).lineage;
    return lineage ? lineage->timeline.includes(moment) : true;
}

LastRestore WorldRewinding::last_restore(World& world) noexcept {
    const Counted<Lineage>& lineage = storage_of(world).lineage;
    if (!lineage) return {};
    return {lineage->timeline.last_branch(), lineage->timeline.last_fork()};
}

bool WorldRewinding::keeps(World& world, Entity entity, Period taken) noexcept {
    const Counted<Lineage>& lineage = storage_of(world).lineage;
    return lineage && lineage->keeps(entity, taken);
}

Tick WorldRewinding::given_out(World& world, Entity entity) noexcept {
    const Counted<Lineage>& lineage = storage_of(world).lineage;
    return lineage ? lineage->given_out(entity) : 0;
}

} // namespace ontic::detail
