#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/entity.hpp>

#include <cstddef>

namespace ontic {

namespace detail {
class Tree;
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

    Parent(Entity parent, std::size_t slot) noexcept : entity(parent), slot_(slot) {}

    std::size_t slot_; ///< In the parent's list.
};

} // namespace ontic
