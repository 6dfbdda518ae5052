#pragma once

#include <ontic/backend/detail/raw.hpp>
#include <ontic/core/result.hpp>
#include <ontic/kind/component.hpp>
#include <ontic/kind/detail/parts.hpp>
#include <ontic/ops/detail/deferral.hpp>
#include <ontic/ops/detail/tree.hpp>
#include <ontic/ops/roles.hpp>

#include <type_traits>
#include <utility>

// A change as it is made once it need not wait.

namespace ontic::detail {

/// Tells which components an entity has now.
struct HasNow {
    template <class C, class B>
    ONTIC_INLINE static bool has(B& backend, IdOf<B> id) {
        return Raw<B>::template has<C>(backend, id);
    }
};

template <class When = HasNow, class B, class... Needed>
ONTIC_INLINE Result<void> check_needs([[maybe_unused]] B& backend, [[maybe_unused]] IdOf<B> id,
                                      const Action& action, List<Needed...> /*needs*/) {
    return try_each(List<List<Needed>...>{},
                    [&]<class N>(List<N>) ONTIC_INLINE_LAMBDA -> Result<void> {
                        if (When::template has<N>(backend, id)) return {};
                        return unmet_need(action, component_label<N>);
                    });
}

ONTIC_INLINE Result<void> explained(const Action& action, const Result<void>& result) {
    if (result) [[likely]] {
        return {};
    }
    return explain(action, result.error());
}

/// The result of a rare call, rebuilt. Returning it as it is would give that call the address of
/// the operation's own result, which the usual way would then have to write to memory too.
ONTIC_INLINE Result<void> passed_on(Result<void>&& result) {
    if (result) return {};
    return std::move(result).error();
}

template <class C>
inline constexpr Action set_action = {"set", component_label<C>};
template <class C>
inline constexpr Action erase_action = {"erase", component_label<C>};
inline constexpr Action remove_action = {"remove"};

/// `ChecksRole` is only for a backend that `checks_new_types`.
template <bool ChecksRole = false, class C, class B>
ONTIC_INLINE Result<void> set_now(B& backend, Handle<B> handle, C& value) {
    if (!exists(backend, handle)) [[unlikely]] {
        return dead_entity(set_action<C>, handle.entity(backend));
    }
    if constexpr (NeedsOf<C>::size != 0) {
        if (auto met = check_needs(backend, handle.id(), set_action<C>, NeedsOf<C>{}); !met) {
            return met;
        }
    }
    if constexpr (ChecksRole) {
        return explained(
            set_action<C>,
            Raw<B>::A::template set<C>(backend, handle.id(), std::move(value), &check_role<C, B>));
    } else {
        return explained(set_action<C>,
                         Raw<B>::template set<C>(backend, handle.id(), std::move(value)));
    }
}

template <class C, class B>
ONTIC_INLINE Result<void> erase_now(B& backend, Handle<B> handle) {
    if (!exists(backend, handle)) [[unlikely]] {
        return dead_entity(erase_action<C>, handle.entity(backend));
    }
    if constexpr (std::is_same_v<C, Parent>) {
        return explained(erase_action<C>, detail::orphan(backend, handle.id()));
    } else {
        return explained(erase_action<C>, Raw<B>::template erase<C>(backend, handle.id()));
    }
}

template <class B>
ONTIC_INLINE Result<void> remove_now(B& backend, Handle<B> handle) {
    if (!exists(backend, handle)) [[unlikely]] {
        return dead_entity(remove_action, handle.entity(backend));
    }
    return explained(remove_action, destroy_with_children(backend, handle.id()));
}

} // namespace ontic::detail
