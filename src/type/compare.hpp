#pragma once

#include <ontic/type/detail/engine_ids.hpp>

namespace ontic::detail {

/// Whether a save would hold the same for both values. Numbers count by their bits, references by
/// their handles, and pointers by what they hold and by which of them share an object.
[[nodiscard]] bool saved_alike(const Type& type, const void* a, const void* b, EngineIds ids = {});

} // namespace ontic::detail
