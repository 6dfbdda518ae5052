#pragma once

#include "json_writer.hpp"
#include "roster.hpp"

namespace ontic::detail::inspection {

/// The largest archetypes, each with its largest pools. For a backend that can't measure itself,
/// each kind stands as an archetype, with the bytes of its fields' values.
void write_memory(const Attachment& game, RosterKeeper& roster, double deadline, JsonWriter& json);

} // namespace ontic::detail::inspection
