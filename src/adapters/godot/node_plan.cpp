#include "node_plan.hpp"

#include "order.hpp"
#include "paths.hpp"

#include <algorithm>

namespace ontic::detail::tscn {

namespace {

const Node* part_of(const Node* whole, Role role) {
    return whole != nullptr ? whole->parts.at(static_cast<std::size_t>(role)) : nullptr;
}

bool is_borrowed(const Node* whole, Role role) {
    return whole != nullptr && std::ranges::count(whole->borrowed, role, &BorrowedRole::role) != 0;
}

bool is_entity(const Planned& node) noexcept { return node.object != nullptr && !node.is_part; }

/// Whether it is where it was, under the same name.
bool keeps_name(const Planned& node) noexcept {
    const Node* source = node.source;
    if (source == nullptr || (is_entity(node) && node.object->name != source->title)) return false;
    if (node.parent == nullptr) return source->parent == nullptr;
    return source->parent != nullptr && source->parent == node.parent->source &&
           source->via == node.via;
}

Space wanted_space(const ObjectData& data) noexcept {
    if (NodeClasses::has_transform(data, Space::solid)) return Space::solid;
    if (NodeClasses::has_transform(data, Space::flat)) return Space::flat;
    return Space::none;
}

/// For a role on a node that has no transform to go by.
Space space_for(Role role, const ObjectData& data, const Planned* parent) noexcept {
    if (parent != nullptr && parent->space != Space::none) return parent->space;
    if (NodeClasses::has_role(data, Role::mesh)) return Space::solid;
    return role == Role::audio ? Space::none : Space::flat;
}

} // namespace

std::string as_node_name(std::string name) {
    const bool is_text = Variant::string(name).sort == Variant::Sort::string;
    std::ranges::replace_if(
        name,
        [&](char c) {
            return c == '\0' || contains(not_in_names, {&c, 1}) ||
                   (!is_text && static_cast<unsigned char>(c) >= 0x80);
        },
        '_');
    return name;
}

std::string Planned::parent_path() const {
    std::vector<const Planned*> line;
    for (const Planned* up = parent; up != nullptr && up->parent != nullptr; up = up->parent)
        line.push_back(up);
    std::string path;
    std::ranges::reverse(line);
    for (const Planned* down : line) path.append(down->via).append(down->name) += '/';
    path += via;
    if (!path.empty()) path.pop_back();
    return path;
}

std::string Planned::path() const {
    if (parent == nullptr) return {};
    const std::string above = parent_path();
    return above.empty() ? name : above + "/" + name;
}

NodePlan::NodePlan(State& state) : state_(state) {
    const Node* first = state.nodes.empty() ? nullptr : &state.nodes.front();
    if (first != nullptr) {
        for (const Lineage::Layer& layer : state.lineage("").layers) {
            for (const auto& [name, node] : layer.file->by_unique_name) {
                const SceneObject* object = state.objects.object(node->entity);
                const bool own = layer.file == &state;
                if (!own || !node->entity || (object != nullptr && object->name == node->title))
                    unique_names_.emplace(name, own ? node : nullptr);
            }
        }
    }
    SceneObject* top = state.top();
    Planned& root = top != nullptr ? add(*top, nullptr) : nodes.emplace_back();
    if (top == nullptr && first != nullptr && !first->entity) root.source = first;
    if (top == nullptr && root.source == nullptr) root.class_name = "Node";
    choose_names({&root});

    std::vector<Planned*> children;
    for (std::vector<Planned*> waiting = {&root}; !waiting.empty();) {
        const Planned& next = *waiting.back();
        waiting.pop_back();
        order.push_back(&next);
        if (next.source != nullptr) by_source_.emplace(next.source, &next);
        if (next.is_part) continue;
        children.clear();
        add_children(next, children);
        choose_names(children);
        waiting.insert(waiting.end(), children.rbegin(), children.rend());
    }
}

const Planned* NodePlan::find(const Node* source) const {
    const auto found = by_source_.find(source);
    return found != by_source_.end() ? found->second : nullptr;
}

const Planned* NodePlan::find(Entity entity) const {
    const auto found = by_entity_.find(entity);
    return found != by_entity_.end() ? found->second : nullptr;
}

Planned& NodePlan::add(SceneObject& object, const Planned* parent) {
    Planned& node =
        nodes.emplace_back(Planned{&object, state_.node_of(object.data.entity()), parent});
    if (parent != nullptr && node.source != nullptr)
        node.via = node.source->via_under(parent->source);
    if (parent != nullptr)
        node.depth =
            parent->depth + 1 + static_cast<std::size_t>(std::ranges::count(node.via, '/'));
    by_entity_.emplace(object.data.entity(), &node);
    choose_class(node);
    return node;
}

void NodePlan::choose_class(Planned& node) const {
    const ObjectData& data = node.object->data;
    const Appearance before =
        node.source != nullptr ? node.source->appearance : Appearance{Space::none, {}, true};
    const Space wanted = before.spaceless ? Space::none : wanted_space(data);
    const bool keeps_role = before.role && NodeClasses::has_role(data, *before.role);
    const bool loses_role = before.role && !keeps_role && node.source->role_read;
    const bool foreign = node.source != nullptr && !node.source->typed;
    if (foreign || (!before.plain && !keeps_role && !loses_role)) { // the class stays
        node.role = before.role;
        node.space =
            before.space != Space::none || node.source->class_known ? before.space : wanted;
        return;
    }
    node.role = keeps_role ? before.role : std::nullopt;
    for (const Role role : roles) {
        if (!node.role && NodeClasses::has_role(data, role) &&
            part_of(node.source, role) == nullptr)
            node.role = role;
    }
    const bool stays = NodeClasses::has_transform(data, before.space) || wanted == Space::none;
    node.space = stays ? before.space : wanted;
    if (node.space == Space::none && node.role && !keeps_role)
        node.space = space_for(*node.role, data, node.parent);
    node.class_name = state_.classes.class_name(data, node.role, node.space);
}

void NodePlan::add_children(const Planned& parent, std::vector<Planned*>& children) {
    if (SceneObject* object = parent.object) {
        for (const Role role : roles) {
            if (role == parent.role || !NodeClasses::has_role(object->data, role) ||
                is_borrowed(parent.source, role))
                continue;
            Planned& part = nodes.emplace_back(
                Planned{object, part_of(parent.source, role), &parent, true, parent.depth + 1});
            const bool stays =
                part.source != nullptr && parent.space == parent.source->appearance.space;
            part.role = role;
            part.space =
                stays ? part.source->appearance.space : space_for(role, object->data, &parent);
            part.class_name = state_.classes.class_name(object->data, role, part.space);
            children.push_back(&part);
        }
        for (SceneObject* child = object->first_child(); child != nullptr;
             child = child->next_sibling())
            children.push_back(&add(*child, &parent));
    }
    if (parent.parent != nullptr) return;
    for (SceneObject* other = state_.objects.engine().first_root(); other != nullptr;
         other = other->next_sibling()) {
        if (other != parent.object) children.push_back(&add(*other, &parent));
    }
}

/// Those that keep their names come first, and then those whose entity's name is free.
void NodePlan::choose_names(const std::vector<Planned*>& siblings) {
    std::unordered_set<std::string> taken;
    std::unordered_set<std::string_view> vias; // of those that need a name
    for (Planned* node : siblings) {
        if (!node->via.empty()) taken.emplace(node->via.substr(0, node->via.find('/')));
        if (keeps_name(*node)) {
            node->name = node->source->name;
            taken.insert(std::string{node->via} + node->name);
        } else if (node->parent != nullptr && node->parent->source != nullptr) {
            vias.insert(node->via);
        }
    }
    for (const std::string_view via : vias) {
        const std::string path =
            join_path(siblings.front()->parent->source->path, via.substr(0, via.size() - 1));
        if (const auto inherited = inherited_children(state_, path)) {
            for (const std::string_view name : *inherited)
                taken.insert(std::string{via}.append(name));
        }
    }
    for (Planned* node : siblings) {
        if (!node->name.empty() || !is_entity(*node)) continue;
        const std::string& wanted = node->object->name;
        if (!wanted.empty() && as_node_name(wanted) == wanted) claim(*node, wanted, taken);
    }
    std::unordered_map<std::string, std::size_t> numbers;
    for (Planned* node : siblings) {
        if (!node->name.empty()) continue;
        const std::string base = as_node_name(base_name(*node));
        for (std::string name = base; !claim(*node, name, taken);)
            name = base + std::to_string(++numbers[base] + 1);
    }
}

/// A unique node can't share its name with any other that is unique.
bool NodePlan::claim(Planned& node, std::string name, std::unordered_set<std::string>& taken) {
    const bool unique = node.parent != nullptr && node.source != nullptr && node.source->unique;
    if (const auto holder = unique_names_.find(name);
        (unique && holder != unique_names_.end() && holder->second != node.source) ||
        !taken.insert(std::string{node.via} + name).second)
        return false;
    if (unique) unique_names_.emplace(name, node.source);
    node.name = std::move(name);
    return true;
}

std::string NodePlan::base_name(const Planned& node) const {
    if (node.is_part) return std::string{node.class_name};
    if (node.object == nullptr) return "Scene";
    if (!node.object->name.empty()) return node.object->name;
    std::string_view base = "Node";
    for (const ObjectAccess::Value& value : ObjectAccess::values(node.object->data)) {
        const auto* codec = static_cast<const Codec*>(state_.codecs.find_type(*value.type));
        if (codec != nullptr && codec->is_kind_tag && !codec->name.empty()) base = codec->name;
    }
    return std::string{base};
}

} // namespace ontic::detail::tscn
