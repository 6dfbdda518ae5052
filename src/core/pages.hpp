#pragma once

#include <cstddef>

namespace ontic::detail {

/// Says that all of these bytes are about to be written. Where the system can map many fresh pages
/// in one call, or as huge ones, that costs less than a fault for each.
void expect_writes(void* begin, std::size_t bytes) noexcept;

} // namespace ontic::detail
