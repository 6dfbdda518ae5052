#pragma once

#include "backend/unknown_data.hpp"

#include <ontic/type/detail/value_hash.hpp>
#include <ontic/type/type.hpp>

#include <cstdint>
#include <vector>

// Tells which element of a container that a save is writing is which of those that a load has read.
// The game may have reordered them, so a position alone says nothing. An entry of a map goes by its
// key. Any other element goes by its whole value. Failing that, it has been edited if it still has
// its label and follows the same unchanged element.

namespace ontic::detail::io {

/// A load makes these, to keep the keys of dead entities apart. They are saved as null.
[[nodiscard]] inline bool is_dead_key(Entity target) noexcept {
    return (~target.bits() & 0xff'ffff'ffff) == 0;
}

class ElementKeys {
public:
    explicit ElementKeys(EngineIds ids);

    /// `mapped` is null unless the container is a map.
    [[nodiscard]] std::uint64_t key_of(const Type& container, const void* item, const void* mapped);
    /// A hash of the strings and enums among a struct's members, which say what it is where its
    /// numbers say how much.
    [[nodiscard]] std::uint32_t label_of(const Type& type, const void* value);

    /// For each element of an array, a collection or a map, its part of `unknown` or null.
    [[nodiscard]] std::vector<const UnknownPart*> match(const Type& container, const void* value,
                                                        const UnknownPart& unknown);

private:
    ValueHasher hasher_;
    bool saw_null_ = false;
};

} // namespace ontic::detail::io
