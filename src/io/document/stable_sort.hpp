#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

namespace ontic::detail::io {

/// In place of std::stable_sort, for which Clang warns inside libstdc++ 12.
template <class T, class Key>
void stable_sort_by(std::vector<T>& items, Key key) {
    if (std::ranges::is_sorted(items, {}, key)) return;
    std::vector<std::size_t> order(items.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::sort(order, {},
                      [&](std::size_t i) { return std::pair{std::invoke(key, items[i]), i}; });
    std::vector<T> sorted;
    sorted.reserve(items.size());
    for (const std::size_t i : order) sorted.push_back(std::move(items[i]));
    items = std::move(sorted);
}

} // namespace ontic::detail::io
