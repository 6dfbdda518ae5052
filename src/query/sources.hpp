#pragma once

#include <ontic/query/detail/cursor.hpp>

// The sources that are Ontic's own, and not an engine's.

namespace ontic::detail {

/// For a query that has `only_global_shares`.
BlockSource* open_global_shares(void* backend, const QueryInfo& query,
                                std::pmr::memory_resource& memory);

/// Gives the query's rows in the order of `parent_first`.
BlockSource* open_parent_first(void* backend, const QueryInfo& query, CursorOptions options,
                               std::pmr::memory_resource& memory);

} // namespace ontic::detail
