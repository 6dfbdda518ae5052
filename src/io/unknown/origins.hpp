#pragma once

#include "io/document/node.hpp"

#include <cstddef>
#include <string_view>

// `{"$from": n, "$value": value}` is a value that was written with the format, the versions and the
// ids of item `n` of the file's "origins". Here that is origin n + 1, and 0 is the file itself.

namespace ontic::detail::io {

inline constexpr std::string_view from_key = "$from";
inline constexpr std::string_view value_key = "$value";

/// If the node is so wrapped, gives the value and sets `origin`, which is then below `origins`.
[[nodiscard]] inline const Node* unwrap_origin(const Node& node, std::size_t origins,
                                               std::size_t& origin) noexcept {
    const Node* const from = node.size == 2 && origins > 1 ? node.find(from_key) : nullptr;
    if (from == nullptr || !from->is(Node::Sort::natural) || from->bits >= origins - 1)
        return nullptr;
    const Node* const value = node.find(value_key);
    if (value != nullptr) origin = static_cast<std::size_t>(from->bits) + 1;
    return value;
}

} // namespace ontic::detail::io
