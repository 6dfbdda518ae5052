#pragma once

#include "io/document/wording.hpp"
#include "query/bound_backend.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ontic::detail::inspection {

/// "0x2a" or "null", and back.
[[nodiscard]] std::string handle_text(Entity entity);
[[nodiscard]] std::optional<Entity> parse_handle(std::string_view text) noexcept;

/// Tells one pool or archetype from the others, in a reply and in a request.
[[nodiscard]] inline std::string owner_text(OwnerId owner) {
    return std::to_string(static_cast<std::uint64_t>(owner));
}

/// A field of an entity's kind, or another component.
struct Piece {
    std::string_view name;
    std::size_t component;
    const SchemaIndex::Field* field; ///< Null for another component.
    bool present;
};

/// Reads a backend as the inspector shows it. Every entity that it is given must be alive.
class View {
public:
    explicit View(const BoundBackend& bound) noexcept
        : source(bound), schema(*bound.schema), ids(bound.ids()) {}

    /// Null if the component is transient.
    [[nodiscard]] const Type* type_of(std::size_t component) const noexcept;

    /// Calls `visit(value)` unless the component is absent or transient.
    template <class F>
    void look(Entity entity, std::size_t component, F&& visit) const {
        if (schema.components[component].kept()) source.look(entity, component, visit);
    }

    /// Its kind's fields, and then each component that is none of those, present or not.
    [[nodiscard]] std::vector<Piece> pieces_of(Entity entity) const;

    /// The entity that a reference names.
    [[nodiscard]] Entity target_of(const Type& reference, const void* value) const;

    const BoundBackend& source;
    const SchemaIndex& schema;
    EngineIds ids;
};

[[nodiscard]] inline std::string_view kind_name(const SchemaIndex::Kind* kind) noexcept {
    return kind != nullptr ? kind->name() : "";
}

inline constexpr std::string_view scope_names[] = {"entity", "pool", "archetype", "world"};

} // namespace ontic::detail::inspection
