#pragma once

#include <ontic/backend/detail/entity_functions.hpp>
#include <ontic/core/detail/hash_table.hpp>
#include <ontic/core/result.hpp>
#include <ontic/events/channel.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <new>
#include <utility>

namespace ontic::detail {

/// What follows a Turn: a plain envelope without or with a target, one that needs destroying, an
/// event's number, or an envelope that has been destroyed.
enum class Payload : std::uint32_t { broadcast, targeted, owned, numbered, spent };

struct Turn {
    Channel* channel;
    std::uint32_t size; ///< With what follows.
    Payload payload;
};

ONTIC_INLINE Turn& turn_at(std::byte* record) noexcept {
    return *reinterpret_cast<Turn*>(record); // Sound: each record starts with one.
}

/// Where the backlog's next record is to be built.
struct BacklogEnd {
    static constexpr std::size_t alignment = 8;
    static constexpr std::size_t largest_record = 1024;

    [[nodiscard]] ONTIC_INLINE bool has_room(std::size_t bytes) const noexcept {
        return static_cast<std::size_t>(limit - next) >= bytes;
    }

    std::byte* next = nullptr;
    std::byte* limit = nullptr;
};

/// Records that lie side by side.
struct Stretch {
    std::byte* begin;
    std::byte* end;
};

/// A stretch of the backlog that is being delivered.
struct Delivery {
    Stretch stretch;
    std::byte* next;
    const BackendRef& host;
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
        if (turn_at(next).payload != Payload::broadcast) [[unlikely]] {
            return drain_targeted(self, next, delivery);
        }
        return drain_run<Payload::broadcast>(self, next, delivery);
    }

    /// Apart, because its call of `is_alive` would make the other save registers.
    ONTIC_NOINLINE std::byte* drain_targeted(const Listener& self, std::byte* next,
                                             Delivery& delivery) {
        return drain_run<Payload::targeted>(self, next, delivery);
    }

    template <Payload Sort>
    ONTIC_INLINE std::byte* drain_run(const Listener& self, std::byte* next, Delivery& delivery) {
        const Channel* const channel = turn_at(next).channel;
        const std::byte* const end = delivery.stretch.end;
        do {
            const auto* envelope = reinterpret_cast<const Envelope<E>*>(next + sizeof(Turn));
            delivery.next = next += sizeof(Turn) + sizeof(Envelope<E>);
            if (Sort == Payload::targeted && !delivery.host.is_alive(envelope->target))
                [[unlikely]] {
                ++delivery.skipped;
            } else if (self.from != Listener::cancelled) [[likely]] {
                (*this)(envelope->target, envelope);
            }
        } while (next != end && turn_at(next).channel == channel && turn_at(next).payload == Sort);
        return next;
    }

    Interest interest;
    F function;
};

/// A bus without its backend's type: the inline part of sending, and the way to the compiled rest.
/// The virtual functions keep that in the bus's own library, which outlasts it.
///
/// What subscribers await is in one backlog, in the order of sending. An event that only they want
/// lies right there, so sending and delivering it write to nothing of its channel's. One that has
/// readers, or doesn't fit, lies in its channel, and the backlog has its number.
class Exchange {
public:
    Exchange(const Exchange&) = delete;
    Exchange& operator=(const Exchange&) = delete;
    virtual ~Exchange() = default;

    template <class E>
    [[nodiscard]] ONTIC_INLINE Channel* find() const noexcept {
        return static_cast<Channel*>(index_.find_type<E>());
    }

    /// What a subscriber that is added now is to pass to `Listeners::add`.
    [[nodiscard]] virtual std::uint64_t next_position() const noexcept = 0;

    /// Likewise, for a subscriber to one entity.
    [[nodiscard]] std::uint64_t given_out(Entity target) const noexcept {
        return target && host.backend != nullptr ? host.functions->given_out(host.backend, target)
                                                 : 0;
    }

    /// A null `target` broadcasts.
    template <class E>
    ONTIC_INLINE Result<void> send(Entity target, E& event) {
        Channel* to = find<E>();
        if (to == nullptr) return {};
        constexpr std::size_t size = sizeof(Turn) + sizeof(Envelope<E>);
        if constexpr (alignof(Envelope<E>) <= BacklogEnd::alignment &&
                      size <= BacklogEnd::largest_record) {
            if (to->has_only_subscribers()) [[likely]] {
                if (!back_.has_room(size)) [[unlikely]] {
                    if (Result<void> ready = prepare(*to, false); !ready) return ready;
                }
                std::byte* const place = back_.next;
                ::new (static_cast<void*>(place + sizeof(Turn)))
                    Envelope<E>{target, std::move(event)};
                const Payload plain = target ? Payload::targeted : Payload::broadcast;
                ::new (place)
                    Turn{to, size, std::is_trivially_destructible_v<E> ? plain : Payload::owned};
                back_.next = place + size;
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
    virtual bool admits(Channel* to, Entity target) = 0;
    /// Notes that a queued destroy of `target` has to wait. If it `joins`, a query may be running.
    virtual Result<void> address(Entity target, bool joins) = 0;

    virtual Result<void> dispatch() = 0;
    /// The same, but in a query it waits for the end of that.
    virtual Result<void> dispatch_soon() = 0;

    /// The running or the next dispatch is to give this, unless it has an error.
    virtual void report(const Result<void>& done) noexcept = 0;

    /// True the first time that it is given this type. Throws what the allocator throws.
    virtual bool first_time(const TypeInfo& type) = 0;

    const BackendRef host;
    std::uint64_t skipped = 0;
    std::size_t chain_limit = 1000;
    std::size_t byte_limit = std::size_t{256} << 20U;

private:
    friend class Dispatcher;

    Exchange(const BackendRef& given, std::pmr::memory_resource* memory) noexcept
        : host(given), index_(memory) {}

    /// Makes room for an event, in its channel if it is to be `kept` there.
    virtual Result<void> prepare(Channel& to, bool kept) = 0;
    /// Gives the subscribers a turn for the event that the channel is about to commit.
    virtual void await_next(Channel& from) noexcept = 0;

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

    HashTable index_;
    BacklogEnd back_;
};

/// An Exchange in place, so that making a bus allocates nothing.
class OwnedExchange {
public:
    /// `library` is that of the bus.
    OwnedExchange(const BackendRef& host, const void* library,
                  std::pmr::memory_resource* memory) noexcept;
    OwnedExchange(const OwnedExchange&) = delete;
    OwnedExchange& operator=(const OwnedExchange&) = delete;
    ~OwnedExchange() { (*this)->~Exchange(); }

    ONTIC_INLINE Exchange& operator*() const noexcept {
        // Sound: the constructor builds one there, and checks that it lies at the start.
        return *std::launder(reinterpret_cast<Exchange*>(room_));
    }
    ONTIC_INLINE Exchange* operator->() const noexcept { return &**this; }

private:
    alignas(std::max_align_t) mutable std::byte room_[1024];
};

} // namespace ontic::detail
