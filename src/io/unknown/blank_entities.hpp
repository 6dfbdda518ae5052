#pragma once

#include <ontic/core/result.hpp>

#include <cstddef>
#include <string_view>
#include <vector>

// A blank entity has no kind, and only components that the schema lacks. No query for a component
// would find it, so the game could never destroy it. A load therefore treats it as one of an
// unknown kind, unless the game can reach it by a reference or as a parent.

namespace ontic::detail::io {

class Loader;

/// Among the components of a blank entity that the saving game had. A load spawns that one too, so
/// that it gives an equal hash.
inline constexpr std::string_view spawned_key = "$spawned";

/// Call once a save has been checked. `referred` are the entities that the check has found by id.
Result<void> set_blanks_aside(Loader& loader, std::vector<std::size_t> referred);

} // namespace ontic::detail::io
