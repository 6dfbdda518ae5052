#pragma once

#include <ontic/core/detail/guard.hpp>
#include <ontic/ops/detail/tree.hpp>
#include <ontic/ops/operations.hpp>

#include <cstddef>
#include <optional>
#include <vector>

// Parents and children, on every backend. `remove_from` destroys an entity's descendants with it.

namespace ontic {

namespace detail {

inline constexpr Action set_parent_action = {"set_parent"};

ONTIC_COLD Error own_ancestor(Entity child, Entity parent) noexcept;

template <class B>
constexpr bool check_hierarchy() noexcept {
    static_assert(holds_hierarchy<B>, "ontic: this backend can't hold a hierarchy; let its "
                                      "adapter's `supports` accept Ontic's own components");
    return holds_hierarchy<B>;
}

/// For a backend that stores Parent and Children.
template <class B>
Result<void> link(B& backend, Entity child, Entity parent, std::size_t position) {
    const IdOf<B> above = Ids<B>::to_id(parent);
    const bool first = !Raw<B>::template has<Children>(backend, above);
    const Tree tree{backend};
    std::optional<Parent> before;
    std::optional<Parent> after;
    Guard undo{[&] {
        if (first) Raw<B>::template erase<Children>(backend, above);
    }};
    const Guard tidy{[&] { tree.forget(before, after); }};
    Result<void> done = catch_bad_alloc([&]() -> Result<void> {
        if (first) {
            if constexpr (requires { Raw<B>::A::watch_departures(backend); })
                Raw<B>::A::watch_departures(backend);
            if (auto made = Raw<B>::template set<Children>(backend, above, {}); !made) return made;
        }
        std::optional<std::uint64_t> untold;
        if constexpr (UnlistsChildren<B>) untold = Raw<B>::A::untold_departures(backend);
        after = tree.enlist(parent, child, position, untold);
        before = tree.link_of(child);
        return Raw<B>::template set<Parent>(backend, Ids<B>::to_id(child), Parent{*after});
    });
    if (done) undo.dismiss();
    return done;
}

template <class B>
Result<void> set_parent_now(B& backend, Handle<B> child, Handle<B> parent, std::size_t position) {
    const Entity below = child.entity(backend);
    const Entity above = parent.entity(backend);
    if (!exists(backend, child)) return dead_entity(set_parent_action, below);
    if (!above) return explained(set_parent_action, detail::orphan(backend, child.id()));
    if (!exists(backend, parent)) return dead_entity(set_parent_action, above);
    const Tree tree{backend};
    if (tree.contains(below, above)) return own_ancestor(below, above);
    if (position == Tree::at_end && tree.parent_of(below) == above) return {};

    // Observers' changes wait until both ends agree.
    const typename Deferral<B>::Scope running{backend};
    if constexpr (Raw<B>::own_tree) {
        return explained(set_parent_action,
                         Raw<B>::set_parent(backend, child.id(), parent.id(), position));
    } else {
        return explained(set_parent_action, detail::link(backend, below, above, position));
    }
}

struct QueuedParent {
    ChangeQueue* queue;
    Entity parent;
    std::size_t position;
};

template <class B>
Result<void> apply_set_parent(void* backend, Entity child, void* value) {
    const auto [queue, parent, position] = *static_cast<QueuedParent*>(value);
    for (const Entity end : {child, parent}) {
        if (Result<void> living = queue->check_not_condemned(end); !living)
            return explain(set_parent_action, living.error());
    }
    return set_parent_now<B>(*static_cast<B*>(backend), Ids<B>::to_id(child), parent, position);
}

} // namespace detail

/// Makes `child` the last child of `parent`, unless it is one already; with a `position`, it is put
/// at that place among the children, or last. A null `parent` makes it a root. An entity can't be
/// its own ancestor: that fails with `cycle`. In a query the change is queued, and checked in its
/// turn.
template <class B>
Result<void> set_parent(B& backend, detail::Handle<B> child, detail::Handle<B> parent,
                        std::size_t position = detail::Tree::at_end) {
    if constexpr (!detail::check_mutable<B>()) {
        return detail::ill_formed();
    } else if constexpr (detail::check_hierarchy<B>()) {
        if (!detail::Deferral<B>::active(backend) || !detail::must_wait(backend, child, true))
            return detail::set_parent_now<B>(backend, child, parent, position);
        const Entity above = parent.entity(backend);
        if (child.entity(backend) == above) return detail::own_ancestor(above, above);
        if (above && !detail::must_wait(backend, parent, true))
            return detail::dead_entity(detail::set_parent_action, above);
        static constexpr detail::ChangeType type = {&detail::apply_set_parent<B>,
                                                    detail::set_parent_action,
                                                    &detail::queued_value<detail::QueuedParent>};
        detail::QueuedParent link = {detail::Deferral<B>::queue(backend), above, position};
        return detail::enqueue(backend, type, child.entity(backend), &link);
    } else {
        return detail::ill_formed();
    }
}

/// Null for a root, or a dead entity.
template <class B>
[[nodiscard]] Entity parent_of(const B& backend, detail::Handle<B> child) {
    return detail::Tree{detail::for_reading(backend)}.parent_of(child.entity(backend));
}

/// Calls `visit(child)` for each child, in order, as one running query.
template <class B, class F>
void for_each_child(const B& backend, detail::Handle<B> parent, F&& visit) {
    B& readable = detail::for_reading(backend);
    const typename detail::Deferral<B>::Scope running{readable};
    if constexpr (detail::Raw<B>::own_tree) {
        if (!detail::exists(readable, parent)) return;
        detail::Raw<B>::for_each_child(readable, parent.id(),
                                       [&](IdOf<B> id) { visit(entity_of(backend, id)); });
    } else {
        const detail::Tree tree{readable};
        const Entity above = parent.entity(backend);
        for (std::size_t cursor = 0; const Entity child = tree.child_from(above, cursor); ++cursor)
            visit(child);
    }
}

/// The same for all descendants, depth first: each comes before its own children.
template <class B, class F>
void for_each_descendant(const B& backend, detail::Handle<B> root, F&& visit) {
    const typename detail::Deferral<B>::Scope running{detail::for_reading(backend)};
    const detail::Tree tree{detail::for_reading(backend)};
    detail::Tree::Walk walk;
    walk.start(root.entity(backend));
    while (const Entity entity = walk.next(tree)) visit(entity);
}

/// A copy of the list of children, in order.
template <class B>
[[nodiscard]] std::vector<Entity> children(const B& backend, detail::Handle<B> parent) {
    std::vector<Entity> found;
    ontic::for_each_child(backend, parent, [&](Entity child) { found.push_back(child); });
    return found;
}

} // namespace ontic
