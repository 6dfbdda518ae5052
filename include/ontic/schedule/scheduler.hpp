#pragma once

#include <ontic/backend/skipped.hpp>
#include <ontic/core/detail/owned.hpp>
#include <ontic/core/result.hpp>
#include <ontic/core/subscription.hpp>
#include <ontic/events/detail/exchange.hpp>
#include <ontic/schedule/checkpoint.hpp>
#include <ontic/schedule/clock.hpp>
#include <ontic/schedule/detail/system_info.hpp>
#include <ontic/schedule/executor.hpp>
#include <ontic/schedule/zone.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace ontic {

struct ScheduleOptions {
    /// How many threads run parallel systems, the caller's included; 0 is as many as the machine
    /// has.
    std::size_t threads = 1;
    /// Takes the place of those threads. It must outlive the schedule.
    Executor* executor = nullptr;
};

namespace detail {

struct Stage;

/// The part of a schedule that knows neither its backend nor its systems' types.
class Scheduler {
public:
    struct Host {
        void* backend;
        Exchange* events;
        bool (*in_query)(void* backend);
        /// Calls `work(context)` as one running query.
        void (*as_query)(void* backend, void (*work)(void*), void* context);
    };

    /// Good until the schedule is changed.
    struct Plan {
        const std::vector<Stage>* stages;
        std::uint64_t first_turn; ///< Of the latest frame; see `System::turn`. 0 before any.
    };

    Scheduler(Host host, ScheduleOptions options);
    Scheduler(Scheduler&& other) noexcept;
    Scheduler& operator=(Scheduler&&) = delete;
    ~Scheduler();

    /// Moves from `function`, and copies the terms. The system lives as long as this does.
    System& add(std::string_view name, const SystemInfo& info, void* function);
    void set_phases(std::span<const std::string_view> names);

    /// A run that `catches_up` is part of the same frame as the one before, to the game's readers.
    Result<void> run(float delta, float interpolation, bool catches_up = false);
    Result<std::vector<std::vector<std::string_view>>> stages();
    Result<Plan> plan();
    Subscription add_hooks(ZoneHooks& hooks);

    [[nodiscard]] ScheduleClock clock() const noexcept;
    Result<void> set_clock(ScheduleClock clock) noexcept;

    Result<void> checkpoint_into(Checkpoint& target) const;
    Result<void> restore(const Checkpoint& checkpoint);

    [[nodiscard]] const SkippedCommands& skipped() const noexcept;

private:
    struct State;
    Owned<State> state_;
};

} // namespace detail

} // namespace ontic
