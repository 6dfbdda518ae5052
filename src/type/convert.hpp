#pragma once

#include <ontic/type/detail/engine_ids.hpp>

namespace ontic::detail {

/// Gives the value `to` what `from` has, if that loses nothing, and otherwise leaves both alone.
/// With `moves` it may move from `from`.
///
/// Numbers convert if the value stays the same; a double also becomes the float that is written
/// alike, such as 0.1. An enum goes to and from its names and its numbers, an engine's id to and
/// from an Entity, and an optional to and from what it holds.
Result<void> convert_value(const Type& to_type, void* to, const Type& from_type, void* from,
                           bool moves, const EngineIds& ids);

} // namespace ontic::detail
