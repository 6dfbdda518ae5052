#pragma once

#include "backend/unknown_data.hpp"
#include "io/document/document.hpp"
#include "kind/schema_index.hpp"

#include <set>
#include <string_view>

// Outside its kinds, a field that several of them share is saved under the first one's name. The
// save's "aliases" list its other names, so that a schema with any one of those kinds finds it.

namespace ontic::detail::io {

/// Adds "aliases" to the root that is open in `nodes`, if there are any. `used` are the names of
/// the entities' components, and the scopes are in the root already. `unknown` may be null.
void add_aliases(const SchemaIndex& schema, std::set<std::string_view> used,
                 const UnknownData* unknown, NodeBuilder& nodes);

/// Gives each such component of the document the name that the schema has for it. The result has
/// those that it has no name for, and hasn't retired by all of their names.
[[nodiscard]] FieldAliases apply_aliases(const SchemaIndex& schema, Document& document);

} // namespace ontic::detail::io
