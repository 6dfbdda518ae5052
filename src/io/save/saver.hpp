#pragma once

#include "io/load/loaded_objects.hpp"
#include "platform/files.hpp"
#include "query/bound_backend.hpp"

#include <ontic/io/options.hpp>

#include <cstddef>
#include <memory>
#include <vector>

namespace ontic::detail::io {

struct SaveOutput {
    SaveFormat format;
    std::vector<std::byte>& bytes; ///< It is empty, and gets the save unless there is a file.
    const WriteBlock& file;        ///< It may be empty.
    std::uint64_t digest = 0;
    /// Its "objects", if the backend has unknown data. A hot reload of the save needs them, to keep
    /// that data with the objects that the game has.
    std::shared_ptr<LiveObjects> objects = {};
};

/// The backend must be held as by a query. Where it can't tell whether an entity is empty, that is
/// saved if something refers to it, which is known only after a first try. That try fails and fills
/// `wanted`, for a second.
Result<void> write_save(const BoundBackend& source, const SaveOptions& options,
                        std::vector<Entity>& wanted, SaveOutput& output);

} // namespace ontic::detail::io
