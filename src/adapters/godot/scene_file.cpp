#include "scene_file.hpp"

#include "paths.hpp"

#include <algorithm>

namespace ontic::detail::tscn {

namespace {

/// The property that holds this metadata, or null.
const Entry* metadata_entry(const Section& node, std::string_view key,
                            const Style& style) noexcept {
    if (style.format == 2) return node.properties.find("__meta__");
    constexpr std::string_view prefix = "metadata/";
    const Entry* last = nullptr;
    for (const Entry& entry : node.properties) {
        if (entry.key.size() == prefix.size() + key.size() && entry.key.ends_with(key) &&
            entry.key.starts_with(prefix))
            last = &entry;
    }
    return last;
}

} // namespace

std::string Node::parent_path() const {
    return path.substr(0, path.size() - std::min(path.size(), name.size() + 1));
}

std::string_view Node::via_under(const Node* above) const noexcept {
    return parent == above && !unmoored ? via : std::string_view{};
}

const Lineage::Layer* Lineage::layer_of(std::string_view key, std::size_t first) const noexcept {
    for (std::size_t i = first; i < layers.size(); ++i) {
        const Node* node = layers[i].node;
        if (node != nullptr && node->section->properties.find(key) != nullptr) return &layers[i];
    }
    return nullptr;
}

const Entry* Lineage::find(std::string_view key, std::size_t first) const noexcept {
    const Layer* layer = layer_of(key, first);
    return layer != nullptr ? layer->node->section->properties.find(key) : nullptr;
}

std::optional<Variant> Lineage::value(std::string_view key) const {
    const Entry* found = find(key);
    return found != nullptr ? std::optional{found->value()} : std::nullopt;
}

std::string Lineage::metadata_property(std::string_view key) const {
    return layers.front().file->document.style.format == 2 ? "__meta__"
                                                           : std::string{"metadata/"}.append(key);
}

std::optional<Variant> Lineage::metadata(std::string_view key, std::size_t first) const {
    const Style& style = layers.front().file->document.style;
    for (std::size_t i = first; i < layers.size(); ++i) {
        const Node* node = layers[i].node;
        if (node != nullptr && metadata_entry(*node->section, key, style) != nullptr)
            return metadata_of(*node->section, key, style);
    }
    return std::nullopt;
}

const Section* Lineage::resource(std::string_view key) const {
    const Layer* layer = layer_of(key);
    return layer != nullptr ? layer->file->resource(value(key)) : nullptr;
}

std::string Lineage::class_name() const {
    return fault.empty() ? layers.back().node->section->attributes.text("type").value_or("") : "";
}

SceneFile::SceneFile(Document parsed, std::string_view file_name)
    : document(std::move(parsed)), file(file_name) {
    for (const Section& section : document.sections) {
        if (section.tag == "ext_resource" || section.tag == "sub_resource")
            resources_[(section.tag[0] == 'e' ? 'E' : 'S') +
                       section.attributes.text("id").value_or("")] = &section;
    }
}

Result<void> SceneFile::list_nodes() {
    by_path.reserve(document.sections.size());
    for (const Section& section : document.sections) {
        if (section.tag != "node") continue;
        if (Result<void> added = add_node(section); !added) return added;
    }
    if (nodes.empty())
        return fault_at(file, document.sections.back().line, "the scene has no node");
    return {};
}

Result<void> SceneFile::add_node(const Section& section) {
    const auto fault = [&](const std::string& cause) {
        return fault_at(file, section.line, cause);
    };
    Node node;
    node.section = &section;
    node.name = section.attributes.text("name").value_or("");
    if (node.name.empty()) return fault("the node has no name");
    const bool instance = section.attributes.find("instance") != nullptr ||
                          section.attributes.find("instance_placeholder") != nullptr;
    node.typed = !instance && section.attributes.find("type") != nullptr;
    node.inherited = !node.typed && !instance;

    const std::optional<std::string> parent = section.attributes.text("parent");
    if (nodes.empty()) {
        if (parent) return fault("the first node is the root, and can't have a parent");
        if (node.inherited) return fault("the root " + node.name + " has no type");
    } else {
        if (!parent)
            return fault("the node " + node.name +
                         " has no parent, and only the first may be the root");
        if (node.name == "." || node.name == ".." || contains(node.name, "/"))
            return fault(node.name + " can't be a node's name");
        const std::optional<std::string> above = whole_path(*parent);
        if (!above) return fault("the parent " + *parent + " is no path from the root");
        if (static_cast<std::size_t>(std::ranges::count(*above, '/')) + 2 > deepest_node)
            return fault("nodes nest more than 1024 deep");
        Place place = locate(*above);
        node.orphan = !place.rest.empty() && place.node->host->typed;
        if (node.orphan) place = {&nodes.front(), *above};
        node.parent = place.node;
        node.parent->has_children = true;
        if (!place.rest.empty()) node.via = std::string{place.rest} + "/";
        node.path = join_path(*above, node.name);
        if (by_path.contains(node.path)) return fault("there are two nodes at " + node.path);
    }
    if (std::uint64_t index = 0;
        section.attributes.value("index").value_or(Variant{}).to(index) && index <= INT32_MAX)
        node.index = static_cast<std::size_t>(index);
    node.unique = section.properties.text("unique_name_in_owner") == "true";

    Node& added = nodes.emplace_back(std::move(node));
    added.host = added.inherited ? added.parent->host : &added;
    by_path.emplace(added.path, &added);
    if (added.parent == nullptr) return {};
    families[added.parent_path()].push_back(&added);
    if (added.unique && (!added.inherited || added.host->parent == nullptr))
        by_unique_name.emplace(added.name, &added);
    if (added.typed && added.via.empty() && is_marked(section, part_key, document.style))
        added.parent->marked_parts.push_back(&added);
    return {};
}

std::optional<std::string> SceneFile::whole_path(std::string_view written) const {
    if (!written.starts_with('%')) return follow_path("", written);
    const std::string_view first = written.substr(0, written.find('/'));
    const auto found = by_unique_name.find(first.substr(1));
    if (found == by_unique_name.end()) return std::nullopt;
    return follow_path(found->second->path, std::string{"./"}.append(path_below(first, written)));
}

Place SceneFile::locate(std::string_view path) const {
    // No listed node lies deeper, which bounds the search.
    std::size_t end = 0;
    for (std::size_t depth = 0; depth != deepest_node && end < path.size(); ++depth)
        end = std::min(path.find('/', end + 1), path.size());
    for (std::string_view known = path.substr(0, end);;) {
        if (const auto found = by_path.find(known); found != by_path.end())
            return {found->second, path_below(known, path)};
        const std::size_t slash = known.rfind('/');
        known = known.substr(0, slash != std::string_view::npos ? slash : 0);
    }
}

Lineage SceneFile::lineage(std::string_view path) const {
    Lineage found;
    for (const SceneFile* scene = this; scene != nullptr;) {
        const Place place = scene->locate(path);
        const Node* node = place.rest.empty() ? place.node : nullptr;
        const Node& host = *place.node->host;
        found.layers.push_back({scene, node, path});
        found.fault = host.unread;
        found.hides_metadata = host.hides_metadata;
        if (host.typed && &host != node) found.fault = undeclared;
        path = path_below(host.path, path);
        scene = host.base;
    }
    return found;
}

const Section* SceneFile::resource(const std::optional<Variant>& reference) const {
    if (!reference || !(reference->is_call("ExtResource") || reference->is_call("SubResource")) ||
        reference->items.size() != 1)
        return nullptr;
    const auto found = resources_.find(reference->text[0] + reference->items[0].text);
    return found != resources_.end() ? found->second : nullptr;
}

std::optional<Variant> metadata_of(const Section& node, std::string_view key, const Style& style) {
    const Entry* entry = metadata_entry(node, key, style);
    if (entry == nullptr) return std::nullopt;
    Variant value = entry->value();
    if (style.format != 2) return value;
    const Variant* found = value.find(key);
    return found != nullptr ? std::optional{*found} : std::nullopt;
}

bool is_marked(const Section& node, std::string_view key, const Style& style) {
    const std::optional<Variant> found = metadata_of(node, key, style);
    bool marked = false;
    return found && found->to(marked) && marked;
}

} // namespace ontic::detail::tscn
