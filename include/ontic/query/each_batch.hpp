#pragma once

#include <ontic/query/batch.hpp>
#include <ontic/query/detail/gathered.hpp>
#include <ontic/query/detail/grouping.hpp>
#include <ontic/query/detail/rows.hpp>
#include <ontic/type/detail/equality.hpp>

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <type_traits>
#include <utility>
#include <vector>

// Queries that call a function once for all the entities that have the same shares.

namespace ontic {

namespace detail {

/// Entity shares count by their values, and whatever else a batch has in common by its address.
template <class T>
void hash_common(IdentityHash& hash, typename T::Pointer common) {
    if constexpr (is_share<typename T::Component>) {
        if (common != nullptr) hash.add(*common);
    } else {
        hash.add(common);
    }
}

template <class T>
bool same_common(typename T::Pointer a, typename T::Pointer b) {
    if constexpr (is_share<typename T::Component>) {
        if (a != b && a != nullptr && b != nullptr) return detail::same_value(*a, *b);
    }
    return a == b;
}

template <class B, class S, class F, class... Common, class... P>
void each_group(B& backend, const S& selection, F& function, List<Common...> /*common*/,
                List<P...> /*rows*/) {
    using Key = Pack<typename TermOf<Common>::Pointer...>;
    const typename Deferral<B>::Scope running{backend};
    alignas(std::max_align_t) std::byte room[8192];
    std::pmr::monotonic_buffer_resource scratch{room, sizeof room};
    Grouping grouping{&scratch};
    std::pmr::vector<Key> keys{&scratch};
    std::pmr::vector<BatchRun<P...>> runs{&scratch};

    Pack<Kept<B, TermOf<Common>>..., Kept<B, TermOf<P>>...> kept;

    const auto gather = [&](std::size_t count, const IdOf<B>* ids,
                            typename TermOf<Common>::Pointer... common,
                            typename TermOf<P>::Pointer... first) {
        IdentityHash hash;
        (hash_common<TermOf<Common>>(hash, common), ...);
        const bool opens = grouping.add(hash, count, [&](std::size_t group) {
            return keys[group].apply(
                [&](auto... other) { return (same_common<TermOf<Common>>(common, other) && ...); });
        });
        if (opens) keys.push_back({{common}...});
        if constexpr (std::is_same_v<IdOf<B>, Entity>) {
            runs.push_back({count, ids, {{first}...}});
        } else {
            Entity* entities = std::pmr::polymorphic_allocator<Entity>{&scratch}.allocate(count);
            for (std::size_t i = 0; i != count; ++i)
                ::new (entities + i) Entity(Ids<B>::to_entity(backend, ids[i]));
            runs.push_back({count, entities, {{first}...}});
        }
    };
    const auto keep = [&](std::size_t count, const IdOf<B>* ids, auto... pointer) {
        kept.apply(
            [&](auto&... term) { gather(count, ids, term.keep(backend, ids, count, pointer)...); });
    };
    auto cursor = open_stored<TermOf<Common>..., TermOf<P>...>(backend, selection);
    while (cursor.next(keep)) {
    }
    const Guard finish{[&] {
        kept.apply([&](auto&... term) { (term.finish(backend, selection.stamp()), ...); });
    }};

    std::pmr::vector<BatchRun<P...>> batch{&scratch};
    for (std::size_t group = 0; group != keys.size(); ++group) {
        batch.clear();
        const std::size_t rows =
            grouping.for_each_run(group, [&](std::size_t run) { batch.push_back(runs[run]); });
        keys[group].apply([&](auto... common) {
            function(Parameter<Common>::get(Entity{}, common)..., Batch<P...>{batch, rows});
        });
    }
}

template <class Last>
struct BatchRows {
    static constexpr bool valid = false;
};
template <class... P>
struct BatchRows<Batch<P...>> {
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
    } else if constexpr ((TermOf<Common>::written || ...) || (writes_share<TermOf<P>> || ...)) {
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
                   std::index_sequence<I...> /*but the last*/) {
    using Rows = BatchRows<std::remove_cvref_t<TypeAt<sizeof...(I), List<A..., void>>>>;
    using Common = List<AsParameter<TypeAt<I, List<A...>>>...>;
    if constexpr (!Rows::valid) {
        static_assert(
            never<F>,
            "ontic: each_batch needs a function whose last parameter is an ontic::Batch<...>");
    } else if constexpr (check_batch<B>(Common{}, typename Rows::type{})) {
        each_group(for_reading(backend), selection, function, Common{}, typename Rows::type{});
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
