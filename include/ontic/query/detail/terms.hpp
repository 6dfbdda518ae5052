#pragma once

#include <ontic/backend/adapter.hpp>
#include <ontic/backend/detail/raw.hpp>
#include <ontic/kind/component.hpp>

#include <cstddef>
#include <type_traits>

// What follows from a Term at compile time.

namespace ontic::detail {

/// The scopes in which a query looks for a `C` that it names plainly: none for an ordinary
/// component.
template <class C>
inline constexpr Scopes scopes_of = is_global_share<C> ? every_scope & ~only(Scope::entity)
                                    : is_share<C>      ? every_scope
                                                       : 0;

/// Keeps the place of an `Entity`.
struct NoComponent {};
using NoTerm = Term<const NoComponent, Match::any>;

/// Keeps the place of what a system is supplied with.
struct NoArgument {};
using SuppliedTerm = Term<const NoArgument, Match::any>;

template <class T>
concept LooksAtEntity = (T::scopes & only(Scope::entity)) != 0;

template <class T>
concept WritesShare = T::written && is_share<typename T::Component>;

/// See `QueryInfo::only_global_shares`.
template <class... T>
concept OnlyGlobalShares =
    (is_global_share<typename T::Component> || ...) &&
    ((is_global_share<typename T::Component> || std::is_same_v<T, SuppliedTerm>) && ...);

template <class B, class T>
struct StoredTermOf {
    using type = T;
};
template <class B, class T>
    requires T::uniform
struct StoredTermOf<B, T> {
    using C = typename T::Component;
    using type = std::conditional_t<
        LooksAtEntity<T> && Raw<B>::template supports<C>,
        Term<const C, T::scopes == only(Scope::entity) ? T::match : Match::maybe>, NoTerm>;
};
/// See `QueryTerm::stored`.
template <class B, class T>
using StoredTerm = typename StoredTermOf<B, T>::type;

/// A query is given a copy of such a term's component, which has no address.
template <class B, class T>
concept Copied = T::fetched && Component<typename T::Component> && !is_tag<typename T::Component> &&
                 !Raw<B>::template addressable<typename T::Component>;

/// The term's component in row `row` of a plain column.
template <class T>
ONTIC_INLINE typename T::Pointer in_row([[maybe_unused]] void* column,
                                        [[maybe_unused]] std::size_t row) noexcept {
    using C = typename T::Component;
    // The casts are sound because a term's column has values of its type.
    if constexpr (!T::fetched) {
        return nullptr;
    } else if constexpr (T::uniform) {
        return static_cast<C*>(column);
    } else if constexpr (is_tag<C>) {
        return T::required || column != nullptr ? shared_instance<C>() : nullptr;
    } else {
        return T::required || column != nullptr ? static_cast<C*>(column) + row : nullptr;
    }
}

/// A term's pointer as a column's. Sound: only a written term's is written through.
ONTIC_INLINE void* untyped(const void* pointer) noexcept { return const_cast<void*>(pointer); }

} // namespace ontic::detail
