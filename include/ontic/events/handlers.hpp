#pragma once

#include <ontic/backend/operations.hpp>
#include <ontic/backend/rows.hpp>
#include <ontic/events/bus.hpp>
#include <ontic/kind/reactions.hpp>

#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

// Runs a kind's `on` handlers and state machines.
//
// A kind has one subscriber for each of its events. That gives the event to each field in turn, and
// only then erases and destroys, so that every field sees it. A flattened kind is registered by
// itself, and so its handlers run once however many kinds have been registered around it.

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

/// The attributes of `F` that `K` itself answers for.
template <class K, class F>
inline constexpr auto reactions_of = [] {
    if constexpr (requires { F::group; }) {
        return attributes_for<K, F::name>();
    } else {
        return F::attributes;
    }
}();

template <class A>
struct EventsIn : std::type_identity<List<>> {};
template <class A>
    requires requires { typename A::Events; }
struct EventsIn<A> : std::type_identity<typename A::Events> {};

template <class Indices, class... A>
auto events_in(const IndexedPack<Indices, A...>&) -> Concat<typename EventsIn<A>::type...>;

template <class K, class F>
using FieldEvents = decltype(events_in(reactions_of<K, F>));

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
    if constexpr (std::is_invocable_r_v<ComponentUpdate, const Function&, Value&, const E&>) {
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

/// The subscriber of kind `K` to `E`.
template <class B, class K, class E>
class KindSubscriber {
public:
    KindSubscriber(B& backend, Exchange& exchange) noexcept
        : backend_(backend), exchange_(exchange) {}

    void operator()(Entity target, const E& event) {
        if (target) return handle(target, event, FieldsOf<K>{});
        everyone_.clear();
        visit_rows<Term<const Kind<K>, Match::with>>(
            backend_, Everything{},
            [&](const IdOf<B>& id, const Kind<K>*) { everyone_.push_back(Ids<B>::to_entity(id)); });
        for (const Entity entity : everyone_) handle(entity, event, FieldsOf<K>{});
    }

private:
    struct Wishes {
        bool modified = false;
        bool remove = false;
        bool destroy = false;
    };

    template <class... F>
    void handle(Entity entity, const E& event, List<F...> /*fields*/) {
        if (!ontic::has<Kind<K>>(backend_, entity)) return;
        const Wishes wishes[] = {offer<F>(entity, event)...};
        if (!ontic::alive(backend_, entity)) return;
        for (const Wishes& wish : wishes) {
            if (wish.destroy) return apply(ontic::remove_from(backend_, entity));
        }
        const Wishes* wish = wishes;
        (((wish++)->remove ? erase<F>(entity) : void()), ...);
    }

    template <class F>
    void erase([[maybe_unused]] Entity entity) {
        if constexpr (FieldEvents<K, F>::template contains<E>)
            apply(ontic::erase<typename F::Component>(backend_, entity));
    }

    template <class F>
    Wishes offer([[maybe_unused]] Entity entity, [[maybe_unused]] const E& event) {
        using C = typename F::Component;
        Wishes wishes;
        if constexpr (!FieldEvents<K, F>::template contains<E>) {
            return wishes;
        } else if constexpr (surely_copyable<typename F::Value>() || is_share<C> ||
                             !Raw<B>::template addressable<C>) {
            if (std::optional<C> copy = ontic::read<C>(backend_, entity)) {
                wishes = run<F>(entity, *copy, event);
                if (wishes.modified) apply(ontic::set(backend_, entity, *std::move(copy)));
            }
        } else if (C* stored = ontic::find<C>(backend_, entity)) {
            const typename Deferral<B>::Scope running{backend_};
            wishes = run<F>(entity, *stored, event);
            if constexpr (Raw<B>::template replaces_in_place<C>) {
                // It is set again, so that the engine learns of the change.
                if (wishes.modified)
                    apply(Raw<B>::template set<C>(backend_, Ids<B>::to_id(entity),
                                                  std::move(*stored)));
            }
        }
        return wishes;
    }

    template <class F>
    Wishes run(Entity entity, typename F::Component& component, const E& event) {
        Wishes wishes;
        const auto note = [&](ComponentUpdate update) {
            wishes.modified = wishes.modified || update == ComponentUpdate::modified;
            wishes.remove = wishes.remove || update == ComponentUpdate::remove;
            wishes.destroy = wishes.destroy || update == ComponentUpdate::destroy;
        };
        reactions_of<K, F>.apply([&](const auto&... attribute) {
            (note(detail::react<F>(attribute, F::unwrap(component), event,
                                   Sender{exchange_, entity})),
             ...);
        });
        return wishes;
    }

    void apply(const Result<void>& done) {
        if (!done) exchange_.report(explain({"handle", label_of<E>}, done.error()));
    }

    B& backend_;
    Exchange& exchange_;
    std::vector<Entity> everyone_;
};

template <class K, class B, class... F>
void register_kind(EventBus<B>& bus, Kind<K> /*kind*/, List<F...> /*fields*/) {
    Exchange& exchange = BusAccess::exchange(bus);
    if (!exchange.first_time(type_info_of<Kind<K>>)) return;
    [&]<class... E>(List<E...>) {
        (bus.template subscribe<E>(KindSubscriber<B, K, E>{BusAccess::backend(bus), exchange})
             .detach(),
         ...);
    }(Unique<Concat<FieldEvents<K, F>...>>{});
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
            (detail::register_kind(bus, Kind<Each>{}, detail::FieldsOf<Each>{}), ...);
        }(detail::TagsOf<K>{});
    }
}

} // namespace ontic
