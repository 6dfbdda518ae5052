#pragma once

#include <ontic/events/bus.hpp>
#include <ontic/kind/reactions.hpp>
#include <ontic/ops/operations.hpp>
#include <ontic/query/each.hpp>
#include <ontic/type/detail/equality.hpp>

#include <cstring>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

// Runs a kind's `on` handlers and state machines. A flattened kind is registered by itself, and so
// its handlers run once however many kinds have been registered around it.

namespace ontic {

/// What a state machine sends to its entity.
template <class State>
struct StateChanged {
    State from;
    State to;
    std::string_view field;
};

/// Lets a handler send events of its own, which are delivered later in the same dispatch.
class Sender {
public:
    Sender(detail::Exchange& exchange, Entity entity) noexcept
        : exchange_(&exchange), entity_(entity) {}

    /// The entity whose field is being handled.
    [[nodiscard]] Entity entity() const noexcept { return entity_; }

    template <class E>
    Result<void> send(E event) const {
        return exchange_->send(Entity{}, event);
    }
    template <class E>
    Result<void> send(Entity target, E event) const {
        return exchange_->send_to(target, event);
    }

private:
    detail::Exchange* exchange_;
    Entity entity_;
};

namespace detail {

/// What a field's handlers have asked for.
struct Wishes {
    void add(ComponentUpdate update) noexcept {
        modified = modified || update == ComponentUpdate::modified;
        remove = remove || update == ComponentUpdate::remove;
        destroy = destroy || update == ComponentUpdate::destroy;
    }

    bool modified = false;
    bool remove = false;
    bool destroy = false;
};

struct KindAccess {
    bool (*is)(void* backend, Entity entity);
    void (*list)(void* backend, std::vector<Entity>& entities);
};

/// One field's handlers for one type of event.
struct FieldHandler {
    const KindAccess* kind;
    /// For those of a component's own type, which run once however many kinds bring them.
    const TypeInfo* component;
    Result<void> (*offer)(Exchange& exchange, Entity entity, const void* envelope, Wishes& wishes);
    Result<void> (*erase)(void* backend, Entity entity);
};

/// Throws what the allocator throws.
void add_handler(Exchange& exchange, const EventInfo& event, const FieldHandler& handler);

/// What `K` itself says about its field `F`; or if `OfType`, what the field's type says, unless the
/// field is a flattened kind's.
template <class K, class F, bool OfType>
inline constexpr auto reactions_of = [] {
    if constexpr (!OfType) {
        return own_field_attributes<K, F::name>();
    } else if constexpr (requires { F::group; }) {
        return Pack<>{};
    } else {
        return type_attributes<typename F::Value>;
    }
}();

template <class Function>
constexpr bool copies_field() noexcept {
    if constexpr (HasSignature<Function>) {
        return !std::is_reference_v<TypeAt<0, Concat<ArgumentsOf<Function>, List<int&>>>>;
    } else {
        return false;
    }
}

/// Every other attribute.
template <class F, class A, class E>
    requires(!EventsIn<A>::type::template contains<E>)
ComponentUpdate react(const A& /*attribute*/, typename F::Value& /*value*/, const E& /*event*/,
                      const Sender& /*sender*/) noexcept {
    return ComponentUpdate::unchanged;
}

template <class F, class Function, class E>
ComponentUpdate react(const Handler<E, Function>& handler, typename F::Value& value, const E& event,
                      [[maybe_unused]] const Sender& sender) {
    using Value = typename F::Value;
    if constexpr (copies_field<Function>()) {
        static_assert(never<Names<F::name>, E>,
                      "ontic: this handler would change only a copy; take the field by reference");
        return ComponentUpdate::unchanged;
    } else if constexpr (std::is_invocable_r_v<ComponentUpdate, const Function&, Value&,
                                               const E&>) {
        return handler.function(value, event);
    } else if constexpr (std::is_invocable_r_v<ComponentUpdate, const Function&, Value&, const E&,
                                               Sender&>) {
        Sender own = sender;
        return handler.function(value, event, own);
    } else {
        static_assert(never<Names<F::name>, E>,
                      "ontic: on<Event>(fn) needs a function like "
                      "ontic::ComponentUpdate(Field& field, const Event& event)");
        return ComponentUpdate::unchanged;
    }
}

template <class F, class... T, class E>
    requires(std::is_same_v<typename T::Event, E> || ...)
ComponentUpdate react(const StateMachine<T...>& machine, typename F::Value& state, const E& event,
                      const Sender& sender) {
    using State = typename F::Value;
    if constexpr ((std::is_same_v<typename T::To, State> && ...)) {
        const State before = state;
        const auto take = [&]<class Row>(const Row& row) {
            if constexpr (std::is_same_v<typename Row::Event, E>) {
                if constexpr (std::is_enum_v<decltype(row.from)>) {
                    if (row.from != before) return false;
                }
                if (!row.guard(event)) return false;
                state = row.to;
                return true;
            } else {
                return false;
            }
        };
        machine.transitions.apply(
            [&](const auto&... row) { static_cast<void>((take(row) || ...)); });
        if (state == before) return ComponentUpdate::unchanged;
        sender.send(sender.entity(), StateChanged<State>{before, state, F::name.view()});
        return ComponentUpdate::modified;
    } else {
        static_assert(
            never<Names<F::name>>,
            "ontic: a state machine stands on a field of the enum that its transitions use");
        return ComponentUpdate::unchanged;
    }
}

/// A value as it was, to tell whether it has changed.
template <class C>
struct Before {
    explicit Before(const C& now) : value(now) {}
    [[nodiscard]] bool is(const C& now) const { return detail::same_value<false>(value, now); }

    C value;
};
template <class C>
    requires std::is_trivially_copyable_v<C>
struct Before<C> {
    explicit Before(const C& now) noexcept { std::memcpy(bytes, std::addressof(now), sizeof(C)); }
    [[nodiscard]] bool is(const C& now) const noexcept {
        return std::is_empty_v<C> ||
               std::memcmp(bytes, static_cast<const void*>(std::addressof(now)), sizeof(C)) == 0;
    }

    unsigned char bytes[sizeof(C)];
};

// The casts below are sound because a handler is given the backend and the event that it was
// made for.

template <class B, class K>
inline constexpr KindAccess kind_access = {
    [](void* backend, Entity entity) {
        return ontic::has<Kind<K>>(*static_cast<B*>(backend), entity);
    },
    [](void* backend, std::vector<Entity>& entities) {
        ontic::each(*static_cast<B*>(backend),
                    [&](Entity entity, With<Kind<K>>) { entities.push_back(entity); });
    }};

template <class B, class K, class F, bool OfType, class E>
Result<void> offer(Exchange& exchange, Entity entity, const void* envelope, Wishes& wishes) {
    using C = typename F::Component;
    B& backend = *static_cast<B*>(exchange.host.backend);
    const E& event = static_cast<const Envelope<E>*>(envelope)->event;
    const auto run = [&](C& component) {
        reactions_of<K, F, OfType>.apply([&](const auto&... attribute) {
            (wishes.add(detail::react<F>(attribute, F::unwrap(component), event,
                                         Sender{exchange, entity})),
             ...);
        });
        return wishes.modified;
    };
    if constexpr (std::is_trivially_copy_constructible_v<C> || is_share<C> ||
                  !Raw<B>::template addressable<C>) {
        std::optional<C> copy = ontic::read<C>(backend, entity);
        if (!copy) return {};
        const Before<C> before{*copy};
        // A handler that says otherwise, as a fatal one does, may still have changed it.
        if (run(*copy) || (!wishes.remove && !before.is(*copy)))
            return ontic::set(backend, entity, *std::move(copy));
    } else if (const C* found = ontic::find<const C>(backend, entity)) {
        // Sound: the backend is not const. Finding it as mutable may already count as a change.
        C* const stored = const_cast<C*>(found);
        const typename Deferral<B>::Scope running{backend};
        [[maybe_unused]] const bool modified = run(*stored);
        if constexpr (Raw<B>::template replaces_in_place<C>) {
            // It is set again, so that the engine learns of the change.
            if (modified)
                return Raw<B>::template set<C>(backend, Ids<B>::to_id(entity), std::move(*stored));
        }
    }
    return {};
}

template <class B, class C>
Result<void> erase_field(void* backend, Entity entity) {
    return ontic::erase<C>(*static_cast<B*>(backend), entity);
}

template <class B, class K, class F, bool OfType, class... E>
void register_field([[maybe_unused]] Exchange& exchange, List<E...> /*events*/) {
    using C [[maybe_unused]] = typename F::Component;
    (add_handler(exchange, event_info<E>,
                 {&kind_access<B, K>, OfType ? &type_info_of<C> : nullptr,
                  &offer<B, K, F, OfType, E>, &erase_field<B, C>}),
     ...);
}

template <class K, class F, bool OfType>
using EventsOf = Unique<decltype(events_in(reactions_of<K, F, OfType>))>;

template <class B, class K, class... F>
void register_kind(Exchange& exchange, List<F...> /*fields*/) {
    if (!exchange.first_time(type_info_of<Kind<K>>)) return;
    ((register_field<B, K, F, false>(exchange, EventsOf<K, F, false>{}),
      register_field<B, K, F, true>(exchange, EventsOf<K, F, true>{})),
     ...);
}

} // namespace detail

/// Subscribes the `on` handlers and state machines of `K`, and of the kinds that it flattens, for
/// as long as the bus lives. An event goes to its target if that is a `K`, and a broadcast to every
/// `K`. A second call does nothing.
template <class K, class B>
void register_event_handlers(EventBus<B>& bus) {
    if constexpr (std::is_void_v<B>) {
        static_assert(detail::never<K>, "ontic: handlers change entities, so the bus needs a "
                                        "backend; write ontic::EventBus bus{backend}");
    } else if constexpr (detail::check_holds<B, K>()) {
        [&]<class... Each>(detail::List<Kind<Each>...>) {
            (detail::register_kind<B, Each>(detail::BusAccess::exchange(bus),
                                            detail::FieldsOf<Each>{}),
             ...);
        }(detail::TagsOf<K>{});
    }
}

} // namespace ontic
