#pragma once

#include <ontic/query/batch.hpp>
#include <ontic/query/where.hpp>

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

// Queries that call a function once for all the entities that have the same shares.

namespace ontic {

namespace detail {

/// How the values of a term that a batch has in common are told apart.
struct BatchKey {
    bool (*same)(const void* a, const void* b) = nullptr; ///< If null, by their addresses.
    IdentityHash (*hash)(const void* value) = nullptr;
};

template <class C>
inline constexpr BatchKey batch_key = {};
template <class C>
    requires is_share<C>
inline constexpr BatchKey batch_key<C> = {&same_share<C>, &hash_share<C>};

/// Gathers a running query, and groups its rows by its first terms, one for each key. `call` is
/// given those terms' values, and runs whose values start with the next term's.
void for_each_batch(void* backend, const QueryInfo& query, CursorOptions options,
                    std::span<const BatchKey> keys, const void* function,
                    void (*call)(const void* function, void* const* common, RowRuns runs));

template <class B, class S, class F, class... Common, class... P, std::size_t... I>
void each_group(B& backend, const S& selection, F& function, List<Common...> /*common*/,
                List<P...> /*rows*/, std::index_sequence<I...> /*common*/) {
    // With one more term, it is about entities even if it asks only for global shares.
    using Query = typename S::template Query<B, TermOf<Common>..., TermOf<P>..., NoTerm>;
    static constexpr BatchKey keys[] = {
        batch_key<std::conditional_t<TermOf<Common>::fetched, typename TermOf<Common>::Component,
                                     NoComponent>>...,
        {}};
    const auto call = [&]([[maybe_unused]] void* const* common, RowRuns runs) {
        function(Parameter<Common>::get(Entity{}, in_row<TermOf<Common>>(common[I], 0))...,
                 Batch<P...>{runs});
    };
    CursorOptions options;
    selection.template narrow<B>(options);
    const typename Deferral<B>::Scope running{backend};
    for_each_batch(std::addressof(backend), Query::info, options, {keys, sizeof...(Common)}, &call,
                   [](const void* held, void* const* common, RowRuns runs) {
                       (*static_cast<decltype(&call)>(held))(common, runs);
                   });
}

template <class Last>
struct BatchParameters {
    static constexpr bool valid = false;
};
template <class... P>
struct BatchParameters<Batch<P...>> {
    static constexpr bool valid = true;
    using type = List<std::remove_reference_t<P>...>;
};

template <class B, class... Common, class... P>
constexpr bool check_batch(List<Common...> /*common*/, List<P...> /*rows*/) noexcept {
    if constexpr (!((TermOf<Common>::uniform || Parameter<Common>::filter) && ...)) {
        static_assert(never<B>,
                      "ontic: each_batch passes only shares and filters beside the batch; list "
                      "other components in Batch<...>");
        return false;
    } else if constexpr ((TermOf<Common>::written || ...) || (WritesShare<TermOf<P>> || ...)) {
        static_assert(
            never<B>,
            "ontic: a batch only reads shares; make them const, and write them with each");
        return false;
    } else {
        return check_query<B, Everything, TermOf<Common>..., TermOf<P>..., NoTerm>();
    }
}

template <class B, class S, class F, class... A, std::size_t... I>
void each_batch_of(B& backend, const S& selection, F& function, List<A...> /*arguments*/,
                   [[maybe_unused]] std::index_sequence<I...> positions) {
    using Last = BatchParameters<std::remove_cvref_t<TypeAt<sizeof...(I), List<A..., void>>>>;
    using Common = List<AsParameter<TypeAt<I, List<A...>>>...>;
    if constexpr (!Last::valid) {
        static_assert(
            never<F>,
            "ontic: each_batch needs a function whose last parameter is an ontic::Batch<...>");
    } else if constexpr (check_batch<B>(Common{}, typename Last::type{})) {
        each_group(for_reading(backend), selection, function, Common{}, typename Last::type{},
                   positions);
    }
}

} // namespace detail

/// Calls `function(shares..., Batch<P...>)` once for each distinct combination of the shares that
/// it names, with all the matching entities that have it. On World a batch is made of whole pools,
/// and a `PoolId` among the parameters makes it exactly one.
///
///     ontic::each_batch(world, [](const Material& material, ontic::Batch<const Sprite> sprites)
///     {});
template <class B, detail::Selection S, class F>
void each_batch(B& backend, const S& selection, F&& function) {
    if constexpr (detail::check_signature<F>()) {
        using Arguments = detail::ArgumentsOf<F>;
        detail::each_batch_of(backend, selection, function, Arguments{},
                              std::make_index_sequence < Arguments::size != 0 ? Arguments::size - 1
                                                                              : 0 > {});
    }
}
template <class B, class F>
void each_batch(B& backend, F&& function) {
    ontic::each_batch(backend, detail::Everything{}, function);
}

} // namespace ontic
