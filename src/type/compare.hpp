#pragma once

#include <ontic/type/detail/engine_ids.hpp>

#include <functional>
#include <optional>

namespace ontic::detail {

/// May say whether two objects behind std::shared_ptrs are the same, in place of their values.
using ObjectTest =
    std::function<std::optional<bool>(const Type& type, const void* a, const void* b)>;

/// Whether a save would hold the same for both values. Numbers count by their bits, references by
/// their handles, and pointers by what they hold and by which of them share an object.
[[nodiscard]] bool saved_alike(const Type& type, const void* a, const void* b, EngineIds ids = {},
                               const ObjectTest& objects = {});

} // namespace ontic::detail
