#pragma once

#include <ontic/assets/detail/fields.hpp>
#include <ontic/assets/group.hpp>
#include <ontic/assets/stored.hpp>
#include <ontic/backend/detail/rewinding.hpp>
#include <ontic/events/bus.hpp>
#include <ontic/ops/spawn.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>

namespace ontic {

/// Sent to an entity when all its assets are ready.
struct AssetsReady {
    Entity entity;
};

/// Sent to an entity when none of its assets is loading and some have failed. `AssetsReady` follows
/// if the loader later provides them.
struct AssetsFailed {
    Entity entity;
    Error error; ///< Lists each failure.
};

namespace detail {

/// The entities that are owed an event.
class AssetLedger {
public:
    /// Replaces what the entity was owed.
    void add(Entity entity, AssetUses uses, std::uint64_t moment);

    /// After a restore. An entity whose loads began in a frame that is undone is owed nothing, for
    /// its handle may be another's by now. `includes(moment)` is `Rewinding`'s.
    template <class F>
    void review(F includes) noexcept {
        for (auto& [entity, account] : accounts_)
            account.undone = !includes(account.moment).value_or(!account.undone);
    }

    /// Sends the events that are due.
    Result<void> settle(Exchange& bus);
    [[nodiscard]] std::size_t pending() const noexcept { return pending_; }

private:
    struct Account {
        AssetUses uses;
        std::uint64_t moment = 0; ///< When its loads began.
        bool undone = false;
        bool reported = false; ///< It has had its `AssetsFailed`.
    };

    std::shared_ptr<AssetSignal> signal_ = std::make_shared<AssetSignal>();
    std::map<Entity, Account> accounts_;
    std::size_t pending_ = 0;
};

} // namespace detail

/// Spawns entities before their assets are there, and tells each through the bus when they are. It
/// holds no handles and no loader, so either, or the entity, may be destroyed at any time. It
/// refers to the bus, and belongs to the bus's thread.
template <class B>
class AssetTracker {
public:
    explicit AssetTracker(EventBus<B>& bus) : bus_(&bus) {}
    AssetTracker(const AssetTracker&) = delete;
    AssetTracker& operator=(const AssetTracker&) = delete;
    ~AssetTracker() = default;

    /// Starts the loads as `load_with` does, and spawns `kind` at once with every component.
    template <class K, class L>
    Result<IdOf<B>> spawn([[maybe_unused]] L& loader, [[maybe_unused]] K kind = {}) {
        if constexpr (detail::check_loads_kind<L, K>()) {
            detail::AssetUses uses = detail::start_assets(loader, kind, detail::FieldsOf<K>{});
            Result<IdOf<B>> id = ontic::spawn_into(backend(), std::move(kind));
            if (id) {
                detail::Guard undo{[&] { detail::take_back_spawn(backend(), *id); }};
                ledger_.add(detail::Ids<B>::to_entity(backend(), *id), std::move(uses), now());
                undo.dismiss();
            }
            return id;
        } else {
            return detail::ill_formed();
        }
    }

    /// `load_assets`, with an event for each entity of which it starts a load.
    template <class... T, detail::AnySchema S, class L>
    Result<void> load(const S& schema, L& loader) {
        const auto owe = [&](Entity entity, detail::AssetUses uses) {
            ledger_.add(entity, std::move(uses), now());
        };
        return detail::start_schema<T...>(backend(), schema, loader, owe)->started;
    }

    /// Sends the events that are due, in the order of their entities' handles; `dispatch` delivers
    /// them. One that the bus refuses is sent by a later call. Unless an asset has changed its
    /// state or the backend has been restored, this takes constant time.
    Result<void> poll() {
        const std::uint64_t restore = Rewinding::last_restore(backend()).at;
        if (std::exchange(last_restore_, restore) != restore) {
            ledger_.review(
                [&](std::uint64_t moment) { return Rewinding::includes(backend(), moment); });
        }
        return ledger_.settle(detail::BusAccess::exchange(*bus_));
    }

    /// How many entities have had no event yet.
    [[nodiscard]] std::size_t pending() const noexcept { return ledger_.pending(); }

private:
    using Rewinding = detail::Rewinding<B>;

    B& backend() noexcept { return detail::BusAccess::backend(*bus_); }
    std::uint64_t now() noexcept { return Rewinding::now(backend()); }

    EventBus<B>* bus_;
    detail::AssetLedger ledger_;
    std::uint64_t last_restore_ = 0;
};

} // namespace ontic
