#pragma once

#include "document.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// A save's "layout": how the backend had stored its entities, which decides the order in which it
// visits them, now and later. It says nothing of the game's state. An entity is its place among the
// file's entities, and a list of places is text, such as "0-99 104 101".

namespace ontic::detail::io {

struct Layout {
    struct Range {
        std::uint32_t first;
        std::uint32_t count;
    };
    using Places = std::vector<Range>;

    struct Archetype {
        std::span<const Node> required;
        std::span<const Node> optional;
        Places rows;
    };
    /// Some pools, each by one of its entities; or an empty one, by its index in "scopes".
    struct Pools {
        Places members;
        std::optional<std::size_t> scope;
    };
    struct Set {
        std::string_view component;
        Places rows;
        Places holes; ///< Not places, but positions in the set.
    };

    // A World's.
    std::vector<Archetype> archetypes;
    std::vector<Pools> pools; ///< Oldest first.
    // A registry's.
    Places created;
    std::vector<Set> sets;
};

/// Nothing if the document has none, or if entities have been added or removed since it was saved.
/// The layout refers to the document. A place may be in a list more than once.
Result<std::optional<Layout>> layout_of(const Document& document, std::size_t entities,
                                        const SaveLimits& limits);

/// Spells a list of places.
class PlacesText {
public:
    void add(std::uint64_t first, std::uint64_t count = 1);
    [[nodiscard]] bool empty() const noexcept { return end_ == first_; }
    /// Leaves it empty.
    Node take(NodeBuilder& nodes);

private:
    void flush();

    std::string text_;
    std::uint64_t first_ = 0;
    std::uint64_t end_ = 0;
};

} // namespace ontic::detail::io
