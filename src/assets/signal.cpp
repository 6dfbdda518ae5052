#include <ontic/assets/group.hpp>

namespace ontic::detail {

void AssetSignal::raise() noexcept {
    {
        const std::lock_guard lock{mutex_};
        raised_ = true;
    }
    changed_.notify_all();
}

void AssetSignal::block() {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [this] { return raised_.exchange(false); });
}

void AssetSignal::release() {
    if (--holds_ != 0) return;
    if (const std::coroutine_handle<> coroutine = unpark()) coroutine.resume();
}

bool AssetSignal::park(std::coroutine_handle<> coroutine) noexcept {
    const std::lock_guard lock{mutex_};
    if (--holds_ == 0 || called_off_) return false;
    parked_ = coroutine;
    return true;
}

void AssetSignal::call_off() {
    called_off_ = true;
    raise();
    if (const std::coroutine_handle<> coroutine = unpark()) coroutine.resume();
}

std::coroutine_handle<> AssetSignal::unpark() noexcept {
    const std::lock_guard lock{mutex_};
    return std::exchange(parked_, {});
}

} // namespace ontic::detail
