#pragma once

#include "document.hpp"

#include <ontic/adapters/objects/data.hpp>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Godot's own components as node classes and properties, in each format.

namespace ontic::detail::tscn {

enum class Space : std::uint8_t { none, flat, solid };

/// A component that is a node's class. An entity's node is the first that it has, and the others
/// are children of that node, its parts.
enum class Role : std::uint8_t { body, collider, mesh, sprite, audio };
inline constexpr std::array roles = {Role::body, Role::collider, Role::mesh, Role::sprite,
                                     Role::audio};

/// A resource stands in a value as a call of one of these, until it is given an id.
inline constexpr std::string_view external = "external"; ///< With its type and path.
inline constexpr std::string_view internal = "internal"; ///< With its type, a key and a value.

struct Property {
    std::string_view key;
    Variant value;
    bool is_default;
};
using Properties = std::vector<Property>;

Property number(std::string_view key, float value, float usual);
/// A Vector2 or its like.
Property numbers(std::string_view key, std::string_view type, std::initializer_list<float> values,
                 std::initializer_list<float> usual);

/// Whether they would be written alike.
bool same_properties(const Properties& a, const Properties& b);

struct Lineage;

/// What a node's class makes it.
struct Appearance {
    Space space = Space::none;
    std::optional<Role> role;
    bool plain =
        false; ///< Its class is Node, Node2D or Node3D, which a role may take the place of.
    bool spaceless =
        false; ///< It keeps a transform in its metadata, so one doesn't give it a space.
};

class NodeClasses {
public:
    explicit NodeClasses(const Style& style) noexcept : old_(style.format == 2) {}

    [[nodiscard]] Appearance appearance(const Lineage& node) const;

    /// Gives the object the component, unless the properties are not understood.
    void read_role(const Lineage& node, Role role, Space space, ObjectData& into) const;

    static bool has_transform(const ObjectData& data, Space space) noexcept;
    static bool has_role(const ObjectData& data, Role role) noexcept;
    static bool is_role(const TypeInfo& type) noexcept;
    /// Whether `class_name` may give it.
    [[nodiscard]] bool is_class_name(std::string_view name) const noexcept;

    /// Precondition: the object has the role.
    [[nodiscard]] std::string_view class_name(const ObjectData& data, std::optional<Role> role,
                                              Space space) const;

    /// It adds nothing where the object lacks the component.
    void add_role(const ObjectData& data, Role role, Space space, Properties& to) const;

private:
    void read_collider(const Lineage& node, Space space, ObjectData& into) const;
    void add_collider(const ObjectData& data, Space space, Properties& to) const;

    bool old_; ///< Format 2.
};

} // namespace ontic::detail::tscn
