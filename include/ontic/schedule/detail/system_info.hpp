#pragma once

#include <ontic/backend/detail/directory.hpp>
#include <ontic/backend/skipped.hpp>
#include <ontic/core/detail/owned.hpp>
#include <ontic/core/result.hpp>
#include <ontic/core/time.hpp>
#include <ontic/events/writer.hpp>
#include <ontic/ops/commands.hpp>
#include <ontic/query/detail/loop.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string_view>

// A system is a description and one function pointer. make_system.hpp writes the description of a
// C++ callable, and compiled code can write one as well. All that runs it is in src/schedule/.

namespace ontic::detail {

class System;

/// One application of a system's commands.
struct Settlement {
    void log(const SkippedCommands& failed) noexcept;
    /// A command that sets a kind or a resource can never succeed, so it is more than skipped.
    /// `fit` is what `check_role` says of one of the types.
    void note_mistake(const SkippedCommands& failed, const Result<void>& fit) noexcept;

    void* backend;
    CommandList::Waiting waiting;
    std::string_view system;
    SkippedCommands& skipped;
    Result<void> mistake = {};
};

/// What a system keeps for a parameter that is no part of its own query. The calls come in this
/// order in each frame, and on the schedule's thread, except for `catch_up`.
class ParameterState {
public:
    ParameterState() noexcept = default;
    ParameterState(const ParameterState&) = delete;
    ParameterState& operator=(const ParameterState&) = delete;
    virtual ~ParameterState() = default;

    /// After an error the system doesn't run, and only `finish` follows.
    virtual Result<void> prepare(std::size_t /*pieces*/) { return {}; }
    /// Called once every parameter has been prepared.
    virtual void begin() {}
    /// What the loop finds among its `arguments`.
    virtual void* argument(std::size_t piece) noexcept = 0;
    /// Called when a system has visited all its rows in one go.
    virtual void catch_up() noexcept {}
    virtual void finish() noexcept {}

    virtual void apply(Settlement& /*settlement*/) {}
    virtual void drop() noexcept {}
};
using OwnedState = Owned<ParameterState>;

/// Finds out whether a system takes a kind or a resource for a component.
struct RoleCheck {
    Result<void> (*check)(const RoleCheck& self, void* backend) = nullptr; ///< Null if it can't.
    // For an adapter with `knows_type`.
    const TypeInfo* type = nullptr;
    const TypeInfo* kind_tag = nullptr;
    std::string_view label = {};
    const std::atomic<bool>* is_field = nullptr;
};

struct ParameterInfo {
    OwnedState (*supply)(System& system) = nullptr; ///< Set where the term is `supplied`.
    RoleCheck role = {};
};

struct SystemInfo {
    /// A term for each parameter. What the system touches follows from these, and from what it is
    /// supplied with. If all are `supplied`, it runs once a frame.
    QueryInfo query;
    /// Called for each block, or once without one. It may then write an error to `result`.
    Loop loop;
    const ParameterInfo* parameters = nullptr; ///< By term; null if none has anything to say.

    // The function, which the loop finds in its call. The two are null where they would do no more
    // than copy its bytes, and nothing.
    std::size_t size = 1;
    std::size_t alignment = 1;
    void (*move)(void* to, void* from) = nullptr;
    void (*destroy)(void* function) noexcept = nullptr;

    bool plain_blocks = false; ///< Its loop takes no others.
    bool finds_rows = false;   ///< Unless it is split, its loop does; see LoopCall.
};

/// `loop` is null if the function has state of its own. Otherwise it takes the place of the
/// system's, and `open` that of its query's, if the system can be split.
void make_parallel(System& system, std::size_t grain, Loop loop, OpenSource open) noexcept;
/// `query` is the system's with a `Parent` added.
void visit_parents_first(System& system, Loop loop, const QueryInfo& query, Tree (*tree)(void*));
void run_after(System& system, std::string_view name);
void run_before(System& system, std::string_view name);
void run_in_phase(System& system, std::string_view name);
/// Its loop writes a `bool` to `result`.
void add_condition(System& system, const SystemInfo& info, void* function);
/// Makes it one kind's part of a named system.
void share_name(System& system) noexcept;

// Each of the following notes in the system what its parameter touches. The comment gives the type
// of the argument.

OwnedState supply_time(System& system);    ///< Time
OwnedState supply_backend(System& system); ///< The backend

struct ResourceUse {
    const TypeInfo* type;
    std::string_view label;
    void* (*find)(void* backend);
    bool written;
    bool optional; ///< The system runs without it too.
};
OwnedState supply_resource(System& system, const ResourceUse& use); ///< The resource

struct LookupUse {
    const QueryTerm* term;
    /// Set if what it finds has to be written back or announced. The term then needs its `find`.
    bool (*has)(void* backend, Entity entity) = nullptr;
    RowDirectory (*directory)(void* backend, const TypeInfo& type) = nullptr;
    void (*looked_up)(void* backend, Entity entity) = nullptr;
};
/// A RowDirectory; or with `has`, what to pass to `remember`.
OwnedState supply_lookup(System& system, const LookupUse& use);
void* remember(void* lookup, Entity entity);

/// RowRuns
OwnedState supply_query(System& system, const QueryInfo& query,
                        std::initializer_list<RoleCheck> roles);

struct ReaderPlace {
    /// A system that runs once an entity sees the same events each time.
    void rewind() noexcept;

    std::shared_ptr<ReadPosition> position;
    std::uint64_t start = 0;
    bool rewinds = false;
};
/// A ReaderPlace
OwnedState supply_reader(System& system, const TypeInfo& type, std::string_view label,
                         const EventInfo& info);
OwnedState supply_writer(System& system, const TypeInfo& type, std::string_view label); ///< Outbox

/// For a parameter whose state has commands to `apply`.
void note_commands(System& system) noexcept;

} // namespace ontic::detail
