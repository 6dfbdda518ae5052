#pragma once

#include <ontic/backend/operations.hpp>
#include <ontic/events/exchange.hpp>
#include <ontic/events/reader.hpp>
#include <ontic/query/signature.hpp>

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
        return bus.exchange_;
    }
    template <class Bus>
    static auto& backend(Bus& bus) noexcept {
        return *bus.backend_;
    }
};

/// Without a backend, only an `Entity` can be a target.
struct PlainTarget {
    PlainTarget(Entity target) noexcept : target_(target) {}
    [[nodiscard]] Entity entity() const noexcept { return target_; }

private:
    Entity target_;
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
/// those that are sent after it began. With a backend, the bus skips events for dead entities and
/// can run a kind's handlers; it refers to the backend, which must outlive it and stay where it is.
///
/// Readers on several threads may read at once. Everything else needs the bus to itself.
template <class B = void>
class EventBus {
    using Target = typename detail::TargetIn<B>::type;

public:
    EventBus() noexcept
        requires std::is_void_v<B>
        : exchange_({}, std::pmr::get_default_resource()) {}

    template <std::same_as<B> Backend>
    explicit EventBus(Backend& backend,
                      std::pmr::memory_resource* memory = std::pmr::get_default_resource()) noexcept
        : exchange_({std::addressof(backend),
                     [](const void* held, Entity entity) {
                         return ontic::alive(*static_cast<const Backend*>(held), entity);
                     }},
                    memory),
          backend_(std::addressof(backend)) {}

    /// Queues a broadcast. It fails only without memory, or if too many await `dispatch`.
    template <class E>
    ONTIC_INLINE Result<void> send(E event) {
        return exchange_.send(Entity{}, event);
    }
    /// Queues an event for one entity, given by its id or as an `Entity`.
    template <class E>
    ONTIC_INLINE Result<void> send(Target target, E event) {
        return exchange_.send_to(target.entity(), event);
    }

    /// Gives the subscribers every queued event, in the order in which they were sent, and then
    /// those that they have sent meanwhile. The error is that of an endless chain, or else the
    /// first from applying a kind's handler. An exception is passed on, and later events stay
    /// queued. A call from inside a subscriber does nothing.
    /// In a query on the backend, it happens when the query ends, and its error is logged as a
    /// skipped command.
    Result<void> dispatch() {
        if constexpr (!std::is_void_v<B>) {
            if (!exchange_.dispatching() && detail::Deferral<B>::active(*backend_))
                return dispatch_later();
        }
        return exchange_.dispatch();
    }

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
        if (!target.entity()) return {};
        return listen<typename decltype(detail::event_of<E, F>())::type>(target.entity(), function);
    }

    /// A reader needs no `dispatch`.
    template <class E>
    [[nodiscard]] Reader<std::remove_const_t<E>> reader() {
        return Reader<std::remove_const_t<E>>{std::make_shared<detail::ReadPosition>(
            exchange_.channel(detail::event_info<std::remove_const_t<E>>))};
    }

    /// The most events of this type that the bus keeps for readers, at least 1. Beyond it the
    /// oldest is dropped, and counted by each reader that has `missed` it.
    template <class E>
    void set_limit(std::size_t events) {
        exchange_.channel(detail::event_info<E>).set_limit(events);
    }

    /// How many times over one dispatch may follow a subscriber's event with another.
    void set_chain_limit(std::size_t events) noexcept { exchange_.chain_limit = events; }

    /// About how much memory the events that await `dispatch` may take.
    void set_queue_limit(std::size_t bytes) noexcept { exchange_.byte_limit = bytes; }

    /// How many events of this type the bus keeps for readers.
    template <class E>
    [[nodiscard]] std::size_t backlog() const noexcept {
        const detail::Channel* channel = exchange_.find<E>();
        return channel != nullptr ? channel->size() : 0;
    }

    /// How many events, in all, a subscriber didn't get because their entity was dead.
    [[nodiscard]] std::uint64_t skipped() const noexcept { return exchange_.skipped; }

private:
    friend struct detail::BusAccess;

    /// Only the last that is queued runs, so that the query's other changes come first.
    Result<void> dispatch_later() {
        return detail::catch_bad_alloc([this] {
            if (!last_queued_) last_queued_ = std::make_shared<std::uint64_t>();
            return detail::enqueue(
                *backend_, Entity{},
                [this, last = std::weak_ptr{last_queued_}, number = ++*last_queued_] {
                    const auto living = last.lock();
                    return living && *living == number ? exchange_.dispatch() : Result<void>{};
                });
        });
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
            detail::Channel& channel = exchange_.channel(detail::event_info<E>);
            return channel.listeners_for(only).add(exchange_.next_position(),
                                                   detail::Subscriber<E, F>{std::move(function)});
        }
    }

    detail::Exchange exchange_;
    B* backend_ = nullptr;
    std::shared_ptr<std::uint64_t> last_queued_;
};

template <class B, class... Memory>
EventBus(B&, Memory...) -> EventBus<B>;

} // namespace ontic
