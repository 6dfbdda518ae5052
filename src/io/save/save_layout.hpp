#pragma once

#include "saved_entities.hpp"

#include <span>

namespace ontic::detail::io {

/// Adds "layout" to the open object of `nodes`, if the backend has any. `scopes` are the owners of
/// the save's "scopes".
void save_layout(const BoundBackend& source, SavedEntities& saved_entities,
                 std::span<const OwnerId> scopes, NodeBuilder& nodes);

} // namespace ontic::detail::io
