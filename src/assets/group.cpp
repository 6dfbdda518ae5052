#include <ontic/assets/group.hpp>
#include <ontic/assets/stored.hpp>

#include <algorithm>

namespace ontic::detail {

namespace {

bool is_loading(const AssetUse& use) noexcept { return use.slot->state() == AssetState::loading; }

void append_place(std::string& text, const AssetPlace& place) {
    if (place.outer != nullptr) {
        append_place(text, *place.outer);
        text += '.';
    }
    text += place.name;
}

} // namespace

LoadProgress progress_of(const AssetUses& uses) noexcept {
    const auto loading = std::ranges::count_if(uses, is_loading);
    return {uses.size() - static_cast<std::size_t>(loading), uses.size()};
}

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

void AssetStarter::start(AssetRef& handle, const TypeInfo& type, AssetTicket::Ask ask,
                         const AssetPlace& place, std::string_view named) {
    const std::string_view path = handle.path().empty() ? named : handle.path();
    if (path.empty()) return;
    if (const AssetState state = handle.state();
        state == AssetState::unloaded || state == AssetState::failed) {
        AssetRef& asked = asked_[{&type, std::string{path}}];
        if (asked.slot() == nullptr) asked = AssetTicket::start(path, loader_, ask);
        handle = asked;
        ++started_;
    }
    AssetUse use{{}, handle.shared()};
    append_place(use.place, place);
    uses_.push_back(std::move(use));
}

void DistinctUses::add(AssetUses uses) {
    for (AssetUse& use : uses) {
        if (seen_.emplace(use.slot.get(), use.place).second) uses_.push_back(std::move(use));
    }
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
