#pragma once

#include "access.hpp"
#include "query/run_list.hpp"

#include <ontic/backend/change_reader.hpp>
#include <ontic/core/detail/scratch.hpp>
#include <ontic/schedule/detail/system_info.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ontic::detail {

/// A SystemInfo with its function, and all that a schedule knows about it. A run condition is one
/// too.
///
/// In each frame that it runs, it is given `prepare`, then `run` or else `open` and `run_rows`, and
/// then `finish`. Only `run` and `run_rows` may be called on another thread.
///
/// A system that is split is run in pieces, each a stretch of its rows with its own commands and
/// events. The pieces are numbered in storage order, so one after the other they have what one
/// would.
class System {
public:
    /// Moves from `function`.
    System(void* target, Exchange& exchange, const SystemInfo& info, void* function);
    System(const System&) = delete;
    System& operator=(const System&) = delete;
    ~System();

    /// Notes what a query of this system's touches; `own` if that is the one that it runs for.
    void add_accesses(std::span<const QueryTerm> terms, bool own);
    /// Gives it the state of a `supplied` term that has no ParameterInfo.
    void supply(std::size_t term, OwnedState state) {
        supplied_.push_back({term, std::move(state)});
    }
    /// See the functions of the same names in system_info.hpp.
    void allow_splitting(Loop loop, OpenSource opener) noexcept;
    void visit_parents_first(Loop loop, const QueryInfo& query, Tree (*tree)(void*));

    /// Fails if it takes a kind or a resource for a component.
    [[nodiscard]] Result<void> check_roles() const;
    /// Whether, as things are now, its writes have effects beyond its parameters.
    [[nodiscard]] bool has_side_effects() const noexcept;

    /// After an error it doesn't run, and is still given `finish`.
    Result<void> prepare(const Time& now, std::size_t pieces);
    Result<void> run();
    void open(std::vector<QuerySegment>& segments);
    void run_rows(std::size_t piece, std::size_t segment, std::size_t first,
                  std::size_t last) const;
    void finish() noexcept;

    /// For a condition, in place of all those.
    Result<bool> holds(const Time& now);
    /// A condition with parameters is taken to look at nothing else.
    [[nodiscard]] bool has_parameters() const noexcept { return !terms_.empty(); }

    void apply_commands(Settlement& settlement);
    void drop_commands() noexcept;

    void* const backend;
    Exchange& events;
    Time time; ///< Of the frame that it was prepared for.
    std::string name;
    std::string phase = "update";
    std::vector<std::string> after;
    std::vector<std::string> before;
    std::vector<std::unique_ptr<System>> conditions;
    std::vector<Access> accesses;
    std::vector<RoleCheck> roles;
    std::vector<ChangeReader*> change_readers; ///< This and the next are all that it remembers.
    std::vector<ReadPosition*> event_readers;
    std::vector<std::unique_ptr<Outbox>> outboxes; ///< By piece, if it has a Writer.
    std::size_t grain = 0;                         ///< The fewest rows that are worth a thread.
    bool parallel = false;
    bool splits = false;   ///< It could be split, as far as its own parameters tell.
    bool stateful = false; ///< Calls for different entities share a parameter that changes.
    bool ordered_rows = false;
    bool stays_on_caller;    ///< `run` may not be called on another thread after all.
    bool exclusive = false;  ///< It is given the backend.
    bool sends = false;      ///< It has Commands or a Writer.
    bool holds_rows = false; ///< Its parameters refer to rows, so structural changes have to wait.
    bool shares_blocks = false; ///< Its segments are the backend's own.
    bool shares_name = false;   ///< It is one kind's part of a named system.
    /// The same for systems that last ran together, and higher for later ones; 0 if it never ran.
    std::uint64_t turn = 0;
    bool* plan_is_stale = nullptr;

private:
    /// The callable.
    class Function {
    public:
        Function(const SystemInfo& info, void* source);
        Function(const Function&) = delete;
        Function& operator=(const Function&) = delete;
        ~Function();

        [[nodiscard]] void* get() const noexcept { return value_; }

    private:
        void* value_;
        std::size_t alignment_;
        void (*destroy_)(void*) noexcept;
    };

    struct StatefulTerm {
        std::size_t term;
        OwnedState state;
    };

    [[nodiscard]] LoopCall call_for(std::size_t piece) const noexcept;
    [[nodiscard]] CursorOptions cursor_options() noexcept;

    Function function_;
    Loop loop_;
    std::vector<QueryTerm> terms_;
    QueryInfo query_; ///< Of `terms_`.
    std::size_t parameters_;
    std::vector<StatefulTerm> supplied_;
    std::vector<void*> arguments_;           ///< By piece, then by parameter.
    std::vector<const TypeInfo*> announced_; ///< In any of its queries and lookups.
    bool sets_ = false;                      ///< One of those writes a share or a copy.
    bool has_rows_ = false;
    bool recent_ = false;
    bool plain_blocks_;
    bool finds_rows_;
    bool independent_ = false; ///< See LoopCall.
    Tree (*tree_)(void*) = nullptr;
    ChangeReader last_run_;
    Scratch scratch_;
    std::optional<Cursor> segments_; ///< While it is split, this or the next has its rows.
    RunList runs_;
};

/// "system '<name>': <cause>", with the cause's code.
ONTIC_COLD Error in_system(std::string_view name, const Error& cause) noexcept;

} // namespace ontic::detail
