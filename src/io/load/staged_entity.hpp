#pragma once

#include "decoder.hpp"
#include "undo.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ontic::detail::io {

/// One entity's values, read and not yet in a backend.
struct StagedEntity {
    struct Extra {
        std::size_t component;
        ValueBuffer value;
    };

    bool dropped = false;      ///< Its kind is gone, or transient now.
    bool unknown_kind = false; ///< It is dropped, and can be kept aside.
    bool blank = false;        ///< See blank_entities.hpp, also for the next.
    bool spawned = false;      ///< It has the `spawned_key`.
    const SchemaIndex::Kind* kind = nullptr;
    ValueBuffer value;
    std::vector<std::uint8_t> given;  ///< For each field.
    std::vector<std::size_t> without; ///< The components that a spawn adds and the entity lacks.
    std::vector<Extra> extras;        ///< What a spawn doesn't add, the needed ones first.
};

/// Reads an entity from its layers, and checks that the backend can hold it. With `partial`, it may
/// lack a kind, or what it needs.
bool read_staged(const BoundBackend& target, Decoder& decoder, Layers layers, StagedEntity& staged,
                 bool partial = false);

/// Reads a blank entity that is set aside, as `read_staged` reads one of an unknown kind.
void stage_aside(Decoder& decoder, const Node& entity, StagedEntity& staged);

/// Reads a component that is on an entity by itself, onto the box's value if it has one.
bool read_component(const SchemaIndex& schema, Decoder& decoder, const SchemaIndex::Slot& slot,
                    Layers layers, ValueBuffer& box);

/// Spawns it at a handle that was reserved for its kind.
Result<void> place_staged(const BoundBackend& target, StagedEntity& staged, Entity entity);

} // namespace ontic::detail::io
