#pragma once

#include <ontic/core/detail/signature.hpp>
#include <ontic/events/detail/exchange.hpp>
#include <ontic/events/reader.hpp>
#include <ontic/ops/operations.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <type_traits>
#include <utility>

namespace ontic {

namespace detail {

struct NoEvent {};

struct BusAccess {
    template <class Bus>
    static Exchange& exchange(Bus& bus) noexcept {
        return *bus.exchange_;
    }
    template <class Bus>
    static auto& backend(Bus& bus) noexcept {
        return *bus.backend_;
    }
};

/// Without a backend, only an `Entity` can be a target.
struct PlainTarget {
    PlainTarget(Entity target) noexcept : entity(target) {}

    Entity entity;
};
template <class B>
struct TargetIn : std::type_identity<Handle<B>> {};
template <>
struct TargetIn<void> : std::type_identity<PlainTarget> {};

/// `E`, or where that is void, the type of `F`'s last parameter.
template <class E, class F>
constexpr auto event_of() noexcept {
    if constexpr (!std::is_void_v<E>) {
        return std::type_identity<std::remove_cvref_t<E>>{};
    } else if constexpr (HasSignature<F>) {
        using Arguments = ArgumentsOf<F>;
        return std::type_identity<
            std::remove_cvref_t<TypeAt<Arguments::size, Concat<List<NoEvent>, Arguments>>>>{};
    } else {
        return std::type_identity<NoEvent>{};
    }
}

} // namespace detail

/// Carries events, which are values of any movable type, to subscribers and readers. Each gets
/// those that are sent after it began. With a backend, the bus skips events that are sent to dead
/// entities and can run a kind's handlers; it refers to the backend, which must outlive it and stay
/// where it is.
///
/// Readers on several threads may read at once. Everything else needs the bus to itself.
template <class B = void>
class EventBus {
    using Target = typename detail::TargetIn<B>::type;

public:
    EventBus() noexcept
        requires std::is_void_v<B>
        : exchange_({}, &detail::this_library, std::pmr::get_default_resource()) {}

    template <std::same_as<B> Backend>
    explicit EventBus(Backend& backend,
                      std::pmr::memory_resource* memory = std::pmr::get_default_resource()) noexcept
        : exchange_(detail::erased(backend), &detail::this_library, memory),
          backend_(std::addressof(backend)) {}

    /// Queues a broadcast. It fails only without memory, or if too many await `dispatch`.
    template <class E>
    ONTIC_INLINE Result<void> send(E event) {
        return exchange_->send(Entity{}, event);
    }
    /// Queues an event for one entity, given by its id or as an `Entity`. If that is dead, the
    /// event is only counted. If a running query destroys it, the bus is dispatched just before.
    template <class E>
    ONTIC_INLINE Result<void> send(Target target, E event) {
        return exchange_->send_to(entity_in(target), event);
    }

    /// Gives the subscribers every queued event, in the order in which they were sent, and then
    /// those that they have sent meanwhile. The error is that of an endless chain, or else the
    /// first from applying a kind's handler. An exception is passed on, and later events stay
    /// queued. A call from inside a subscriber does nothing.
    /// In a query on the backend, it happens when the query ends, and its error is logged as a
    /// skipped command.
    Result<void> dispatch() { return exchange_->dispatch_soon(); }

    /// `send`, and then `dispatch`.
    template <class E>
    Result<void> publish(E event) {
        return send(std::move(event)).and_then([&] { return dispatch(); });
    }
    template <class E>
    Result<void> publish(Target target, E event) {
        return send(target, std::move(event)).and_then([&] { return dispatch(); });
    }

    /// Calls `function(event)` or `function(target, event)` for each `E`; a broadcast's target is
    /// null. `E` may be left out unless the function is generic. Throws if memory runs out, as do
    /// `reader` and `set_limit`.
    template <class E = void, class F>
    Subscription subscribe(F function) {
        return listen<typename decltype(detail::event_of<E, F>())::type>(Entity{}, function);
    }
    /// The same, for the events that are sent to one entity. These subscribers come after the
    /// others.
    template <class E = void, class F>
    Subscription subscribe(Target target, F function) {
        const Entity only = entity_in(target);
        if (!only) return {};
        return listen<typename decltype(detail::event_of<E, F>())::type>(only, function);
    }

    /// A reader needs no `dispatch`.
    template <class E>
    [[nodiscard]] Reader<std::remove_const_t<E>> reader() {
        return Reader<std::remove_const_t<E>>{std::make_shared<detail::ReadPosition>(
            *exchange_, detail::event_info<std::remove_const_t<E>>,
            detail::ReadPosition::Owner::game)};
    }

    /// The most events of this type that the bus keeps for an idle reader, at least 1. Beyond
    /// it that reader loses the oldest, and counts them as `missed`.
    template <class E>
    void set_limit(std::size_t events) {
        detail::Interest{*exchange_, detail::event_info<E>}.set_limit(events);
    }

    /// How many times over one dispatch may follow a subscriber's event with another.
    void set_chain_limit(std::size_t events) noexcept { exchange_->chain_limit = events; }

    /// About how much memory the events that await `dispatch` may take.
    void set_queue_limit(std::size_t bytes) noexcept { exchange_->byte_limit = bytes; }

    /// How many events of this type the bus keeps for readers.
    template <class E>
    [[nodiscard]] std::size_t backlog() const noexcept {
        const detail::Channel* channel = exchange_->find<E>();
        return channel != nullptr ? channel->size() : 0;
    }

    /// How many events, in all, a subscriber didn't get because their entity was dead.
    [[nodiscard]] std::uint64_t skipped() const noexcept { return exchange_->skipped; }

private:
    friend struct detail::BusAccess;

    [[nodiscard]] ONTIC_INLINE Entity entity_in(Target target) const noexcept {
        if constexpr (std::is_void_v<B>) {
            return target.entity;
        } else {
            return target.entity(*backend_);
        }
    }

    template <class E, class F>
    Subscription listen([[maybe_unused]] Entity only, [[maybe_unused]] F& function) {
        if constexpr (std::is_same_v<E, detail::NoEvent>) {
            static_assert(detail::never<F>, "ontic: this function doesn't say which event it "
                                            "takes; write subscribe<Event>(...)");
            return {};
        } else if constexpr (!std::is_invocable_v<F&, Entity, const E&> &&
                             !std::is_invocable_v<F&, const E&>) {
            static_assert(
                detail::never<F>,
                "ontic: a subscriber takes (const Event&), or (ontic::Entity, const Event&)");
            return {};
        } else {
            detail::Subscriber<E, F> subscriber{{*exchange_, detail::event_info<E>},
                                                std::move(function)};
            detail::Listeners& list = subscriber.interest.listeners_for(only);
            return list.add(exchange_->next_position(), std::move(subscriber),
                            exchange_->given_out(only));
        }
    }

    detail::OwnedExchange exchange_;
    B* backend_ = nullptr;
};

template <class B, class... Memory>
EventBus(B&, Memory...) -> EventBus<B>;

} // namespace ontic
