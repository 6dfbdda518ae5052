#pragma once

#include "attachment.hpp"

// The page's edits. Each checks all that it can before it touches the backend, and takes back what
// it has done if that then refuses. Precondition: no query is running.
//
// The first three act on the "component" of an "entity", on a "resource", or on a "share" at a
// "scope", which for a pool or an archetype is that of an "entity". With an "owner", the entity
// must still be in that one.

namespace ontic::detail::inspection {

/// Replaces the value at a "path" inside it. With a "was", the old value must still be that JSON.
Result<void> set_value(const Attachment& game, const Request& request);
/// Gives it its default value.
Result<void> add_value(const Attachment& game, const Request& request);
Result<void> erase_value(const Attachment& game, const Request& request);

/// Of a "kind", with any "fields" as in a save, and any "parent".
Result<Entity> spawn_entity(const Attachment& game, const Request& request);
/// With its descendants. If it is to go "alone" and has any, this only gives their number.
Result<std::size_t> destroy_entity(const Attachment& game, const Request& request);
Result<void> change_parent(const Attachment& game, const Request& request);

// Why it can't be done to this piece of an entity, or nothing.
[[nodiscard]] std::string_view why_not_set(const Attachment& game, const Piece& piece) noexcept;
[[nodiscard]] std::string_view why_not_add(const Attachment& game, const Piece& piece) noexcept;
[[nodiscard]] std::string_view why_not_erase(const Attachment& game, const Piece& piece) noexcept;

} // namespace ontic::detail::inspection
