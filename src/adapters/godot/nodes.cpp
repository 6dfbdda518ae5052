#include "order.hpp"
#include "paths.hpp"
#include "state.hpp"
#include "transforms.hpp"

#include <algorithm>

// From a file's nodes to entities.

namespace ontic::detail::tscn {

namespace {

/// An instance's own part takes the place of what its scene gives it.
bool has_own_part(const State& state, const Node& node, Role role) {
    return std::ranges::any_of(node.marked_parts, [&](const Node* part) {
        return !part->has_children &&
               state.classes.appearance(state.lineage(part->path)).role == role;
    });
}

void read_role(const State& state, Node& node, const Lineage& lineage, ObjectData& data) {
    const Appearance& looks = node.appearance;
    if (!looks.role) return;
    state.classes.read_role(lineage, *looks.role, looks.space, data);
    state.classes.add_role(data, *looks.role, looks.space, node.properties);
    node.role_read = NodeClasses::has_role(data, *looks.role);
}

void borrow_roles(const State& state, Node& node, const Lineage& lineage, ObjectData& data) {
    for (const Lineage::Layer& layer : lineage.layers) {
        if (layer.node == nullptr || layer.node == &node) continue;
        for (const Node* marked : layer.node->marked_parts) {
            const std::string path = join_path(node.path, marked->name);
            const Lineage part = state.lineage(path);
            const Appearance looks = state.classes.appearance(part);
            if (!looks.role || marked->has_children || looks.role == node.appearance.role ||
                NodeClasses::has_role(data, *looks.role) || has_own_part(state, node, *looks.role))
                continue;
            state.classes.read_role(part, *looks.role, looks.space, data);
            BorrowedRole borrowed{*looks.role, looks.space, {}};
            state.classes.add_role(data, *looks.role, looks.space, borrowed.properties);
            if (!borrowed.properties.empty()) node.borrowed.push_back(std::move(borrowed));
        }
    }
}

/// A part that has been given children, or that isn't understood, is an entity like any other node.
bool join_parent(State& state, Node& node, const Lineage& lineage) {
    const std::optional<Role> role = node.appearance.role;
    SceneObject* whole =
        node.parent != nullptr ? state.objects.object(node.parent->entity) : nullptr;
    if (whole == nullptr || !role || !node.typed || node.has_children || !node.via.empty() ||
        node.parent->appearance.role == role || NodeClasses::has_role(whole->data, *role) ||
        !is_marked(*node.section, part_key, state.document.style))
        return false;
    read_role(state, node, lineage, whole->data);
    if (node.role_read) node.parent->parts.at(static_cast<std::size_t>(*role)) = &node;
    return node.role_read;
}

void read_name(State& state, Node& node, SceneObject& object) {
    // Ontic's note of the name is stale if the node has been renamed since.
    node.title = node.name;
    const std::optional<Variant> noted = metadata_of(*node.section, name_key, state.document.style);
    if (std::string title; noted && noted->items.size() >= 2 && noted->items[0].text == node.name &&
                           noted->items[1].to(title)) {
        node.named = !title.empty() || noted->items.size() > 2;
        node.title = std::move(title);
    }
    state.objects.engine().set_name(object, node.title);
    ObjectAccess::named(object.data) = node.named && node.title.empty();
}

Result<void> make_entity(State& state, Node& node, const Lineage& lineage) {
    SceneObject& object = state.objects.engine().create();
    const Result<Entity> entity = state.objects.enrol(object);
    if (!entity) return entity.error();
    node.entity = *entity;
    state.by_entity.emplace(*entity, &node);
    if (node.unique && !node.inherited) state.objects.engine().make_unique(object);
    read_name(state, node, object);

    const Style& style = state.document.style;
    const Space space = node.appearance.space;
    node.transform_in_metadata = space != Space::none &&
                                 lineage.metadata(space == Space::flat ? flat_key : solid_key) &&
                                 !sets_transform(lineage, space);
    if (!node.transform_in_metadata && !is_marked(*node.section, unplaced_key, style))
        node.transform_fault = read_transform(lineage, space, object.data);
    if (!node.transform_fault.empty()) state.with_unknown_transforms.push_back(&node);
    node.transform = transform_of(object.data, space);

    if (!node.typed && node.appearance.role && has_own_part(state, node, *node.appearance.role))
        node.appearance.role.reset();
    read_role(state, node, lineage, object.data);
    borrow_roles(state, node, lineage, object.data);
    return {};
}

/// Each family takes the places that it has in the file, in Godot's order.
void link_entities(State& state) {
    std::unordered_map<const Node*, const Node*> seats;
    for (const auto& [path, family] : state.families) {
        const std::vector<Node*> seated = seat_family(state, path);
        for (std::size_t i = 0; i != family.size(); ++i) {
            if (seated[i] != family[i]) seats.emplace(family[i], seated[i]);
        }
    }
    for (const Node& listed : state.nodes) {
        const auto seat = seats.find(&listed);
        const Node& node = seat != seats.end() ? *seat->second : listed;
        SceneObject* object = state.objects.object(node.entity);
        if (object != nullptr && node.parent != nullptr)
            state.objects.engine().set_parent(*object, state.objects.object(node.parent->entity),
                                              nullptr);
    }
}

/// Depth first, with each node's parts before its children, as an plan has them.
void list_in_order(State& state) {
    std::vector<const Node*>& order = state.first_order;
    if (!state.nodes.front().entity) order.push_back(&state.nodes.front());
    for (const SceneObject* object = state.objects.engine().first_root(); object != nullptr;
         object = SceneTree::next(*object)) {
        const Node* node = order.emplace_back(state.node_of(object->data.entity()));
        for (const Node* part : node->parts) {
            if (part != nullptr) order.push_back(part);
        }
    }
}

} // namespace

Result<void> read_nodes(State& state) {
    state.by_entity.reserve(state.nodes.size());
    for (Node& node : state.nodes) {
        const Lineage lineage = state.lineage(node.path);
        node.appearance = state.classes.appearance(lineage);
        node.class_known = lineage.fault.empty();
        state.has_orphans = state.has_orphans || node.orphan;
        state.has_noted_transforms =
            state.has_noted_transforms || lineage.metadata(flat_key) || lineage.metadata(solid_key);
        if (!node.via.empty()) {
            state.passed.insert(
                join_path(node.parent->path, node.via.substr(0, node.via.find('/'))));
            state.longest_via = std::max(state.longest_via, node.via.size());
        }
        if ((node.parent == nullptr && is_marked(*node.section, root_key, state.document.style)) ||
            join_parent(state, node, lineage))
            continue;
        if (Result<void> made = make_entity(state, node, lineage); !made) return made;
    }
    link_entities(state);
    list_in_order(state);
    return {};
}

} // namespace ontic::detail::tscn
