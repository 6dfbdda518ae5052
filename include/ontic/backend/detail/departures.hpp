#pragma once

#include <cstdint>
#include <optional>

namespace ontic::detail {

/// What a backend knows of children that its own code destroys, or takes the Parent from. One that
/// knows nothing has its lists of children checked wherever a position is counted.
///
/// A specialisation may also have `watch(backend)`, which is called before a list is made.
template <class B>
struct Departures {
    /// Whether it calls `Tree::unlist` for each child that leaves, so that nobody else has to.
    static constexpr bool unlists = false;

    /// A number that stays the same until a child leaves without `Tree::forget` or `Tree::unlist`.
    static std::optional<std::uint64_t> untold(B& /*backend*/) noexcept { return std::nullopt; }
};

} // namespace ontic::detail
