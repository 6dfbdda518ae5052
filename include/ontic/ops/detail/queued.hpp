#pragma once

#include <ontic/core/detail/guard.hpp>
#include <ontic/ops/detail/immediate.hpp>

#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

// Changes to components while a query runs. The structure waits, but values don't: a read sees
// every earlier write to an ordinary component that the entity has.
//
// Most such writes are simply made. One that must follow a queued change to the same component, or
// that the engine can't make in place, is queued and also **shown**: the queued change trades
// values with the entity, silently, and trades them back when the queue reaches that component. So
// observers hear of each value in its turn, and what was written through a pointer is carried over.
//
// A type that can't be overwritten at all stays in the queue, and reads are sent there.

namespace ontic::detail {

/// Queues `change(backend, id)`.
template <class B, class Change>
ONTIC_NOINLINE Result<void> do_later(B& backend, IdOf<B> id, const Action& action, Change change) {
    auto queued = [target = &backend, id, apply = std::move(change)]() mutable -> Result<void> {
        return apply(*target, id);
    };
    return explained(action, enqueue(backend, Ids<B>::to_entity(backend, id), std::move(queued)));
}

template <class B, class C>
struct QueuedSet {
    B* backend;
    IdOf<B> id;
    C value;

    Result<void> operator()() { return set_now(*backend, id, value); }
};

/// The value of the plan's newest set, if that is still queued.
template <class C, class B>
C* set_value(const ChangeQueue::Plan* plan) noexcept {
    // Sound: no other change is queued with `Effect::sets`.
    auto* change = static_cast<QueuedSet<B, C>*>(plan != nullptr ? plan->setter() : nullptr);
    return change != nullptr ? std::addressof(change->value) : nullptr;
}

/// The value that waits in the queue to become the entity's `C`, or null.
template <class C, class B>
C* waiting_value(B& backend, IdOf<B> id) noexcept {
    const ChangeQueue::Plan* plan = plan_for<C>(backend, id);
    return plan != nullptr && !plan->shown() ? set_value<C, B>(plan) : nullptr;
}

/// What a query has written to the entity's share `C`, or null.
template <class C, class B>
C* written_share(B& backend, IdOf<B> id) noexcept {
    const ChangeQueue* queue = Deferral<B>::existing_queue(backend);
    const ChangeQueue* writes = queue != nullptr ? queue->existing_writes() : nullptr;
    if (writes == nullptr) return nullptr;
    return set_value<C, B>(writes->plan(Ids<B>::to_entity(backend, id), type_info_of<C>));
}

template <class C>
inline constexpr bool read_from_queue = Movable<C> && !Overwritable<C> && !is_share<C>;

/// Given the address of the entity's `C`, that of its newest value.
template <class B, class C>
ONTIC_INLINE C* newest_value([[maybe_unused]] B& backend, [[maybe_unused]] IdOf<B> id,
                             C* stored) noexcept {
    if constexpr (read_from_queue<std::remove_const_t<C>>) {
        if (stored == nullptr) return nullptr;
        if (C* waiting = waiting_value<std::remove_const_t<C>>(backend, id)) return waiting;
    }
    return stored;
}

/// `value` in the form that `Raw::peek` gives.
template <class Peeked, class C>
Peeked as_peeked(const C* value) {
    if constexpr (std::is_pointer_v<Peeked>) {
        return value;
    } else if constexpr (std::is_copy_constructible_v<C>) {
        return value != nullptr ? Peeked{*value} : Peeked{};
    } else {
        return {};
    }
}

/// An entity's components as they are.
struct AtPresent : HasNow {
    template <class C, class B>
    ONTIC_INLINE static auto peek(B& backend, IdOf<B> id) {
        if constexpr (read_from_queue<C>) {
            using Peeked = decltype(Raw<B>::template peek<C>(backend, id));
            const C* waiting = waiting_value<C>(backend, id);
            if (waiting != nullptr && has<C>(backend, id)) return as_peeked<Peeked>(waiting);
        }
        return Raw<B>::template peek<C>(backend, id);
    }
};

/// An entity's components as they will be when the running query ends.
struct AfterQuery {
    template <class C, class B>
    static bool has(B& backend, IdOf<B> id) {
        if (const ChangeQueue::Plan* plan = plan_for<C>(backend, id)) return plan->present();
        if constexpr (is_share<C>) {
            if (written_share<C>(backend, id) != nullptr) return true;
        }
        return Raw<B>::template has<C>(backend, id);
    }

    template <class C, class B>
    static auto peek(B& backend, IdOf<B> id) {
        using Peeked = decltype(Raw<B>::template peek<C>(backend, id));
        if (!has<C>(backend, id)) return Peeked{};
        const C* waiting = waiting_value<C>(backend, id);
        if constexpr (is_share<C>) {
            if (waiting == nullptr) waiting = written_share<C>(backend, id);
        }
        return waiting != nullptr ? as_peeked<Peeked>(waiting)
                                  : Raw<B>::template peek<C>(backend, id);
    }
};

template <class C>
void trade_values(C& a, C& b) {
    C first(std::move(a));
    detail::overwrite(a, b);
    detail::overwrite(b, first);
}

/// Trades `value` with the entity's `C`. Where that has an address, the engine isn't told.
template <class B, class C>
Result<void> trade_with_entity(B& backend, IdOf<B> id, C& value) {
    if (!Raw<B>::alive(backend, id) || !Raw<B>::template has<C>(backend, id))
        return missing_component(set_action<C>, Ids<B>::to_entity(backend, id), component_label<C>);
    if constexpr (Raw<B>::template addressable<C>) {
        trade_values(*Raw<B>::template find<C>(backend, id), value);
    } else {
        std::optional<C> old = Raw<B>::template peek<C>(backend, id);
        if (auto done = Raw<B>::template set<C>(backend, id, std::move(value)); !done)
            return explain(set_action<C>, done.error());
        if (old) detail::overwrite(value, *old);
    }
    return {};
}

/// Queues a set of a `C` that the entity has, and shows its value.
template <class B, class C>
Result<void> queue_and_show(B& backend, IdOf<B> id, C& value) {
    using Change = QueuedSet<B, C>;
    const ChangeQueue::Plan* plan = plan_for<C>(backend, id);
    C* const original = plan != nullptr && plan->shown() ? set_value<C, B>(plan) : nullptr;
    const Result<void> queued = enqueue_for<C>(backend, id, ChangeQueue::Effect::sets,
                                               Change{&backend, id, std::move(value)});
    if (!queued) return explain(set_action<C>, queued.error());

    plan = plan_for<C>(backend, id);
    C& held = *set_value<C, B>(plan);
    Guard refused{[&] { ChangeQueue::withdraw(*plan); }};
    if (auto traded = trade_with_entity(backend, id, held); !traded) return traded;
    refused.dismiss();
    // The earlier set gets its own value back, and hands on the one that the entity began with.
    if (original != nullptr) trade_values(*original, held);
    ChangeQueue::show(*plan, [](void* setter) {
        Change& change = *static_cast<Change*>(setter); // Sound: it is the plan's setter.
        return trade_with_entity(*change.backend, change.id, change.value);
    });
    return {};
}

/// Whether the entity's `C` can be set at once, though a query runs.
template <class C, class B>
bool sets_at_once(B& backend, IdOf<B> id) {
    return Raw<B>::template replaces_in_place<C> && Raw<B>::alive(backend, id) &&
           Raw<B>::template has<C>(backend, id) && plan_for<C>(backend, id) == nullptr;
}

/// For a set that can't be made at once.
template <class B, class C>
Result<void> queue_set(B& backend, IdOf<B> id, C& value) {
    if constexpr (Overwritable<C> && !is_share<C> && !is_tag<C>) {
        if (Raw<B>::alive(backend, id) && Raw<B>::template has<C>(backend, id))
            return queue_and_show(backend, id, value);
    }
    return explained(set_action<C>,
                     enqueue_for<C>(backend, id, ChangeQueue::Effect::sets,
                                    QueuedSet<B, C>{&backend, id, std::move(value)}));
}

template <class C, class B>
ONTIC_NOINLINE Result<void> set_in_query(B& backend, IdOf<B> id, C value) {
    if (auto fit = check_role<C>(backend); !fit) return explain(set_action<C>, fit.error());
    return sets_at_once<C>(backend, id) ? set_now(backend, id, value)
                                        : queue_set(backend, id, value);
}

template <class C, class B>
ONTIC_NOINLINE Result<void> queue_erase(B& backend, IdOf<B> id) {
    return explained(erase_action<C>,
                     enqueue_for<C>(backend, id, ChangeQueue::Effect::erases,
                                    [target = &backend, id] { return erase_now<C>(*target, id); }));
}

template <class B>
ONTIC_NOINLINE Result<void> queue_remove(B& backend, IdOf<B> id) {
    ChangeQueue* const queue = Deferral<B>::queue(backend);
    if (queue == nullptr) return explain(remove_action, out_of_memory());
    return do_later(backend, id, remove_action, [queue](B& target, IdOf<B> own) -> Result<void> {
        const Entity entity = Ids<B>::to_entity(target, own);
        if constexpr (Raw<B>::has_context) {
            Context* const context = Raw<B>::find_context(target);
            if (context != nullptr && !ContextAccess::audiences(*context).empty())
                queue->summon(ContextAccess::audiences(*context), std::addressof(target), entity);
        }
        if (queue->holds_back(entity)) return {};
        return remove_now(target, own);
    });
}

} // namespace ontic::detail
