#include "events/dispatcher.hpp"
#include "plan.hpp"
#include "stage_runner.hpp"

#include <ontic/core/check.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/schedule/scheduler.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>

namespace ontic::detail {

Error in_system(std::string_view name, const Error& cause) noexcept {
    return Error::join(cause.code(), {"system '", name, "': ", cause.message()});
}

void Settlement::log(const SkippedCommands& failed) noexcept {
    for (const auto& [entity, error] : failed) {
        skipped.add(entity,
                    skipped.total() < SkippedCommands::capacity ? in_system(system, error) : error);
    }
    // Those that `failed` only counted come after as many as the log keeps.
    for (std::size_t more = SkippedCommands::capacity; more < failed.total(); ++more)
        skipped.add({}, failed.begin()->error);
}

void Settlement::note_mistake(const SkippedCommands& failed, const Result<void>& fit) noexcept {
    if (fit) return;
    for (const auto& [entity, error] : failed) {
        if (mistake && error.message().ends_with(fit.error().message())) mistake = error;
    }
}

struct Scheduler::State {
    State(Host given, ScheduleOptions options)
        : host(given), pool(options.executor == nullptr && options.threads != 1
                                ? std::make_unique<ThreadPool>(options.threads)
                                : nullptr),
          threaded(pool || options.executor != nullptr),
          runner(pool ? pool.get() : options.executor, zones),
          reprieve(std::pmr::get_default_resource(), dispatcher_of(*given.events)) {}

    Result<void> refresh_plan() {
        if (!stale) return {};
        Result<std::vector<Stage>> made = make_plan(systems, phases);
        if (!made) return made.error();
        plan = *std::move(made);
        stale = false;
        return {};
    }

    void note(const Result<void>& done, const System* system = nullptr) noexcept {
        if (!done && outcome)
            outcome = system != nullptr ? in_system(system->name, done.error()) : done.error();
    }

    bool may_run(System& system) {
        // Ahead of its conditions, so that the mistake shows in the first frame.
        if (const Result<void> fit = system.check_roles(); !fit) {
            note(fit, &system);
            return false;
        }
        return std::ranges::all_of(system.conditions, [&](const auto& condition) {
            const Result<bool> holds = condition->holds(time);
            if (!holds) note(holds.error(), &system);
            return holds.value_or(false);
        });
    }

    /// Prepares, runs and finishes `entries`.
    void run_entries() {
        const Guard finish{[this] {
            for (const StageRunner::Entry& entry : entries) entry.system->finish();
        }};
        for (std::size_t i = 0; i != entries.size();) {
            System& system = *entries[i].system;
            const Result<void> ready =
                system.prepare(time, entries[i].splits ? runner.pieces() : 1);
            if (ready) {
                ++i;
                continue;
            }
            system.finish();
            unready.emplace_back(&system, ready.error());
            entries.erase(entries.begin() + static_cast<std::ptrdiff_t>(i));
        }
        runner.run(entries);
    }

    /// `alone` is for one system that is to run on this thread, as a plain loop.
    void run_together(std::span<const Stage::Member> members, bool alone) {
        entries.clear();
        unready.clear();
        bool holds_rows = !alone;
        for (const auto& [system, group, splits] : members) {
            if (!may_run(*system)) continue;
            // On one thread, all that can share blocks do, and nothing else gains from being split.
            const bool split = !alone && splits && (threaded || system->shares_blocks);
            entries.push_back({system, threaded ? group : 0, split});
            holds_rows = holds_rows || system->holds_rows;
        }
        if (entries.empty()) return;
        ++turns;
        for (const StageRunner::Entry& entry : entries) entry.system->turn = turns;
        const auto& outboxes = entries[0].system->outboxes;
        Outbox* const open = alone && !outboxes.empty() ? outboxes[0].get() : nullptr;
        if (open != nullptr) open->checked_by = host.events;
        // A system may run another schedule on the same bus.
        const Guard close{
            [&, outer = std::exchange(dispatcher_of(*host.events).open_outbox, open)] {
                if (open != nullptr) open->checked_by = nullptr;
                dispatcher_of(*host.events).open_outbox = outer;
            }};
        // The zone of a system that runs alone takes in its preparation and what it has queued.
        runner.opens_zones = !alone && zones.heard();
        zones.around(alone ? Zone::Sort::system : Zone::Sort::stage,
                     alone ? std::string_view{entries[0].system->name} : "stage", [&] {
                         if (!holds_rows) return run_entries();
                         host.as_query(
                             host.backend,
                             [](void* self) { static_cast<State*>(self)->run_entries(); }, this);
                     });
        // Errors and events go in the systems' order.
        auto entry = entries.begin();
        auto failed = unready.begin();
        for (const Stage::Member& member : members) {
            if (failed != unready.end() && failed->first == member.system)
                note((failed++)->second, member.system);
            if (entry == entries.end() || entry->system != member.system) continue;
            note((entry++)->outcome, member.system);
            for (const auto& outbox : member.system->outboxes)
                note(outbox->post(*host.events), member.system);
        }
    }

    /// Dispatches, and destroys the entities that were waiting for that.
    void deliver() {
        note(host.events->dispatch());
        if (!reprieve.holds_any()) return;
        destroy_reprieved();
        note(host.events->dispatch()); // what observers have sent
    }

    void destroy_reprieved() noexcept {
        const auto log = [](void* to, Entity entity, const Error& error) noexcept {
            static_cast<SkippedCommands*>(to)->add(entity, error);
        };
        reprieve.finish(log, &skipped);
    }

    void run_stage(const Stage& stage) {
        for (System* sender : stage.settles) {
            Settlement settlement = {
                host.backend,
                {reprieve, [](void* self) { static_cast<State*>(self)->deliver(); }, this},
                sender->name,
                skipped};
            zones.around(Zone::Sort::commands, sender->name,
                         [&] { sender->apply_commands(settlement); });
            note(settlement.mistake, sender);
        }
        if (!stage.settles.empty() || stage.members.empty())
            zones.around(Zone::Sort::events, "events", [&] { deliver(); });

        // A system whose writes reach beyond its parameters parts the stage into those before and
        // after.
        const auto apart = [](const Stage::Member& member) {
            return !member.system->parallel || member.system->exclusive ||
                   member.system->has_side_effects();
        };
        for (auto next = stage.members.begin(); next != stage.members.end();) {
            const auto stop = std::find_if(next, stage.members.end(), apart);
            const bool alone = stop == next;
            run_together({next, alone ? next + 1 : stop}, alone);
            next = alone ? next + 1 : stop;
        }
    }

    void begin_frame() noexcept {
        running = true;
        dispatcher_of(*host.events).begin_run();
        for (ReadPosition* reader : event_readers) reader->in_frame = true;
    }

    void end_frame(bool catches_up) noexcept {
        running = false;
        for (ReadPosition* reader : event_readers) {
            reader->in_frame = false;
            reader->end_frame();
        }
        // NOLINTNEXTLINE(modernize-loop-convert): an event's destructor may add a system
        for (std::size_t i = 0; i != event_readers.size(); ++i)
            state_of(*event_readers[i]->channel).shed();
        if (!catches_up) dispatcher_of(*host.events).end_run(bus_frame);
    }

    void drop_queued() noexcept {
        destroy_reprieved(); // those commands have had their turn
        for (const auto& system : systems) {
            system->drop_commands();
            for (const auto& outbox : system->outboxes) outbox->clear();
        }
    }

    [[nodiscard]] Result<void> check_between_frames() const noexcept {
        if (running) return Error{ErrorCode::busy, "the schedule is running"};
        if (dispatcher_of(*host.events).settled()) return {};
        return Error{ErrorCode::busy, "subscribers await events; dispatch them first"};
    }

    Host host;
    std::shared_ptr<const void> identity = std::make_shared<char>(); ///< Checkpoints hold it too.
    std::vector<ChangeReader*> change_readers;                       ///< Of all systems.
    std::vector<ChangeReader> rewound; ///< What a restore is about to make them.
    std::vector<ReadPosition*> event_readers;
    std::unique_ptr<ThreadPool> pool;
    bool threaded;
    Zones zones;
    StageRunner runner;
    Reprieve reprieve;
    std::vector<std::unique_ptr<System>> systems;
    std::vector<std::string> phases = {"update"};
    std::vector<Stage> plan;
    std::vector<StageRunner::Entry> entries;
    std::vector<std::pair<System*, Error>> unready;
    SkippedCommands skipped;
    Result<void> outcome;
    Time time;
    std::uint64_t frames = 0;
    std::uint64_t bus_frame = 0;
    std::uint64_t turns = 0;
    std::uint64_t first_turn = 0;
    bool stale = true;
    bool running = false;
};

Scheduler::Scheduler(Host host, ScheduleOptions options)
    : state_(std::make_unique<State>(host, options)) {}
Scheduler::Scheduler(Scheduler&& other) noexcept = default;

Scheduler::~Scheduler() {
    ONTIC_CHECK(!state_ || !state_->running,
                "ontic: a Schedule was destroyed by one of its own systems");
}

System& Scheduler::add(std::string_view name, const SystemInfo& info, void* function) {
    auto system =
        std::make_unique<System>(state_->host.backend, *state_->host.events, info, function);
    system->name = name;
    system->plan_is_stale = &state_->stale;
    System& added = *state_->systems.emplace_back(std::move(system));
    state_->stale = true;
    std::ranges::copy(added.change_readers, std::back_inserter(state_->change_readers));
    std::ranges::copy(added.event_readers, std::back_inserter(state_->event_readers));
    return added;
}

void Scheduler::set_phases(std::span<const std::string_view> names) {
    state_->phases.assign(names.begin(), names.end());
    state_->stale = true;
}

const SkippedCommands& Scheduler::skipped() const noexcept { return state_->skipped; }

Subscription Scheduler::add_hooks(ZoneHooks& hooks) { return state_->zones.add(hooks); }

Result<Scheduler::Plan> Scheduler::plan() {
    if (Result<void> planned = state_->running ? Result<void>{} : state_->refresh_plan(); !planned)
        return planned.error();
    return Plan{&state_->plan, state_->first_turn};
}

Result<std::vector<std::vector<std::string_view>>> Scheduler::stages() {
    if (const Result<Plan> planned = plan(); !planned) return planned.error();
    std::vector<std::vector<std::string_view>> names;
    for (const Stage& stage : state_->plan) {
        if (!stage.members.empty()) names.emplace_back();
        for (const Stage::Member& member : stage.members)
            names.back().emplace_back(member.system->name);
    }
    return names;
}

Result<void> Scheduler::run(float delta, float interpolation, bool catches_up) {
    State& state = *state_;
    if (state.running || state.host.in_query(state.host.backend)) {
        return Error{ErrorCode::busy, "run: a schedule can't run inside itself or inside a query"};
    }
    if (!std::isfinite(delta) || delta < 0)
        return Error{ErrorCode::invalid_argument, "run: the delta must be finite and not negative"};
    if (Result<void> planned = state.refresh_plan(); !planned) return planned;

    state.begin_frame();
    const Guard finish{[&] { state.end_frame(catches_up); }};
    Guard drop{[&] { state.drop_queued(); }};
    state.time = {delta, state.time.elapsed + static_cast<double>(delta), state.frames++,
                  interpolation};
    state.skipped.clear();
    state.outcome = {};
    state.first_turn = state.turns + 1;
    state.zones.around_frame([&] {
        for (const Stage& stage : state.plan) state.run_stage(stage);
    });
    drop.dismiss();
    return state.outcome;
}

ScheduleClock Scheduler::clock() const noexcept { return {state_->time.elapsed, state_->frames}; }

Result<void> Scheduler::set_clock(ScheduleClock clock) noexcept {
    if (state_->running) return Error{ErrorCode::busy, "set_clock: the schedule is running"};
    if (!std::isfinite(clock.elapsed) || clock.elapsed < 0) {
        return Error{ErrorCode::invalid_argument,
                     "set_clock: the time must be finite and not negative"};
    }
    state_->time.elapsed = clock.elapsed;
    state_->frames = clock.frames;
    return {};
}

Result<void> Scheduler::checkpoint_into(Checkpoint& target) const {
    const State& state = *state_;
    const Result<void> done = catch_bad_alloc([&]() -> Result<void> {
        if (Result<void> idle = state.check_between_frames(); !idle) return idle;
        target.complete_ = false;
        if (target.schedule_ != state.identity) target.event_readers_.clear();
        target.schedule_ = state.identity;
        target.elapsed_ = state.time.elapsed;
        target.frames_ = state.frames;
        target.change_readers_.resize(state.change_readers.size());
        for (std::size_t i = 0; i != state.change_readers.size(); ++i)
            target.change_readers_[i] = *state.change_readers[i];
        target.event_readers_.resize(state.event_readers.size());
        for (std::size_t i = 0; i != state.event_readers.size(); ++i)
            target.event_readers_[i].take(*state.event_readers[i]);
        target.complete_ = true;
        return {};
    });
    return done ? done : explain({"checkpoint"}, done.error());
}

Result<void> Scheduler::restore(const Checkpoint& checkpoint) {
    State& state = *state_;
    const Result<void> ready = catch_bad_alloc([&]() -> Result<void> {
        if (Result<void> idle = state.check_between_frames(); !idle) return idle;
        if (checkpoint.empty())
            return Error{ErrorCode::invalid_argument, "the checkpoint is empty"};
        if (checkpoint.schedule_ != state.identity)
            return Error{ErrorCode::invalid_argument, "the checkpoint is of another Schedule"};
        if (checkpoint.change_readers_.size() != state.change_readers.size() ||
            checkpoint.event_readers_.size() != state.event_readers.size()) {
            return Error{ErrorCode::invalid_argument,
                         "a system that reads changes or events was added after the checkpoint"};
        }
        for (std::size_t i = 0; i != state.event_readers.size(); ++i) {
            ReadPosition& reader = *state.event_readers[i];
            if (checkpoint.event_readers_[i].lost()) {
                return Error::join(ErrorCode::out_of_capacity,
                                   {"the bus has dropped ", state_of(*reader.channel).info.label,
                                    " events that were unread; raise its limit"});
            }
            checkpoint.event_readers_[i].prepare(reader);
        }
        state.rewound = checkpoint.change_readers_;
        return {};
    });
    if (!ready) return explain({"restore"}, ready.error());

    state.time.elapsed = checkpoint.elapsed_;
    state.frames = checkpoint.frames_;
    for (std::size_t i = 0; i != state.change_readers.size(); ++i)
        std::swap(*state.change_readers[i], state.rewound[i]);
    for (std::size_t i = 0; i != state.event_readers.size(); ++i)
        checkpoint.event_readers_[i].put_back(*state.event_readers[i]);
    return {};
}

} // namespace ontic::detail
