#pragma once

#include <ontic/core/detail/meta.hpp>
#include <ontic/core/detail/only_for_systems.hpp>
#include <ontic/ops/shares.hpp>
#include <ontic/query/detail/typed_query.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

// Decides whether a list of terms makes a query on a backend, and reports the first fault.

namespace ontic::detail {

enum class QueryFault : std::uint8_t {
    none,
    no_component,
    no_system,
    no_share,
    no_pools,
    no_context,
    global_on_entity,
    unsupported,
    writes_global,
    writes_fallback,
    copies_share,
    globals_by_scope,
    selects_globals,
    untracked,
    no_tracking,
    writes_parent,
    const_backend,
    aliased,
    contradicted,
};

/// A share that a plain parameter asks for may come from a fallback, so the backend needn't hold
/// it.
template <class B, class T>
constexpr bool must_hold() noexcept {
    if (T::uniform && T::scopes != only(Scope::entity))
        return WritesShare<T> && !Raw<B>::fixed_kinds;
    return Raw<B>::fixed_kinds ? T::required : T::match != Match::any;
}

/// What is wrong with a term by itself.
template <class B, class T>
constexpr QueryFault term_fault() noexcept {
    using enum QueryFault;
    using C = typename T::Component;
    using Backend = std::remove_const_t<B>;
    constexpr bool global = is_global_share<C>;
    constexpr Scopes everywhere = only(Scope::entity) | only(Scope::world);
    if constexpr (T::scopes == pool_identity) {
        return HasPools<Backend> ? none : no_pools;
    } else if constexpr (only_for_systems<C>) {
        return no_system;
    } else if constexpr (T::uniform && !global && !is_share<C>) {
        return no_share;
    } else if constexpr (!global && !Component<C>) {
        return no_component;
    } else {
        if (T::uniform && (T::scopes & everywhere) == 0 && !HasPools<Backend>) return no_pools;
        if (global && T::scopes == only(Scope::entity)) return global_on_entity;
        if (T::uniform && !LooksAtEntity<T> && !Raw<Backend>::has_context) return no_context;
        if constexpr (!global) {
            if (must_hold<Backend, T>() && !Raw<Backend>::template supports<C>) return unsupported;
        }
        if (WritesShare<T> && !LooksAtEntity<T>) return writes_fallback;
        if constexpr (WritesShare<T>) {
            if (!std::is_copy_constructible_v<C>) return copies_share;
        }
        if (T::recent && (global || !is_tracked<C>)) return untracked;
        if (T::recent && !TracksChanges<Backend>) return no_tracking;
        if (T::written && is_link<C>) return writes_parent;
        return std::is_const_v<B> && T::written ? const_backend : none;
    }
}

/// A term as a value, so that a list of them is checked without a template of its own.
struct TermFacts {
    [[nodiscard]] constexpr bool same_type(const TermFacts& other) const noexcept {
        return signature == other.signature && type == other.type;
    }

    QueryFault fault;
    std::uint64_t signature; ///< Under its sanitizers, GCC can't tell addresses apart.
    const TypeInfo* type;
    Scopes scopes;
    bool required, excluded, fetched, written, global, supplied;
};

template <class B, class T, class C = typename T::Component>
inline constexpr TermFacts term_facts = {term_fault<B, T>(), signature_of<C>,
                                         &type_info_of<C>,   T::scopes,
                                         T::required,        T::match == Match::without,
                                         T::fetched,         T::written,
                                         is_global_share<C>, std::is_same_v<T, SuppliedTerm>};

constexpr QueryFault fault_among(const TermFacts& term,
                                 std::initializer_list<TermFacts> all) noexcept {
    constexpr Scopes own = only(Scope::entity);
    std::size_t others = 0;
    bool globals = term.global;
    QueryFault fault = QueryFault::none;
    for (const TermFacts& other : all) {
        if (&other == &term || other.supplied) continue;
        ++others;
        globals = globals && other.global;
        if (!term.same_type(other)) continue;
        if (term.written && other.fetched) fault = QueryFault::aliased;
        if (term.required && other.excluded && (term.scopes & ~(other.scopes | own)) == 0 &&
            (other.scopes != 0 || term.scopes <= own))
            fault = QueryFault::contradicted;
    }
    if (others != 0 && term.global && term.written) return QueryFault::writes_global;
    if (others != 0 && globals && (term.scopes & only(Scope::world)) == 0)
        return QueryFault::globals_by_scope;
    return fault;
}

struct FaultyTerm {
    std::size_t position = 0;
    QueryFault fault = QueryFault::none;
};

constexpr FaultyTerm first_fault(std::initializer_list<TermFacts> all) noexcept {
    FaultyTerm found;
    for (const TermFacts& term : all) {
        found.fault = term.fault != QueryFault::none ? term.fault : fault_among(term, all);
        if (found.fault != QueryFault::none) break;
        ++found.position;
    }
    return found;
}

template <class B, class C, QueryFault Fault>
constexpr void report_term() noexcept {
    using enum QueryFault;
    if constexpr (Fault == no_component) check_component<C>();
    if constexpr (Fault == no_share) check_share<C>();
    if constexpr (Fault == no_pools) check_pools<B>();
    if constexpr (Fault == no_context) check_context<B>();
    if constexpr (Fault == global_on_entity) check_component<C>();
    if constexpr (Fault == untracked)
        check_tracked<std::conditional_t<is_global_share<C>, NoComponent, C>>();
    if constexpr (Fault == unsupported) check_supported<B, C>();
    static_assert(Fault != no_system,
                  "ontic: only a schedule gives Time, Resource, Lookup, Query, Reader, Writer and "
                  "Commands; add this function to one, or capture what it needs");
    static_assert(Fault != writes_global,
                  "ontic: a global share is read-only beside anything else; make it const, or "
                  "write it in a query that asks for nothing more");
    static_assert(Fault != writes_fallback,
                  "ontic: a query writes an entity share only on the entity; make this "
                  "one const, and change it with set_share");
    static_assert(Fault != copies_share,
                  "ontic: writing a share gives the entity a copy, and this one can't be "
                  "copied; make it const, and use ontic::set");
    static_assert(Fault != globals_by_scope,
                  "ontic: a query for several global shares and no component runs once, at "
                  "world scope; add a component, or ask for one share");
    static_assert(Fault != selects_globals,
                  "ontic: a query for global shares alone visits no entities, so there is "
                  "nothing to select; add a component");
    static_assert(Fault != no_tracking, "ontic: only a World answers Changed and Added; on this "
                                        "backend use the engine's own signals, or compare values");
    static_assert(Fault != writes_parent,
                  "ontic: a query only reads Parent; make it const, and use set_parent");
    static_assert(Fault != const_backend,
                  "ontic: this query writes through a const backend; make its "
                  "parameters const, or pass a backend that is not");
    static_assert(Fault != QueryFault::aliased,
                  "ontic: this query writes a component that it also reads or "
                  "writes; ask for it once");
    static_assert(Fault != QueryFault::contradicted,
                  "ontic: this query requires a component and excludes it too, so it "
                  "can never match; remove one of the two");
}

/// Whether these terms and this selection make a query on `B`, which may be const. If not, this
/// also says why.
template <class B, class S, class... T>
constexpr bool check_query() noexcept {
    using Backend = std::remove_const_t<B>;
    constexpr FaultyTerm odd = first_fault({term_facts<B, T>...});
    if constexpr (odd.fault != QueryFault::none) {
        report_term<Backend, typename TypeAt<odd.position, List<T...>>::Component, odd.fault>();
        return false;
    } else if constexpr (!std::is_same_v<S, Everything> && OnlyGlobalShares<T...>) {
        report_term<Backend, void, QueryFault::selects_globals>();
        return false;
    } else {
        return true;
    }
}

} // namespace ontic::detail
