#pragma once

#include "io/document/node.hpp"

#include <ontic/type/type.hpp>

#include <string_view>

// A load that keeps one name aside and gives another its default may have met a rename. A later
// program, which has the `was`, then needs to know whether the game has set the new name, and its
// own default may be another. So the defaults that the load gave are kept too, as one more member.

namespace ontic::detail::io {

class Decoder;

inline constexpr std::string_view defaults_key = "$defaults";

/// Gathers those of one struct, of one entity's fields, or of the resources or the shares.
class GivenDefaults {
public:
    /// `holder` is the file's object, or null. Precondition: the decoder has a collector.
    GivenDefaults(Decoder& decoder, const Node* holder) noexcept
        : decoder_(decoder), holder_(holder) {}

    /// Call for each known name. `value` has been read from `given`, or that is null.
    void add(std::string_view name, const Node* given, const Type& type, const void* value);
    /// Call last. Gives them to the collector, if there are any.
    void keep();

private:
    Decoder& decoder_;
    const Node* holder_;
    NodeBuilder nodes_;
};

} // namespace ontic::detail::io
