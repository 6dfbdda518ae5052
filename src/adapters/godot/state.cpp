#include "state.hpp"

#include <algorithm>

namespace ontic::detail::tscn {

namespace {

std::vector<std::string_view> steps_of(std::string_view path) {
    std::vector<std::string_view> steps;
    while (!path.empty()) {
        const std::string_view step = path.substr(0, path.find('/'));
        if (!step.empty() && step != ".") steps.push_back(step);
        path.remove_prefix(std::min(path.size(), step.size() + 1));
    }
    return steps;
}

std::string joined(const std::vector<std::string_view>& steps) {
    std::string path;
    for (const std::string_view step : steps) path.append(path.empty() ? "" : "/").append(step);
    return path;
}

} // namespace

State::State(Document parsed, std::string_view file_name)
    : document(std::move(parsed)), file(file_name) {}

Node* State::node_of(Entity entity) const {
    const auto found = by_entity.find(entity);
    return found != by_entity.end() ? found->second : nullptr;
}

Place State::locate(std::string_view path) const {
    // No listed node lies deeper, which bounds the search.
    std::size_t end = 0;
    for (std::size_t depth = 0; depth != deepest_node && end < path.size(); ++depth)
        end = std::min(path.find('/', end + 1), path.size());
    for (std::string_view known = path.substr(0, end);;) {
        if (const auto found = by_path.find(known); found != by_path.end())
            return {found->second,
                    path.substr(std::min(path.size(), known.size() + (known.empty() ? 0 : 1)))};
        const std::size_t slash = known.rfind('/');
        known = known.substr(0, slash != std::string_view::npos ? slash : 0);
    }
}

const Codec& State::codec(const TypeInfo& type) const noexcept {
    return *static_cast<const Codec*>(codecs.find_type(type));
}

std::string key_of(const Codec& codec) {
    if (same_type(*codec.type, type_info_of<godot::Transform2D>)) return "ontic_transform_2d";
    if (same_type(*codec.type, type_info_of<godot::Transform3D>)) return "ontic_transform_3d";
    std::string key{codec.name};
    if (codec.is_kind_tag) return key.insert(0, 1, '<');
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    std::ranges::replace_if(
        key, [&](char c) { return !is_digit(c) && ((c | 0x20) < 'a' || (c | 0x20) > 'z'); }, '_');
    if (key.empty() || is_digit(key[0]) || key.starts_with("ontic_")) key.insert(0, "component_");
    return key;
}

std::optional<Variant> metadata_of(const Section& node, std::string_view key, const Style& style) {
    if (style.format != 2) return node.properties.value(std::string{"metadata/"}.append(key));
    const std::optional<Variant> all = node.properties.value("__meta__");
    const Variant* found = all ? all->find(key) : nullptr;
    return found != nullptr ? std::optional{*found} : std::nullopt;
}

std::optional<std::vector<std::string>> kinds_of(const Section& node, const Style& style) {
    const std::optional<Variant> listed = metadata_of(node, kinds_key, style);
    if (!listed) return std::nullopt;
    if (listed->sort == Variant::Sort::string) return std::vector{listed->text};
    std::vector<std::string> names;
    for (const Variant& item : listed->items) {
        if (item.sort == Variant::Sort::string) names.push_back(item.text);
    }
    return names;
}

std::string relative_path(std::string_view from, std::string_view to) {
    const std::vector<std::string_view> start = steps_of(from);
    const std::vector<std::string_view> end = steps_of(to);
    const auto [up, down] = std::ranges::mismatch(start, end);
    std::vector<std::string_view> steps(static_cast<std::size_t>(start.end() - up), "..");
    steps.insert(steps.end(), down, end.end());
    return steps.empty() ? "." : joined(steps);
}

std::optional<std::string> follow_path(std::string_view from, std::string_view relative) {
    if (relative.empty() || relative[0] == '/' || relative[0] == '%') return std::nullopt;
    std::vector<std::string_view> steps = steps_of(from);
    for (const std::string_view step : steps_of(relative)) {
        if (step != "..") {
            steps.push_back(step);
        } else if (steps.empty()) {
            return std::nullopt;
        } else {
            steps.pop_back();
        }
    }
    return joined(steps);
}

} // namespace ontic::detail::tscn
