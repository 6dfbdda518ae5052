#pragma once

#include <ontic/query/detail/typed_query.hpp>
#include <ontic/type/detail/equality.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

// Narrows a query to the entities that have certain share values.

namespace ontic {

namespace detail {

// The casts are sound because these two are given the values of a term for an `S`.

template <class S>
bool same_share(const void* a, const void* b) {
    return detail::same_value(*static_cast<const S*>(a), *static_cast<const S*>(b));
}

template <class S>
IdentityHash hash_share(const void* value) {
    IdentityHash hash;
    hash.add(*static_cast<const S*>(value));
    return hash;
}

/// A selection; see `Everything`.
template <class First, class... Rest>
struct Where {
    template <class B, class... T>
    using Query = TypedQuery<B, T..., Term<const First, Match::fetch, scopes_of<First>>,
                             Term<const Rest, Match::fetch, scopes_of<Rest>>...>;
    using IsSelection = void;

    template <class B>
    void narrow(CursorOptions& options) const noexcept {
        if constexpr (is_global_share<First> || (is_global_share<Rest> || ...)) check_context<B>();
        options.wanted = 1 + sizeof...(Rest);
        options.values = this;
        options.list_wanted = [](const void* self, WantedShare* wanted) {
            static_cast<const Where*>(self)->values.apply([&]<class... S>(const S&... value) {
                WantedShare* next = wanted;
                ((*next++ = {std::addressof(value), &same_share<S>, nullptr}), ...);
            });
            if constexpr (HasPools<B> && is_share<First>) wanted->hash = &hash_share<First>;
        };
    }

    Pack<First, Rest...> values;
};

} // namespace detail

/// Given after the backend to `each`, `each_block`, `each_batch` or `query`, keeps the entities
/// whose nearest shares are these values. World goes straight to the pools that have the first.
template <class First, class... Rest>
[[nodiscard]] auto where(First first, Rest... rest) {
    if constexpr (detail::check_share<First>() && (detail::check_share<Rest>() && ...)) {
        return detail::Where<First, Rest...>{{{std::move(first)}, {std::move(rest)}...}};
    } else {
        return detail::Everything{};
    }
}

} // namespace ontic
