#pragma once

#include <ontic/backend/detail/value_set.hpp>
#include <ontic/backend/scope.hpp>
#include <ontic/ops/operations.hpp>
#include <ontic/ops/resources.hpp>

#include <type_traits>
#include <utility>

// Shares at the scopes above the entity. `place` is a PoolId or an ArchetypeId; without one, the
// scope is the world. In a query, setting and erasing are queued like any structural change.

namespace ontic {

namespace detail {

ONTIC_COLD Error no_such_owner(const Action& action) noexcept;
ONTIC_COLD Error immovable_share_is_busy(const Action& action) noexcept;

template <class B>
constexpr bool check_pools() noexcept {
    static_assert(HasPools<B>, "ontic: only a World has pools and archetypes; on this backend "
                               "keep the share on the entity or at world scope");
    return HasPools<B>;
}

template <class T>
constexpr bool check_share() noexcept {
    static_assert(is_share<T> || is_global_share<T>,
                  "ontic: this type is not a share; give it the attribute ontic::share or "
                  "ontic::global_share<ontic::linear>, or use ontic::set_resource");
    return is_share<T> || is_global_share<T>;
}

/// Whether `T` is a share that can stand at scope `S` of `B`.
template <class B, class T, Scope S>
constexpr bool check_scope() noexcept {
    if constexpr (!check_share<T>()) {
        return false;
    } else if constexpr (S == Scope::world) {
        return check_context<std::remove_const_t<B>>();
    } else {
        return check_pools<std::remove_const_t<B>>();
    }
}

/// The backend's shares, or null if it has nowhere to keep any or has made no such place yet.
template <class B>
ValueSet* existing_shares(B& backend) {
    Context* context = Raw<B>::find_context(backend);
    return context != nullptr ? &ContextAccess::shares(*context) : nullptr;
}

template <class T, class B>
const T* share_at(B& backend, OwnerId owner) {
    const ValueSet* shares = existing_shares(backend);
    return shares != nullptr ? shares->find<T>(owner) : nullptr;
}

template <class B>
bool owner_exists([[maybe_unused]] B& backend, [[maybe_unused]] OwnerId owner) {
    if constexpr (HasPools<B>) return owner == OwnerId::world || Pools<B>::exists(backend, owner);
    return true;
}

template <class T>
inline constexpr Action set_share_action = {"set the share", component_label<T>};
template <class T>
inline constexpr Action erase_share_action = {"erase the share", component_label<T>};

/// Calls `store(shares)`, while no query runs.
template <class T, class B, class Store>
Result<void> store_share(B& backend, OwnerId owner, Store&& store) {
    if (!owner_exists(backend, owner)) return no_such_owner(set_share_action<T>);
    const typename Deferral<B>::Scope running{backend}; // the user's code may call back
    ValueSet& shares = ContextAccess::shares(Raw<B>::context(backend));
    [[maybe_unused]] const bool adds = shares.find<T>(owner) == nullptr;
    const Result<void> stored = store(shares);
    if constexpr (HasPools<B>) {
        if (stored && adds) Pools<B>::pin(backend, owner);
    }
    return explained(set_share_action<T>, stored);
}

template <class T>
struct OwnedShare {
    OwnerId owner;
    T value;
};

template <class B, class T>
Result<void> apply_share(void* backend, Entity /*none*/, void* held) {
    OwnedShare<T>& share = *static_cast<OwnedShare<T>*>(held);
    return store_share<T>(*static_cast<B*>(backend), share.owner,
                          [&](ValueSet& shares) { return shares.set(share.value, share.owner); });
}

template <class B, class T>
Result<void> apply_erase_share(void* held, Entity /*none*/, void* place) {
    B& backend = *static_cast<B*>(held);
    const OwnerId owner = *static_cast<OwnerId*>(place);
    if (!owner_exists(backend, owner)) return no_such_owner(erase_share_action<T>);
    ValueSet* shares = existing_shares(backend);
    if (auto* node = shares != nullptr ? shares->find(type_info_of<T>, owner) : nullptr) {
        const typename Deferral<B>::Scope running{backend};
        shares->erase(*node);
        if constexpr (HasPools<B>) Pools<B>::unpin(backend, owner);
    }
    return {};
}

/// Makes the change now, or when the query ends.
template <class B>
Result<void> change_share(B& backend, OwnerId owner, const ChangeType& type, void* value) {
    if (!Deferral<B>::active(backend)) return type.apply(std::addressof(backend), {}, value);
    if (!owner_exists(backend, owner)) return no_such_owner(type.action);
    return enqueue(backend, type, Entity{}, value);
}

template <class T, Scope S, class B, class... Argument>
Result<void> make_share(B& backend, OwnerId owner, Argument&&... arguments) {
    if constexpr (!check_mutable<B>()) {
        return ill_formed();
    } else if constexpr (!check_scope<B, T, S>()) {
        return ill_formed();
    } else if constexpr (Movable<T>) {
        static constexpr ChangeType type = {&apply_share<B, T>, set_share_action<T>,
                                            &queued_value<OwnedShare<T>>};
        OwnedShare<T> share = {owner, T(std::forward<Argument>(arguments)...)};
        return change_share(backend, owner, type, &share);
    } else {
        if (Deferral<B>::active(backend)) return immovable_share_is_busy(set_share_action<T>);
        return store_share<T>(backend, owner, [&](ValueSet& shares) {
            return shares.emplace<T>(owner, std::forward<Argument>(arguments)...);
        });
    }
}

template <class T, Scope S, class B>
Result<void> move_share(B& backend, OwnerId owner, T& value) {
    if constexpr (Movable<T>) {
        return make_share<T, S>(backend, owner, std::move(value));
    } else {
        static_assert(never<T>,
                      "ontic: this share can't be moved; build it in place with emplace_share");
        return ill_formed();
    }
}

template <class T, Scope S, class B>
Result<void> remove_share(B& backend, OwnerId owner) {
    if constexpr (!check_mutable<B>()) {
        return ill_formed();
    } else if constexpr (!check_scope<B, T, S>()) {
        return ill_formed();
    } else {
        static constexpr ChangeType type = {&apply_erase_share<B, T>, erase_share_action<T>,
                                            &queued_value<OwnerId>};
        return change_share(backend, owner, type, &owner);
    }
}

} // namespace detail

/// The entity's pool, or null if it is dead. It is another after a structural change to the entity.
template <class B>
[[nodiscard]] PoolId pool_of(const B& backend, detail::Handle<B> entity) noexcept {
    if constexpr (detail::check_pools<B>()) {
        return detail::Pools<B>::pool_of(detail::for_reading(backend), entity.id());
    } else {
        return {};
    }
}

template <class B>
[[nodiscard]] ArchetypeId archetype_of(const B& backend, detail::Handle<B> entity) noexcept {
    if constexpr (detail::check_pools<B>()) {
        return detail::Pools<B>::archetype_of(detail::for_reading(backend), entity.id());
    } else {
        return {};
    }
}

/// Makes `value` the scope's one `T`. A replaced share keeps its address, unless its type has no
/// assignment and a move that may throw.
template <class T, class B>
Result<void> set_share(B& backend, T value) {
    return detail::move_share<T, Scope::world>(backend, detail::OwnerId::world, value);
}
template <class T, class B, Scope S>
Result<void> set_share(B& backend, detail::ScopeId<S> place, T value) {
    return detail::move_share<T, S>(backend, owner_of(place), value);
}

/// `set_share` with `T(arguments...)`, also for a type that can't be moved. Such a one gets a new
/// address each time, and fails with `busy` in a query.
template <class T, class B, class... Argument>
Result<void> emplace_share(B& backend, Argument&&... arguments) {
    return detail::make_share<T, Scope::world>(backend, detail::OwnerId::world,
                                               std::forward<Argument>(arguments)...);
}
template <class T, class B, Scope S, class... Argument>
Result<void> emplace_share(B& backend, detail::ScopeId<S> place, Argument&&... arguments) {
    return detail::make_share<T, S>(backend, owner_of(place), std::forward<Argument>(arguments)...);
}

/// Succeeds if the share is absent already.
template <class T, class B>
Result<void> erase_share(B& backend) {
    return detail::remove_share<std::remove_const_t<T>, Scope::world>(backend,
                                                                      detail::OwnerId::world);
}
template <class T, class B, Scope S>
Result<void> erase_share(B& backend, detail::ScopeId<S> place) {
    return detail::remove_share<std::remove_const_t<T>, S>(backend, owner_of(place));
}

/// The `T` at that very scope, or null. It lives until it is erased.
template <class T, class B, Scope S = Scope::world>
[[nodiscard]] const T* find_share(const B& backend, detail::ScopeId<S> place = detail::ScopeId<S>{
                                                        detail::OwnerId::world}) {
    if constexpr (detail::check_scope<B, std::remove_const_t<T>, S>()) {
        return detail::share_at<std::remove_const_t<T>>(detail::for_reading(backend),
                                                        owner_of(place));
    } else {
        return nullptr;
    }
}

/// The `T` that a query would give the entity: the nearest of its own, its pool's, its archetype's
/// and the world's. Null if there is none or the entity is dead.
template <class T, class B>
[[nodiscard]] const T* find_share(const B& backend, detail::Handle<B> entity) {
    using Stored = std::remove_const_t<T>;
    if constexpr (detail::check_share<Stored>()) {
        if (!ontic::alive(backend, entity)) return nullptr;
        if constexpr (detail::is_share<Stored>) {
            if (const T* own = ontic::find<const Stored>(backend, entity)) return own;
        }
        if constexpr (detail::HasPools<B>) {
            if (const T* found = ontic::find_share<T>(backend, ontic::pool_of(backend, entity)))
                return found;
            if (const T* found =
                    ontic::find_share<T>(backend, ontic::archetype_of(backend, entity)))
                return found;
        }
        return detail::share_at<Stored>(detail::for_reading(backend), detail::OwnerId::world);
    } else {
        return nullptr;
    }
}

} // namespace ontic
