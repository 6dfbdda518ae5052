#pragma once

#include "project.hpp"
#include "scene_file.hpp"

#include <ontic/adapters/godot/scene.hpp>
#include <ontic/core/detail/hash_table.hpp>

#include <mutex>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

// A scene is its file, which never changes, and its objects. Each node notes how its components
// would have been written when they were read. A save writes them again, and edits a copy of the
// file only where the two differ.

namespace ontic::detail::tscn {

struct State : SceneFile {
    using SceneFile::SceneFile;

    [[nodiscard]] Node* node_of(Entity entity) const;
    /// Precondition: the component was stored through the scene.
    [[nodiscard]] const Codec& codec(const TypeInfo& type) const noexcept;
    /// The object that would be saved as the root; null if that is no entity.
    [[nodiscard]] SceneObject* top() const;

    const NodeClasses classes{document.style};
    Project project;
    std::unordered_map<Entity, Node*> by_entity;
    std::vector<const Node*> first_order; ///< The nodes as an plan had them at first.
    std::vector<const Node*> with_unknown_transforms;
    std::mutex log_mutex; ///< For queries that only read, which may be on several threads.
    bool has_orphans = false;
    bool has_noted_transforms = false; ///< In metadata.
    std::size_t longest_via = 0;
    std::unordered_set<std::string> passed; ///< The whole path of the first step of each `via`.
    std::unordered_set<std::string_view> kind_names; ///< Of those that entities have had.
    HashTable codecs{std::pmr::get_default_resource()};

    /// The names that a save would give, for `find_node`. Each key is the number of a parent and a
    /// path below it, and the root's number is 0.
    struct Names {
        std::mutex mutex;
        std::uint64_t version = ~std::uint64_t{0}; ///< The tree's, when they were listed.
        std::unordered_map<std::string, std::pair<std::size_t, Entity>> children;
        std::unordered_map<std::string, std::string> unique; ///< The path of each `%Name`.
    } names;

    GameObjects<Objects> objects;
};

/// Turns references into paths and back, as seen from one node.
class NodeReferences {
public:
    [[nodiscard]] virtual std::string path_to(Entity entity) const = 0;
    [[nodiscard]] virtual Entity entity_at(std::string_view path) const = 0;

protected:
    ~NodeReferences() = default;
};

/// Sets `fault` to what it has met and can't write, if anything.
Variant encode(const Codec& codec, const void* component, const NodeReferences& references,
               std::string_view& fault);
/// Reads onto a value, whose members keep what the Variant doesn't mention. Gives nothing, or a
/// fault such as ".at.x should be a number".
[[nodiscard]] std::string decode(const Codec& codec, const Variant& from, void* component,
                                 const NodeReferences& references);

/// A component's key in a node's metadata, which Godot 4 wants to be an identifier; or a kind's in
/// `Node::metadata`.
std::string key_of(const Codec& codec);

/// The kinds that a node names, if it has the key.
std::optional<std::vector<std::string>> kinds_of(const Lineage& node);

/// `none` unless the type is one of the two transforms.
Space space_of(const TypeInfo& type) noexcept;

/// Whether the node may have a transform of this type, which couldn't be read.
bool is_unknown_transform(const State& state, const Node& node, const TypeInfo& type);

/// Precondition: the node has a `transform_fault`.
Error unknown_transform(const State& state, const Node& node);

/// Makes the entities of the listed nodes.
Result<void> read_nodes(State& state);

/// The entity that would be saved at a path from the root, or null.
Entity find_entity(State& state, std::string_view written);

/// `destination` is the file that the text is for, if there is one.
Result<std::string> write_scene(State& state, const std::filesystem::path& destination);

} // namespace ontic::detail::tscn
