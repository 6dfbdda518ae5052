#pragma once

#include "state.hpp"

#include <span>

// The kinds that nodes name in their metadata.

namespace ontic::detail::tscn {

/// The kinds that a node names, if it has the key.
std::optional<std::vector<std::string>> kinds_of(const Lineage& node);

/// Fails if the node's kinds, or the key that they are under, seem to be mistyped.
Result<void> check_kinds(const Lineage& node, std::span<const KnownKind> known);

} // namespace ontic::detail::tscn
