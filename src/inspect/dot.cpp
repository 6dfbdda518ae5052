#include "graph.hpp"
#include "io/document/wording.hpp"

#include <ontic/inspect/dot.hpp>

namespace ontic::detail::inspection {

namespace {

using io::joined;

// By the sorts of nodes, and of edges.
constexpr std::string_view node_styles[] = {R"(fillcolor="#e3edfb")",
                                            R"(fillcolor="#ece3fb")",
                                            R"(fillcolor="#fdf0d5", shape=ellipse)",
                                            R"(fillcolor="#f1f2f4")",
                                            R"(fillcolor="#dff3e6")",
                                            R"(style="rounded,dashed", fontcolor="#6b7280")"};
constexpr std::string_view edge_styles[] = {
    R"(color="#3b73c9")", R"(color="#8458cf")", R"(color="#c98a12", style=dashed)",
    R"(color="#3b73c9")", R"(color="#cf4a4a", style=dashed)"};

/// In a label, Graphviz gives a meaning to backslashes and to HTML's entities. It also refuses a
/// very long string.
std::string escaped(std::string_view text) {
    constexpr std::size_t longest = 500;
    std::string out;
    for (const char c : printable(text.substr(0, longest))) {
        if (c == '"' || c == '\\') out += '\\';
        out += c;
        if (c == '&') out += "amp;";
    }
    return out += text.size() > longest ? "..." : "";
}

std::string id_of(std::size_t node) { return joined({"n", std::to_string(node)}); }

} // namespace

std::string to_dot(const Graph& graph) {
    std::string out = joined({"digraph {\n  rankdir=", graph.sequence ? "TB" : "LR", R"(
  fontname="Helvetica"
  node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=11]
  edge [fontname="Helvetica", fontsize=9]
)"});
    for (std::size_t i = 0; i != graph.nodes.size(); ++i) {
        const Graph::Node& node = graph.nodes[i];
        out += joined({"  ", id_of(i), " [label=\"", escaped(node.title),
                       node.detail.empty() ? "" : "\\n", escaped(node.detail), "\", ",
                       node_styles[static_cast<unsigned>(node.sort)], "]\n"});
    }
    for (const Graph::Group& group : graph.groups) {
        out += joined({"  subgraph cluster_", std::to_string(group.first), " { label=\"",
                       escaped(group.title), R"("; fontsize=10; style=rounded; color="#9ca3af";)"});
        for (std::size_t i = 0; i != group.count; ++i) out += joined({" ", id_of(group.first + i)});
        out += " }\n";
        if (graph.sequence && group.first != 0)
            out += joined(
                {"  ", id_of(group.first - 1), " -> ", id_of(group.first), " [style=invis]\n"});
    }
    for (const Graph::Edge& edge : graph.edges) {
        out += joined({"  ", id_of(edge.from), " -> ", id_of(edge.to), " [label=\"",
                       escaped(edge.label), "\", ", edge_styles[static_cast<unsigned>(edge.sort)],
                       "]\n"});
    }
    return out += "}\n";
}

std::string to_dot(std::string_view kind, std::span<const FieldDetails> fields) {
    return to_dot(make_graph(kind, fields));
}

Result<std::string> to_dot(Scheduler& scheduler) {
    return make_graph(scheduler).transform([](const Graph& graph) { return to_dot(graph); });
}

} // namespace ontic::detail::inspection
