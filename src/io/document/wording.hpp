#pragma once

#include "core/messages.hpp"
#include "core/utf8.hpp"
#include "node.hpp"

#include <string>
#include <string_view>

// How messages speak of nodes.

namespace ontic::detail::io {

using detail::in_quotes;
using detail::joined;
using detail::lower;
using detail::printable;
using detail::Suggestion;

/// `3.5`, `"text"`, or `a list`.
std::string described(const Node& node);

/// Adds a key to a path, in quotes unless it is a plain word.
void append_key(std::string& path, std::string_view key);

} // namespace ontic::detail::io
