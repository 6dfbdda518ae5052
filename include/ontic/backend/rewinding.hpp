#pragma once

#include <cstdint>
#include <optional>

namespace ontic::detail {

/// Lets whatever keeps handles outside a backend tell when a restore has undone the moment at which
/// it got them. A backend that has snapshots specialises this.
template <class B>
struct Rewinding {
    static std::uint64_t now(B& /*backend*/) noexcept { return 0; }
    /// Changes with each restore.
    static std::uint64_t last_restore(B& /*backend*/) noexcept { return 0; }
    /// Whether the present state comes from that moment. Nothing if that was many restores ago.
    static std::optional<bool> includes(B& /*backend*/, std::uint64_t /*moment*/) noexcept {
        return true;
    }
};

} // namespace ontic::detail
