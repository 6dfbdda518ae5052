#pragma once

#include <ontic/backend/detail/segments.hpp>
#include <ontic/backend/skipped.hpp>
#include <ontic/core/result.hpp>
#include <ontic/core/time.hpp>
#include <ontic/events/writer.hpp>
#include <ontic/ops/commands.hpp>
#include <ontic/query/since.hpp>
#include <ontic/schedule/detail/access.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

// A system as the compiled part of the schedule sees it.

namespace ontic::detail {

/// Decides each frame whether a system runs.
class Condition {
public:
    Condition() = default;
    Condition(const Condition&) = delete;
    Condition& operator=(const Condition&) = delete;
    virtual ~Condition() = default;

    virtual Result<bool> holds(const Time& time) = 0;

    std::vector<Access> accesses;
    bool declared = false; ///< It has parameters, and so is taken to look at nothing else.
};

/// One application of a system's commands.
struct Settlement {
    /// A command that sets a kind or a resource can never succeed, so it is more than skipped.
    /// `fit` is what `check_role` says of one of the types.
    void note_mistake(const SkippedCommands& failed, const Result<void>& fit) noexcept;

    CommandList::Waiting waiting;
    SkippedCommands& skipped;
    Result<void> mistake = {};
};

/// In each frame that it runs, it is given `prepare`, then `run` or else `open` and `run_rows`, and
/// then `finish`. Only `run` and `run_rows` may be called on another thread.
///
/// A system that is split is run in pieces, each a stretch of its rows with its own commands and
/// events. The pieces are numbered in storage order, so one after the other they have what one
/// would.
class System {
public:
    System() = default;
    System(const System&) = delete;
    System& operator=(const System&) = delete;
    virtual ~System() = default;

    /// Fails if it takes a kind or a resource for a component.
    virtual Result<void> check_roles() = 0;

    /// After an error it doesn't run, and is still given `finish`.
    virtual Result<void> prepare(const Time& now, std::size_t pieces) = 0;
    virtual void finish() noexcept = 0;

    /// Whether, as things are now, its writes have effects beyond its parameters.
    [[nodiscard]] virtual bool has_side_effects() const noexcept = 0;

    virtual void apply_commands(Settlement& settlement) = 0;
    virtual void drop_commands() noexcept = 0;

    Result<void> (*run)(System&) = nullptr;
    /// These two are null unless it could be split.
    void (*open)(System&, std::vector<Segment>& segments) = nullptr;
    void (*run_rows)(System&, std::size_t piece, std::size_t segment, std::size_t first,
                     std::size_t last) = nullptr;

    std::string name;
    std::string phase = "update";
    std::vector<std::string> after;
    std::vector<std::string> before;
    std::vector<std::unique_ptr<Condition>> conditions;
    std::vector<Access> accesses;
    std::vector<ChangeReader*> change_readers; ///< This and the next are all that it remembers.
    std::vector<ReadPosition*> event_readers;
    std::vector<std::unique_ptr<Outbox>> outboxes; ///< By piece, if it has a Writer.
    std::size_t grain = 0;                         ///< The fewest rows that are worth a thread.
    bool parallel = false;
    bool ordered_rows = false;
    bool stays_on_caller = false; ///< `run` may not be called on another thread after all.
    bool exclusive = false;       ///< It is given the backend.
    bool sends = false;           ///< It has Commands or a Writer.
    bool holds_rows = false; ///< Its parameters refer to rows, so structural changes have to wait.
    bool shares_blocks = false; ///< Its segments are the backend's own.
    bool shares_name = false;   ///< It is one kind's part of a named system.
    /// The same for systems that last ran together, and higher for later ones; 0 if it never ran.
    std::uint64_t turn = 0;
    bool* plan_is_stale = nullptr;
};

/// "system '<name>': <cause>", with the cause's code.
ONTIC_COLD Error in_system(std::string_view name, const Error& cause) noexcept;
ONTIC_COLD Error missing_resource(std::string_view type) noexcept;
void log_skipped(std::string_view system, const SkippedCommands& from,
                 SkippedCommands& to) noexcept;

} // namespace ontic::detail
