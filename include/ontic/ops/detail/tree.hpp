#pragma once

#include <ontic/backend/detail/entity_functions.hpp>
#include <ontic/backend/detail/raw.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/result.hpp>
#include <ontic/kind/detail/children.hpp>
#include <ontic/ops/detail/deferral.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <vector>

// The hierarchy's data, and the algorithms on it, which are compiled once for all backends.
//
// A child has a Parent, and a parent has Children. A link counts only while both agree: the list
// has the child in the very slot that its Parent names. So the engine's own code may destroy a
// child, or take its Parent, and tell nobody. Ontic's operations take the child off the list. The
// entries that others leave behind are cleared out when the list is full, and before a position is
// counted, unless the adapter's `untold_departures` shows that there are none.
//
// An engine with a tree of its own stores neither, and is asked instead.

namespace ontic::detail {

template <class B>
inline constexpr bool holds_hierarchy =
    Raw<B>::own_tree || (Raw<B>::template supports<Parent> && Raw<B>::template supports<Children>);

template <class B>
BackendRef erased(B& backend) noexcept;

class Tree {
public:
    static constexpr std::size_t at_end = ~std::size_t{0};

    explicit Tree(BackendRef in) noexcept : backend_(in.backend), functions_(in.functions) {}
    /// Needs operations.hpp.
    template <class B>
        requires(!std::is_same_v<std::remove_const_t<B>, Tree> &&
                 !std::is_same_v<std::remove_const_t<B>, BackendRef>)
    explicit Tree(B& backend) noexcept : Tree(erased(backend)) {}

    /// Null for a root.
    [[nodiscard]] Entity parent_of(Entity child) const;

    /// Its topmost ancestor or itself; in a cycle that the engine has made, one of that.
    [[nodiscard]] Entity root_of(Entity entity) const;

    /// Goes through a root's descendants depth first. The tree must not change meanwhile. Only an
    /// engine's own tree takes memory, and then `next` throws what the allocator throws.
    class Walk {
    public:
        explicit Walk(std::pmr::memory_resource* memory = std::pmr::get_default_resource()) noexcept
            : waiting_(memory) {}

        /// Makes `root` the current entity.
        void start(Entity root) noexcept;
        /// Null at the end.
        Entity next(const Tree& tree);

    private:
        Entity root_;
        Entity current_;
        std::pmr::vector<Entity> waiting_;
    };

    /// The next child from `cursor`, or null. A cursor starts at 0, and is increased by 1 after
    /// each child. Not for an engine's own tree, and nor are `enlist`, `unlist` and `forget`.
    Entity child_from(Entity parent, std::size_t& cursor) const;

    /// Appends the children, in order. Throws what the allocator throws.
    void list_children(Entity parent, std::pmr::vector<Entity>& children) const;

    /// Whether `entity` is `root` or descends from it. It takes time in the lesser of the entity's
    /// depth and the root's descendants.
    [[nodiscard]] bool contains(Entity root, Entity entity) const;

    /// Lists `child` with `parent`, which has Children, as number `position` among the others. It
    /// counts once it is given the result. Throws `std::bad_alloc`.
    Parent enlist(Entity parent, Entity child, std::size_t position,
                  std::optional<std::uint64_t> untold) const;

    /// A copy of the child's Parent.
    [[nodiscard]] std::optional<Parent> link_of(Entity child) const;

    /// Takes a child that is about to leave off its list, which keeps its slots if it may be
    /// `walked` at the moment.
    void unlist(Entity child, bool walked = false) const;

    /// Takes the entries that these links named off their lists, unless they still count.
    void forget(const std::optional<Parent>& link,
                const std::optional<Parent>& other = std::nullopt) const;

    /// Calls `one` for `root` and its descendants, each after its own.
    Result<void> destroy(Entity root, Result<void> (*one)(void* backend, Entity entity)) const;

private:
    [[nodiscard]] Parent* find_parent(Entity child) const {
        return functions_->find_parent(backend_, child);
    }
    [[nodiscard]] Children* find_children(Entity parent) const {
        return functions_->find_children(backend_, parent);
    }

    /// The descendant of `root` that follows `current` in depth-first order, or null.
    [[nodiscard]] Entity next(Entity root, Entity current) const;

    /// The child in this slot of its parent's list, or null if the entry doesn't count.
    [[nodiscard]] Entity child_in(Entity parent, const Children& children, std::size_t slot) const;

    /// Erases the entries that don't count, from the first until `count` that do have been passed.
    void sweep(Entity parent, Children& children, std::size_t count) const;

    /// Gives back the memory of a list that has shrunk.
    void shrink(Entity parent, Children& children) const;

    void* backend_;
    const EntityFunctions* functions_;
};

template <class B>
ONTIC_NOINLINE Result<void> destroy_tree(B& backend, Entity root) {
    const typename Deferral<B>::Steps steps{backend};
    return Tree{backend}.destroy(root, [](void* held, Entity entity) -> Result<void> {
        B& target = *static_cast<B*>(held);
        const IdOf<B> id = Ids<B>::to_id(entity);
        return Raw<B>::alive(target, id) ? Raw<B>::destroy(target, id) : Result<void>{};
    });
}

/// Takes a living entity's Parent away.
template <class B>
Result<void> orphan(B& backend, IdOf<B> id) {
    if constexpr (Raw<B>::own_tree || !holds_hierarchy<B>) {
        return Raw<B>::template erase<Parent>(backend, id);
    } else {
        const typename Deferral<B>::Steps steps{backend};
        const Tree tree{backend};
        const std::optional<Parent> link = tree.link_of(Ids<B>::to_entity(backend, id));
        Result<void> done = Raw<B>::template erase<Parent>(backend, id);
        tree.forget(link);
        return done;
    }
}

/// Whether the backend calls `Tree::unlist` for each child that leaves, so that nobody else has to.
template <class B>
concept UnlistsChildren = requires(B& backend) { Raw<B>::A::untold_departures(backend); };

/// For a living entity.
template <class B>
ONTIC_INLINE Result<void> destroy_with_children(B& backend, IdOf<B> id) {
    if constexpr (requires { Raw<B>::A::destroy_with_children(backend, id); }) {
        return Raw<B>::A::destroy_with_children(backend, id);
    } else {
        if constexpr (Raw<B>::own_tree) {
            if (Raw<B>::has_children(backend, id))
                return destroy_tree(backend, Ids<B>::to_entity(backend, id));
        } else if constexpr (holds_hierarchy<B>) {
            if (Raw<B>::template has<Children>(backend, id) ||
                (!UnlistsChildren<B> && Raw<B>::template has<Parent>(backend, id)))
                return destroy_tree(backend, Ids<B>::to_entity(backend, id));
        }
        return Raw<B>::destroy(backend, id);
    }
}

} // namespace ontic::detail
