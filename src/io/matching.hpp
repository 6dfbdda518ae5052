#pragma once

#include "outline.hpp"

#include <cstddef>
#include <vector>

namespace ontic::detail::io {

/// For each entity of `after`, the one of `before` that it is, or `no_entity`. An id decides where
/// there is one. The others are told by what they say, and then by their order among those of their
/// kind. Neither outline may have groups.
std::vector<std::size_t> match_entities(const Outline& before, const Outline& after);

} // namespace ontic::detail::io
