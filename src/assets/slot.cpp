#include "path.hpp"

#include <ontic/assets/group.hpp>
#include <ontic/assets/slot.hpp>

#include <algorithm>

// Content is always destroyed outside the lock, since that runs the user's code.

namespace ontic::detail {

AssetRef::AssetRef(std::string_view path, AssetState state) {
    Result<std::string> tidy = tidy_asset_path(path);
    auto slot = std::make_shared<AssetSlot>(tidy ? std::move(*tidy) : std::string{path}, state);
    if (!tidy) slot->fail(tidy.error());
    slot_ = slot.get();
    slot_->self_ = std::move(slot);
}

AssetRef::AssetRef(AssetSlot& slot) noexcept {
    std::size_t handles = slot.handles_.load();
    while (handles != 0 && !slot.handles_.compare_exchange_weak(handles, handles + 1)) {
    }
    if (handles != 0) slot_ = &slot;
}

std::optional<Error> AssetSlot::error() const {
    if (state() != AssetState::failed) return std::nullopt;
    const std::lock_guard lock{mutex_};
    return error_;
}

void AssetSlot::enter(AssetState state) noexcept {
    if (state != AssetState::failed) error_.reset();
    state_.store(state, std::memory_order_release);
    for (const std::weak_ptr<AssetSignal>& watcher : watchers_) {
        if (const std::shared_ptr<AssetSignal> signal = watcher.lock()) signal->raise();
    }
    if (state != AssetState::failed) decltype(watchers_){}.swap(watchers_);
}

bool AssetSlot::offer(AssetContent content) noexcept {
    const std::lock_guard lock{mutex_};
    const AssetState before = state();
    if (before == AssetState::ready) {
        std::swap(offered_, content);
    } else if (before != AssetState::unloaded) {
        std::swap(content_, content);
        version_ = 1;
        enter(AssetState::ready);
    }
    return before == AssetState::ready;
}

void AssetSlot::commit() noexcept {
    AssetContent old;
    const std::lock_guard lock{mutex_};
    if (!offered_.handle) return;
    old = std::exchange(content_, std::exchange(offered_, {}));
    ++version_;
}

void AssetSlot::fail(Error cause) noexcept {
    const std::lock_guard lock{mutex_};
    if (state() == AssetState::ready || state() == AssetState::unloaded) return;
    error_ = std::move(cause);
    enter(AssetState::failed);
}

void AssetSlot::abandon() noexcept {
    const std::shared_ptr<AssetSlot> self = std::move(self_);
    AssetContent content;
    AssetContent offered;
    const std::lock_guard lock{mutex_};
    std::swap(content, content_);
    std::swap(offered, offered_);
    enter(AssetState::unloaded);
}

void AssetSlot::watch(const std::shared_ptr<AssetSignal>& signal) {
    const std::lock_guard lock{mutex_};
    if (state() == AssetState::ready || state() == AssetState::unloaded) return;
    std::erase_if(watchers_, [&](const std::weak_ptr<AssetSignal>& watcher) {
        return watcher.expired() || watcher.lock() == signal;
    });
    watchers_.emplace_back(signal);
}

void AssetSlot::hold_up(const std::shared_ptr<AssetSignal>& signal) {
    const std::lock_guard lock{mutex_};
    if (state() != AssetState::loading) return;
    held_up_.push_back(signal);
    signal->hold();
}

bool AssetSlot::awaited() const noexcept {
    const std::lock_guard lock{mutex_};
    return !held_up_.empty();
}

void AssetSlot::announce() {
    std::vector<std::shared_ptr<AssetSignal>> signals;
    {
        const std::lock_guard lock{mutex_};
        signals.swap(held_up_);
    }
    for (const std::shared_ptr<AssetSignal>& signal : signals) signal->release();
}

} // namespace ontic::detail
