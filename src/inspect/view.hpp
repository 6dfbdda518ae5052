#pragma once

#include "io/schema_index.hpp"

#include <ontic/query/detail/access.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ontic::detail::inspection {

using io::no_index;
using io::SchemaIndex;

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
    const io::FieldType* field; ///< Null for another component.
    bool present;
};

/// Reads a backend through its schema. Every entity that it is given must be alive.
class View {
public:
    View(const SchemaIndex& types, const io::Reading& functions, void* held);

    [[nodiscard]] bool has(Entity entity, std::size_t component) const;
    /// Null if the component is transient.
    [[nodiscard]] const Type* type_of(std::size_t component) const noexcept;

    /// Calls `visit(value)` unless the component is absent or transient.
    template <class F>
    void look(Entity entity, std::size_t component, F&& visit) const {
        const io::ComponentReading& functions = reading.components[component];
        if (functions.find != nullptr) {
            if (const void* value = functions.find(backend, entity)) visit(value);
        } else if (functions.read != nullptr) {
            functions.read(backend, entity, [&](const void* value) { visit(value); });
        }
    }

    /// Null if it has none that the schema lists.
    [[nodiscard]] const SchemaIndex::Kind* kind_of(Entity entity) const;
    /// Its kind's fields, and then each component that is none of those, present or not.
    [[nodiscard]] std::vector<Piece> pieces_of(Entity entity) const;

    /// The entity that a reference names.
    [[nodiscard]] Entity target_of(const Type& reference, const void* value) const;

    [[nodiscard]] Entity parent_of(Entity entity) const;
    [[nodiscard]] std::vector<Entity> children_of(Entity entity) const;

    /// The entity's pool or archetype, or the world; `none` on a backend without that scope.
    [[nodiscard]] OwnerId owner_at(Scope scope, Entity entity) const;
    /// These two give null for what is absent.
    [[nodiscard]] void* resource(const io::SingleType& type) const;
    [[nodiscard]] void* share(const io::SingleType& type, OwnerId owner) const;

    const SchemaIndex& schema;
    const io::Reading& reading;
    void* backend;
    EngineIds ids;

private:
    [[nodiscard]] Context* context() const;

    mutable std::vector<Holding> holdings_;
};

[[nodiscard]] inline std::string_view kind_name(const SchemaIndex::Kind* kind) noexcept {
    return kind != nullptr ? kind->name() : "";
}

inline constexpr std::string_view scope_names[] = {"entity", "pool", "archetype", "world"};

} // namespace ontic::detail::inspection
