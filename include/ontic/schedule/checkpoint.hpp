#pragma once

#include <ontic/backend/change_reader.hpp>
#include <ontic/events/detail/read_mark.hpp>

#include <cstdint>
#include <memory>
#include <vector>

namespace ontic {

namespace detail {
class Scheduler;
} // namespace detail

/// What one Schedule remembers from frame to frame: its clock, and which changes and events each
/// system has yet to see. It is to a Schedule what a Snapshot is to a World, and may outlive it.
///
/// While it lives, the bus keeps the events that were unread and the later ones of their types.
class Checkpoint {
public:
    /// Whether there is nothing to restore.
    [[nodiscard]] bool empty() const noexcept { return !complete_ || !schedule_; }

private:
    friend class detail::Scheduler;

    std::shared_ptr<const void> schedule_; ///< Its identity.
    std::vector<ChangeReader> change_readers_;
    std::vector<detail::ReadMark> event_readers_;
    double elapsed_ = 0;
    std::uint64_t frames_ = 0;
    bool complete_ = false;
};

} // namespace ontic
