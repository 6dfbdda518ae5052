#pragma once

#include <ontic/backend/block_source.hpp>

#include <cstdint>

namespace ontic::detail {

/// A table that a backend remembers to match a query. It is a QueryBlock but for its rows, which
/// come and go without the backend's having to renew the list.
struct CachedTable {
    const void* ids;
    const BlockColumn* columns;
    const std::uint32_t* rows; ///< There may be none.
    bool plain;
};

} // namespace ontic::detail
