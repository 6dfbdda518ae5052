#pragma once

#include <ontic/kind/detail/component_info.hpp>
#include <ontic/type/type.hpp>

#include <atomic>
#include <cstdint>
#include <string_view>

namespace ontic {

/// A component, as compiled code and an adapter's `_by_type` members know it. Its *value* is what a
/// `Named` holds, or else the component itself; the two have one address and size.
struct ComponentType {
    enum class Role : std::uint8_t { value, field, kind_tag, parent, children };

    /// How messages name it.
    [[nodiscard]] std::string_view label() const noexcept { return info->label; }
    /// Whether it has nothing to store.
    [[nodiscard]] bool is_tag() const noexcept { return info->size == 0 && !info->share; }
    [[nodiscard]] bool is_link() const noexcept {
        return role == Role::parent || role == Role::children;
    }
    /// Whether it was defined at run time. An adapter that remembers such a one keeps what
    /// `info->owner->lock()` gives.
    [[nodiscard]] bool is_defined() const noexcept { return info->owner != nullptr; }
    /// Makes, moves and destroys its values. Not for a link.
    [[nodiscard]] const detail::Lifetime& lifetime() const noexcept {
        return own_lifetime != nullptr ? *own_lifetime : type();
    }

    /// Compare two by `same_type`.
    const detail::TypeInfo* identity = nullptr;
    const detail::ComponentInfo* info = nullptr;
    /// `type()` is that of its value. Null for a link, and perhaps read-only unless it is
    /// `savable`.
    detail::TypeRef type = nullptr;
    detail::Naming naming = {};
    Role role = Role::value;
    bool savable = false;
    bool transient = false;   ///< It has that attribute.
    bool overwritable = true; ///< Replacing it keeps its address.
    bool assignable = true;   ///< That can be done while a query runs.
    bool keeps_order = false; ///< The order of the entities that have it is state.
    const detail::Lifetime* own_lifetime = nullptr;
    /// Its `Roles::field`. Null if it can't be mistaken for a kind or a resource.
    const std::atomic<bool>* is_field = nullptr;
};

/// One of the components that a kind's value is taken apart into.
struct KindPart {
    /// Its value in `kind`, which for a tag is any address; null if it is absent.
    [[nodiscard]] void* value(void* kind) const {
        if (member == nullptr) return optional ? nullptr : kind;
        return optional ? member->type().held(member->in(kind)) : member->in(kind);
    }

    const ComponentType* component;
    const TypeMember* member; ///< Null for a Kind tag and for a lazy field.
    bool optional;            ///< It can come and go.
};

} // namespace ontic
