#include "order.hpp"

#include "paths.hpp"

#include <ontic/core/detail/ranked_list.hpp>

#include <algorithm>
#include <map>

namespace ontic::detail::tscn {

namespace {

/// Adds a file's own nodes to the names of the children that are there already.
void add_family(std::vector<std::string_view>& names, const std::vector<Node*>& family) {
    RankedList ranks;
    for (std::size_t i = 0; i != names.size(); ++i) ranks.insert(i, i);
    for (const Node* node : family) {
        if (node->inherited) continue;
        ranks.insert(std::min(node->index, names.size()), names.size());
        names.emplace_back(node->name);
    }
    std::vector<std::string_view> ordered;
    ordered.reserve(names.size());
    for (RankedList::Index slot = ranks.first(); slot != RankedList::none;
         slot = ranks.slots[slot].next)
        ordered.push_back(names[static_cast<std::size_t>(ranks.slots[slot].value)]);
    names = std::move(ordered);
}

/// Where the other scene is unknown, each `index` is taken as the editor writes it: as the place
/// that the node ends up in.
std::vector<Node*> seat_by_index(std::vector<Node*> family) {
    std::ranges::sort(family, {}, [](const Node* node) {
        return std::pair{node->inherited && node->index == no_index ? 0 : node->index,
                         node->section};
    });
    std::size_t own = 0;
    std::size_t gap = 0;
    for (Node* node : family) {
        if (node->index != no_index) gap = std::max(gap, node->index - std::min(node->index, own));
        if (node->index == no_index && !node->inherited) gap = no_index;
        node->gap = gap;
        ++(node->inherited ? gap : own);
    }
    return family;
}

const Node* source_in_place(const Planned& node) noexcept {
    const Node* source = node.source;
    return source != nullptr && source->parent != nullptr &&
                   source->parent == node.parent->source && source->via == node.via
               ? source
               : nullptr;
}

bool is_as_listed(const State& state, const std::vector<const Planned*>& siblings) {
    const Node* first = source_in_place(*siblings.front());
    return first != nullptr &&
           std::ranges::equal(siblings, state.families.at(first->parent_path()), {},
                              [](const Planned* node) {
                                  const Node* source = source_in_place(*node);
                                  return source != nullptr && !source->moved ? source : nullptr;
                              });
}

/// A node that has stayed keeps its place among the `inherited` children, which may not be
/// entities. So does any other if it can, and else it goes just before the next that has stayed.
void index_siblings(const std::vector<const Planned*>& siblings, std::size_t inherited,
                    std::unordered_map<const Planned*, std::size_t>& indices) {
    std::vector<std::size_t> latest(siblings.size() + 1, inherited);
    for (std::size_t i = siblings.size(); i-- != 0;) {
        const Node* source = source_in_place(*siblings[i]);
        const bool stayed = source != nullptr && !source->moved && !siblings[i]->is_part;
        latest[i] = stayed ? std::min(source->gap, latest[i + 1]) : latest[i + 1];
    }
    std::size_t own = 0;
    std::size_t earliest = 0;
    for (std::size_t i = 0; i != siblings.size(); ++i) {
        const Node* source = source_in_place(*siblings[i]);
        const bool fits = source != nullptr && source->gap >= earliest && source->gap <= latest[i];
        const std::size_t gap = fits ? source->gap : latest[i];
        const bool overrides = source != nullptr && source->inherited;
        const bool had_one = source != nullptr && source->index != no_index;
        const bool needed = gap != no_index && (had_one || (!overrides && gap != inherited));
        indices.emplace(siblings[i], needed ? gap + own : no_index);
        earliest = overrides && gap != inherited ? gap + 1 : gap;
        if (!overrides) ++own;
    }
}

} // namespace

std::optional<std::vector<std::string_view>> inherited_children(const SceneFile& scene,
                                                                std::string_view path) {
    const Lineage parent = scene.lineage(path);
    if (!parent.fault.empty()) return std::nullopt;
    std::vector<std::string_view> names;
    for (std::size_t i = parent.layers.size(); --i != 0;) {
        const Lineage::Layer& layer = parent.layers[i];
        const auto family = layer.file->families.find(std::string{layer.path});
        if (family != layer.file->families.end()) add_family(names, family->second);
    }
    return names;
}

std::vector<Node*> seat_family(const SceneFile& scene, const std::string& path) {
    const std::vector<Node*>& family = scene.families.at(path);
    std::optional<std::vector<std::string_view>> names = inherited_children(scene, path);
    if (!names) return seat_by_index(family);
    if (names->empty() &&
        std::ranges::all_of(family, [](const Node* node) { return node->index == no_index; }))
        return family;

    const std::size_t inherited = names->size();
    add_family(*names, family);
    std::unordered_map<std::string_view, Node*> waiting;
    for (Node* node : family) waiting.emplace(node->name, node);
    std::vector<Node*> seated;
    std::size_t gap = 0;
    for (const std::string_view name : *names) {
        const auto found = waiting.find(name);
        // One of this file's may have the name of an inherited one.
        const bool own = found != waiting.end() && found->second->name.data() == name.data();
        if (own || (found != waiting.end() && found->second->inherited)) {
            seated.emplace_back(found->second)->gap = gap;
            waiting.erase(found);
        }
        if (!own) ++gap;
    }
    for (Node* node : family) { // overrides of nodes that have vanished
        if (waiting.contains(node->name)) seated.emplace_back(node)->gap = inherited;
    }
    return seated;
}

std::unordered_map<const Planned*, std::size_t> plan_indices(const State& state,
                                                             const NodePlan& node_plan) {
    std::unordered_map<const Planned*, std::map<std::string_view, std::vector<const Planned*>>> all;
    std::unordered_map<const Planned*, std::size_t> indices;
    for (const Planned* node : node_plan.order) {
        if (node->parent != nullptr) {
            all[node->parent][node->via].push_back(node);
        } else if (node->source != nullptr && node->source->parent != nullptr) {
            indices.emplace(node, no_index);
        }
    }
    for (const Planned* parent : node_plan.order) {
        const auto families = all.find(parent);
        if (families == all.end()) continue;
        for (const auto& [via, siblings] : families->second) {
            if (is_as_listed(state, siblings)) continue;
            std::size_t inherited = 0;
            if (parent->source != nullptr) {
                const auto names = inherited_children(
                    state, join_path(parent->source->path, via.substr(0, via.size() - 1)));
                inherited = names ? names->size() : no_index;
            }
            index_siblings(siblings, inherited, indices);
        }
    }
    return indices;
}

} // namespace ontic::detail::tscn
