#pragma once

#include <ontic/ops/detail/tree.hpp>
#include <ontic/query/detail/typed_query.hpp>

// A query in which every entity comes after its ancestors.

namespace ontic {

namespace detail {

/// A selection; see `Everything`.
struct ParentFirst {
    template <class B, class... T>
    using Query = TypedQuery<B, T..., Term<const Parent, Match::maybe>>;
    using IsSelection = void;
    static constexpr bool single_pass = true;

    template <class B>
    static void narrow(CursorOptions& options) noexcept {
        options.tree = [](void* backend) { return Tree{*static_cast<B*>(backend)}; };
    }
};

} // namespace detail

/// Given after the backend to `each`, `each_block` or `query`, visits the entities without a parent
/// first, and then each tree's others depth first, children in their order.
inline constexpr detail::ParentFirst parent_first{};

} // namespace ontic
