#pragma once

#include <ontic/core/detail/guard.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/kind/detail/component_info.hpp>

#include <cstddef>

namespace ontic::detail {

/// The component in row `row` of the column that starts at `data`.
template <class C>
ONTIC_INLINE C* component_at([[maybe_unused]] std::byte* data,
                             [[maybe_unused]] std::size_t row) noexcept {
    // Sound: a column of C is aligned for, and holds, one Cell<C> a row.
    if constexpr (is_tag<C>) {
        return shared_instance<C>();
    } else if constexpr (is_share<C>) {
        return reinterpret_cast<C*>(data);
    } else if constexpr (is_boxed<C>) {
        return reinterpret_cast<C**>(data)[row];
    } else {
        return reinterpret_cast<C*>(data) + row;
    }
}

} // namespace ontic::detail
