#pragma once

#include "backend/unknown_data.hpp"
#include "io/load/loader.hpp"
#include "io/load/settings.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace ontic::detail::io {

/// What one load does to its backend's unknown data.
struct Keeping {
    Counted<const UnknownData> data = {}; ///< What the backend is to have; null for no change.
    std::vector<Entity> handles = {};     ///< The loader's and the unknown ones; or empty.
    std::uint32_t serial = 0;             ///< Of the file, or 0 if it has nothing unknown.
};

/// Call once the loader's entities and the settings are in the backend, which it doesn't change.
/// `saved` says that `save` wrote the file. For a hot reload, `replaced` are the serials of the
/// files that this is an edit of.
[[nodiscard]] Result<Keeping> keep_unknown(Loader& loader, const Settings& settings, bool saved,
                                           const std::vector<std::uint32_t>* replaced);

/// Null if it has none.
[[nodiscard]] Counted<const UnknownData> unknown_data_of(const BoundBackend& backend);

} // namespace ontic::detail::io
