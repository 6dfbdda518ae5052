#pragma once

#include "io/document/node.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

// Tells which item of an edited list is which item of the original, where items have no ids: the
// entities of a file, or the elements of a vector.
//
// An item that is unchanged is known by its content. A changed one is known by its place between
// known ones, or by leaves that no other item has. Whatever could be more than one item is left
// unpaired. The time is linear in the two lists.

namespace ontic::detail::io {

inline constexpr std::size_t unpaired = ~std::size_t{0};

/// A number, a text or the like, with the way to it.
struct HashedLeaf {
    std::uint64_t hash;
    bool is_text;
};

/// `path` stands for the way to the node.
void add_leaves(const Node& node, std::uint64_t path, std::vector<HashedLeaf>& leaves);

struct Sequence {
    std::vector<std::uint64_t> contents; ///< A hash of each item.
    /// Adds an item's leaves. It is called only if contents don't settle everything.
    std::function<void(std::size_t item, std::vector<HashedLeaf>&)> leaves;
    /// Empty, or for each item: whether its place alone says nothing of which it is.
    std::vector<bool> placeless = {};
    /// Whether an item that has lost all that marked it out may be another in the same place.
    bool wary = false;
};

class Alignment {
public:
    Alignment(std::size_t old_count, std::size_t new_count)
        : olds(new_count, unpaired), taken(old_count) {}

    void pair(std::size_t item, std::size_t old) {
        olds[item] = old;
        taken[old] = true;
    }

    /// Pairs those of the rest that leave no doubt. `placeless` and `wary` are those of `after`.
    void pair_evident(const Sequence& before, const Sequence& after);
    /// Pairs those of the rest that have equal keys, in order.
    void pair_equal(std::span<const std::uint64_t> before, std::span<const std::uint64_t> after);

    std::vector<std::size_t> olds; ///< For each new item, the old one that it is, or `unpaired`.
    std::vector<bool> taken;       ///< For each old item.
};

} // namespace ontic::detail::io
