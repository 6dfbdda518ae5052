#pragma once

#include "encoder.hpp"
#include "entity_ids.hpp"
#include "io/unknown/unknown_writer.hpp"
#include "saved_entities.hpp"

namespace ontic::detail::io {

/// Fails if the backend has a resource or share that is neither listed, transient nor left out.
Result<void> check_settings(const BoundBackend& source, const SaveOptions& options);

/// Adds "resources", "shares" and "scopes" to the open object of `nodes`, which `encoder` uses too.
/// Gives the owners of the scopes, which ascend.
Result<std::vector<OwnerId>> save_settings(const BoundBackend& source,
                                           const SavedEntities& saved_entities,
                                           const EntityIds& ids, UnknownWriter& unknown,
                                           Encoder& encoder, NodeBuilder& nodes);

} // namespace ontic::detail::io
