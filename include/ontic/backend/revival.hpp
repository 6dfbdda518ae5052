#pragma once

#include <ontic/core/entity.hpp>

namespace ontic::detail {

/// Whether a dead entity could come back. A backend that has snapshots specialises this.
template <class B>
struct Revival {
    static bool possible(B& /*backend*/, Entity /*entity*/) noexcept { return false; }
};

} // namespace ontic::detail
