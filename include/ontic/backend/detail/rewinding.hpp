#pragma once

#include <ontic/core/entity.hpp>

#include <cstdint>
#include <optional>

namespace ontic::detail {

/// From `first` up to `end`, by a backend's clock, which no restore puts back.
struct Period {
    [[nodiscard]] bool contains(std::uint64_t moment) const noexcept {
        return first <= moment && moment < end;
    }

    std::uint64_t first = 0;
    std::uint64_t end = ~std::uint64_t{0};
};

/// A backend's latest restore. Both are 0 if it has had none.
struct LastRestore {
    std::uint64_t at = 0;
    std::uint64_t to = 0; ///< When its snapshot was taken.
};

/// Lets whatever keeps handles outside a backend tell when a restore has undone the moment at which
/// it got them. This stands in for the `Rewinding` of an adapter that has none.
template <class B>
struct NoRewinding {
    static std::uint64_t now(B& /*backend*/) noexcept { return 0; }
    /// Whether the present state comes from that moment. Nothing if that was many restores ago.
    static std::optional<bool> includes(B& /*backend*/, std::uint64_t /*moment*/) noexcept {
        return true;
    }
    static LastRestore last_restore(B& /*backend*/) noexcept { return {}; }
    /// Whether a snapshot that was taken then, and has an entity with this handle, still lives.
    static bool keeps(B& /*backend*/, Entity /*entity*/, Period /*taken*/) noexcept {
        return false;
    }
    /// In a snapshot from before this moment, the handle is known to be another entity's, or
    /// nobody's.
    static std::uint64_t given_out(B& /*backend*/, Entity /*entity*/) noexcept { return 0; }
};

} // namespace ontic::detail
