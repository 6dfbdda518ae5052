#include "change.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/core/detail/mix.hpp>

// What a ChangeQueue has in store for each entity, and the sets that are shown.
//
// `mix` is a bijection, so an entity's mixed bits are both its hash and its key.

namespace ontic::detail {

namespace {

bool is_pending(const Change* change) noexcept {
    return change != nullptr && change->type != nullptr;
}

ComponentPlan* search_plans(ComponentPlan* plan, const TypeInfo* component) noexcept {
    for (; plan != nullptr; plan = plan->next) {
        if (plan->component == component || (plan->component != nullptr && component != nullptr &&
                                             same_type(*plan->component, *component)))
            break;
    }
    return plan;
}

/// Drops a set, but leaves it pending, so that its plan stays in force.
void withdraw(Change& set) noexcept {
    const ChangeType& type = *std::exchange(set.type, &no_change);
    destroy_value(type, set.value);
}

} // namespace

void ChangeQueue::update_index() {
    indexes_ = true;
    for (Change* change = last_indexed_ != nullptr ? last_indexed_->next : first_;
         change != nullptr; last_indexed_ = std::exchange(change, change->next)) {
        if (change->type == nullptr || !change->entity) continue;
        const ChangeType& type = *change->type;
        ComponentPlan* const first = plans_of(change->entity);
        ComponentPlan* plan = search_plans(first, type.component);
        if (plan == nullptr) {
            plan = ::new (allocate(sizeof(ComponentPlan), alignof(ComponentPlan)))
                ComponentPlan{type.component, nullptr};
            if (first != nullptr) {
                plan->next = std::exchange(first->next, plan);
            } else {
                plans_.insert(mix(change->entity.bits()), nullptr, plan);
            }
        }
        plan->last = change;
        plan->present = type.effect != Effect::erases;
        if (type.effect == Effect::sets || type.effect == Effect::spawns) {
            plan->setter = change;
            plan->shown = false; // `replace` says otherwise, unless the entity has lost the other
        }
    }
}

void ChangeQueue::clear_index() noexcept {
    if (last_indexed_ != nullptr) {
        for (const Change* change = first_; change != nullptr; change = change->next) {
            if (HashTable::Entry* entry = plans_.find(mix(change->entity.bits())))
                plans_.erase(*entry);
        }
    }
    last_indexed_ = nullptr;
    indexes_ = shows_ = false;
}

bool ChangeQueue::index() noexcept {
    if (indexes_ && last_indexed_ == last_) return true;
    return catch_bad_alloc([this] { update_index(); }).has_value();
}

ComponentPlan* ChangeQueue::plans_of(Entity entity) const noexcept {
    const HashTable::Entry* entry = plans_.find(mix(entity.bits()));
    return entry != nullptr ? static_cast<ComponentPlan*>(entry->value) : nullptr;
}

ComponentPlan* ChangeQueue::find_plan(Entity entity, const TypeInfo* component) const noexcept {
    ComponentPlan* found = search_plans(plans_of(entity), component);
    return found != nullptr && is_pending(found->last) ? found : nullptr;
}

const ComponentPlan* ChangeQueue::plan(Entity entity, const TypeInfo& component) const noexcept {
    return may_change(component) ? find_plan(entity, &component) : nullptr;
}

bool ChangeQueue::has_changes(Entity entity) noexcept {
    if (empty()) return false;
    if (!index()) return true;
    const ComponentPlan* plan = plans_of(entity);
    while (plan != nullptr && !is_pending(plan->last)) plan = plan->next;
    return plan != nullptr;
}

bool ChangeQueue::has_changes(Entity entity, const TypeInfo& component) noexcept {
    return may_change(component) && (!index() || find_plan(entity, &component) != nullptr);
}

bool ChangeQueue::awaits_spawn(Entity entity) const noexcept {
    const ComponentPlan* plan = find_plan(entity, nullptr);
    return plan != nullptr && is_pending(plan->setter);
}

void ChangeQueue::cancel(Entity entity) noexcept {
    const ComponentPlan* spawn = index() ? find_plan(entity, nullptr) : nullptr;
    for (Change* change = spawn != nullptr && spawn->setter != nullptr ? spawn->setter : first_;
         change != nullptr && has_changes(entity); change = change->next) {
        if (change->entity == entity) drop(*change);
    }
}

Result<void> ChangeQueue::replace(const ChangeType& type, Entity entity, void* value) {
    if (type.trade == nullptr) return push(type, entity, value);
    if (!index()) return explain(type.action, out_of_memory());
    const ComponentPlan* const earlier = find_plan(entity, type.component);
    const bool was_present = earlier == nullptr || earlier->present;
    Change* const was_shown = earlier != nullptr && earlier->shown ? earlier->setter : nullptr;
    if (Result<void> queued = push(type, entity, value); !queued) return queued;

    ComponentPlan& plan = *find_plan(entity, type.component);
    Change& set = *plan.setter;
    Guard refused{[&] {
        plan.setter = was_shown;
        plan.shown = was_shown != nullptr;
        plan.present = was_present;
        withdraw(set);
    }};
    if (Result<void> traded = type.trade(backend, entity, set.value); !traded) return traded;
    refused.dismiss();
    // The earlier set gets its own value back, and hands on the one that the entity began with.
    if (was_shown != nullptr) std::swap(was_shown->value, set.value);
    plan.shown = shows_ = true;
    return {};
}

void ChangeQueue::unshow(const Change& next) noexcept {
    if (next.type == nullptr || next.type->component == nullptr) return;
    ComponentPlan* plan = find_plan(next.entity, next.type->component);
    if (plan == nullptr || !std::exchange(plan->shown, false)) return;
    Change& set = *plan->setter;
    if (catch_all([&] { return set.type->trade(backend, set.entity, set.value); })) return;
    // The engine's own code has taken the component since, and the set has only its old value.
    withdraw(set);
}

} // namespace ontic::detail
