#pragma once

#include <ontic/backend/deferral.hpp>
#include <ontic/backend/raw.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/result.hpp>
#include <ontic/kind/parent.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

// The hierarchy's data, and the algorithms on it, which are compiled once for all backends.
//
// A child has a Parent, and a parent has Children. A link counts only while both agree: the list
// has the child in the very slot that its Parent names. So nothing has to be told when a child is
// destroyed or loses its Parent, even by the engine's own code. The entries that this leaves behind
// are cleared out when the list is next full.

namespace ontic::detail {

struct Children {
    std::vector<Entity> slots;
};

template <class C>
inline constexpr bool is_link = std::is_same_v<C, Parent> || std::is_same_v<C, Children>;

template <class B>
inline constexpr bool holds_hierarchy =
    Raw<B>::template supports<Parent> && Raw<B>::template supports<Children>;

class Tree {
public:
    static constexpr std::size_t at_end = ~std::size_t{0};

    template <class B>
        requires(!std::is_same_v<std::remove_const_t<B>, Tree>)
    explicit Tree(B& backend) noexcept
        : backend_(std::addressof(backend)), parent_(&find<B, Parent>),
          children_(&find<B, Children>) {}

    /// Null for a root.
    [[nodiscard]] Entity parent_of(Entity child) const;

    /// The first child in `slot` or after, whose slot that then is; null if there is none.
    Entity child_from(Entity parent, std::size_t& slot) const;

    /// The descendant of `root` that follows `current` in depth-first order, or null.
    [[nodiscard]] Entity next(Entity root, Entity current) const;

    /// Whether `entity` is `root` or descends from it. It takes time in the lesser of the entity's
    /// depth and the root's descendants.
    [[nodiscard]] bool contains(Entity root, Entity entity) const;

    /// Lists `child` with `parent`, which has Children, as child number `position`. It counts once
    /// it is given the result. Throws `std::bad_alloc`.
    Parent enlist(Entity parent, Entity child, std::size_t position) const;

    /// Calls `one` for `root` and its descendants, each after its own.
    Result<void> destroy(Entity root, Result<void> (*one)(void* backend, Entity entity)) const;

private:
    template <class B, class C>
    static C* find(void* held, Entity entity) {
        B& backend = *static_cast<B*>(held);
        const Handle<B> handle{entity};
        return Raw<B>::searchable(backend, handle) ? Raw<B>::template find<C>(backend, handle.id())
                                                   : nullptr;
    }

    void renumber(Entity parent, Children& children, Entity inserted, std::size_t position) const;

    void* backend_;
    Parent* (*parent_)(void*, Entity);
    Children* (*children_)(void*, Entity);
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

/// Destroys a living entity with its descendants. A backend that can tell cheaply that there are
/// none specialises this.
template <class B>
struct Destruction {
    ONTIC_INLINE static Result<void> destroy(B& backend, IdOf<B> id) {
        if constexpr (holds_hierarchy<B>) {
            if (Raw<B>::template has<Children>(backend, id))
                return destroy_tree(backend, Ids<B>::to_entity(id));
        }
        return Raw<B>::destroy(backend, id);
    }
};

} // namespace ontic::detail
