#include "graph.hpp"

#include <algorithm>

// Events that come in are in column 0, and a field is one column beyond all that it depends on.

namespace ontic::detail::inspection {

namespace {

using NodeSort = Graph::Node::Sort;
using EdgeSort = Graph::Edge::Sort;

Graph::Node node_of(const FieldDetails& field) {
    constexpr std::string_view strategies[] = {"", "optional", "lazy", "computed"};
    const FieldSpec& spec = *field.spec;
    std::string detail{spec.component != spec.name ? spec.component : ""};
    add_item(detail, strategies[static_cast<unsigned>(spec.strategy)]);
    add_item(detail, field.share ? "share" : "");
    add_item(detail, field.state_machine ? "state machine" : "");
    add_item(detail, spec.category);
    return {spec.strategy == Strategy::computed ? NodeSort::computed : NodeSort::field,
            std::string{spec.name}, std::move(detail), 1};
}

void add_dependencies(Graph& graph, std::span<const FieldDetails> fields) {
    const auto identifier = [](const FieldDetails& field) { return field.spec->identifier; };
    for (std::size_t i = 0; i != fields.size(); ++i) {
        for (const std::string_view name : fields[i].spec->dependencies) {
            const auto other = static_cast<std::size_t>(
                std::ranges::find(fields, name, identifier) - fields.begin());
            const bool input = std::ranges::count(fields[i].inputs, name) != 0;
            graph.edges.push_back({input ? EdgeSort::input : EdgeSort::needs, other, i,
                                   input ? "input of" : "needed by"});
        }
    }
    // A kind has no cycle, so no chain is longer than its fields.
    for (std::size_t round = 0; round != fields.size(); ++round) {
        for (const Graph::Edge& edge : graph.edges) {
            std::size_t& column = graph.nodes[edge.to].column;
            column = std::max(column, graph.nodes[edge.from].column + 1);
        }
    }
}

std::size_t event_node(Graph& graph, std::string_view name, std::size_t column) {
    for (std::size_t i = 0; i != graph.nodes.size(); ++i) {
        if (graph.nodes[i].column == column && graph.nodes[i].title == name) return i;
    }
    graph.nodes.push_back({NodeSort::event, std::string{name}, "event", column});
    return graph.nodes.size() - 1;
}

void add_events(Graph& graph, std::span<const FieldDetails> fields) {
    std::size_t beyond = 0;
    for (const Graph::Node& node : graph.nodes) beyond = std::max(beyond, node.column + 1);
    for (std::size_t i = 0; i != fields.size(); ++i) {
        for (const std::string_view event : fields[i].events)
            graph.edges.push_back({EdgeSort::event, event_node(graph, event, 0), i, "handled by"});
        if (fields[i].state_machine)
            graph.edges.push_back(
                {EdgeSort::event, i, event_node(graph, "StateChanged", beyond), "sends"});
    }
}

} // namespace

Graph make_graph(std::string_view kind, std::span<const FieldDetails> fields) {
    Graph graph;
    graph.title = kind;
    for (const FieldDetails& field : fields) graph.nodes.push_back(node_of(field));
    if (!fields.empty()) graph.groups.push_back({graph.title, 0, fields.size()});
    add_dependencies(graph, fields);
    add_events(graph, fields);
    return graph;
}

} // namespace ontic::detail::inspection
