#pragma once

#include "census.hpp"
#include "encoder.hpp"

namespace ontic::detail::io {

/// Adds "resources", "shares" and "scopes" to the open object of `nodes`, which `encoder` uses too.
Result<void> save_settings(const Catalog& catalog, const Reading& reading, void* backend,
                           const Census& census, Encoder& encoder, NodeBuilder& nodes);

} // namespace ontic::detail::io
