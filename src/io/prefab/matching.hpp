#pragma once

#include "io/document/outline.hpp"

#include <cstddef>
#include <vector>

// Tells which entity of a file is which of its earlier version. An id decides where there is one,
// unless ids are only places. The others are aligned with their siblings of the same kind. No
// outline here may have groups.

namespace ontic::detail::io {

struct Matching {
    std::vector<std::size_t> olds; ///< For each entity, the earlier one that it is, or `no_entity`.
    /// An entity for which that is only a guess, or `no_entity`.
    std::size_t doubtful = no_entity;
    bool renumbered = false; ///< The ids were ignored.
};

Matching match_files(const Document& before, const Outline& olds, const Document& after,
                     const Outline& news);

/// Whether `save` wrote it, as far as that can be told. The outline may have groups.
[[nodiscard]] bool is_saved_game(const Document& document, const Outline& outline);

/// A hash of all that an entity's own statement says, but for its id.
[[nodiscard]] std::uint64_t content_of(const Outline& outline, std::size_t entity) noexcept;

} // namespace ontic::detail::io
