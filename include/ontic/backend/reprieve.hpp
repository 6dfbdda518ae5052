#pragma once

#include <ontic/core/entity.hpp>

namespace ontic::detail {

/// Is asked about each queued destroy in its turn, and tells whether that has to wait until events
/// have been delivered. By default none has to.
struct Reprieve {
    bool operator()(Entity entity) const noexcept {
        return test != nullptr && test(context, entity);
    }

    bool (*test)(void* context, Entity entity) noexcept = nullptr;
    void* context = nullptr;
};

} // namespace ontic::detail
