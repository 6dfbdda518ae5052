#pragma once

#include <ontic/kind/detail/schema_types.hpp>
#include <ontic/schedule/scheduler.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ontic::detail::inspection {

/// What both the page and DOT draw. Its text is the game's, and not yet escaped.
struct Graph {
    struct Node {
        enum class Sort : std::uint8_t { field, computed, event, system, parallel, idle };

        Sort sort;
        std::string title;
        std::string detail;
        std::size_t column = 0;
    };

    struct Edge {
        enum class Sort : std::uint8_t { needs, input, event, order, conflict };

        Sort sort;
        std::size_t from;
        std::size_t to;
        std::string label;
    };

    /// A box round consecutive nodes.
    struct Group {
        std::string title;
        std::size_t first;
        std::size_t count;
    };

    std::string title;
    bool sequence = false; ///< The groups happen one after the other.
    std::vector<Node> nodes;
    std::vector<Edge> edges;
    std::vector<Group> groups;
};

Graph make_graph(std::string_view kind, std::span<const FieldDetails> fields);
Result<Graph> make_graph(Scheduler& scheduler);

std::string to_dot(const Graph& graph);

/// Adds to a list that is parted by commas.
inline void add_item(std::string& list, std::string_view item) {
    list.append(list.empty() || item.empty() ? "" : ", ").append(item);
}

} // namespace ontic::detail::inspection
