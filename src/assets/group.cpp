#include <ontic/assets/group.hpp>

#include <algorithm>

namespace ontic::detail {

namespace {

bool is_loading(const AssetUse& use) noexcept { return use.slot->state() == AssetState::loading; }

} // namespace

Result<void> outcome_of(const AssetUses& uses) {
    std::string message;
    ErrorCode code = {};
    for (const AssetUse& use : uses) {
        const std::optional<Error> cause = use.slot->error();
        if (!cause) continue;
        if (message.empty()) code = cause->code();
        message.append(message.empty() ? "load " : "; load ").append(use.place).append(": \"");
        message.append(use.slot->path()).append("\": ").append(cause->message());
    }
    if (message.empty()) return {};
    return Error{code, message};
}

LoadProgress AssetGroup::progress() const noexcept {
    const auto loading = std::ranges::count_if(uses_, is_loading);
    return {uses_.size() - static_cast<std::size_t>(loading), uses_.size()};
}

bool AssetGroup::ready() const noexcept {
    return phase_ != Phase::open || std::ranges::none_of(uses_, is_loading);
}

void AssetGroup::block() {
    for (const AssetUse& use : uses_) {
        if (is_loading(use)) use.slot->watch(signal_);
        while (phase_ == Phase::open && is_loading(use)) signal_->block();
    }
}

bool AssetGroup::park(std::coroutine_handle<> coroutine) {
    // Once parked, the coroutine may run on another thread and destroy this.
    const std::shared_ptr<AssetSignal> signal = signal_;
    signal->hold();
    for (const AssetUse& use : uses_) use.slot->hold_up(signal);
    return signal->park(coroutine);
}

Result<void> AssetGroup::take(std::string_view subject) noexcept {
    asked_ = true;
    Phase before = Phase::open;
    if (phase_.compare_exchange_strong(before, Phase::taken)) return {};
    return explain({"load", subject},
                   before == Phase::cancelled
                       ? Error{ErrorCode::cancelled, "it was cancelled"}
                       : Error{ErrorCode::invalid_argument, "the result has already been taken"});
}

bool AssetGroup::cancel() noexcept {
    Phase before = Phase::open;
    return phase_.compare_exchange_strong(before, Phase::cancelled);
}

} // namespace ontic::detail
