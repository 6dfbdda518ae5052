#pragma once

#include <ontic/backend/adapter.hpp>
#include <ontic/backend/detail/raw.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/kind/component.hpp>
#include <ontic/query/detail/terms.hpp>

#include <type_traits>

// What each parameter of a query means.

namespace ontic {

/// Matches only entities that have a `C`, without reading it.
template <class C>
struct With {};

/// Matches only entities that lack a `C`.
template <class C>
struct Without {};

/// Matches only entities whose `C` has been added or written since `World::clear_changes`, or with
/// `since`, a reader's last look. `C` must be `tracked`.
template <class C>
struct Changed {};

/// Likewise, for a `C` that has been added.
template <class C>
struct Added {};

/// The share at one scope, through `*` and `->`. `T` is `S` or `const S`, or a pointer to either if
/// the query is to match without one.
template <Scope Where, class T>
class At {
public:
    using Value = std::remove_pointer_t<T>;

    explicit At(Value* value) noexcept : share_(value) {}

    explicit operator bool() const noexcept { return share_ != nullptr; }
    [[nodiscard]] Value* get() const noexcept { return share_; }
    Value& operator*() const noexcept { return *share_; }
    Value* operator->() const noexcept { return share_; }

private:
    Value* share_;
};

namespace detail {

/// The one open trait for a query's parameters; higher layers specialise it. `P` is a type as it
/// stands in `query<...>`: `C`, `const C`, `C*`, `const C*`, `Entity`, `With<C>`, `Without<C>`.
///
///     Wanted                the Term that it adds to the query
///     filter                true if it only narrows the query, and is left out of its results
///     get(entity, pointer)  its value for one row, given the term's pointer
template <class P>
struct Parameter {
    using Wanted = Term<P, Match::fetch, scopes_of<std::remove_const_t<P>>>;
    using IsComponent = void;
    static constexpr bool filter = false;

    ONTIC_INLINE static P& get(Entity /*entity*/, P* component) noexcept { return *component; }
};

template <class C>
struct Parameter<C*> {
    using Wanted = Term<C, Match::maybe, scopes_of<std::remove_const_t<C>>>;
    static constexpr bool filter = false;

    ONTIC_INLINE static C* get(Entity /*entity*/, C* component) noexcept { return component; }
};

template <>
struct Parameter<Entity> {
    using Wanted = NoTerm;
    static constexpr bool filter = false;

    ONTIC_INLINE static Entity get(Entity entity, const NoComponent* /*none*/) noexcept {
        return entity;
    }
};

template <>
struct Parameter<PoolId> {
    using Wanted = Term<const PoolId, Match::fetch, pool_identity>;
    static constexpr bool filter = false;

    ONTIC_INLINE static PoolId get(Entity /*entity*/, const PoolId* pool) noexcept {
        return pool != nullptr ? *pool : PoolId{};
    }
};

template <Scope Where, class T>
struct Parameter<At<Where, T>> {
    using Wanted = Term<std::remove_pointer_t<T>,
                        std::is_pointer_v<T> ? Match::maybe : Match::fetch, only(Where)>;
    static constexpr bool filter = false;

    ONTIC_INLINE static At<Where, T> get(Entity /*entity*/,
                                         typename Wanted::Pointer value) noexcept {
        return At<Where, T>{value};
    }
};

/// Like `has`, a filter asks about an entity's own share. Only a global one is looked for further.
template <class Filter, class C, Match M>
struct FilterParameter {
    using Wanted =
        Term<const C, M,
             is_global_share<std::remove_const_t<C>> ? scopes_of<std::remove_const_t<C>> : 0>;
    static constexpr bool filter = true;

    ONTIC_INLINE static Filter get(Entity /*entity*/, const C* /*none*/) noexcept { return {}; }
};

template <class C>
struct Parameter<With<C>> : FilterParameter<With<C>, C, Match::with> {};
template <class C>
struct Parameter<Without<C>> : FilterParameter<Without<C>, C, Match::without> {};
template <class C>
struct Parameter<Changed<C>> : FilterParameter<Changed<C>, C, Match::changed> {};
template <class C>
struct Parameter<Added<C>> : FilterParameter<Added<C>, C, Match::added> {};

/// `const` means "read" on a component, and nothing on any other parameter.
template <class P>
    requires(!requires { typename Parameter<P>::IsComponent; })
struct Parameter<const P> : Parameter<P> {};

template <class P>
using ValueOf = decltype(Parameter<P>::get(Entity{}, nullptr));

template <class P>
inline constexpr bool is_entity = std::is_same_v<std::remove_const_t<P>, Entity>;

template <class P>
using TermOf = typename Parameter<P>::Wanted;

/// A function's parameter as `query<...>` spells it: only `C&` writes a `C`.
template <class Argument>
using AsParameter =
    std::conditional_t<std::is_lvalue_reference_v<Argument>, std::remove_reference_t<Argument>,
                       const std::remove_reference_t<Argument>>;

} // namespace detail

} // namespace ontic
