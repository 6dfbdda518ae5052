#pragma once

#include "node_plan.hpp"

// The order of siblings in Godot. A node starts with the children that other scenes give it. Each
// node that a file adds then goes last, or to its `index`; an override's `index` has no effect.

namespace ontic::detail::tscn {

/// The names of the children that a node has from other scenes; nothing if one couldn't be read.
std::optional<std::vector<std::string_view>> inherited_children(const SceneFile& scene,
                                                                std::string_view path);

/// The listed children of a path in Godot's order. It notes each one's `gap`.
std::vector<Node*> seat_family(const SceneFile& scene, const std::string& path);

/// The `index` of each node whose siblings have changed, when they are written in the plan's
/// order; `no_index` where it needs none.
std::unordered_map<const Planned*, std::size_t> plan_indices(const State& state,
                                                             const NodePlan& node_plan);

} // namespace ontic::detail::tscn
