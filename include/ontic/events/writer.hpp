#pragma once

#include <ontic/core/detail/supplied.hpp>
#include <ontic/events/detail/exchange.hpp>
#include <ontic/ops/detail/command_buffer.hpp>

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
        Letter letter;
        letter.target = target;
        letter.broadcast = broadcast;
        if (!broadcast && checked_by != nullptr) {
            if (!checked_by->admits(checked_by->find<E>(), target)) return;
            checked_by->report(checked_by->address(target, true));
            letter.admitted = true;
        }
        letter.post = [](Exchange& exchange, const Letter& self) -> Result<void> {
            if (!self.broadcast && !self.admitted) {
                if (!exchange.admits(exchange.find<E>(), self.target)) return {};
                if (Result<void> noted = exchange.address(self.target, false); !noted) return noted;
            }
            // Sound: it is what is pushed below.
            return exchange.send(self.target, *static_cast<E*>(self.payload));
        };
        letters_.push(letter, std::move(event));
    }

    /// Sends them all, and gives the first error.
    Result<void> post(Exchange& exchange) {
        const Guard finish{[this] { clear(); }};
        Result<void> outcome;
        for (const CommandBuffer::Command* next = letters_.first(); next != nullptr;
             next = next->next) {
            const auto& letter = static_cast<const Letter&>(*next);
            if (Result<void> sent = letter.post(exchange, letter); !sent && outcome)
                outcome = std::move(sent);
        }
        return outcome;
    }

    [[nodiscard]] bool empty() const noexcept { return letters_.first() == nullptr; }
    void clear() noexcept { letters_.reset(); }

    /// Set while the system runs alone. It may then destroy entities, so each target is checked as
    /// the event is sent.
    Exchange* checked_by = nullptr;

private:
    struct Letter : CommandBuffer::Command {
        Result<void> (*post)(Exchange&, const Letter&) = nullptr;
        Entity target;
        bool broadcast = false;
        bool admitted = false;
    };

    CommandBuffer letters_{std::pmr::get_default_resource()};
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
