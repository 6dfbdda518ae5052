#pragma once

#include "state.hpp"

#include <cstddef>
#include <deque>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

// The nodes that a scene's objects would be saved as: their order, names and classes.

namespace ontic::detail::tscn {

/// Godot forbids these characters in a node's name.
inline constexpr std::string_view not_in_names = ".:@/\"%";

/// With '_' for each that it can't have.
std::string as_node_name(std::string name);

struct Planned {
    /// From the root, for which it is empty. It is made on demand, since trees may be deep.
    [[nodiscard]] std::string path() const;
    /// The path of its parent in Godot, which may be a node that isn't listed.
    [[nodiscard]] std::string parent_path() const;

    SceneObject* object = nullptr; ///< Null for a root that is no entity.
    const Node* source = nullptr;  ///< Null for a new node.
    const Planned* parent = nullptr;
    bool is_part = false; ///< It is a role of the object, whose own node is the parent.
    std::size_t depth = 0;
    std::string name = {};
    std::string_view via = {};
    Space space = Space::none;
    std::optional<Role> role = {};
    std::string_view class_name = {}; ///< Empty where the file's stays.
};

class NodePlan {
public:
    explicit NodePlan(State& state);

    /// Null for a node that is gone.
    [[nodiscard]] const Planned* find(const Node* source) const;
    [[nodiscard]] const Planned* find(Entity entity) const;

    std::vector<const Planned*> order; ///< Depth first.
    std::deque<Planned> nodes;

private:
    void choose_class(Planned& node) const;
    void add_children(const Planned& parent, std::vector<Planned*>& children);
    void choose_names(const std::vector<Planned*>& siblings);
    bool claim(Planned& node, std::string name, std::unordered_set<std::string>& taken);
    [[nodiscard]] std::string base_name(const Planned& node) const;
    Planned& add(SceneObject& object, const Planned* parent);

    State& state_;
    std::unordered_map<const Node*, const Planned*> by_source_;
    std::unordered_map<Entity, const Planned*> by_entity_;
    /// Whose each `%Name` is; null for another scene's.
    std::unordered_map<std::string, const Node*> unique_names_;
};

} // namespace ontic::detail::tscn
