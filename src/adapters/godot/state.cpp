#include "state.hpp"

#include "node_plan.hpp"

#include <algorithm>

namespace ontic::detail::tscn {

namespace {

/// The tree stands for the parent of its unique objects.
std::uint64_t namesake_key(const void* parent, std::string_view name) noexcept {
    return std::uint64_t{reinterpret_cast<std::uintptr_t>(parent)} * 0x9e3779b97f4a7c15U ^
           std::hash<std::string_view>{}(name);
}

/// Whether a save might have to change its characters.
bool is_odd(std::string_view name) noexcept {
    return std::ranges::any_of(name, [](char c) {
        return c == '\0' || static_cast<unsigned char>(c) >= 0x80 ||
               contains(not_in_names, {&c, 1});
    });
}

} // namespace

SceneObject& Objects::create() {
    ++version;
    return SceneTree::create();
}

void Objects::destroy(SceneObject& object) noexcept {
    ++version;
    for (const SceneObject* gone = &object; gone != nullptr;) {
        leave(*gone);
        if (unique_.erase(gone) != 0) --unique_without_names;
        const SceneObject* after = gone->first_child();
        for (; after == nullptr && gone != &object; gone = gone->parent())
            after = gone->next_sibling();
        gone = after;
    }
    SceneTree::destroy(object);
}

void Objects::set_parent(SceneObject& child, SceneObject* above, SceneObject* before) {
    ++version;
    enter(child, above, child.name);
    leave(child);
    SceneTree::set_parent(child, above, before);
}

void Objects::set_name(SceneObject& object, std::string text) {
    ++version;
    enter(object, object.parent(), text);
    leave(object);
    object.name = std::move(text);
}

Objects::Namesakes Objects::children_named(const SceneObject* above,
                                           std::string_view text) const noexcept {
    const auto found = namesakes_.find(namesake_key(above, text));
    return found != namesakes_.end() ? found->second : Namesakes{};
}

void Objects::make_unique(const SceneObject& object) {
    unique_.insert(&object);
    ++unique_without_names;
}

Objects::Namesakes Objects::unique_named(std::string_view text) const noexcept {
    const auto found = namesakes_.find(namesake_key(this, text));
    return found != namesakes_.end() ? found->second : Namesakes{};
}

void Objects::enter(const SceneObject& object, const SceneObject* above, std::string_view text) {
    if (text.empty()) return;
    const bool unique = unique_.contains(&object);
    // Neither is changed until both exist.
    for (Namesakes* namesakes : {&namesakes_[namesake_key(above, text)],
                                 unique ? &namesakes_[namesake_key(this, text)] : nullptr}) {
        if (namesakes == nullptr) continue;
        ++namesakes->count;
        namesakes->addresses ^= reinterpret_cast<std::uintptr_t>(&object);
    }
    ++with_names;
    if (unique) --unique_without_names;
    if (is_odd(text)) ++with_odd_names;
}

void Objects::leave(const SceneObject& object) noexcept {
    if (object.name.empty()) return;
    const auto take_from = [&](const void* above) {
        const auto found = namesakes_.find(namesake_key(above, object.name));
        found->second.addresses ^= reinterpret_cast<std::uintptr_t>(&object);
        if (--found->second.count == 0) namesakes_.erase(found);
    };
    take_from(object.parent());
    if (unique_.contains(&object)) {
        take_from(this);
        ++unique_without_names;
    }
    --with_names;
    if (is_odd(object.name)) --with_odd_names;
}

Node* State::node_of(Entity entity) const {
    const auto found = by_entity.find(entity);
    return found != by_entity.end() ? found->second : nullptr;
}

const Codec& State::codec(const TypeInfo& type) const noexcept {
    return *static_cast<const Codec*>(codecs.find_type(type));
}

SceneObject* State::top() const {
    SceneObject* object = nodes.empty() ? nullptr : objects.object(nodes.front().entity);
    while (object != nullptr && object->parent() != nullptr) object = object->parent();
    return object;
}

std::string key_of(const Codec& codec) {
    if (same_type(*codec.type, type_info_of<godot::Transform2D>)) return std::string{flat_key};
    if (same_type(*codec.type, type_info_of<godot::Transform3D>)) return std::string{solid_key};
    std::string key{codec.name};
    if (codec.is_kind_tag) return key.insert(0, 1, '<');
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    std::ranges::replace_if(
        key, [&](char c) { return !is_digit(c) && ((c | 0x20) < 'a' || (c | 0x20) > 'z'); }, '_');
    if (key.empty() || is_digit(key[0]) || key.starts_with("ontic_")) key.insert(0, "component_");
    return key;
}

Space space_of(const TypeInfo& type) noexcept {
    if (same_type(type, type_info_of<godot::Transform2D>)) return Space::flat;
    return same_type(type, type_info_of<godot::Transform3D>) ? Space::solid : Space::none;
}

Error unknown_transform(const State& state, const Node& node) {
    return fault_at(state.file, node.section->line,
                    "the transform of the node " + node.name +
                        " is unknown: " + node.transform_fault +
                        "; set a whole Transform2D or Transform3D to replace it");
}

} // namespace ontic::detail::tscn
