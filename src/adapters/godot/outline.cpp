#include "outline.hpp"

#include <algorithm>
#include <unordered_set>

namespace ontic::detail::tscn {

namespace {

/// Godot forbids these characters in a node's name.
std::string as_node_name(std::string name) {
    const bool is_text = Variant::string(name).sort == Variant::Sort::string;
    std::ranges::replace_if(
        name,
        [&](char c) {
            return c == '\0' || contains(".:@/\"%", {&c, 1}) ||
                   (!is_text && static_cast<unsigned char>(c) >= 0x80);
        },
        '_');
    return name;
}

const Node* part_of(const Node* whole, Role role) {
    return whole != nullptr ? whole->parts.at(static_cast<std::size_t>(role)) : nullptr;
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

Outline::Outline(State& state) : state_(state) {
    const Node* first = state.nodes.empty() ? nullptr : &state.nodes.front();
    SceneObject* top = first != nullptr ? state.objects.object(first->entity) : nullptr;
    while (top != nullptr && top->parent() != nullptr) top = top->parent();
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

const Planned* Outline::find(const Node* source) const {
    const auto found = by_source_.find(source);
    return found != by_source_.end() ? found->second : nullptr;
}

const Planned* Outline::find(Entity entity) const {
    const auto found = by_entity_.find(entity);
    return found != by_entity_.end() ? found->second : nullptr;
}

Planned& Outline::add(SceneObject& object, const Planned* parent) {
    Planned& node =
        nodes.emplace_back(Planned{&object, state_.node_of(object.data.entity()), parent});
    if (parent != nullptr && node.source != nullptr && node.source->parent == parent->source)
        node.via = node.source->via;
    if (parent != nullptr)
        node.depth =
            parent->depth + 1 + static_cast<std::size_t>(std::ranges::count(node.via, '/'));
    by_entity_.emplace(object.data.entity(), &node);
    choose_class(node);
    return node;
}

void Outline::choose_class(Planned& node) const {
    const ObjectData& data = node.object->data;
    const Appearance before =
        node.source != nullptr ? node.source->appearance : Appearance{Space::none, {}, true};
    const bool keeps_role = before.role && NodeClasses::has_role(data, *before.role);
    const bool loses_role = before.role && !keeps_role && node.source->role_read;
    if (!before.plain && !keeps_role && !loses_role) { // the class is not Ontic's to choose
        node.role = before.role;
        node.space =
            before.space != Space::none || node.source->typed ? before.space : wanted_space(data);
        return;
    }
    node.role = keeps_role ? before.role : std::nullopt;
    for (const Role role : roles) {
        if (!node.role && NodeClasses::has_role(data, role) &&
            part_of(node.source, role) == nullptr)
            node.role = role;
    }
    const bool stays =
        NodeClasses::has_transform(data, before.space) || wanted_space(data) == Space::none;
    node.space = stays ? before.space : wanted_space(data);
    if (node.space == Space::none && node.role && !keeps_role)
        node.space = space_for(*node.role, data, node.parent);
    node.class_name = state_.classes.class_name(data, node.role, node.space);
}

void Outline::add_children(const Planned& parent, std::vector<Planned*>& children) {
    if (SceneObject* object = parent.object) {
        for (const Role role : roles) {
            if (role == parent.role || !NodeClasses::has_role(object->data, role)) continue;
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

/// Those that are where they were, under the same name, come first.
void Outline::choose_names(const std::vector<Planned*>& siblings) const {
    std::unordered_set<std::string> taken;
    const auto is_entity = [](const Planned& node) {
        return node.object != nullptr && !node.is_part;
    };
    for (Planned* node : siblings) {
        const Node* source = node->source;
        if (source == nullptr || (is_entity(*node) && node->object->name != source->title))
            continue;
        if (node->parent != nullptr
                ? source->parent == nullptr || source->parent != node->parent->source
                : source->parent != nullptr)
            continue;
        node->name = source->name;
        taken.insert(std::string{node->via} + node->name);
        if (!node->via.empty()) taken.emplace(node->via.substr(0, node->via.find('/')));
    }
    std::unordered_map<std::string, std::size_t> numbers;
    for (Planned* node : siblings) {
        if (!node->name.empty()) continue;
        std::string base{node->is_part             ? node->class_name
                         : node->object == nullptr ? "Scene"
                                                   : "Node"};
        if (is_entity(*node) && !node->object->name.empty()) {
            base = node->object->name;
        } else if (is_entity(*node)) {
            for (const ObjectAccess::Value& value : ObjectAccess::values(node->object->data)) {
                const auto* codec = static_cast<const Codec*>(state_.codecs.find_type(*value.type));
                if (codec != nullptr && codec->is_kind_tag && !codec->name.empty())
                    base = codec->name;
            }
        }
        node->name = base = as_node_name(std::move(base));
        while (!taken.insert(std::string{node->via} + node->name).second)
            node->name = base + std::to_string(++numbers[base] + 1);
    }
}

} // namespace ontic::detail::tscn
