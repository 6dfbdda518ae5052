#pragma once

#include "census.hpp"
#include "encoder.hpp"
#include "entity_ids.hpp"

namespace ontic::detail::io {

/// Fails if the backend has a resource or share that is neither listed, transient nor left out.
Result<void> check_settings(const Catalog& catalog, const Reading& reading, void* backend,
                            const SaveOptions& options);

/// Adds "resources", "shares" and "scopes" to the open object of `nodes`, which `encoder` uses too.
/// Gives the owners of the scopes, which ascend.
Result<std::vector<OwnerId>> save_settings(const Catalog& catalog, const Reading& reading,
                                           void* backend, const Census& census,
                                           const EntityIds& ids, Encoder& encoder,
                                           NodeBuilder& nodes);

} // namespace ontic::detail::io
