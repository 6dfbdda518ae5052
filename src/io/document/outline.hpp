#pragma once

#include "document.hpp"
#include "ids.hpp"
#include "layout.hpp"
#include "prefabs.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// The entities of a document, with prefabs expanded and ids and parents resolved. It takes none of
// the game's types. An entity is its number: each comes ahead of its "children".

namespace ontic::detail::io {

inline constexpr std::size_t no_entity = ~std::size_t{0};

/// One of the statements that are merged into a value, and where its ids are looked for.
struct Layer {
    const Node* node;
    IdScope scope;
};
/// The later ones override.
using Layers = std::span<const Layer>;

/// The last of the layers that has this key gives it; or null.
[[nodiscard]] const Node* find_last(Layers layers, std::string_view key) noexcept;

struct Outline {
    /// One entity, or a group's.
    struct Stretch {
        std::size_t first = 0;
        const Group* group = nullptr;
        std::size_t first_layer = 0;
        std::size_t layer_count = 0;
        std::size_t holder = no_entity; ///< The entity whose "children" it is in.
        Layer id = {nullptr, 0};
    };

    struct Link {
        std::size_t child;
        std::size_t parent;
        std::uint64_t order;
    };

    [[nodiscard]] Layers layers_of(const Stretch& stretch) const noexcept {
        return Layers{layers}.subspan(stretch.first_layer, stretch.layer_count);
    }

    std::size_t size = 0;
    std::vector<Stretch> stretches;
    std::vector<Layer> layers;
    std::vector<Link> links; ///< Siblings are in their order.
    IdTable ids;
    std::optional<Layout> layout;
};

[[nodiscard]] inline std::size_t size_of(const Outline::Stretch& stretch) noexcept {
    return stretch.group != nullptr ? stretch.group->rows : 1;
}

/// The links without the entities that are `gone`, whose children take their places.
[[nodiscard]] std::vector<Outline::Link> links_without(const Outline& outline,
                                                       const std::vector<bool>& gone);

/// Checks the document's grammar first. The outline refers to the document.
Result<Outline> outline_of(const Document& document, const SaveLimits& limits);

/// That of one entity, whose grammar has been checked.
Result<Outline> outline_of(Prefabs& prefabs, const Node& entity, const SaveLimits& limits);

/// `{"prefab": name}`, made in `nodes`.
Node instance_of(std::string_view prefab, NodeBuilder& nodes);

} // namespace ontic::detail::io
