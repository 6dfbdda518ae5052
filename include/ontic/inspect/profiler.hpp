#pragma once

#include <ontic/schedule/schedule.hpp>

#include <array>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace ontic {

namespace detail::inspection {

class Recorder;

using Schedulers = std::span<Scheduler* const>;

template <class... B>
std::array<Scheduler*, sizeof...(B)> schedulers_of(Schedule<B>&... schedules) noexcept {
    return {&SchedulerAccess::of(schedules)...};
}

} // namespace detail::inspection

struct ProfilerOptions {
    /// How many of the latest zones a trace has. Each takes 24 bytes.
    std::size_t zones = 65'536;
};

struct SystemTime {
    std::string name;
    double seconds = 0; ///< Summed over threads, and over runs.
};

/// Times the systems of some schedules. It may outlive them, and they it. Use it from the thread
/// that runs them.
class Profiler {
public:
    explicit Profiler(ProfilerOptions options = {});
    Profiler(Profiler&& other) noexcept;
    Profiler& operator=(Profiler&& other) noexcept;
    ~Profiler();

    /// Times these schedules in place of any earlier ones, and keeps what it has recorded. With
    /// none, it is off.
    template <class... B>
    void attach(Schedule<B>&... schedules) {
        attach_all(detail::inspection::schedulers_of(schedules...));
    }

    /// The time of each system that has run since the last call. Call it once a frame.
    [[nodiscard]] std::vector<SystemTime> take_times();

    /// The latest zones in Chrome's trace format, which Perfetto opens.
    [[nodiscard]] std::string trace() const;
    /// The file is replaced whole, or else left as it was.
    Result<void> write_trace(const std::filesystem::path& path) const;

private:
    friend class Inspector;

    void attach_all(detail::inspection::Schedulers schedulers);

    std::unique_ptr<detail::inspection::Recorder> recorder_;
};

} // namespace ontic
