#pragma once

#include <cstdint>
#include <span>
#include <string_view>

// What a schedule tells a profiler.

namespace ontic {

/// A stretch of one thread's time. The zones of a thread nest. All of their names end in a null
/// character, and keep their addresses for as long as the schedule lives.
struct Zone {
    enum class Sort : std::uint8_t {
        frame,    ///< One `run` of the schedule.
        stage,    ///< Parallel systems that run together, with preparing and waiting for them.
        system,   ///< A system, one piece of it, or one piece of several that share blocks.
        commands, ///< Applying the commands of the system that it names.
        events,   ///< Calling subscribers and handlers.
    };

    struct Member {
        std::string_view name;
        float share = 0; ///< Its part of the zone's time, from a sample of the blocks.
    };

    Sort sort;
    std::string_view name;
    /// The systems that share its blocks, if there are several. Their shares are set by its end.
    std::span<const Member> members = {};
};

/// Derive from this to give a schedule's zones to a profiler; see `Schedule::add_hooks`. Both
/// functions are called on the zone's thread, and so on several threads at once.
class ZoneHooks {
public:
    ZoneHooks() = default;
    ZoneHooks(const ZoneHooks&) = delete;
    ZoneHooks& operator=(const ZoneHooks&) = delete;
    virtual ~ZoneHooks() = default;

    /// Whatever it returns, such as a time or a profiler's own handle, is passed to `end`.
    virtual std::uint64_t begin(const Zone& zone) noexcept = 0;
    /// It is called after an exception too.
    virtual void end(const Zone& zone, std::uint64_t begun) noexcept = 0;
};

} // namespace ontic
