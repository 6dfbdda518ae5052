#pragma once

#include <ontic/backend/rows.hpp>
#include <ontic/query/parameter.hpp>
#include <ontic/query/signature.hpp>

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

// Queries that call a function: once an entity, or once a run of entities.

namespace ontic {

namespace detail {

template <class Indices, class... P>
struct ResultIndices;
template <std::size_t... I, class... P>
struct ResultIndices<std::index_sequence<I...>, P...> {
    template <class... Index>
    static auto sequence(List<Index...>) -> std::index_sequence<Index::value...>;
    using type = decltype(sequence(
        Concat<ListIf<!Parameter<P>::filter, std::integral_constant<std::size_t, I>>...>{}));
};

/// The positions of the parameters that are no filters.
template <class... P>
using WithoutFilters = typename ResultIndices<std::index_sequence_for<P...>, P...>::type;

template <class B, class P>
using ValueOf = decltype(Parameter<P>::template get<B>(std::declval<const IdOf<B>&>(), nullptr));

/// Calls `function` with the values at these positions.
template <class F, class Values, std::size_t... I>
ONTIC_INLINE void call_with(F& function, [[maybe_unused]] Values values,
                            std::index_sequence<I...> /*positions*/) {
    function(at<I>(values)...);
}

template <class F, class... Value, std::size_t... I>
constexpr bool callable_with(List<Value...> /*values*/, std::index_sequence<I...> /*positions*/) {
    return std::is_invocable_v<F&, TypeAt<I, List<Value...>>&...>;
}

/// Which of its values a function is given: all, or with a list of types, perhaps no filters.
template <bool Deduced, class F, class Values, class... P>
constexpr auto passed_positions() {
    constexpr std::index_sequence_for<P...> all;
    if constexpr (Deduced) {
        static_assert(callable_with<F>(Values{}, all),
                      "ontic: take each component as C&, const C& or a pointer; it stays in the "
                      "backend, so it can't be moved from");
        if constexpr (callable_with<F>(Values{}, all)) return all;
    } else if constexpr (callable_with<F>(Values{}, WithoutFilters<P...>{})) {
        return WithoutFilters<P...>{};
    } else if constexpr (callable_with<F>(Values{}, all)) {
        return all;
    } else {
        static_assert(never<F>,
                      "ontic: the function can't be called with the listed types; give it "
                      "one parameter for each, const where the type is const");
    }
}

template <bool Deduced, class B, class F, class... P>
ONTIC_INLINE void each_row(B& backend, F& function, List<P...> /*parameters*/) {
    if constexpr (check_terms<B, TermOf<P>...>()) {
        using Backend = std::remove_const_t<B>;
        using Positions =
            decltype(passed_positions<Deduced, F, List<ValueOf<Backend, P>...>, P...>());
        if constexpr (!std::is_void_v<Positions>) {
            visit_rows<TermOf<P>...>(
                for_reading(backend),
                [&]([[maybe_unused]] const IdOf<B>& id, typename TermOf<P>::Pointer... pointer) {
                    using Values = Pack<ValueOf<Backend, P>...>;
                    call_with(function,
                              Values{{Parameter<P>::template get<Backend>(id, pointer)}...},
                              Positions{});
                });
        }
    }
}

/// A parameter's value for a whole run: a span, or for a pointer the address of the run's first.
template <class P>
struct BlockParameter {
    using Wanted = TermOf<P>;
    static constexpr bool is_entity = std::is_same_v<std::remove_const_t<P>, Entity>;

    static auto get([[maybe_unused]] std::size_t count, [[maybe_unused]] const Entity* entities,
                    [[maybe_unused]] typename Wanted::Pointer first) noexcept {
        if constexpr (is_entity) {
            return std::span<const Entity>{entities, count};
        } else if constexpr (Wanted::match == Match::fetch) {
            return std::span<P>{first, count};
        } else if constexpr (Wanted::match == Match::maybe) {
            return first;
        } else {
            return std::remove_const_t<P>{};
        }
    }
    using Value = decltype(get(0, nullptr, nullptr));
};

template <bool Deduced, class B, class F, class... P>
void each_run(B& backend, F& function, List<P...> /*parameters*/) {
    if constexpr (check_terms<B, TermOf<P>...>()) {
        using Id = IdOf<B>;
        using Values = Pack<typename BlockParameter<P>::Value...>;
        using Positions =
            decltype(passed_positions<Deduced, F, List<typename BlockParameter<P>::Value...>,
                                      P...>());
        // An empty type has one instance, and another engine's ids have to be converted.
        constexpr bool tags =
            ((TermOf<P>::fetched && is_tag<typename TermOf<P>::Component>) || ...);
        constexpr bool converts =
            (BlockParameter<P>::is_entity || ...) && !std::is_same_v<Id, Entity>;
        constexpr std::size_t longest = tags ? 1 : converts ? 64 : ~std::size_t{0};
        if constexpr (!std::is_void_v<Positions>) {
            Entity converted[converts ? longest : 1];
            visit_runs<TermOf<P>...>(
                for_reading(backend), [&](std::size_t count, [[maybe_unused]] const Id* ids,
                                          typename TermOf<P>::Pointer... first) {
                    for (std::size_t row = 0, length = 0; row != count; row += length) {
                        length = count - row < longest ? count - row : longest;
                        [[maybe_unused]] const Entity* entities = converted;
                        if constexpr (std::is_same_v<Id, Entity>) {
                            entities = ids + row;
                        } else if constexpr (converts) {
                            for (std::size_t i = 0; i != length; ++i) {
                                converted[i] = Ids<std::remove_const_t<B>>::to_entity(ids[row + i]);
                            }
                        }
                        call_with(function,
                                  Values{{BlockParameter<P>::get(
                                      length, entities, in_row<TermOf<P>>(first, row))}...},
                                  Positions{});
                    }
                });
        }
    }
}

template <class Argument>
struct BlockArgument {
    using type = Argument;
    static constexpr bool valid = std::is_pointer_v<Argument> || Parameter<Argument>::filter;
};
template <class T>
struct BlockArgument<std::span<T>> {
    using type = T;
    static constexpr bool valid = !std::is_same_v<T, Entity> && !std::is_pointer_v<T>;
};

template <class F>
constexpr bool check_signature() noexcept {
    static_assert(HasSignature<F>,
                  "ontic: a generic function doesn't say what it reads; give its "
                  "parameters types, or list them: each<Transform, const Velocity>");
    return HasSignature<F>;
}

} // namespace detail

/// Calls `function` for each entity that matches its parameters, exactly as a plain loop in storage
/// order would:
///
///     C&, const C&, C       the entity has a C, which is written, read or copied
///     C*, const C*          null where the entity has none
///     Entity                its handle
///     With<C>, Without<C>   it has a C, or lacks one
///
/// For a generic function, list the types: `each<Transform, const Velocity>(backend, function)`.
/// The function may then leave out the filters. Structural changes wait until the outermost query
/// ends.
template <class... Listed, class B, class F>
ONTIC_INLINE void each(B& backend, F&& function) {
    if constexpr (sizeof...(Listed) != 0) {
        detail::each_row<false>(backend, function,
                                detail::List<std::remove_reference_t<Listed>...>{});
    } else if constexpr (detail::check_signature<F>()) {
        [&]<class... A>(detail::List<A...>) {
            detail::each_row<true>(backend, function, detail::List<detail::AsParameter<A>...>{});
        }(detail::ArgumentsOf<F>{});
    }
}

/// Like `each`, but calls `function` once for each run of matching rows that lie side by side, with
/// a `std::span<C>`, `std::span<const C>` or `std::span<const Entity>` in place of each value. A
/// pointer is null, or the first of as many values. A run may be one row long.
template <class... Listed, class B, class F>
void each_block(B& backend, F&& function) {
    if constexpr (sizeof...(Listed) != 0) {
        detail::each_run<false>(backend, function,
                                detail::List<std::remove_reference_t<Listed>...>{});
    } else if constexpr (detail::check_signature<F>()) {
        [&]<class... A>(detail::List<A...>) {
            if constexpr ((detail::BlockArgument<std::remove_cvref_t<A>>::valid && ...)) {
                using Parameters =
                    detail::List<typename detail::BlockArgument<std::remove_cvref_t<A>>::type...>;
                detail::each_run<true>(backend, function, Parameters{});
            } else {
                static_assert(
                    detail::never<A...>,
                    "ontic: each_block passes runs; take std::span<C>, std::span<const C> "
                    "or std::span<const ontic::Entity>");
            }
        }(detail::ArgumentsOf<F>{});
    }
}

} // namespace ontic
