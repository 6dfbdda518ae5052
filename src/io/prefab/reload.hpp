#pragma once

#include "io/load/pending_load.hpp"

#include <ontic/io/watch.hpp>

namespace ontic::detail::io {

/// One version of a watched file. Its document has no groups.
struct Edition {
    std::unique_ptr<PendingLoad> pending;
    std::uint64_t digest = 0;
    LoadReport report = ReportAccess::report({}); ///< Empty until it has been applied.
};

/// If the backend has `after` already, since the game has saved or loaded it: gives that its
/// report, and changes no entity.
bool adopt(Edition& before, Edition& after);

/// Does to the backend what turns `before`, which is in it, into `after`, which has been checked.
/// All of it happens or none.
Result<Reload> reload(Edition& before, Edition& after);

} // namespace ontic::detail::io
