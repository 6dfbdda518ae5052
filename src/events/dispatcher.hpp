#pragma once

#include "backlog.hpp"
#include "channel.hpp"
#include "ops/reprieve.hpp"
#include "targeted.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/events/detail/exchange.hpp>

#include <vector>

namespace ontic::detail {

class Outbox;

/// The compiled part of a bus.
class Dispatcher final : public Exchange, public Audience {
public:
    Dispatcher(const BackendRef& given, const void* library,
               std::pmr::memory_resource* memory) noexcept;
    Dispatcher(const Dispatcher&) = delete;
    Dispatcher& operator=(const Dispatcher&) = delete;
    ~Dispatcher() override;

    [[nodiscard]] std::uint64_t next_position() const noexcept override {
        return backlog_.back_position();
    }
    bool admits(Channel* to, Entity target) override;
    Result<void> address(Entity target, bool joins) override;
    Result<void> dispatch() override;
    Result<void> dispatch_soon() override;
    void report(const Result<void>& done) noexcept override;
    bool first_time(const TypeInfo& type) override;

    // For an Interest, in parties.cpp.
    ChannelState& join(const EventInfo& info);
    void leave(ChannelState& channel, const EventInfo& info) noexcept;

    /// Whether no subscriber awaits an event, or is being given one.
    [[nodiscard]] bool settled() const noexcept {
        return !dispatching_ && backlog_.bytes() == 0 && doomed_.empty();
    }

    /// For a kind's handlers. The entity is destroyed once the subscribers have had the present
    /// event, and those that are sent to the entity meanwhile. Both throw `std::bad_alloc`.
    void doom(Entity entity);
    [[nodiscard]] bool is_doomed(Entity entity) { return doomed_.contains(entity); }

    /// For a schedule, around a run that is a new frame. The bus's own frame ends when one of its
    /// schedules ends a second, which `frame` is that schedule's place to note.
    void begin_run() noexcept { has_frames_ = true; }
    void end_run(std::uint64_t& frame) noexcept;

    /// That of a system that is running alone, whose events a destroy may have to wait for.
    Outbox* open_outbox = nullptr;

private:
    friend class ChannelState;

    /// What a doomed entity's subscribers still get: the events from one position until another.
    struct Fate {
        static constexpr std::uint64_t open = ~std::uint64_t{0};

        std::uint64_t from;
        std::uint64_t until;
        bool root = false; ///< It is yet to be destroyed, and takes those after it along.
        bool taken_over = false;
    };

    Result<void> prepare(Channel& channel, bool kept) override;
    void await_next(Channel& from) noexcept override;
    /// Takes the turns that are waiting now, and unless `drops`, delivers them.
    void run_round(bool drops);
    void run_stretch(Stretch stretch, bool drops);
    void take(Turn& turn, std::uint64_t position, bool drops);
    void end_round() noexcept;
    Error break_chain();
    void follow_restore() noexcept override;

    // In parties.cpp.
    ChannelState& find_or_make(const EventInfo& info);
    void borrow_from(ChannelState& channel, const EventInfo* source) noexcept;

    // In farewells.cpp.
    Result<void> hear(bool urgent) override;
    bool takes_over(Entity entity) override;
    Result<void> join_query();
    /// Lets the backend's queued destroys find this bus, if it has a context or this `makes` one.
    void enlist(bool makes);
    void add_fates(Entity root, Fate fate);
    /// Whether the target is doomed, and this event is not one of its last.
    bool silenced(Entity target, std::uint64_t position);
    void close_fates(std::size_t first) noexcept;
    /// Destroys the entities that this turn has doomed, unless it has sent one of them an event.
    void end_fatal_turn(std::size_t first, std::size_t addressed_before);
    /// Destroys those whose last events have been delivered.
    void destroy_doomed();
    void destroy_root(std::size_t place);

    Backlog backlog_;
    ChannelState* delivering_ =
        nullptr; ///< A list of those whose subscribers have been called this round.
    std::pmr::vector<ChannelState*> channels_;
    HashTable seen_;
    const void* library_;
    Listener* calling_ = nullptr;
    TargetedLists targeted_;
    EntitySet doomed_;
    std::pmr::vector<Fate> fates_; ///< One for each of those.
    std::size_t buried_ = 0;       ///< How many of them are done with.
    std::uint64_t turn_began_ = 0; ///< The backlog's back, when the present turn did.
    std::uint64_t frame_ = 0;
    Result<void> outcome_;
    ChannelState* overflowed_ = nullptr;
    bool dispatching_ = false;
    bool requested_ = false; ///< A dispatch waits for the end of a query.
    bool has_frames_ = false;
    bool closing_ = false;
    std::pmr::memory_resource* memory_;
};

inline Dispatcher& dispatcher_of(Exchange& exchange) noexcept {
    return static_cast<Dispatcher&>(exchange); // Sound: there is no other sort.
}

} // namespace ontic::detail
