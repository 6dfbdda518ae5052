#pragma once

#include <ontic/backend/adapter.hpp>
#include <ontic/backend/raw.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/meta.hpp>
#include <ontic/kind/component.hpp>

#include <type_traits>

// What each parameter of a query means.

namespace ontic {

/// Matches only entities that have a `C`, without reading it.
template <class C>
struct With {};

/// Matches only entities that lack a `C`.
template <class C>
struct Without {};

namespace detail {

/// The one open trait for a query's parameters; higher layers specialise it. `P` is a type as it
/// stands in `query<...>`: `C`, `const C`, `C*`, `const C*`, `Entity`, `With<C>`, `Without<C>`.
///
///     Wanted              the Term that it adds to the query
///     filter              true if it only narrows the query, and is left out of its results
///     get<B>(id, pointer) its value for one row, given the term's pointer
template <class P>
struct Parameter {
    using Wanted = Term<P, Match::fetch>;
    static constexpr bool filter = false;

    template <class B>
    ONTIC_INLINE static P& get(const IdOf<B>& /*id*/, P* component) noexcept {
        return *component;
    }
};

template <class C>
struct Parameter<C*> {
    using Wanted = Term<C, Match::maybe>;
    static constexpr bool filter = false;

    template <class B>
    ONTIC_INLINE static C* get(const IdOf<B>& /*id*/, C* component) noexcept {
        return component;
    }
};

struct NoComponent {};
using NoTerm = Term<const NoComponent, Match::any>;

template <>
struct Parameter<Entity> {
    using Wanted = NoTerm;
    static constexpr bool filter = false;

    template <class B>
    ONTIC_INLINE static Entity get(const IdOf<B>& id, const NoComponent* /*none*/) noexcept {
        return Ids<B>::to_entity(id);
    }
};

template <class Filter, class C, Match M>
struct FilterParameter {
    using Wanted = Term<const C, M>;
    static constexpr bool filter = true;

    template <class B>
    ONTIC_INLINE static Filter get(const IdOf<B>& /*id*/, const C* /*none*/) noexcept {
        return {};
    }
};

template <class C>
struct Parameter<With<C>> : FilterParameter<With<C>, C, Match::with> {};
template <class C>
struct Parameter<Without<C>> : FilterParameter<Without<C>, C, Match::without> {};

/// `const` means "read" on a component, and nothing on any other parameter.
template <class P>
    requires(Parameter<P>::Wanted::match != Match::fetch)
struct Parameter<const P> : Parameter<P> {};

template <class P>
using TermOf = typename Parameter<P>::Wanted;

/// A function's parameter as `query<...>` spells it: only `C&` writes a `C`.
template <class Argument>
using AsParameter =
    std::conditional_t<std::is_lvalue_reference_v<Argument>, std::remove_reference_t<Argument>,
                       const std::remove_reference_t<Argument>>;

template <class T, class... All>
inline constexpr bool aliased =
    T::written &&
    (0 + ... + (All::fetched && std::is_same_v<typename T::Component, typename All::Component>)) >
        1;

template <class T, class... All>
inline constexpr bool contradicted =
    T::required && ((All::match == Match::without &&
                     std::is_same_v<typename T::Component, typename All::Component>) ||
                    ...);

/// Whether these terms make a query on `B`, which may be const. If not, this also says why.
template <class B, class... T>
constexpr bool check_terms() noexcept {
    using Backend = std::remove_const_t<B>;
    constexpr std::size_t odd = first_true<!Component<typename T::Component>...>;
    if constexpr (odd != sizeof...(T)) {
        return check_component<typename TypeAt<odd, List<T...>>::Component>();
    } else if constexpr (constexpr std::size_t refused = first_true<(
                             (Raw<Backend>::fixed_kinds ? T::required : T::match != Match::any) &&
                             !Raw<Backend>::template supports<typename T::Component>)...>;
                         refused != sizeof...(T)) {
        return check_supported<Backend, typename TypeAt<refused, List<T...>>::Component>();
    } else if constexpr (std::is_const_v<B> && (T::written || ...)) {
        static_assert(never<B>, "ontic: this query writes through a const backend; make its "
                                "parameters const, or pass a backend that is not");
        return false;
    } else if constexpr ((aliased<T, T...> || ...)) {
        static_assert(never<B>, "ontic: this query writes a component that it also reads or "
                                "writes; ask for it once");
        return false;
    } else if constexpr ((contradicted<T, T...> || ...)) {
        static_assert(never<B>, "ontic: this query requires a component and excludes it too, so it "
                                "can never match; remove one of the two");
        return false;
    } else {
        return true;
    }
}

} // namespace detail

} // namespace ontic
