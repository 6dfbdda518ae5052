#pragma once

#include <ontic/core/detail/signature.hpp>
#include <ontic/query/detail/check.hpp>
#include <ontic/query/detail/loop.hpp>
#include <ontic/query/detail/row_iterator.hpp>
#include <ontic/query/parameter.hpp>

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

// Queries that call a function: once an entity, or once a run of entities.

namespace ontic {

namespace detail {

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
concept WorthCopying =
    HoldsNoPointer<F> && !std::is_const_v<F> && !std::is_empty_v<F> && sizeof(F) <= 64 &&
    std::is_trivially_copyable_v<F> && std::is_copy_constructible_v<F> &&
    !std::is_copy_assignable_v<F> && std::is_invocable_v<const F&, Value&...>;

template <class B, class F, std::size_t... I, class... P>
auto loop_over(std::index_sequence<I...>, List<P...>)
    -> RowLoop<F, (Announced<B, TermOf<P>> || ...), std::index_sequence<I...>,
               LoopArgument<B, TypeAt<I, List<P...>>>...>;

template <bool Deduced, class Given, class S, class F, class... P>
ONTIC_INLINE void each_row(Given& given, [[maybe_unused]] const S& selection, F&& function,
                           List<P...> parameters) {
    using B = std::remove_const_t<Given>;
    using Function = std::remove_reference_t<F>;
    if constexpr (check_query<Given, S, TermOf<P>...>()) {
        using Positions = decltype(passed_positions<Deduced, F, List<ValueOf<P>...>, P...>());
        if constexpr (!std::is_void_v<Positions>) {
            using Body = decltype(loop_over<B, Function>(Positions{}, parameters));
            using Query = TypedQuery<B, TermOf<P>...>;
            constexpr bool all = std::is_same_v<S, Everything>;
            constexpr bool copies =
                requires { requires Deduced && WorthCopying<F, ValueOf<P>...>; };
            B& backend = for_reading(given);
            const LoopCall call = {std::addressof(backend)};
            const typename Deferral<B>::Scope running{backend};
            if constexpr (all && Query::visits) {
                std::conditional_t<copies, Function, Function&> local = function;
                Body::template visit<Query>(backend, local, call);
            } else {
                // A function without a pointer reaches none of its caller's variables, so its loop
                // loses nothing by being compiled apart.
                constexpr bool wide = ONTIC_WIDE_LOOPS && HoldsNoPointer<Function> && all &&
                                      OpensBlocks<B> &&
                                      !((Attended<B, TermOf<P>> || TermOf<P>::recent) || ...);
                auto cursor = open_cursor<TermOf<P>...>(backend, selection, {.lists_rows = true});
                while (const RowBlock* block = cursor.next()) {
                    if constexpr (wide) {
                        // Fewer rows aren't worth setting up vectors for.
                        if (block->last - block->first >= 8 && ONTIC_HAS_WIDE_VECTORS) {
                            Body::template run_wide<copies>(function, call, *block);
                            continue;
                        }
                    }
                    Body::run(function, call, *block);
                }
            }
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

/// Calls `function` for the rows from `first` up to `last` of these columns. `entities` starts with
/// that of `first`.
template <bool Deduced, class... P, class F, std::size_t... I>
void call_on_run(F& function, [[maybe_unused]] const Entity* entities,
                 [[maybe_unused]] void* const* columns, std::size_t first, std::size_t last,
                 std::index_sequence<I...> /*terms*/) {
    using Positions = decltype(passed_positions<Deduced, F, List<BlockValueOf<P>...>, P...>());
    // An empty type has one instance, so it makes no longer span.
    constexpr bool tags =
        ((TermOf<P>::fetched && !TermOf<P>::uniform && is_tag<typename TermOf<P>::Component>) ||
         ...);
    if constexpr (!std::is_void_v<Positions>) {
        for (std::size_t row = first, length = tags ? 1 : last - first; row != last;
             row += length) {
            call_with(function,
                      Pack<BlockValueOf<P>...>{
                          {block_value<P>(length, is_entity<P> ? entities + (row - first) : nullptr,
                                          in_row<TermOf<P>>(columns[I], row))}...},
                      Positions{});
        }
    }
}

template <bool Deduced, class Given, class S, class F, class... P>
void each_run(Given& given, const S& selection, F& function, List<P...> /*parameters*/) {
    using B = std::remove_const_t<Given>;
    if constexpr (check_query<Given, S, TermOf<P>...>()) {
        constexpr std::index_sequence_for<P...> terms;
        B& backend = for_reading(given);
        const typename Deferral<B>::Scope running{backend};
        auto cursor = open_cursor<TermOf<P>...>(backend, selection, {});
        while (const RowBlock* block = cursor.next()) {
            void* columns[sizeof...(P) + 1] = {};
            for (std::size_t i = 0; i != sizeof...(P); ++i) columns[i] = block->columns[i].data;
            // Sound: they are this backend's.
            [[maybe_unused]] const auto* ids = static_cast<const IdOf<B>*>(block->ids);
            std::size_t row = block->first;
            if constexpr (!(is_entity<P> || ...)) {
                call_on_run<Deduced, P...>(function, nullptr, columns, row, block->last, terms);
            } else if constexpr (std::is_same_v<IdOf<B>, Entity>) {
                call_on_run<Deduced, P...>(function, ids + row, columns, row, block->last, terms);
            } else {
                constexpr std::size_t longest = 64;
                const EntityMaker<B> to_entity{backend};
                Entity converted[longest];
                for (std::size_t length = 0; row != block->last; row += length) {
                    length = block->last - row < longest ? block->last - row : longest;
                    for (std::size_t i = 0; i != length; ++i)
                        converted[i] = to_entity(ids[row + i]);
                    call_on_run<Deduced, P...>(function, converted, columns, row, row + length,
                                               terms);
                }
            }
        }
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
