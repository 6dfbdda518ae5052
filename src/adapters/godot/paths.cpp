#include "paths.hpp"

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

std::optional<UniqueNode> owned_by(const SceneFile& scene, std::string_view owner,
                                   std::string_view name) {
    for (const Lineage::Layer& layer : scene.lineage(owner).layers) {
        const auto found = layer.file->by_unique_name.find(name);
        if (layer.path.empty() && found != layer.file->by_unique_name.end())
            return UniqueNode{join_path(owner, found->second->path), std::string{owner},
                              layer.file != &scene};
    }
    return std::nullopt;
}

/// The root of the instance whose scene declares the node.
std::string_view owner_of(const SceneFile& scene, std::string_view path) {
    std::string_view owner;
    for (const Lineage::Layer& layer : scene.lineage(path).layers) {
        const Node& host = *layer.file->locate(layer.path).node->host;
        if (host.typed || host.path == layer.path) break;
        const std::size_t below = path_below(host.path, layer.path).size();
        owner = path.substr(0, path.size() - std::min(path.size(), below + 1));
    }
    return owner;
}

/// The most steps that a NodePath of the section may go up.
std::size_t climb_of(const Section& section) {
    constexpr std::string_view call = "NodePath";
    std::size_t most = 0;
    for (const Entry& entry : section.properties) {
        std::string_view rest = entry.text;
        for (std::size_t at = 0; (at = rest.find(call)) != std::string_view::npos;) {
            rest.remove_prefix(std::min(rest.find('"', at), rest.size() - 1) + 1);
            const std::vector<std::string_view> steps = steps_of(rest.substr(0, rest.find('"')));
            const auto up = static_cast<std::size_t>(std::ranges::count(steps, ".."));
            most = std::max(most, rest.starts_with('/') ? deepest_node : up);
        }
    }
    return most;
}

std::size_t climb_of_resources(const SceneFile& file) {
    std::size_t most = 0;
    for (const Section& section : file.document.sections) {
        if (section.tag != "node") most = std::max(most, climb_of(section));
    }
    return most;
}

} // namespace

std::size_t depth_of(std::string_view path) noexcept {
    return path.empty() ? 0 : static_cast<std::size_t>(std::ranges::count(path, '/')) + 1;
}

void list_outward_nodes(SceneFile& scene) {
    std::size_t in_resources = climb_of_resources(scene);
    for (const auto& [section, file] : scene.linked)
        in_resources = std::max(in_resources, climb_of_resources(*file));
    for (const Node& node : scene.nodes) {
        std::size_t climb = climb_of(*node.section);
        // A resource's paths start where one of the node's leads, or else at most at its parent.
        if (std::ranges::any_of(node.section->properties, [](const Entry& entry) {
                return contains(entry.text, "Resource");
            }))
            climb = std::max<std::size_t>(climb, 1) + in_resources;
        if (node.base != nullptr) climb = std::max(climb, node.base->reach);
        if (const std::size_t depth = depth_of(node.path); climb > depth) {
            scene.outward.emplace_back(&node, climb - depth);
            scene.reach = std::max(scene.reach, climb - depth);
        }
    }
}

std::string join_path(std::string_view first, std::string_view second) {
    return std::string{first}.append(first.empty() || second.empty() ? "" : "/").append(second);
}

std::string_view path_below(std::string_view above, std::string_view path) noexcept {
    return path.substr(std::min(path.size(), above.size() + (above.empty() ? 0 : 1)));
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

std::optional<UniqueNode> find_unique(const SceneFile& scene, std::string_view from,
                                      std::string_view name) {
    std::optional<UniqueNode> found = owned_by(scene, from, name);
    return found ? found : owned_by(scene, owner_of(scene, from), name);
}

std::optional<Route> trace(const SceneFile& scene, std::string_view from, std::string_view path) {
    Route route;
    route.target = from;
    route.property = path.substr(std::min(path.find(':'), path.size()));
    path.remove_suffix(route.property.size());
    if (path.empty()) return std::nullopt;
    std::vector<std::string_view> steps = steps_of(path);
    if (path[0] == '/') {
        if (steps.size() < 2 || steps[0] != "root" || steps[1] != scene.nodes.front().name)
            return std::nullopt;
        steps.erase(steps.begin(), steps.begin() + 2);
        route.target.clear();
        route.absolute = true;
        route.plain = false;
    }
    if (steps.size() > 2 * deepest_node) return std::nullopt;
    bool descended = false;
    for (const std::string_view& step : steps) {
        std::optional<UniqueNode> unique;
        if (step[0] == '%') unique = find_unique(scene, route.target, step.substr(1));
        if (step == ".." ? route.target.empty() : step[0] == '%' && !unique) {
            route.beyond = path.substr(static_cast<std::size_t>(step.data() - path.data()));
            route.plain = false;
            break;
        }
        if (unique) {
            route.target = unique->path;
            route.unique = std::move(unique);
            route.starts_unique = &step == steps.data() && !route.absolute;
            route.plain = false;
        } else if (step == "..") {
            const std::size_t slash = route.target.rfind('/');
            route.target.resize(slash != std::string::npos ? slash : 0);
            route.plain = route.plain && !descended;
        } else {
            route.target = join_path(route.target, step);
            descended = true;
        }
        route.stops.push_back(route.target);
    }
    return route;
}

} // namespace ontic::detail::tscn
