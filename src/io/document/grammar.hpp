#pragma once

#include "document.hpp"

// Which keys a save may have, and of which sorts: all that can be checked without the game's types
// and without following a name. Whoever reads a document afterwards relies on it.

namespace ontic::detail::io {

Result<void> check_grammar(const Document& document);

/// For an entity that stands by itself.
Result<void> check_overrides(const Document& document, const Node& entity);

} // namespace ontic::detail::io
