#pragma once

#include <ontic/inspect/profiler.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

namespace ontic::detail::inspection {

/// The latest zones, with nothing that refers to a schedule.
struct Recording {
    struct Span {
        std::uint64_t start; ///< In nanoseconds, as the next is.
        std::uint64_t length;
        std::uint32_t name;
        std::uint16_t thread;
        Zone::Sort sort;
    };

    std::vector<Span> spans; ///< In no order.
    std::vector<std::string> names;
    std::vector<std::thread::id> threads; ///< The one that attached it is the first.
};

/// In Chrome's trace format.
std::string trace_of(Recording recording);

/// Where the time of some frames went, in seconds.
struct Times {
    std::vector<double> systems; ///< By the number of the name; negative for one that didn't run.
    double commands = 0;
    double events = 0;
    double frames = 0; ///< By the wall's clock.
};

/// What is behind a Profiler. Once it has met a frame's names and threads, it allocates nothing.
class Recorder final : public ZoneHooks {
public:
    explicit Recorder(std::size_t capacity);

    /// If it throws, the earlier ones stay attached.
    void attach(Schedulers schedulers);
    void detach() noexcept { subscriptions_.clear(); }

    std::uint64_t begin(const Zone& zone) noexcept override;
    void end(const Zone& zone, std::uint64_t begun) noexcept override;

    /// Gives the times since the last call, and uses the memory of `times` for the next.
    void take_times(Times& times);
    [[nodiscard]] std::vector<std::string> names() const;
    [[nodiscard]] Recording recording() const;

    std::atomic<bool> suspended{false};

private:
    void record(const Zone& zone, std::uint64_t start, std::uint64_t length);
    std::uint32_t number_of(std::string_view name);
    std::uint16_t this_thread();
    void charge(std::string_view system, double seconds);

    mutable std::mutex mutex_;
    Recording recording_;
    Times times_;
    std::unordered_map<const char*, std::uint32_t> numbers_; ///< A cache, by a name's address.
    std::size_t capacity_;
    std::size_t oldest_ = 0;
    std::vector<Subscription> subscriptions_;
};

} // namespace ontic::detail::inspection
