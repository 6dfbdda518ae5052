#pragma once

#include <ontic/core/entity.hpp>

#include <cstddef>
#include <vector>

namespace ontic::detail {

/// The entities that have one component, in the order in which they are stored.
struct SetContents {
    std::vector<Entity> slots;      ///< Null in a hole.
    std::vector<std::size_t> holes; ///< In the order in which they will be filled.
};

/// What a backend specialises that keeps a list of entities for each component, and one of them
/// all, as EnTT does. Saves then keep the order of each list. A `set` is one of those, erased.
///
///     entities(backend), find<C>(backend)    a set; the second may be null
///     contents(backend, set)                 its SetContents
///     empty(backend)                         whether it has no entity
///     has_any(backend, entity)               whether it has a component, the hierarchy's aside
///     keeps<T>(backend)                      whether the engine has a resource `T` of its own
///     movable<C>(backend)                    the set, or null if its order must stay as it is
///     arrange(set, entities)                 puts those that it has first, in this order
///     stable<C>                              whether its values never move, and leave holes
///     open_holes<C>(backend, order)          for such a one that is empty: gives it these holes
template <class B>
struct SparseSets {
    static constexpr bool present = false;
};

} // namespace ontic::detail
