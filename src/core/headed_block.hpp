#pragma once

#include <algorithm>
#include <cstddef>

namespace ontic::detail {

/// The layout of a `Head` and a value after it, as one allocation.
template <class Head>
struct HeadedBlock {
    /// `value` has a `size()` and an `alignment()`.
    explicit HeadedBlock(const auto& value) noexcept
        : alignment(std::max(value.alignment(), alignof(Head))),
          offset((sizeof(Head) + alignment - 1) / alignment * alignment),
          bytes(offset + value.size()) {}

    std::size_t alignment;
    std::size_t offset;
    std::size_t bytes;
};

} // namespace ontic::detail
