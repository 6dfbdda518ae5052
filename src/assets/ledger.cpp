#include <ontic/assets/tracker.hpp>

#include <algorithm>

namespace ontic::detail {

namespace {

/// The entity no longer has that handle, and nothing is known of what took its place.
Error given_up(const AssetUse& use) noexcept {
    return Error::join(ErrorCode::cancelled,
                       {"load ", use.place, ": \"", use.slot->path(),
                        "\": the handle was replaced or erased before it was ready"});
}

bool awaits_its_turn(const BackendRef& host, Entity entity) {
    ChangeQueue* const queue = host.functions->queue(host.backend, false);
    return queue != nullptr && queue->has_changes(entity);
}

Result<void> send_outcome(Exchange& bus, Entity entity, const Result<void>& outcome) {
    if (AssetsReady ready{entity}; outcome) return bus.send_to(entity, ready);
    AssetsFailed failed{entity, outcome.error()};
    return bus.send_to(entity, failed);
}

} // namespace

void AssetLedger::add(Entity entity, AssetUses uses, std::uint64_t moment) {
    for (const AssetUse& use : uses) use.slot->watch(signal_);
    const auto [account, fresh] = accounts_.try_emplace(entity);
    if (fresh || account->second.reported) ++pending_;
    account->second = {std::move(uses), moment};
    signal_->raise();
}

Result<void> AssetLedger::settle(Exchange& bus) {
    if (!signal_->lower()) return {};
    Guard retry{[this] { signal_->raise(); }};
    for (auto next = accounts_.begin(); next != accounts_.end();) {
        const auto current = next++;
        auto& [entity, account] = *current;
        const auto any = [&uses = account.uses](AssetState state) {
            return std::ranges::any_of(
                uses, [&](const AssetUse& use) { return use.slot->state() == state; });
        };
        bool closed = account.undone || !bus.host.is_alive(entity);
        if (closed && !account.undone && awaits_its_turn(bus.host, entity)) {
            signal_->raise();
            continue;
        }
        if (!closed) {
            if (any(AssetState::loading) || (account.reported && any(AssetState::failed))) continue;
            Result<void> outcome = outcome_of(account.uses);
            const auto lost = std::ranges::find_if(
                account.uses, [](const AssetUse& use) { return use.slot->given_up(); });
            closed = outcome || lost != account.uses.end();
            if (outcome && lost != account.uses.end()) outcome = given_up(*lost);
            if (outcome || !account.reported) {
                if (Result<void> sent = send_outcome(bus, entity, outcome); !sent) return sent;
            }
        }
        if (!std::exchange(account.reported, true)) --pending_;
        if (closed) accounts_.erase(current);
    }
    retry.dismiss();
    return {};
}

} // namespace ontic::detail
