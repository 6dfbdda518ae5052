#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/entity.hpp>

#include <cstddef>

namespace ontic {

namespace detail {
class Tree;
struct ParentAccess;
} // namespace detail

/// The component that `set_parent` gives a child. It can be read and erased, and not written.
class Parent {
public:
    Entity entity;

    static constexpr auto ontic_attributes() {
        return attributes(members(member<"entity">(&Parent::entity)));
    }

private:
    friend class detail::Tree;
    friend struct detail::ParentAccess;

    Parent(Entity parent, std::size_t slot) noexcept : entity(parent), slot_(slot) {}

    std::size_t slot_; ///< In the parent's list.
};

namespace detail {

struct ParentAccess {
    /// The value that stands for a link in an engine's own tree.
    static Parent link_to(Entity parent) noexcept { return {parent, 0}; }
};

} // namespace detail

} // namespace ontic
