#pragma once

#include "system.hpp"

#include <ontic/core/result.hpp>

#include <memory>
#include <span>
#include <string>
#include <vector>

// Puts systems in one order, and cuts that into stages.
//
// A stage is a stretch of the order whose systems may run at the same time. Any two of them either
// don't conflict, or conflict only on the visited entity's own components; those are in one group,
// which runs its systems in order over each block of rows. So every row, resource and event sees
// the writes that it would see from the systems one by one.

namespace ontic::detail {

struct Stage {
    struct Member {
        System* system;
        /// The same for all that have to share their blocks.
        std::size_t group;
        bool splits;
    };

    /// Whose commands are applied, and events dispatched, before this stage.
    std::vector<System*> settles;
    std::vector<Member> members; ///< None in the stage that ends a phase.
};

/// Fails with the names concerned if the order is faulty.
Result<std::vector<Stage>> make_plan(std::span<const std::unique_ptr<System>> systems,
                                     std::span<const std::string> phases);

} // namespace ontic::detail
