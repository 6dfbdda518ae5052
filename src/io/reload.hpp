#pragma once

#include "job.hpp"

#include <ontic/io/watch.hpp>

namespace ontic::detail::io {

/// Does to the backend what turns the file of `before`, which is in it, into that of `after`, which
/// has been checked. All of it happens or none. Neither document may have groups.
Result<Reload> reload(Job& before, Job& after, LoadReport& report);

} // namespace ontic::detail::io
