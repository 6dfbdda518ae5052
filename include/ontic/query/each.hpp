#pragma once

#include <ontic/core/detail/signature.hpp>
#include <ontic/query/detail/check.hpp>
#include <ontic/query/detail/rows.hpp>
#include <ontic/query/parameter.hpp>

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

/// True of a lambda that captures nothing, or only small numbers by value.
template <class F>
concept HoldsNoPointer = std::is_class_v<F> && alignof(F) < alignof(void*);

/// True of a temporary lambda whose captures are a few numbers that it only reads. A copy of it can
/// stay in registers, where the original would be read again after each write to a component.
template <class F, class... Value>
concept WorthCopying = HoldsNoPointer<F> && !std::is_empty_v<F> && sizeof(F) <= 64 &&
                       std::is_trivially_copyable_v<F> && std::is_copy_constructible_v<F> &&
                       !std::is_copy_assignable_v<F> && std::is_invocable_v<const F&, Value&...>;

/// Calls `function` for one row. `Held` is its type, or a reference to that.
template <class Held, class B, class Positions, class... P>
struct RowCall {
    ONTIC_INLINE void operator()(const IdOf<B>& id, typename TermOf<P>::Pointer... pointer) const {
        [[maybe_unused]] const Entity entity = to_entity(id);
        call_with(function, Pack<ValueOf<P>...>{{Parameter<P>::get(entity, pointer)}...},
                  Positions{});
    }

    Held function;
    ONTIC_NO_UNIQUE_ADDRESS EntityMakerFor<std::remove_const_t<B>, P...> to_entity;
};

template <bool Deduced, class B, class S, class F, class... P>
ONTIC_INLINE void each_row(B& backend, const S& selection, F&& function,
                           List<P...> /*parameters*/) {
    if constexpr (check_query<B, S, TermOf<P>...>()) {
        using Positions = decltype(passed_positions<Deduced, F, List<ValueOf<P>...>, P...>());
        if constexpr (!std::is_void_v<Positions>) {
            constexpr bool copies =
                requires { requires Deduced && WorthCopying<F, ValueOf<P>...>; };
            using Take = RowCall<std::conditional_t<copies, F, F&>, B, Positions, P...>;
            using Marked = std::conditional_t<HoldsNoPointer<std::remove_reference_t<F>>,
                                              Detached<Take>, Take>;
            visit_rows<TermOf<P>...>(for_reading(backend), selection,
                                     Marked{Take{function, decltype(Take::to_entity){backend}}});
        }
    }
}

/// A parameter's value for a whole run: a span, or for a pointer the address of the run's first. A
/// share or a filter is the same for every row.
template <class P>
auto block_value([[maybe_unused]] std::size_t count, [[maybe_unused]] const Entity* entities,
                 [[maybe_unused]] typename TermOf<P>::Pointer first) noexcept
    -> std::conditional_t<
        is_entity<P>, std::span<const Entity>,
        std::conditional_t<TermOf<P>::match == Match::fetch && !TermOf<P>::uniform, std::span<P>,
                           ValueOf<P>>> {
    if constexpr (is_entity<P>) {
        return {entities, count};
    } else if constexpr (TermOf<P>::match == Match::fetch && !TermOf<P>::uniform) {
        return {first, count};
    } else {
        return Parameter<P>::get(Entity{}, first);
    }
}
template <class P>
using BlockValueOf = decltype(block_value<P>(0, nullptr, nullptr));

template <bool Deduced, class... P, class F>
void call_on_run(F& function, std::size_t count, [[maybe_unused]] const Entity* entities,
                 typename TermOf<P>::Pointer... first) {
    using Positions = decltype(passed_positions<Deduced, F, List<BlockValueOf<P>...>, P...>());
    // An empty type has one instance, so it makes no longer span.
    constexpr bool tags =
        ((TermOf<P>::fetched && !TermOf<P>::uniform && is_tag<typename TermOf<P>::Component>) ||
         ...);
    if constexpr (!std::is_void_v<Positions>) {
        for (std::size_t row = 0, length = tags ? 1 : count; row != count; row += length) {
            call_with(function,
                      Pack<BlockValueOf<P>...>{
                          {block_value<P>(length, is_entity<P> ? entities + row : nullptr,
                                          in_row<TermOf<P>>(first, row))}...},
                      Positions{});
        }
    }
}

template <bool Deduced, class B, class S, class F, class... P>
void each_run(B& backend, const S& selection, F& function, List<P...> /*parameters*/) {
    if constexpr (check_query<B, S, TermOf<P>...>()) {
        const auto take = [&](std::size_t count, [[maybe_unused]] const IdOf<B>* ids,
                              typename TermOf<P>::Pointer... first) {
            if constexpr (std::is_same_v<IdOf<B>, Entity>) {
                call_on_run<Deduced, P...>(function, count, ids, first...);
            } else if constexpr (!(is_entity<P> || ...)) {
                call_on_run<Deduced, P...>(function, count, nullptr, first...);
            } else {
                constexpr std::size_t longest = 64;
                const EntityMaker<std::remove_const_t<B>> to_entity{backend};
                Entity converted[longest];
                for (std::size_t row = 0, length = 0; row != count; row += length) {
                    length = count - row < longest ? count - row : longest;
                    for (std::size_t i = 0; i != length; ++i)
                        converted[i] = to_entity(ids[row + i]);
                    call_on_run<Deduced, P...>(function, length, converted,
                                               in_row<TermOf<P>>(first, row)...);
                }
            }
        };
        visit_runs<TermOf<P>...>(for_reading(backend), selection, take);
    }
}

template <class Argument, class Plain = std::remove_cvref_t<Argument>>
struct BlockArgument {
    using type = AsParameter<Argument>;
    static constexpr bool valid =
        std::is_pointer_v<Plain> || Parameter<type>::filter || TermOf<type>::uniform;
};
template <class Argument, class T>
struct BlockArgument<Argument, std::span<T>> {
    using type = T;
    static constexpr bool valid =
        !std::is_same_v<T, Entity> && !std::is_pointer_v<T> && !TermOf<T>::uniform;
};

template <class... A>
auto as_parameters(List<A...>) -> List<AsParameter<A>...>;
template <class F>
using ParametersOf = decltype(as_parameters(ArgumentsOf<F>{}));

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
///     At<Scope, S>          the share at that scope, where a plain `S` is the nearest
///
/// For a generic function, list the types: `each<Transform, const Velocity>(backend, function)`.
/// The function may then leave out the filters. Structural changes wait until the outermost query
/// ends. A `selection`, such as `where(...)`, narrows the query further.
template <class... Listed, class B, detail::Selection S, class F>
ONTIC_INLINE void each(B& backend, const S& selection, F&& function) {
    if constexpr (sizeof...(Listed) != 0) {
        detail::each_row<false>(backend, selection, function,
                                detail::List<std::remove_reference_t<Listed>...>{});
    } else if constexpr (detail::check_signature<F>()) {
        detail::each_row<true>(backend, selection, std::forward<F>(function),
                               detail::ParametersOf<F>{});
    }
}
template <class... Listed, class B, class F>
ONTIC_INLINE void each(B& backend, F&& function) {
    ontic::each<Listed...>(backend, detail::Everything{}, std::forward<F>(function));
}

/// Like `each`, but calls `function` once for each run of matching rows that lie side by side, with
/// a `std::span<C>`, `std::span<const C>` or `std::span<const Entity>` in place of each value. A
/// pointer is null, or the first of as many values. A share is one value for the whole run, and is
/// taken as in `each`. A run may be one row long.
template <class... Listed, class B, detail::Selection S, class F>
void each_block(B& backend, const S& selection, F&& function) {
    if constexpr (sizeof...(Listed) != 0) {
        detail::each_run<false>(backend, selection, function,
                                detail::List<std::remove_reference_t<Listed>...>{});
    } else if constexpr (detail::check_signature<F>()) {
        [&]<class... A>(detail::List<A...>) {
            if constexpr ((detail::BlockArgument<A>::valid && ...)) {
                detail::each_run<true>(backend, selection, function,
                                       detail::List<typename detail::BlockArgument<A>::type...>{});
            } else {
                static_assert(
                    detail::never<A...>,
                    "ontic: each_block passes runs; take std::span<C>, std::span<const C> "
                    "or std::span<const ontic::Entity>, and a share as const S&");
            }
        }(detail::ArgumentsOf<F>{});
    }
}
template <class... Listed, class B, class F>
void each_block(B& backend, F&& function) {
    ontic::each_block<Listed...>(backend, detail::Everything{}, function);
}

} // namespace ontic
