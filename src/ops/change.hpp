#pragma once

#include <ontic/ops/detail/change_queue.hpp>

#include <utility>

namespace ontic::detail {

inline void destroy_value(const ChangeType& type, void* value) noexcept {
    if (type.value != nullptr && type.value->destroy != nullptr) type.value->destroy(value);
}

/// Does nothing to a change that has begun, or been dropped.
inline void drop(Change& change) noexcept {
    if (const ChangeType* type = std::exchange(change.type, nullptr))
        destroy_value(*type, change.value);
}

/// It only keeps a place in the queue.
inline constexpr ChangeType no_change = {[](void*, Entity, void*) { return Result<void>{}; }};

} // namespace ontic::detail
