#pragma once

#include "kind/schema_index.hpp"

#include <ontic/type/detail/engine_ids.hpp>

namespace ontic::detail::io {

/// Fails if some value of these types could change its meaning in a save. They still load.
[[nodiscard]] Result<void> check_savable(const SchemaIndex& schema, const EngineIds& ids);

} // namespace ontic::detail::io
