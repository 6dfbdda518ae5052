#pragma once

#include <ontic/core/detail/meta.hpp>
#include <ontic/kind/attributes.hpp>

#include <cstdint>
#include <type_traits>

// The attributes that say how a field answers events, and which systems use it.
// `register_event_handlers` and `register_systems` act on them.

namespace ontic {

/// What a handler wants done after it has seen an event.
enum class ComponentUpdate : std::uint8_t {
    unchanged,
    modified, ///< It has changed the field, which is to be stored.
    remove,   ///< Erase the field's component.
    destroy,  ///< Destroy the entity.
};

namespace detail {

template <class E, class F>
struct Handler {
    using Events = List<E>;
    F function;
    ONTIC_ATTRIBUTE(HandlerTag);
};

template <FixedString System, bool Writes>
struct UsedIn {
    ONTIC_ATTRIBUTE(UsedInTag);
};

struct AnyState {};
struct Unguarded {
    constexpr bool operator()(const auto& /*event*/) const noexcept { return true; }
};

template <class E, class From, class State, class Guard>
struct Transition {
    using Event = E;
    using To = State;
    From from;
    State to;
    Guard guard;
};

template <class... T>
struct StateMachine {
    using Events = List<typename T::Event...>;
    Pack<T...> transitions;
    ONTIC_ATTRIBUTE(StateMachineTag);
};

template <class A>
struct EventsIn : std::type_identity<List<>> {};
template <class A>
    requires requires { typename A::Events; }
struct EventsIn<A> : std::type_identity<typename A::Events> {};

template <class Indices, class... A>
auto events_in(const IndexedPack<Indices, A...>&) -> Concat<typename EventsIn<A>::type...>;

} // namespace detail

/// The system of this name reads the field, or writes it. A field may have any number of these.
template <detail::FixedString System>
inline constexpr detail::UsedIn<System, false> reads_in{};
template <detail::FixedString System>
inline constexpr detail::UsedIn<System, true> writes_in{};

/// Each `E` for the entity calls `ComponentUpdate function(field, event)`, or the same with a
/// `Sender` as a third argument. A field may have any number of handlers.
template <class E, class F>
constexpr detail::Handler<E, F> on(F function) {
    return {function};
}

/// As a transition's `from`, matches every state.
inline constexpr detail::AnyState any_state{};

/// An `E` takes the field from one state to another, provided that `guard(event)`.
template <class E, class From, class State, class Guard = detail::Unguarded>
constexpr detail::Transition<E, From, State, Guard> transition(From from, State to,
                                                               Guard guard = {}) {
    static_assert(std::is_enum_v<State> &&
                      (std::is_same_v<From, State> || std::is_same_v<From, detail::AnyState>),
                  "ontic: a transition goes from a value of an enum, or ontic::any_state, to a "
                  "value of that enum");
    return {from, to, guard};
}

/// An event takes the first of these transitions that fits, and each change is sent to the entity
/// as a `StateChanged`.
template <class... T>
constexpr detail::StateMachine<T...> state_machine(T... transitions) {
    return {detail::make_pack(transitions...)};
}

} // namespace ontic
