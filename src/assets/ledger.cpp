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

} // namespace

void AssetLedger::add(Entity entity, AssetUses uses, std::uint64_t moment) {
    for (const AssetUse& use : uses) use.slot->watch(signal_);
    const auto [account, fresh] = accounts_.try_emplace(entity);
    if (fresh || account->second.reported) ++pending_;
    account->second = {std::move(uses), moment};
    signal_->raise();
}

Result<void> AssetLedger::settle(const Recipient& recipient) {
    Guard retry{[this] { signal_->raise(); }};
    for (auto next = accounts_.begin(); next != accounts_.end();) {
        const auto current = next++;
        auto& [entity, account] = *current;
        const auto any = [&uses = account.uses](AssetState state) {
            return std::ranges::any_of(
                uses, [&](const AssetUse& use) { return use.slot->state() == state; });
        };
        const Presence presence =
            account.undone ? Presence::dead : recipient.presence(recipient.bus, entity);
        if (presence == Presence::queued) {
            signal_->raise();
            continue;
        }
        bool closed = presence == Presence::dead;
        if (!closed) {
            if (any(AssetState::loading) || (account.reported && any(AssetState::failed))) continue;
            Result<void> outcome = outcome_of(account.uses);
            const auto lost = std::ranges::find_if(
                account.uses, [](const AssetUse& use) { return use.slot->given_up(); });
            closed = outcome || lost != account.uses.end();
            if (outcome && lost != account.uses.end()) outcome = given_up(*lost);
            if (outcome || !account.reported) {
                if (Result<void> sent = recipient.send(recipient.bus, entity, outcome); !sent)
                    return sent;
            }
        }
        if (!std::exchange(account.reported, true)) --pending_;
        if (closed) accounts_.erase(current);
    }
    retry.dismiss();
    return {};
}

} // namespace ontic::detail
