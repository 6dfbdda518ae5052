#pragma once

#include "decoder.hpp"
#include "target.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ontic::detail::io {

/// One entity's values, read and not yet in a backend.
struct Draft {
    struct Extra {
        std::size_t component;
        Box value;
    };

    bool dropped = false; ///< Its kind is gone, or transient now.
    const Catalog::Kind* kind = nullptr;
    Box value;
    std::vector<std::uint8_t> given;  ///< For each field.
    std::vector<std::size_t> without; ///< The components that a spawn adds and the entity lacks.
    std::vector<Extra> extras;        ///< What a spawn doesn't add, the needed ones first.
};

/// Reads an entity from its layers, and checks that the backend can hold it. With `partial`, it may
/// lack a kind, or what it needs.
bool read_draft(const Target& target, Decoder& decoder, Layers layers, Draft& draft,
                bool partial = false);

/// Reads a component that is on an entity by itself, onto the box's value if it has one.
bool read_component(const Catalog& catalog, Decoder& decoder, const Catalog::Slot& slot,
                    Layers layers, Box& box);

/// Spawns it at a handle that was reserved for its kind.
Result<void> place_draft(const Target& target, Draft& draft, Entity entity);

} // namespace ontic::detail::io
