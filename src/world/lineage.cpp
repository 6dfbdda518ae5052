#include "lineage.hpp"

#include <ontic/world/world.hpp>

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

bool Lineage::has(Entity entity) noexcept {
    const std::lock_guard held{lock_};
    for (const Member* member = newest_; member != nullptr; member = member->older_) {
        if (member->index_->locate(entity)) return true;
    }
    return false;
}

bool Revival<World>::possible(World& world, Entity entity) noexcept {
    const Counted<Lineage>& lineage = storage_of(world).lineage;
    return lineage && lineage->has(entity);
}

Tick Rewinding<World>::last_restore(World& world) noexcept {
    const Counted<Lineage>& lineage = storage_of(world).lineage;
    return lineage ? lineage->timeline.last_branch() : 0;
}

std::optional<bool> Rewinding<World>::includes(World& world, Tick moment) noexcept {
    const Counted<Lineage>& lineage = storage_of(world).lineage;
    return lineage ? lineage->timeline.includes(moment) : true;
}

} // namespace ontic::detail
