#pragma once

#include "components.hpp"
#include "document.hpp"

#include <ontic/adapters/godot/scene.hpp>
#include <ontic/core/hash_table.hpp>

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

// A scene is its file, which never changes, and its objects. Each node notes how its components
// would have been written when they were read. A save writes them again, and edits a copy of the
// file only where the two differ.

namespace ontic::detail::tscn {

// Ontic's own metadata.
inline constexpr std::string_view kinds_key = "ontic_kinds";
inline constexpr std::string_view name_key = "ontic_name"; ///< Where the node can't have it.
inline constexpr std::string_view unplaced_key =
    "ontic_no_transform";                                  ///< Although its class has one.
inline constexpr std::string_view part_key = "ontic_part"; ///< It is a role of its parent's entity.
inline constexpr std::string_view root_key = "ontic_root"; ///< It is no entity.

/// A node of the file.
struct Node {
    const Section* section = nullptr;
    std::string name;
    std::string title; ///< Its entity's name.
    std::string path;  ///< From the root, for which it is empty.
    Node* parent = nullptr;
    std::string via; ///< Nodes of an instanced scene between its parent and it, each ending in '/'.
    Entity entity;   ///< Null for a part, and for a root that is none.
    Appearance appearance;
    bool typed = false;
    bool inherited = false; ///< It only overrides a node of another scene.
    bool instanced =
        false; ///< It or an ancestor is another scene, so it may have unlisted children.
    bool has_children = false;
    bool placed = false; ///< Its transform was read.
    bool role_read = false;
    std::array<const Node*, roles.size()> parts = {};
    Properties properties;
    /// By key, or by '<' and a kind's name. An erased one that was never read has no text.
    std::map<std::string, std::string, std::less<>> metadata;
};

/// A place in the file's tree: a node, and then a path through nodes that aren't listed.
struct Place {
    Node* node;
    std::string_view rest;
};

struct State {
    State(Document parsed, std::string_view file_name);

    [[nodiscard]] Node* node_of(Entity entity) const;
    /// Precondition: the file has nodes. The result refers to `path`.
    [[nodiscard]] Place locate(std::string_view path) const;
    /// Precondition: the component was stored through the scene.
    [[nodiscard]] const Codec& codec(const TypeInfo& type) const noexcept;

    const Document document;
    const std::string file;
    const NodeClasses classes{document};
    std::deque<Node> nodes;
    std::unordered_map<std::string_view, Node*> by_path;
    std::unordered_map<Entity, Node*> by_entity;
    std::vector<const Node*> first_order; ///< The nodes as the first outline had them.
    HashTable codecs{std::pmr::get_default_resource()};
    GameObjects<Objects> objects;
};

/// A component's key in a node's metadata, which Godot 4 wants to be an identifier; or a kind's in
/// `Node::metadata`.
std::string key_of(const Codec& codec);

/// It refers to the section.
std::optional<Variant> metadata_of(const Section& node, std::string_view key, const Style& style);

/// The kinds that a node names, if it has the key.
std::optional<std::vector<std::string>> kinds_of(const Section& node, const Style& style);

/// The node path that leads from one node to another, and back again. Nothing leads above the root.
std::string relative_path(std::string_view from, std::string_view to);
std::optional<std::string> follow_path(std::string_view from, std::string_view relative);

/// Makes the nodes of `state.document`, and their entities.
Result<void> read_nodes(State& state);

Result<std::string> write_scene(State& state);

} // namespace ontic::detail::tscn
