#pragma once

#include <ontic/backend/detail/value_set.hpp>
#include <ontic/core/detail/counted.hpp>
#include <ontic/core/entity.hpp>

#include <cstdint>
#include <utility>

namespace ontic::detail {

class IdRecord;
struct UnknownData;

/// Owns a record where its type is incomplete. A record doesn't change while it is shared.
struct SharedIds {
    SharedIds() noexcept;
    SharedIds(const SharedIds& other) noexcept;
    SharedIds(SharedIds&& other) noexcept;
    SharedIds& operator=(SharedIds other) noexcept;
    ~SharedIds();

    Counted<IdRecord> record;           ///< Null before the first save or load.
    Counted<const UnknownData> unknown; ///< Null until a load has something to keep aside.
};

/// The ids that a backend's entities have in saves. Only saves and loads write them down, so
/// spawning and destroying know nothing of them: the record may name dead entities, until a later
/// save or load drops those.
class LastingIds {
public:
    LastingIds() noexcept = default;
    LastingIds(LastingIds&& other) noexcept : ids(std::move(other.ids)), next(other.next) {}
    LastingIds& operator=(LastingIds&&) = delete;
    ~LastingIds() = default;

    /// For a snapshot.
    [[nodiscard]] SharedIds get() const noexcept;

    /// For a restore, once the entities are back; `alive(backend, entity)` tells which those are.
    /// Each has the id that `earlier` gives it, or else the one that it was given since. `next`
    /// stays, so that no id is given out twice.
    void rewind(const SharedIds& earlier, const void* backend,
                bool (*alive)(const void* backend, Entity entity)) noexcept;

    mutable WriterLock lock; ///< Guards the rest, since several threads may save at once.
    SharedIds ids;
    std::uint64_t next = 0; ///< Above every number that has been an id.
};

} // namespace ontic::detail
