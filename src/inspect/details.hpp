#pragma once

#include "attachment.hpp"
#include "io/json/json_writer.hpp"

namespace ontic::detail::inspection {

/// An entity's pieces, the shares of its pool and archetype, and its place in the hierarchy.
void write_entity(const Attachment& game, Entity entity, JsonWriter& json);

/// The resources, and the world's shares.
void write_globals(const Attachment& game, JsonWriter& json);

} // namespace ontic::detail::inspection
