#pragma once

#include "components.hpp"
#include "document.hpp"

#include <ontic/adapters/godot/components.hpp>
#include <ontic/core/entity.hpp>

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

// The nodes that a file lists. Godot builds a node in layers: the scene that declares it gives it
// a class and properties, and each scene that instances or inherits that one may override some.

namespace ontic::detail::tscn {

// Ontic's own metadata.
inline constexpr std::string_view kinds_key = "ontic_kinds";
inline constexpr std::string_view name_key = "ontic_name"; ///< Where the node can't have it.
inline constexpr std::string_view unplaced_key =
    "ontic_no_transform";                                  ///< Although its class has one.
inline constexpr std::string_view part_key = "ontic_part"; ///< It is a role of its parent's entity.
inline constexpr std::string_view root_key = "ontic_root"; ///< It is no entity.
inline constexpr std::string_view flat_key = "ontic_transform_2d";
inline constexpr std::string_view solid_key = "ontic_transform_3d";

/// These describe a node's place in one file, so an instance doesn't inherit them.
inline constexpr std::array marker_keys = {name_key, unplaced_key, part_key, root_key};

inline constexpr std::string_view undeclared = "no scene declares the node";

inline constexpr std::size_t no_index = ~std::size_t{0};

struct SceneFile;

using AnyTransform = std::variant<godot::Transform2D, godot::Transform3D>;

/// A role that an instance has from a part in its own scene.
struct BorrowedRole {
    Role role;
    Space space;
    Properties properties;
};

/// A node of a file.
struct Node {
    [[nodiscard]] std::string parent_path() const;
    /// Its `via` once it is a child of that node, which is null for a new one.
    [[nodiscard]] std::string_view via_under(const Node* above) const noexcept;

    const Section* section = nullptr;
    std::string name;
    std::string path; ///< From the root, for which it is empty.
    Node* parent = nullptr;
    std::string via; ///< Nodes between its parent and it that aren't listed, each ending in '/'.
    /// The nearest node that has a type or is an instance, from this one upwards.
    const Node* host = nullptr;
    const SceneFile* base = nullptr; ///< An instance's scene, if that could be read.
    std::string unread;              ///< Or else why not.
    bool hides_metadata = false;     ///< The scene that wasn't read may have some.
    std::size_t index = no_index;
    bool typed = false;     ///< This file gives it its class.
    bool inherited = false; ///< It only overrides a node of another scene.
    bool orphan = false;    ///< Its parent has vanished, so Godot puts it under the root.
    bool unique = false;    ///< `%Name` finds it.
    bool has_children = false;
    std::vector<const Node*> marked_parts;

    // The rest is only for the scene that is being edited.
    std::string title; ///< Its entity's name.
    Entity entity;     ///< Null for a part, and for a root that is none.
    Appearance appearance;
    bool class_known = false;
    bool named = true;     ///< Its entity had an `ObjectName`, if only an empty one.
    bool moved = false;    ///< It has been given a place in the tree since it was read.
    bool unmoored = false; ///< That place is not at the end of its `via`.
    bool role_read = false;
    bool transform_in_metadata = false; ///< Although its class has one.
    std::string transform_fault;        ///< Why its transform is unknown.
    /// How many of the children that its parent has from another scene come before it.
    std::size_t gap = 0;
    std::array<const Node*, roles.size()> parts = {};
    std::vector<BorrowedRole> borrowed;
    std::optional<AnyTransform> transform; ///< As it was read.
    Properties properties;
    /// By key, or by '<' and a kind's name. An erased one that was never read has no text.
    std::map<std::string, std::string, std::less<>> metadata;
};

/// A place in the file's tree: a node, and then a path through nodes that aren't listed.
struct Place {
    Node* node;
    std::string_view rest;
};

/// What each file says of one node, from the outermost to the one that declares it.
struct Lineage {
    struct Layer {
        const SceneFile* file;
        const Node* node;      ///< Null if that file doesn't list it.
        std::string_view path; ///< In that file.
    };

    // As the outermost layer that has the property gives it. `first` layers are passed over.
    [[nodiscard]] const Layer* layer_of(std::string_view key, std::size_t first = 0) const noexcept;
    [[nodiscard]] const Entry* find(std::string_view key, std::size_t first = 0) const noexcept;
    [[nodiscard]] std::optional<Variant> value(std::string_view key) const;
    [[nodiscard]] std::optional<Variant> metadata(std::string_view key,
                                                  std::size_t first = 0) const;
    /// The section that the property's ExtResource or SubResource names, or null.
    [[nodiscard]] const Section* resource(std::string_view key) const;

    /// The property that holds this metadata. Format 2 has one for all of it.
    [[nodiscard]] std::string metadata_property(std::string_view key) const;

    /// Empty if it is unknown.
    [[nodiscard]] std::string class_name() const;

    std::vector<Layer> layers;
    std::string_view fault;      ///< Why the layers end before the node's declaration.
    bool hides_metadata = false; ///< The layers that are missing may have some.
};

struct SceneFile {
    SceneFile(Document parsed, std::string_view file_name);
    SceneFile(const SceneFile&) = delete;
    SceneFile& operator=(const SceneFile&) = delete;
    ~SceneFile() = default;

    Result<void> list_nodes();

    /// A path from the root as a heading gives it, which may start with the `%Name` of a node that
    /// has been listed. Nothing if it leads nowhere.
    [[nodiscard]] std::optional<std::string> whole_path(std::string_view written) const;

    // Precondition: the file has nodes. The result refers to `path`.
    [[nodiscard]] Place locate(std::string_view path) const;
    [[nodiscard]] Lineage lineage(std::string_view path) const;

    /// The section that an ExtResource or a SubResource names, or null.
    [[nodiscard]] const Section* resource(const std::optional<Variant>& reference) const;

    const Document document;
    const std::string file;
    std::deque<Node> nodes;
    std::unordered_map<std::string_view, Node*> by_path;
    std::unordered_map<std::string_view, const Node*> by_unique_name; ///< Those that it owns.
    /// The listed children of each path, in the file's order.
    std::unordered_map<std::string, std::vector<Node*>> families;
    /// The resource files that have been read, by the ext_resource that names each.
    std::unordered_map<const Section*, const SceneFile*> linked;
    /// The nodes whose paths may lead above the root, each with how many steps at most. An instance
    /// stands for its scene's nodes too. It is only made for a scene that is instanced.
    std::vector<std::pair<const Node*, std::size_t>> outward;
    std::size_t reach = 0; ///< The most of those steps.

private:
    Result<void> add_node(const Section& section);

    std::unordered_map<std::string, const Section*> resources_; ///< By id, after E or S.
};

/// It refers to the section.
std::optional<Variant> metadata_of(const Section& node, std::string_view key, const Style& style);

/// Whether the section has this metadata, as true.
bool is_marked(const Section& node, std::string_view key, const Style& style);

} // namespace ontic::detail::tscn
