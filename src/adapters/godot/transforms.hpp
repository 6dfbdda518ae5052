#pragma once

#include "scene_file.hpp"

// A node's transform, which several properties may set in whole or in part. Godot applies them in
// the order of the layers, and within one in the order of its lines.

namespace ontic::detail::tscn {

/// Whether a layer has a property that sets some of it.
bool sets_transform(const Lineage& node, Space space);

/// Gives the object its transform; or else says why that is unknown.
std::string read_transform(const Lineage& node, Space space, ObjectData& into);

std::optional<AnyTransform> transform_of(const ObjectData& data, Space space);

/// As the editor would write it.
Properties transform_properties(const std::optional<AnyTransform>& transform, const Style& style);

/// Takes out whatever sets the transform, but for the properties that are `kept`.
void remove_transform(Section& node, Space space, const Style& style, const Properties& kept);

/// Changes the section's transform from `before`, which may be empty, to `now`. Defaults are left
/// out if the node is `typed`.
void write_transform(Section& node, Space space, const Style& style, bool typed,
                     const Properties& before, const Properties& now);

} // namespace ontic::detail::tscn
