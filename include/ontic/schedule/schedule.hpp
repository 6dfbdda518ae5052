#pragma once

#include <ontic/core/detail/owned.hpp>
#include <ontic/events/bus.hpp>
#include <ontic/schedule/detail/make_system.hpp>
#include <ontic/schedule/game_loop.hpp>
#include <ontic/schedule/scheduler.hpp>

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

namespace ontic {

namespace detail {

struct SchedulerAccess;

class SystemReference {
public:
    SystemReference(System& system) noexcept : described(&system) {}

protected:
    System* described;
};

/// What `Schedule::add` gives. It is good while the schedule lives, and what is said through it
/// holds from the next run.
template <class S>
struct SystemHandle : SystemReference {
    /// Promises that the system touches only its parameters. It may then run beside others, be
    /// split into pieces of at least `grain` entities, be vectorised, and share blocks with others.
    SystemHandle parallel(std::size_t grain = 1024) const {
        constexpr Loop loop = S::split_loop();
        constexpr OpenSource open = S::split_source();
        make_parallel(*described, grain, loop, open);
        return *this;
    }

    /// It runs after the system of this name, and after that one's commands and events have taken
    /// effect.
    SystemHandle after(std::string_view name) const {
        run_after(*described, name);
        return *this;
    }
    SystemHandle before(std::string_view name) const {
        run_before(*described, name);
        return *this;
    }

    /// One of `set_phases`; without this, "update".
    SystemHandle phase(std::string_view name) const {
        run_in_phase(*described, name);
        return *this;
    }

    /// It runs only in frames in which `condition` and any others are true when its turn comes.
    /// That may take `Time` and `Resource<const T>`.
    template <class F>
    SystemHandle run_if(F condition) const {
        using Condition = decltype(condition_for<typename S::Backend, F>());
        add_condition(*described, system_info<Condition>, __builtin_addressof(condition));
        return *this;
    }

    /// It visits its entities in the order of `ontic::parent_first`, and is never split.
    SystemHandle parent_first() const {
        S::order_by_parents(*described);
        return *this;
    }
};

} // namespace detail

/// Runs systems on a backend, which must outlive it and stay where it is. Whatever the number of
/// threads, the result is bit for bit that of running them one by one: phase by phase, in the order
/// of adding, except that a system waits for those that it is ordered after.
template <class B>
class Schedule {
public:
    explicit Schedule(B& backend, ScheduleOptions options = {})
        : own_bus_(new EventBus<B>(backend)), bus_(own_bus_.get()), scheduler_(host(), options) {}

    /// Runs on the bus's backend, and shares the bus with whoever else has it. It must outlive
    /// this.
    explicit Schedule(EventBus<B>& bus, ScheduleOptions options = {})
        : bus_(&bus), scheduler_(host(), options) {}

    /// Adds a system. With a parameter that belongs to an entity it runs once an entity, and
    /// otherwise once a frame, when it may return a `Result<void>`. For a generic function, list
    /// the types.
    template <class... Listed, class F>
    auto add(std::string_view name, F system) {
        using Described = decltype(detail::system_for<B, F, Listed...>());
        return detail::SystemHandle<Described>{
            {scheduler_.add(name, detail::system_info<Described>, __builtin_addressof(system))}};
    }

    /// The phases, in their order. Until this is called there is one, "update".
    void set_phases(std::initializer_list<std::string_view> names) {
        scheduler_.set_phases({names.begin(), names.size()});
    }

    /// Runs one frame. If the order is faulty, nothing runs. Otherwise the error is the first of a
    /// system or of dispatching events, and the rest of the frame still runs. An exception from a
    /// system is passed on, and queued commands are dropped.
    Result<void> run(float delta, float interpolation = 0) {
        return scheduler_.run(delta, interpolation);
    }

    /// What the next run's `Time` goes on from. To save it, make it a resource.
    [[nodiscard]] ScheduleClock clock() const noexcept { return scheduler_.clock(); }
    /// It fails during a run, and for a time that is negative or not finite.
    Result<void> set_clock(ScheduleClock clock) noexcept { return scheduler_.set_clock(clock); }

    /// Notes the clock and the systems' places in changes and events, to go with a snapshot of the
    /// backend. Like `restore`, it fails during a run, and while subscribers await a `dispatch`.
    [[nodiscard]] Result<Checkpoint> checkpoint() const {
        Checkpoint taken;
        if (Result<void> done = checkpoint_into(taken); !done) return std::move(done).error();
        return taken;
    }

    /// The same, into the memory that `target` has already. A refusal leaves `target` as it was; a
    /// failed allocation leaves it empty.
    Result<void> checkpoint_into(Checkpoint& target) const {
        return scheduler_.checkpoint_into(target);
    }

    /// Goes back, or forward, to a checkpoint of this schedule. Its systems then have the events
    /// that they had not read, and none that was sent since. A failure changes nothing.
    Result<void> restore(const Checkpoint& checkpoint) { return scheduler_.restore(checkpoint); }

    /// The systems' names in their order, in lists of those that run together.
    [[nodiscard]] Result<std::vector<std::vector<std::string_view>>> stages() {
        return scheduler_.stages();
    }

    /// Tells `hooks` of each zone until the subscription ends. They must outlive that, and it may
    /// outlive the schedule. Hooks that were added later nest inside earlier ones.
    Subscription add_hooks(ZoneHooks& hooks) { return scheduler_.add_hooks(hooks); }

    /// The commands that the latest run skipped. Each error's message names the system.
    [[nodiscard]] const SkippedCommands& skipped() const noexcept { return scheduler_.skipped(); }

    /// The bus behind `Reader` and `Writer`. It is dispatched wherever commands are applied.
    [[nodiscard]] EventBus<B>& events() const noexcept { return *bus_; }

private:
    friend struct detail::SchedulerAccess;

    [[nodiscard]] detail::Scheduler::Host host() const noexcept {
        return {
            std::addressof(detail::BusAccess::backend(*bus_)), &detail::BusAccess::exchange(*bus_),
            [](void* backend) { return detail::Deferral<B>::active(*static_cast<B*>(backend)); },
            [](void* backend, void (*work)(void*), void* context) {
                const typename detail::Deferral<B>::Scope running{*static_cast<B*>(backend)};
                work(context);
            }};
    }

    detail::Owned<EventBus<B>> own_bus_;
    EventBus<B>* bus_;
    detail::Scheduler scheduler_;
};

struct detail::SchedulerAccess {
    template <class B>
    static Scheduler& of(Schedule<B>& schedule) noexcept {
        return schedule.scheduler_;
    }
};

template <class B>
struct detail::FixedStep<Schedule<B>> {
    static Result<void> run(Schedule<B>& schedule, float step, bool catches_up) {
        return SchedulerAccess::of(schedule).run(step, 0, catches_up);
    }
};

} // namespace ontic
