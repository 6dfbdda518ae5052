#pragma once

#include <ontic/adapters/flecs/state.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/ops/hierarchy.hpp>

#include <algorithm>
#include <cstddef>
#include <span>

// The hierarchy, which is Flecs's ChildOf.

namespace ontic::detail {

/// Whether this id is how Flecs keeps the tree.
inline bool flecs_is_link(ecs_id_t id) noexcept {
    if (!ECS_IS_PAIR(id)) return id == EcsOrderedChildren || id == ecs_id(EcsParent);
    return ECS_PAIR_FIRST(id) == EcsChildOf || ECS_PAIR_FIRST(id) == EcsParentDepth;
}

/// It may be true of one that has had some.
inline bool flecs_may_have_children(const ecs_world_t* world, ecs_entity_t entity) noexcept {
    return ecs_id_in_use(ecs_get_world(world), ecs_childof(entity)) ||
           ecs_owns_id(world, entity, EcsOrderedChildren);
}

template <class F>
void flecs_for_each_child(const ecs_world_t* world, ecs_entity_t parent, F&& visit) {
    if (parent == EcsWildcard || parent == EcsAny) return; // Flecs would match every child
    ecs_iter_t it = ecs_children(world, parent);
    while (ecs_children_next(&it)) {
        for (const ecs_entity_t child : std::span{it.entities, static_cast<std::size_t>(it.count)})
            visit(child);
    }
}

ONTIC_COLD inline Error flecs_too_deep() noexcept {
    return {ErrorCode::out_of_capacity, "the tree would be deeper than FLECS_DAG_DEPTH_MAX"};
}

struct FlecsReparenting {
    ecs_entity_t child;
    ecs_entity_t parent; ///< 0 for none.
    std::size_t position;

    /// While Flecs defers, the tree may yet change. So the check waits in its queue too, as an
    /// event.
    Result<void> run(ecs_world_t* world) const {
        if (!ecs_is_deferred(world)) return apply(world);
        FlecsState* state = FlecsState::of(world);
        if (state == nullptr || state->reparent_event == 0) {
            if (flecs_is_threaded(world)) return flecs_threaded();
            listen(world, *state);
        }
        const ecs_type_t ids = {&state->holder, 1};
        ecs_event_desc_t event = {};
        event.event = state->reparent_event;
        event.ids = &ids;
        event.entity = state->holder;
        event.const_param = this;
        ecs_enqueue(world, &event);
        return {};
    }

private:
    static void listen(ecs_world_t* stage, FlecsState& state) {
        const FlecsImmediate now{stage};
        state.reparent_event = flecs::world{now.world}.id<FlecsReparenting>();
        ecs_observer_desc_t observer = {};
        observer.query.terms[0].id = state.holder;
        observer.events[0] = state.reparent_event;
        observer.ctx = &state;
        observer.callback = [](ecs_iter_t* it) {
            const FlecsReparenting& change = *static_cast<const FlecsReparenting*>(it->param);
            const FlecsImmediate at_once{it->world};
            const Result<void> done = catch_all([&] { return change.apply(at_once.world); });
            if (done) return;
            auto* held = static_cast<FlecsState*>(it->ctx);
            ContextAccess::skipped(held->context)
                .add(FlecsState::entity_of(held, it->world, change.child),
                     explain(set_parent_action, done.error()));
        };
        ecs_observer_init(now.world, &observer);
    }

    /// The levels below an entity. Flecs's limit on depth bounds the recursion.
    static int height(const ecs_world_t* world, ecs_entity_t entity) {
        int most = 0;
        if (flecs_may_have_children(world, entity))
            flecs_for_each_child(world, entity, [&](ecs_entity_t below) {
                most = (std::max)(most, 1 + height(world, below));
            });
        return most;
    }

    /// Finds what Flecs would abort on.
    Result<void> check(const ecs_world_t* world) const {
        if (!ecs_is_alive(world, child) || (parent != 0 && !ecs_is_alive(world, parent)))
            return Error{ErrorCode::dead_entity, "the child or the parent was deleted first"};
        int depth = height(world, child);
        for (ecs_entity_t up = parent; up != 0; up = ecs_get_parent(world, up), ++depth) {
            if (up == child) return Error{ErrorCode::cycle, "the entity would be its own ancestor"};
        }
        if (depth >= FLECS_DAG_DEPTH_MAX) return flecs_too_deep();
        const char* name = ecs_get_name(world, child);
        const ecs_entity_t namesake = name != nullptr ? ecs_lookup_child(world, parent, name) : 0;
        if (namesake != 0 && namesake != child)
            return Error::join(ErrorCode::invalid_argument,
                               {"Flecs has an entity named ", name, " there already"});
        return {};
    }

    Result<void> apply(ecs_world_t* world) const {
        if (Result<void> possible = check(world); !possible) return possible;
        if (parent != 0) keep_order(world);
        if (const ecs_entity_t before = ecs_get_parent(world, child); before != parent) {
            const FlecsDeferred one_step{world};
            if (ecs_owns_id(world, child, ecs_id(EcsParent))) // the other way to have one
                ecs_remove_id(world, child, ecs_id(EcsParent));
            if (parent == 0) {
                ecs_remove_id(world, child, ecs_childof(before));
            } else {
                ecs_add_id(world, child, ecs_childof(parent));
            }
        }
        if (parent != 0 && position != Tree::at_end && ecs_is_alive(world, parent)) reorder(world);
        return {};
    }

    void keep_order(ecs_world_t* world) const {
        if (ecs_owns_id(world, parent, EcsOrderedChildren)) return;
        if (flecs_components_get(ecs_get_world(world), ecs_childof(parent)) != nullptr) {
            // Given the trait, Flecs 4.1.6 stops keeping the list of a parent that has had
            // children. It starts the list properly for a child of the other sort.
            const ecs_entity_t passing = ecs_new(world);
            const EcsParent link = {parent};
            ecs_set_id(world, passing, ecs_id(EcsParent), sizeof link, &link);
            ecs_delete(world, passing);
        }
        ecs_add_id(world, parent, EcsOrderedChildren);
    }

    void reorder(ecs_world_t* world) const {
        const ecs_entities_t listed = ecs_get_ordered_children(world, parent);
        // Sound: Flecs's own array isn't const, and `ecs_set_child_order` provides for being given
        // it.
        auto* const first = const_cast<ecs_entity_t*>(listed.ids);
        const std::span order{first, static_cast<std::size_t>(listed.count)};
        const auto found =
            std::ranges::find(order.rbegin(), order.rend(), child); // a new one is last
        if (found == order.rend()) return;                          // an observer has taken it away
        ecs_entity_t* const from = &*found;
        ecs_entity_t* const to = first + (std::min)(position, order.size() - 1);
        if (to < from) {
            std::copy_backward(to, from, from + 1);
        } else {
            std::copy(from + 1, to + 1, from);
        }
        *to = child;
        ecs_set_child_order(world, parent, first, listed.count);
    }
};

} // namespace ontic::detail
