#pragma once

#include "decoder.hpp"
#include "encoder.hpp"

#include <ontic/io/value_type.hpp>

namespace ontic::detail::io {

/// Works on values that a running game holds. References stay the handles that they are.
class Patcher {
public:
    Patcher(const Document& document, void* backend)
        : decoder_(document, Versions{}, {}, backend) {}

    /// Whether they would be saved alike.
    bool same(const ValueType& type, const void* a, const void* b);

    /// Moves to `live` each leaf of `after` that differs from that of `before`.
    Result<void> patch(const ValueType& type, void* before, void* after, void* live);

    /// What a value is now, for `restore`. It lasts as long as this object.
    Result<const Node*> record(const ValueType& type, const void* value);
    /// Makes that value again, in `box`.
    Result<void> restore(const ValueType& type, const Node& recorded, Box& box);
    /// Changes `value` back to it. Containers that are as they were keep their transient parts.
    Result<void> revert(const ValueType& type, const Node& recorded, void* value);

private:
    Result<void> patch_stand_in(const ValueType& type, void* before, void* after, void* live);

    NodeBuilder scratch_;
    NodeBuilder records_;
    Decoder decoder_;
};

} // namespace ontic::detail::io
