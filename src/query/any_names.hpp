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

struct NamedTerm {
    std::size_t component;
    Match match;
    bool written;
    const SingleType* fallback = nullptr; ///< For a share that is only read.

    [[nodiscard]] bool fetched() const noexcept {
        return match == Match::fetch || match == Match::maybe;
    }
    [[nodiscard]] bool accepts(bool held) const noexcept {
        return match == Match::maybe || held == (match != Match::without);
    }
};

/// One of the terms of `AnyBackend::each_block`.
Result<NamedTerm> parse_term(const BoundBackend& bound, std::string_view text);

/// The rest of that function. No two terms may have one component.
Result<void> walk_blocks(const BoundBackend& bound, std::vector<NamedTerm> terms,
                         const std::function<void(const AnyBlock&)>& visit);

} // namespace ontic::detail
