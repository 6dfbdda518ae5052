#pragma once

#include "type/built_type.hpp"

#include <memory>
#include <string_view>

// Types that take the place of the C++ types which no definition can build. A load reads a value
// into one as it would into the original, and finds the same faults, but the value isn't kept. So
// `ontic check --types` is the first pass of an ordinary load.

namespace ontic::detail::io {

/// For "sequence", "set", "map", "multimap", "pointer", "shared", "variant" or "saved_as"; null for
/// any other word. The caller gives it its `element` and `key`, or its alternatives, and keeps
/// those alive. It may do that later, so a type can contain itself.
[[nodiscard]] std::shared_ptr<BuiltType> make_placeholder(std::string_view word,
                                                          std::string_view label);

void add_alternative(BuiltType& variant, std::string_view key, const Type& type);

} // namespace ontic::detail::io
