#include "state.hpp"

#include <algorithm>

namespace ontic::detail::tscn {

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
