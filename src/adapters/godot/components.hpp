#pragma once

#include "document.hpp"

#include <ontic/adapters/objects/data.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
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

/// What a node's section says by its class.
struct Appearance {
    Space space = Space::none;
    std::optional<Role> role;
    bool plain =
        false; ///< Its class is Node, Node2D or Node3D, which a role may take the place of.
};

class NodeClasses {
public:
    /// The document must outlive this, unchanged.
    explicit NodeClasses(const Document& document);

    [[nodiscard]] Appearance appearance(const Section& node) const;

    // These give the object the component, unless the properties are not understood.
    void read_transform(const Section& node, Space space, ObjectData& into) const;
    void read_role(const Section& node, Role role, Space space, ObjectData& into) const;

    static bool has_transform(const ObjectData& data, Space space) noexcept;
    static bool has_role(const ObjectData& data, Role role) noexcept;
    static bool is_role(const TypeInfo& type) noexcept;

    /// Precondition: the object has the role.
    [[nodiscard]] std::string_view class_name(const ObjectData& data, std::optional<Role> role,
                                              Space space) const;

    // These add nothing where the object lacks the component.
    void add_transform(const ObjectData& data, Space space, Properties& to) const;
    void add_role(const ObjectData& data, Role role, Space space, Properties& to) const;

    /// The section that an ExtResource or a SubResource names, or null.
    [[nodiscard]] const Section* resource(const std::optional<Variant>& reference) const;

private:
    [[nodiscard]] std::string path_of(const Section& node, std::string_view key) const;
    void read_collider(const Section& node, Space space, ObjectData& into) const;
    void add_collider(const ObjectData& data, Space space, Properties& to) const;

    bool old_;                                                  ///< Format 2.
    std::unordered_map<std::string, const Section*> resources_; ///< By id, after E or S.
};

} // namespace ontic::detail::tscn
