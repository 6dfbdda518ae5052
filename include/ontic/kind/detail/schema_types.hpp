#pragma once

#include <ontic/core/detail/type_info.hpp>
#include <ontic/type/type.hpp>

#include <cstdint>
#include <span>

// All that saves know of a schema. describe_schema.hpp fills it in. A component's value is what a
// `Named` holds, or else the component itself; both have one address.

namespace ontic::detail::io {

using TypeList = std::span<const TypeInfo* const>;

struct ComponentType {
    enum class Role : std::uint8_t { value, field, kind_tag, parent, children };
    enum class Standing : std::uint8_t {
        kept,
        transient,
        unlisted, ///< Only a transient kind has it as a field.
    };

    [[nodiscard]] constexpr bool is_link() const noexcept {
        return role == Role::parent || role == Role::children;
    }

    const TypeInfo* identity = nullptr;
    Naming naming = {};
    Role role = Role::value;
    Standing standing = Standing::kept;
    bool listed = false; ///< It is an entry itself.
    bool share = false;
    TypeRef type = nullptr; ///< Of its value, if it is kept.
    TypeList needs = {};
};

struct FieldType {
    const TypeInfo* component = nullptr;
    TypeMember part = {};                 ///< Without a type if the field is transient.
    void* (*value)(void* kind) = nullptr; ///< Null for an empty optional.
    bool optional = false;
    bool lazy = false;
    bool computed = false;
    bool custom = false;
};

struct KindType {
    Naming naming = {};
    TypeRef type = nullptr; ///< Null for a transient kind.
    std::span<const FieldType> fields = {};
    TypeList tags = {}; ///< Its own is the last. Empty for an entry that is no kind.
    /// Computes the fields that weren't `given`, and checks needs. Null if there is nothing to do.
    Result<void> (*settle)(void* kind, const std::uint8_t* given) = nullptr;
};

/// A resource, or a share above the entity.
struct SingleType {
    const TypeInfo* identity = nullptr;
    Naming naming = {};
    TypeRef type = nullptr;
};

struct SchemaTypes {
    std::span<const ComponentType> components;
    std::span<const KindType> kinds; ///< One for each entry.
    std::span<const SingleType> resources;
    std::span<const SingleType> shares;
    // With the transient ones.
    TypeList declared_resources;
    TypeList declared_shares;
};

} // namespace ontic::detail::io
