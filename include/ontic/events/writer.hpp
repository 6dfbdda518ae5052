#pragma once

#include <ontic/core/detail/only_for_systems.hpp>
#include <ontic/events/detail/exchange.hpp>
#include <ontic/ops/detail/change_queue.hpp>

#include <memory_resource>
#include <utility>

namespace ontic {

namespace detail {

/// Events of any types that are on their way to a bus, in the order of sending. A destroy waits for
/// one whether or not it has subscribers, so that adding one changes no handle.
class Outbox {
public:
    template <class E>
    void push(Entity target, bool broadcast, E& event) {
        const bool checks_later = !broadcast && checked_by == nullptr;
        if (!broadcast && !checks_later) {
            if (!checked_by->admits(checked_by->find<E>(), target)) return;
            checked_by->report(checked_by->address(target, true));
        }
        letters_.append(checks_later ? letter<E, true> : letter<E, false>, target,
                        std::addressof(event));
    }

    /// Sends them all, and gives the first error.
    Result<void> post(Exchange& exchange) { return letters_.apply(&exchange); }

    [[nodiscard]] bool empty() const noexcept { return letters_.empty(); }
    void clear() noexcept { letters_.clear(); }

    /// Set while the system runs alone. It may then destroy entities, so each target is checked as
    /// the event is sent.
    Exchange* checked_by = nullptr;

private:
    // The casts are sound because `post` and `push` give the queue these very types.
    template <class E, bool Checks>
    static Result<void> send(void* bus, Entity target, void* event) {
        Exchange& exchange = *static_cast<Exchange*>(bus);
        if constexpr (Checks) {
            if (!exchange.admits(exchange.find<E>(), target)) return {};
            if (Result<void> noted = exchange.address(target, false); !noted) return noted;
        }
        return exchange.send(target, *static_cast<E*>(event));
    }
    template <class E, bool Checks>
    static constexpr ChangeType letter = {.apply = &send<E, Checks>, .value = &queued_value<E>};

    ChangeQueue letters_{std::pmr::get_default_resource(), nullptr};
};

} // namespace detail

/// A system's way to send events. They reach the bus when the system has ended. Throws if memory
/// runs out.
template <class E>
class Writer {
public:
    explicit Writer(detail::Outbox& outbox) noexcept : outbox_(&outbox) {}

    void send(E event) const { outbox_->push(Entity{}, true, event); }
    void send(Entity target, E event) const { outbox_->push(target, false, event); }

private:
    detail::Outbox* outbox_;
};

template <class E>
inline constexpr bool detail::only_for_systems<Writer<E>> = true;

} // namespace ontic
