#pragma once

#include "scene_file.hpp"

// Node paths. One that is called whole starts at the scene's root, for which it is empty.

namespace ontic::detail::tscn {

std::string join_path(std::string_view first, std::string_view second);

/// Precondition: `path` is `above`, or lies under it.
std::string_view path_below(std::string_view above, std::string_view path) noexcept;

/// The node path that leads from one node to another, and back again. Nothing leads above the root.
std::string relative_path(std::string_view from, std::string_view to);
std::optional<std::string> follow_path(std::string_view from, std::string_view relative);

/// How many steps a whole path has.
std::size_t depth_of(std::string_view path) noexcept;

/// Fills in `outward` and `reach`, once the scene's own instances and resources have been read.
void list_outward_nodes(SceneFile& scene);

/// A node that `%Name` has found.
struct UniqueNode {
    std::string path;
    std::string owner;    ///< The root of the scene in which the name counts.
    bool in_base = false; ///< Another file gives it the name.
};

/// As Godot does, it looks among the nodes that `from` owns, and then among its owner's.
std::optional<UniqueNode> find_unique(const SceneFile& scene, std::string_view from,
                                      std::string_view name);

/// Where a NodePath leads. It refers to that path's text.
struct Route {
    std::string target;
    std::string_view beyond;   ///< Steps after the target that leave what is known of the scene.
    std::string_view property; ///< Such as ":position:x".
    std::vector<std::string> stops;
    std::optional<UniqueNode> unique; ///< The last such step.
    bool starts_unique = false;       ///< That was the first step.
    bool absolute = false;
    bool plain = true; ///< It only goes up, and then down by names.
};

/// Nothing for an empty path, or an absolute one that doesn't name the scene's root.
std::optional<Route> trace(const SceneFile& scene, std::string_view from, std::string_view path);

} // namespace ontic::detail::tscn
