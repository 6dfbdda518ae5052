#pragma once

#include "backend/unknown_data.hpp"
#include "io/save/saved_entities.hpp"

// In the backend, the known children of an unknown entity are under its nearest known ancestor, and
// so are destroyed with that. A save puts the unknown entities back between them. It does so only
// where loading it again would give the backend's own parents and order of children.

namespace ontic::detail::io {

/// Precondition: the file's unknown entities have their places, and each place a parent and order.
void link_unknown(const BoundBackend& source, const UnknownFile& file,
                  SavedEntities& saved_entities);

} // namespace ontic::detail::io
