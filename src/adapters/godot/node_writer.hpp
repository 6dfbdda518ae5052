#pragma once

#include "node_plan.hpp"
#include "relink.hpp"
#include "resources.hpp"

namespace ontic::detail::tscn {

/// The section of one node: that of the file, with what has changed.
Result<Section> write_node(const State& state, const NodePlan& node_plan, const Planned& node,
                           NewResources& resources, Relinker& relinker);

} // namespace ontic::detail::tscn
