#pragma once

#include "system.hpp"

#include <ontic/core/result.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace ontic::detail {

/// Systems go by their numbers, in the order of adding.
struct Order {
    std::vector<std::size_t> sequence;
    std::vector<std::size_t> phase; ///< By system.
    std::vector<std::vector<std::size_t>>
        earlier; ///< By system: those that it is ordered straight after.
};

/// Phase by phase, and within each, always the first-added system that waits for no other.
Result<Order> order_systems(std::span<const std::unique_ptr<System>> systems,
                            std::span<const std::string> phases);

} // namespace ontic::detail
