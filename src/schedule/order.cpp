#include "order.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <ranges>
#include <utility>

namespace ontic::detail {

namespace {

using Systems = std::span<const std::unique_ptr<System>>;
using ByName = std::map<std::string_view, std::vector<std::size_t>>;

template <class Range>
std::string quoted(Range&& names, std::string_view between = ", ") {
    std::string text;
    for (const std::string_view name : names)
        text.append(text.empty() ? "" : between).append("'").append(name).append("'");
    return text.empty() ? "none" : text;
}

Result<ByName> index_names(Systems systems) {
    ByName names;
    for (std::size_t i = 0; i != systems.size(); ++i) {
        std::vector<std::size_t>& namesakes = names[systems[i]->name];
        if (!namesakes.empty() &&
            !(systems[i]->shares_name && systems[namesakes.front()]->shares_name)) {
            return Error::join(ErrorCode::invalid_argument,
                               {"two systems are called '", systems[i]->name, "'; rename one"});
        }
        namesakes.push_back(i);
    }
    return names;
}

Result<void> place(Systems systems, std::span<const std::string> phases, std::size_t i,
                   const ByName& names, Order& order) {
    const System& system = *systems[i];
    order.phase[i] =
        static_cast<std::size_t>(std::ranges::find(phases, system.phase) - phases.begin());
    if (order.phase[i] == phases.size()) {
        return in_system(system.name, Error::join(ErrorCode::invalid_argument,
                                                  {"there is no phase '", system.phase,
                                                   "'; the phases are ", quoted(phases)}));
    }
    for (const bool after : {true, false}) {
        for (const std::string& name : after ? system.after : system.before) {
            const auto others = names.find(name);
            if (others == names.end()) {
                return in_system(system.name,
                                 Error::join(ErrorCode::invalid_argument,
                                             {"it is to run ", after ? "after '" : "before '", name,
                                              "', and there is no such system; the systems are ",
                                              quoted(std::views::keys(names))}));
            }
            for (const std::size_t other : others->second)
                order.earlier[after ? i : other].push_back(after ? other : i);
        }
    }
    return {};
}

/// Each system that is still waiting waits for another such, so following them comes round.
Error describe_cycle(Systems systems, const Order& order, const std::vector<std::size_t>& waits) {
    const auto waiting = [&](std::size_t i) { return waits[i] != 0; };
    std::vector<std::size_t> path;
    std::vector<bool> seen(systems.size());
    std::size_t i =
        *std::ranges::find_if(std::views::iota(std::size_t{0}, systems.size()), waiting);
    for (; !seen[i]; i = *std::ranges::find_if(order.earlier[i], waiting)) {
        seen[i] = true;
        path.push_back(i);
    }
    path.erase(path.begin(), std::ranges::find(path, i));
    path.push_back(i);
    const auto name = [&](std::size_t member) -> std::string_view { return systems[member]->name; };
    return Error::join(ErrorCode::cycle, {"the systems' order has a cycle: ",
                                          quoted(std::views::transform(path, name), " after ")});
}

} // namespace

Result<Order> order_systems(Systems systems, std::span<const std::string> phases) {
    const Result<ByName> names = index_names(systems);
    if (!names) return names.error();
    Order order{{},
                std::vector<std::size_t>(systems.size()),
                std::vector<std::vector<std::size_t>>(systems.size())};
    for (std::size_t i = 0; i != systems.size(); ++i) {
        if (Result<void> placed = place(systems, phases, i, *names, order); !placed)
            return placed.error();
    }

    using Ticket = std::pair<std::size_t, std::size_t>; // phase, then system
    std::priority_queue<Ticket, std::vector<Ticket>, std::greater<>> ready;
    std::vector<std::size_t> waits(systems.size());
    std::vector<std::vector<std::size_t>> later(systems.size());
    for (std::size_t i = 0; i != systems.size(); ++i) {
        for (const std::size_t other : order.earlier[i]) {
            if (order.phase[other] > order.phase[i]) {
                return Error::join(ErrorCode::cycle,
                                   {"the systems' order has a cycle: '", systems[i]->name,
                                    "' after '", systems[other]->name, "', whose phase '",
                                    systems[other]->phase, "' is after '", systems[i]->phase, "'"});
            }
            later[other].push_back(i);
        }
        waits[i] = order.earlier[i].size();
        if (waits[i] == 0) ready.emplace(order.phase[i], i);
    }
    while (!ready.empty()) {
        order.sequence.push_back(ready.top().second);
        ready.pop();
        for (const std::size_t next : later[order.sequence.back()]) {
            if (--waits[next] == 0) ready.emplace(order.phase[next], next);
        }
    }
    if (order.sequence.size() != systems.size()) return describe_cycle(systems, order, waits);
    return order;
}

} // namespace ontic::detail
