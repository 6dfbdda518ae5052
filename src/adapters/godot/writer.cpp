#include "node_writer.hpp"

#include <algorithm>
#include <iterator>

// Puts the file together again: its resources, the new ones, the nodes, and what refers to those.

namespace ontic::detail::tscn {

namespace {

/// For a connection or an editable instance. False if one of its nodes is gone.
bool follow_nodes(const State& state, const Outline& outline, Section& section) {
    if (section.tag != "connection" && section.tag != "editable") return true;
    for (const std::string_view key : {"from", "to", "path"}) {
        const std::optional<std::string> before =
            follow_path("", section.attributes.text(key).value_or(""));
        if (!before) continue;
        const std::optional<std::string> now = moved_path(state, outline, *before);
        if (!now) return false;
        if (now != before)
            state.document.style.set_attribute(section, key,
                                               {Variant::Sort::string, now->empty() ? "." : *now});
    }
    return true;
}

bool is_node(const Section& section) noexcept { return section.tag == "node"; }

void insert_before(std::vector<Section>& sections, std::vector<Section>& added,
                   bool (*first_after)(const Section&)) {
    sections.insert(std::ranges::find_if(sections, first_after),
                    std::make_move_iterator(added.begin()), std::make_move_iterator(added.end()));
}

} // namespace

Result<std::string> write_scene(State& state) {
    const Outline outline{state};
    NewResources resources{state.document};
    std::vector<const Planned*> order = outline.order;
    // A file need not list its nodes depth first. It keeps its order unless the tree has changed.
    const bool same_tree =
        std::ranges::equal(order, state.first_order, [](const Planned* node, const Node* before) {
            return node->source == before &&
                   before->parent == (node->parent != nullptr ? node->parent->source : nullptr);
        });
    if (same_tree)
        std::ranges::sort(order, {}, [](const Planned* node) { return node->source->section; });
    std::vector<Section> nodes;
    for (const Planned* node : order) {
        Result<Section> section = write_node(state, outline, *node, resources);
        if (!section) return section.error();
        nodes.push_back(std::move(*section));
    }

    Document result{{}, state.document.ending, state.document.style};
    std::vector<Section>& sections = result.sections;
    auto next = nodes.begin();
    for (const Section& section : state.document.sections) {
        if (!is_node(section)) {
            if (!follow_nodes(state, outline, sections.emplace_back(section))) sections.pop_back();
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

    const std::size_t added = resources.externals.size() + resources.internals.size();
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
