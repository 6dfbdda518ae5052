#pragma once

#include "bound_backend.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace ontic::detail {

/// For a walk over all entities: which of the schema's components each may have. In a large schema
/// that spares asking for every component, if the backend has archetypes or sparse sets. The
/// backend must not change meanwhile.
class ComponentCandidates {
public:
    explicit ComponentCandidates(const BoundBackend& bound);

    /// In rising order, and good until the next call. `Parent` is always among them.
    [[nodiscard]] std::span<const std::size_t> of(Entity entity);

private:
    const BoundBackend& bound_;
    bool by_archetype_ = false;
    OwnerId archetype_ = OwnerId::none; ///< The one that `found_` is for.
    std::vector<std::size_t> always_;
    std::vector<std::pair<std::uint32_t, std::size_t>> in_sets_; ///< By the entities' numbers.
    std::vector<std::size_t> found_;
};

} // namespace ontic::detail
