#include "node_writer.hpp"
#include "order.hpp"

#include <algorithm>
#include <iterator>

// Puts the file together again: its resources, the new ones, the nodes, and what refers to those.

namespace ontic::detail::tscn {

namespace {

/// A vanished parent's path may have come to name a node again.
Result<void> check_paths_differ(const NodePlan& node_plan) {
    std::unordered_set<std::string> paths;
    for (const Planned* node : node_plan.order) {
        if (!paths.insert(node->path()).second)
            return Error::join(ErrorCode::unsupported,
                               {"two nodes would be saved at ", node->path(),
                                "; give a place to the one whose parent has vanished"});
    }
    return {};
}

void write_index(Section& section, std::size_t index, const Style& style) {
    if (index == no_index) return section.attributes.remove("index");
    if (section.attributes.text("index") != std::to_string(index))
        style.set_attribute(section, "index", Variant::string(std::to_string(index)));
}

bool is_node(const Section& section) noexcept { return section.tag == "node"; }

void insert_before(std::vector<Section>& sections, std::vector<Section>& added,
                   bool (*first_after)(const Section&)) {
    sections.insert(std::ranges::find_if(sections, first_after),
                    std::make_move_iterator(added.begin()), std::make_move_iterator(added.end()));
}

} // namespace

Result<std::string> write_scene(State& state, const std::filesystem::path& destination) {
    const NodePlan node_plan{state};
    if (Result<void> differ = state.has_orphans ? check_paths_differ(node_plan) : Result<void>{};
        !differ)
        return differ.error();
    NewResources resources{state.document};
    Relinker relinker{state, node_plan, resources};
    std::vector<const Planned*> order = node_plan.order;
    // A file need not list its nodes depth first. It keeps its order unless the tree has changed.
    const bool same_tree =
        std::ranges::equal(order, state.first_order, [](const Planned* node, const Node* before) {
            return node->source == before && before->via == node->via &&
                   before->parent == (node->parent != nullptr ? node->parent->source : nullptr);
        });
    if (same_tree)
        std::ranges::sort(order, {}, [](const Planned* node) { return node->source->section; });
    std::unordered_map<const Planned*, std::size_t> indices;
    if (!same_tree) indices = plan_indices(state, node_plan);
    std::vector<Section> nodes;
    for (const Planned* node : order) {
        Result<Section> section = write_node(state, node_plan, *node, resources, relinker);
        if (!section) return section.error();
        if (const auto index = indices.find(node); index != indices.end())
            write_index(*section, index->second, state.document.style);
        nodes.push_back(std::move(*section));
    }

    Document result{{}, state.document.ending, state.document.style};
    std::vector<Section>& sections = result.sections;
    auto next = nodes.begin();
    for (const Section& section : state.document.sections) {
        if (const std::vector<Section>* versions = relinker.versions_of(section)) {
            sections.insert(sections.end(), versions->begin(), versions->end());
        } else if (!is_node(section)) {
            if (!relinker.follow_section(sections.emplace_back(section))) sections.pop_back();
        } else if (same_tree) {
            sections.push_back(std::move(*next++));
        } else if (&section == state.nodes.back().section) { // all that they may refer to is above
            while (next != nodes.end()) sections.push_back(std::move(*next++));
        }
    }
    while (next != nodes.end()) sections.push_back(std::move(*next++));
    insert_before(sections, resources.internals, &is_node);
    insert_before(sections, resources.externals, [](const Section& section) {
        return is_node(section) || section.tag == "sub_resource";
    });
    for (Section& section : sections) {
        if (section.tag != "ext_resource") continue;
        const std::string name = section.attributes.text("path").value_or("res://");
        if (std::string now = state.project.respell(name, destination); now != name)
            result.style.set_attribute(section, "path", {Variant::Sort::string, std::move(now)});
    }

    const std::size_t added =
        resources.externals.size() + resources.internals.size() + relinker.copies;
    const std::optional<Variant> steps = sections.front().attributes.value("load_steps");
    if (std::uint64_t count = 0; added != 0 && steps && steps->to(count))
        result.style.set_attribute(sections.front(), "load_steps",
                                   Variant::integer(std::uint64_t{count + added}));
    std::string text = result.text();
    if (text.size() > largest_file)
        return Error{ErrorCode::out_of_capacity, "the scene would be larger than 256 MiB"};
    return text;
}

} // namespace ontic::detail::tscn
