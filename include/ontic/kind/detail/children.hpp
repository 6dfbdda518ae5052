#pragma once

#include <ontic/core/detail/ranked_list.hpp>
#include <ontic/kind/parent.hpp>

#include <cstdint>
#include <type_traits>

namespace ontic::detail {

/// The component of a parent; see ops/detail/tree.hpp. Its values are the children's bits.
struct Children : RankedList {
    /// What `untold_departures` was when every entry last counted.
    std::uint64_t checked = 0;
};

template <class C>
inline constexpr bool is_link = std::is_same_v<C, Parent> || std::is_same_v<C, Children>;

} // namespace ontic::detail
