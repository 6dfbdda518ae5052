#pragma once

#include "bound_backend.hpp"

namespace ontic::detail {

/// The component of this name, or an error with a suggestion. A link is none.
Result<SchemaIndex::Slot> component_named(const SchemaIndex& schema, std::string_view name);

/// Fails if the backend knows that name only as a kind.
Result<void> check_not_a_kind(const BoundBackend& bound, std::size_t component);

/// In a query: whether the entity, which may await its spawn, or that component has changes queued.
bool has_queued(const BoundBackend& bound, Entity entity, std::size_t component = no_index);

/// Gives a living entity a component that it lacks, if its needs are met. No query may be running.
Result<void> add_component(const BoundBackend& bound, Entity entity, std::size_t component,
                           void* from);

} // namespace ontic::detail
