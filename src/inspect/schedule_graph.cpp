#include "graph.hpp"
#include "schedule/plan.hpp"

#include <algorithm>

// The nodes are the systems in their order. Most systems conflict with many others, so a conflict
// is drawn only if no chain of arrows already leads from the one system to the other.

namespace ontic::detail::inspection {

namespace {

using NodeSort = Graph::Node::Sort;
using EdgeSort = Graph::Edge::Sort;

void add_once(std::vector<std::string_view>& names, std::string_view name) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
}

std::string listed(const std::vector<std::string_view>& names) {
    std::string text;
    for (const std::string_view name : names) add_item(text, name);
    return text;
}

Graph::Node node_of(const System& system, bool idle) {
    std::vector<std::string_view> written;
    for (const Access& access : system.accesses) {
        if (access.mode != Access::Mode::read) add_once(written, access.label);
    }
    std::string detail = idle ? "did not run" : "";
    add_item(detail, system.exclusive ? "has the whole backend" : "");
    if (!written.empty()) add_item(detail, listed(written).insert(0, "writes "));
    return {idle              ? NodeSort::idle
            : system.parallel ? NodeSort::parallel
                              : NodeSort::system,
            system.name, std::move(detail)};
}

/// The types that they conflict over.
std::string conflicts(const System& a, const System& b) {
    if (a.exclusive || b.exclusive) return "the backend";
    std::vector<std::string_view> names;
    for (const Access& one : a.accesses) {
        for (const Access& other : b.accesses) {
            if (conflict_between(one, other) != Conflict::none) add_once(names, one.label);
        }
    }
    return listed(names);
}

void add_edges(Graph& graph, const std::vector<const System*>& systems) {
    std::vector<std::vector<bool>> follows(systems.size(), std::vector<bool>(systems.size()));
    for (std::size_t later = 0; later != systems.size(); ++later) {
        for (std::size_t earlier = later; earlier-- != 0;) {
            const System& a = *systems[earlier];
            const System& b = *systems[later];
            const bool ordered = std::ranges::count(b.after, a.name) != 0 ||
                                 std::ranges::count(a.before, b.name) != 0;
            const std::string types = follows[later][earlier] ? "" : conflicts(a, b);
            if (ordered) graph.edges.push_back({EdgeSort::order, earlier, later, "before"});
            if (!types.empty()) graph.edges.push_back({EdgeSort::conflict, earlier, later, types});
            if (!ordered && types.empty()) continue;
            follows[later][earlier] = true;
            for (std::size_t i = 0; i != earlier; ++i)
                follows[later][i] = follows[later][i] || follows[earlier][i];
        }
    }
}

} // namespace

Result<Graph> make_graph(Scheduler& scheduler) {
    const Result<Scheduler::Plan> plan = scheduler.plan();
    if (!plan) return plan.error();
    Graph graph;
    graph.title = "schedule";
    graph.sequence = true;
    std::vector<const System*> systems;
    for (const Stage& stage : *plan->stages) {
        // What is planned as one stage may have had to run in several turns.
        std::uint64_t turn = 0;
        std::size_t ran = 0;
        for (const Stage::Member& member : stage.members) {
            const System& system = *member.system;
            const bool idle = system.turn < plan->first_turn;
            if (&member == stage.members.data() || (!idle && ran != 0 && system.turn != turn)) {
                graph.groups.push_back({system.phase, systems.size(), 0});
                ran = 0;
            }
            if (!idle) turn = system.turn;
            if (!idle && ++ran == 2)
                graph.groups.back().title +=
                    plan->first_turn != 0 ? ": ran together" : ": together";
            ++graph.groups.back().count;
            graph.nodes.push_back(node_of(system, idle));
            systems.push_back(&system);
        }
    }
    add_edges(graph, systems);
    return graph;
}

} // namespace ontic::detail::inspection
