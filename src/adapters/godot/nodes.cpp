#include "outline.hpp"
#include "state.hpp"

#include <algorithm>

// From a file's sections to nodes, and from those to entities.

namespace ontic::detail::tscn {

namespace {

bool is_marked(const State& state, const Node& node, std::string_view key) {
    const std::optional<Variant> found = metadata_of(*node.section, key, state.document.style);
    bool marked = false;
    return found && found->to(marked) && marked;
}

Result<void> add_node(State& state, const Section& section) {
    const auto fault = [&](const std::string& cause) {
        return fault_at(state.file, section.line, cause);
    };
    Node node;
    node.section = &section;
    node.name = section.attributes.text("name").value_or("");
    if (node.name.empty()) return fault("the node has no name");
    const std::optional<std::string> parent = section.attributes.text("parent");
    if (state.nodes.empty() && parent)
        return fault("the first node is the root, and can't have a parent");
    if (!state.nodes.empty()) {
        if (!parent)
            return fault("the node " + node.name +
                         " has no parent, and only the first may be the root");
        if (node.name == "." || node.name == ".." || contains(node.name, "/"))
            return fault(node.name + " can't be a node's name");
        const std::optional<std::string> above = follow_path("", *parent);
        if (above && static_cast<std::size_t>(std::ranges::count(*above, '/')) + 2 > deepest_node)
            return fault("nodes nest more than 1024 deep");
        const Place place = above ? state.locate(*above) : Place{};
        if (!above || (!place.rest.empty() && !place.node->instanced))
            return fault("the parent " + *parent + " is no node that is declared above");
        node.parent = place.node;
        node.parent->has_children = true;
        if (!place.rest.empty()) node.via = std::string{place.rest} + "/";
        node.path = above->empty() ? node.name : *above + "/" + node.name;
        if (state.by_path.contains(node.path)) return fault("there are two nodes at " + node.path);
    }
    const bool instance = section.attributes.find("instance") != nullptr ||
                          section.attributes.find("instance_placeholder") != nullptr;
    node.typed = section.attributes.find("type") != nullptr;
    node.inherited = !node.typed && !instance;
    node.instanced = instance || (node.parent != nullptr && node.parent->instanced);
    if (node.inherited && !node.instanced)
        return fault("the node " + node.name + " has no type, and is in no instanced scene");
    node.appearance = state.classes.appearance(section);
    Node& added = state.nodes.emplace_back(std::move(node));
    state.by_path.emplace(added.path, &added);
    return {};
}

void read_role(const State& state, Node& node, ObjectData& data) {
    const Appearance& looks = node.appearance;
    if (!looks.role) return;
    state.classes.read_role(*node.section, *looks.role, looks.space, data);
    state.classes.add_role(data, *looks.role, looks.space, node.properties);
    node.role_read = NodeClasses::has_role(data, *looks.role);
}

/// A part that has been given children, or that isn't understood, is an entity like any other node.
bool join_parent(State& state, Node& node) {
    const std::optional<Role> role = node.appearance.role;
    SceneObject* whole =
        node.parent != nullptr ? state.objects.object(node.parent->entity) : nullptr;
    if (whole == nullptr || !role || node.has_children || !node.via.empty() ||
        node.parent->appearance.role == role || NodeClasses::has_role(whole->data, *role) ||
        !is_marked(state, node, part_key))
        return false;
    read_role(state, node, whole->data);
    if (node.role_read) node.parent->parts.at(static_cast<std::size_t>(*role)) = &node;
    return node.role_read;
}

Result<void> make_entity(State& state, Node& node) {
    SceneTree& tree = state.objects.engine();
    SceneObject& object = tree.create();
    const Result<Entity> entity = state.objects.enrol(object);
    if (!entity) return entity.error();
    node.entity = *entity;
    state.by_entity.emplace(*entity, &node);
    if (node.parent != nullptr)
        tree.set_parent(object, state.objects.object(node.parent->entity), nullptr);

    // Ontic's note of the name is stale if the node has been renamed since.
    node.title = node.name;
    const std::optional<Variant> noted = metadata_of(*node.section, name_key, state.document.style);
    if (std::string title; noted && noted->items.size() == 2 && noted->items[0].text == node.name &&
                           noted->items[1].to(title))
        node.title = std::move(title);
    object.name = node.title;

    if (!is_marked(state, node, unplaced_key))
        state.classes.read_transform(*node.section, node.appearance.space, object.data);
    node.placed = NodeClasses::has_transform(object.data, node.appearance.space);
    state.classes.add_transform(object.data, node.appearance.space, node.properties);
    read_role(state, node, object.data);
    return {};
}

} // namespace

Result<void> read_nodes(State& state) {
    for (const Section& section : state.document.sections) {
        if (section.tag != "node") continue;
        if (Result<void> added = add_node(state, section); !added) return added;
    }
    if (state.nodes.empty())
        return fault_at(state.file, state.document.sections.back().line, "the scene has no node");
    for (Node& node : state.nodes) {
        if ((node.parent == nullptr && is_marked(state, node, root_key)) ||
            join_parent(state, node))
            continue;
        if (Result<void> made = make_entity(state, node); !made) return made;
    }
    const Outline outline{state};
    for (const Planned* planned : outline.order) state.first_order.push_back(planned->source);
    return {};
}

} // namespace ontic::detail::tscn
