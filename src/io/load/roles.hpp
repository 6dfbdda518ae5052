#pragma once

#include "io/document/document.hpp"
#include "undo.hpp"

namespace ontic::detail::io {

/// Fails if a file, or the overrides for one of its prefabs, has under "components" a type that
/// `set` would refuse as a kind. Their grammar has been checked.
Result<void> check_roles(const BoundBackend& target, const Document& file,
                         const Document* overrides = nullptr);

} // namespace ontic::detail::io
