#pragma once

#include <ontic/core/detail/guard.hpp>
#include <ontic/core/detail/hash_table.hpp>
#include <ontic/core/result.hpp>
#include <ontic/events/channel.hpp>
#include <ontic/events/detail/backlog.hpp>
#include <ontic/events/detail/bus_host.hpp>
#include <ontic/events/detail/targeted.hpp>
#include <ontic/ops/detail/reprieve.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <new>
#include <utility>
#include <vector>

namespace ontic::detail {

/// What follows a Turn: a plain envelope without or with a target, one that needs destroying, an
/// event's number, or an envelope that has been destroyed.
enum class Held : std::uint32_t { broadcast, targeted, owned, numbered, spent };

struct Turn {
    Channel* channel;
    std::uint32_t size; ///< With what follows.
    Held held;
};

ONTIC_INLINE Turn& turn_at(std::byte* record) noexcept {
    return *reinterpret_cast<Turn*>(record); // Sound: each record starts with one.
}

/// A stretch of the backlog that is being delivered.
struct Delivery {
    [[nodiscard]] std::uint64_t position_of(const std::byte* turn) const noexcept {
        return first_position + static_cast<std::uint64_t>(turn - stretch.begin);
    }

    Backlog::Stretch stretch;
    std::byte* next;
    std::uint64_t first_position;
    const BusHost& host;
    std::uint64_t& skipped;
};

/// A subscriber's function, as a Listener calls it.
template <class E, class F>
struct Subscriber {
    ONTIC_INLINE void operator()([[maybe_unused]] Entity target, const void* envelope) {
        const E& event =
            static_cast<const Envelope<E>*>(envelope)->event; // Sound: it is E's channel.
        if constexpr (std::is_invocable_v<F&, Entity, const E&>) {
            function(target, event);
        } else {
            function(event);
        }
    }

    /// As its channel's sole subscriber, takes a run of like, plain turns with the function
    /// inlined, and gives the run's end.
    std::byte* drain(const Listener& self, std::byte* next, void* work) {
        Delivery& delivery = *static_cast<Delivery*>(work);
        if (turn_at(next).held != Held::broadcast) [[unlikely]] {
            return drain_targeted(self, next, delivery);
        }
        return drain_run<Held::broadcast>(self, next, delivery);
    }

    /// Apart, because its call of `is_alive` would make the other save registers.
    ONTIC_NOINLINE std::byte* drain_targeted(const Listener& self, std::byte* next,
                                             Delivery& delivery) {
        return drain_run<Held::targeted>(self, next, delivery);
    }

    template <Held Sort>
    ONTIC_INLINE std::byte* drain_run(const Listener& self, std::byte* next, Delivery& delivery) {
        const Channel* const channel = turn_at(next).channel;
        const std::byte* const end = delivery.stretch.end;
        do {
            const auto* envelope = reinterpret_cast<const Envelope<E>*>(next + sizeof(Turn));
            delivery.next = next += sizeof(Turn) + sizeof(Envelope<E>);
            if (Sort == Held::targeted && !delivery.host.is_alive(envelope->target)) [[unlikely]] {
                ++delivery.skipped;
            } else if (self.from != Listener::cancelled) [[likely]] {
                (*this)(envelope->target, envelope);
            }
        } while (next != end && turn_at(next).channel == channel && turn_at(next).held == Sort);
        return next;
    }

    Interest interest;
    F function;
};

class Outbox;

/// The part of a bus that knows neither its backend nor its events' types.
///
/// What subscribers await is in one backlog, in the order of sending. An event that only they want
/// lies right there, so sending and delivering it write to nothing of its channel's. One that has
/// readers, or doesn't fit, lies in its channel, and the backlog has its number.
class Exchange final : public Audience {
public:
    /// `library` is that of the bus, which outlasts it.
    Exchange(const BusHost& host, const void* library, std::pmr::memory_resource* memory) noexcept;
    Exchange(const Exchange&) = delete;
    Exchange& operator=(const Exchange&) = delete;
    ~Exchange();

    template <class E>
    [[nodiscard]] ONTIC_INLINE Channel* find() const noexcept {
        return static_cast<Channel*>(index_.find_type<E>());
    }

    /// What a subscriber that is added now is to pass to `Listeners::add`.
    [[nodiscard]] std::uint64_t next_position() const noexcept { return backlog_.back_position(); }

    /// Likewise, for a subscriber to one entity.
    [[nodiscard]] std::uint64_t given_out(Entity target) const noexcept {
        return target && host_.backend != nullptr ? host_.given_out(host_.backend, target) : 0;
    }

    /// A null `target` broadcasts.
    template <class E>
    ONTIC_INLINE Result<void> send(Entity target, E& event) {
        Channel* to = find<E>();
        if (to == nullptr) return {};
        constexpr std::size_t size = sizeof(Turn) + sizeof(Envelope<E>);
        if constexpr (alignof(Envelope<E>) <= Backlog::alignment &&
                      size <= Backlog::largest_record) {
            if (to->has_only_subscribers()) [[likely]] {
                if (!backlog_.has_room(size)) [[unlikely]] {
                    if (Result<void> ready = prepare(*to, false); !ready) return ready;
                }
                std::byte* const place = backlog_.back();
                ::new (static_cast<void*>(place + sizeof(Turn)))
                    Envelope<E>{target, std::move(event)};
                const Held plain = target ? Held::targeted : Held::broadcast;
                ::new (place)
                    Turn{to, size, std::is_trivially_destructible_v<E> ? plain : Held::owned};
                backlog_.push(place + size);
                return {};
            }
        }
        return keep(*to, target, std::move(event));
    }

    /// A null `target` counts as dead.
    template <class E>
    ONTIC_INLINE Result<void> send_to(Entity target, E& event) {
        Channel* to = find<E>();
        if ((to == nullptr && target) || !admits(to, target)) return {};
        if (to->has_subscribers()) {
            if (Result<void> noted = address(target, true); !noted) return noted;
        }
        return send(target, event);
    }

    /// Whether an event may be sent to `target` now. If not, it is counted, in `to` unless null.
    bool admits(Channel* to, Entity target);
    /// Notes that a queued destroy of `target` has to wait. If it `joins`, a query may be running.
    Result<void> address(Entity target, bool joins);

    Result<void> dispatch();
    /// The same, but in a query it waits for the end of that.
    Result<void> dispatch_soon();
    /// Whether no subscriber awaits an event, or is being given one.
    [[nodiscard]] bool settled() const noexcept {
        return !dispatching_ && backlog_.bytes() == 0 && doomed_.empty();
    }

    /// The running or the next dispatch is to give this, unless it has an error.
    void report(const Result<void>& done) noexcept;

    /// For a kind's handlers. The entity is destroyed once the subscribers have had the present
    /// event, and those that are sent to the entity meanwhile. Both throw `std::bad_alloc`.
    void doom(Entity entity);
    [[nodiscard]] bool is_doomed(Entity entity) { return doomed_.contains(entity); }

    /// For a schedule, around a run that is a new frame. The bus's own frame ends when one of its
    /// schedules ends a second, which `frame` is that schedule's place to note.
    void begin_run() noexcept { has_frames_ = true; }
    void end_run(std::uint64_t& frame) noexcept;

    /// True the first time that it is given this type. Throws what the allocator throws.
    bool first_time(const TypeInfo& type);

    std::uint64_t skipped = 0;
    std::size_t chain_limit = 1000;
    std::size_t byte_limit = std::size_t{256} << 20U;
    /// That of a system that is running alone, whose events a destroy may have to wait for.
    Outbox* open_outbox = nullptr;

private:
    friend class Channel;
    friend class Interest;

    /// What a doomed entity's subscribers still get: the events from one position until another.
    struct Fate {
        static constexpr std::uint64_t open = ~std::uint64_t{0};

        std::uint64_t from;
        std::uint64_t until;
        bool root = false; ///< It is yet to be destroyed, and takes those after it along.
        bool taken_over = false;
    };

    template <class E>
    ONTIC_NOINLINE Result<void> keep(Channel& to, Entity target, E event) {
        if (!to.has_subscribers() && !to.has_readers()) return {};
        if (!to.has_room() || to.has_subscribers()) {
            if (Result<void> ready = prepare(to, true); !ready) return ready;
        }
        ::new (static_cast<void*>(to.slot())) Envelope<E>{target, std::move(event)};
        if (to.has_subscribers()) await_next(to);
        to.commit(sizeof(Envelope<E>));
        return {};
    }

    Result<void> prepare(Channel& to, bool kept);
    void await_next(Channel& from) noexcept;
    /// Takes the turns that are waiting now, and unless `drops`, delivers them.
    void run_round(bool drops);
    void run_stretch(Backlog::Stretch stretch, bool drops);
    void take(Turn& turn, std::uint64_t position, bool drops);
    void end_round() noexcept;
    Error break_chain();
    void follow_restore() noexcept override;

    // In parties.cpp.
    Channel& join(const EventInfo& info);
    void leave(Channel& channel, const EventInfo& info) noexcept;
    Channel& find_or_make(const EventInfo& info);
    void borrow_from(Channel& channel, const EventInfo* source) noexcept;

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

    HashTable index_;
    Backlog backlog_;
    Channel* delivering_ =
        nullptr; ///< A list of those whose subscribers have been called this round.
    std::pmr::vector<Channel*> channels_;
    HashTable seen_;
    BusHost host_;
    const void* library_;
    Listener* calling_ = nullptr;
    TargetedLists targeted_;
    EntitySet doomed_;
    std::pmr::vector<Fate> fates_; ///< One for each of those.
    std::size_t buried_ = 0;       ///< How many of them are done with.
    std::uint64_t turn_began_ = 0; ///< The backlog's back, when the present turn did.
    std::uint64_t frame_ = 0;
    Result<void> outcome_;
    Channel* overflowed_ = nullptr;
    bool dispatching_ = false;
    bool requested_ = false; ///< A dispatch waits for the end of a query.
    bool has_frames_ = false;
    bool closing_ = false;
    std::pmr::memory_resource* memory_;
};

} // namespace ontic::detail
