#pragma once

#include <ontic/io/options.hpp>
#include <ontic/query/detail/access.hpp>

#include <cstddef>
#include <vector>

namespace ontic::detail::io {

/// Writes the binary format to `out`, which must be empty. JSON is made from that, so the two
/// can't differ. The backend must be held as by a query.
Result<void> save_binary(const Reading& reading, void* backend, const SaveOptions& options,
                         std::vector<std::byte>& out);

} // namespace ontic::detail::io
