#pragma once

#include "outline.hpp"
#include "resources.hpp"

namespace ontic::detail::tscn {

/// The section of one node: that of the file, with what has changed.
Result<Section> write_node(const State& state, const Outline& outline, const Planned& node,
                           NewResources& resources);

/// Where a path of the file now leads, or nothing if its node is gone.
std::optional<std::string> moved_path(const State& state, const Outline& outline,
                                      std::string_view path);

} // namespace ontic::detail::tscn
