#include "plan.hpp"

#include "order.hpp"

#include <algorithm>
#include <utility>

namespace ontic::detail {

namespace {

/// More gain nothing from sharing blocks, and each newcomer is compared with all.
constexpr std::size_t largest_stage = 64;

bool runs_beside_others(const System& system) noexcept {
    return system.parallel && !system.exclusive;
}
bool can_split(const System& system) noexcept {
    return runs_beside_others(system) && system.splits && !system.ordered_rows &&
           rows_are_independent(system.accesses);
}
bool can_share_blocks(const System& system) noexcept {
    return can_split(system) && system.shares_blocks;
}

class Planner {
public:
    Planner(std::span<const std::unique_ptr<System>> systems, Order order)
        : systems_(systems), order_(std::move(order)), turn_(systems.size()),
          cleared_(systems.size()) {
        for (std::size_t turn = 0; turn != systems.size(); ++turn)
            turn_[order_.sequence[turn]] = turn;
    }

    std::vector<Stage> plan() && {
        std::size_t phase_start = 0;
        for (std::size_t turn = 0; turn != systems_.size(); ++turn) {
            const std::size_t i = order_.sequence[turn];
            std::vector<System*> due = settle(order_.earlier[i]);
            if (stages_.empty() || !due.empty() || !joins(i))
                stages_.push_back({std::move(due), {}});
            add(i);
            if (turn + 1 != systems_.size() &&
                order_.phase[order_.sequence[turn + 1]] == order_.phase[i])
                continue;
            const auto first = order_.sequence.begin();
            stages_.push_back(
                {settle({first + static_cast<std::ptrdiff_t>(std::exchange(phase_start, turn + 1)),
                         first + static_cast<std::ptrdiff_t>(turn + 1)}),
                 {}});
        }
        if (stages_.empty()) stages_.emplace_back();
        return std::move(stages_);
    }

private:
    /// The senders among these and all that they are ordered after, unless already settled, in
    /// order.
    std::vector<System*> settle(std::vector<std::size_t> open) {
        std::vector<std::size_t> turns;
        while (!open.empty()) {
            const std::size_t i = open.back();
            open.pop_back();
            if (cleared_[i]) continue;
            cleared_[i] = true;
            if (systems_[i]->sends) turns.push_back(turn_[i]);
            open.insert(open.end(), order_.earlier[i].begin(), order_.earlier[i].end());
        }
        std::ranges::sort(turns);
        std::vector<System*> senders(turns.size());
        std::ranges::transform(turns, senders.begin(), [&](std::size_t turn) {
            return systems_[order_.sequence[turn]].get();
        });
        return senders;
    }

    [[nodiscard]] Conflict conflict(std::size_t i, const System& member) const {
        const System& system = *systems_[i];
        const bool ordered = std::ranges::any_of(
            order_.earlier[i], [&](std::size_t other) { return systems_[other].get() == &member; });
        Conflict worst = std::max(conflict_between(system.accesses, member.accesses),
                                  ordered ? Conflict::own_rows : Conflict::none);
        // Conditions are tested before the stage.
        for (const auto& condition : system.conditions) {
            if (!condition->has_parameters() ||
                conflict_between(condition->accesses, member.accesses) != Conflict::none)
                worst = Conflict::anywhere;
        }
        return worst == Conflict::own_rows &&
                       !(can_share_blocks(system) && can_share_blocks(member))
                   ? Conflict::anywhere
                   : worst;
    }

    [[nodiscard]] bool joins(std::size_t i) const {
        const std::vector<Stage::Member>& members = stages_.back().members;
        return runs_beside_others(*systems_[i]) && !members.empty() &&
               members.size() != largest_stage &&
               std::ranges::all_of(members, [&](const Stage::Member& member) {
                   return runs_beside_others(*member.system) &&
                          conflict(i, *member.system) != Conflict::anywhere;
               });
    }

    void add(std::size_t i) {
        std::vector<Stage::Member>& members = stages_.back().members;
        const std::size_t group = members.size();
        for (const Stage::Member& member : members) {
            if (conflict(i, *member.system) == Conflict::none) continue;
            const std::size_t merged = member.group;
            for (Stage::Member& other : members)
                other.group = other.group == merged ? group : other.group;
        }
        members.push_back({systems_[i].get(), group, can_split(*systems_[i])});
    }

    std::span<const std::unique_ptr<System>> systems_;
    Order order_;
    std::vector<std::size_t> turn_;
    std::vector<bool> cleared_;
    std::vector<Stage> stages_;
};

} // namespace

Result<std::vector<Stage>> make_plan(std::span<const std::unique_ptr<System>> systems,
                                     std::span<const std::string> phases) {
    Result<Order> order = order_systems(systems, phases);
    if (!order) return order.error();
    return Planner{systems, *std::move(order)}.plan();
}

} // namespace ontic::detail
