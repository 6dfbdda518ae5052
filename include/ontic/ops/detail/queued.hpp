#pragma once

#include <ontic/ops/detail/immediate.hpp>

#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

// The typed edge of the queue: the ChangeTypes of components, and reads that see what is queued.
//
// The casts are sound because a queue gives each ChangeType's functions the backend and the value
// that came with it.

namespace ontic::detail {

/// Its sets can't be shown, so reads are sent to the queue.
template <class C>
inline constexpr bool read_from_queue = Movable<C> && !Overwritable<C> && !is_share<C>;

template <class B, class C>
Result<void> apply_set(void* backend, Entity entity, void* value) {
    return set_now(*static_cast<B*>(backend), Ids<B>::to_id(entity), *static_cast<C*>(value));
}

template <class B, class C>
Result<void> apply_erase(void* backend, Entity entity, void* /*value*/) {
    return erase_now<C>(*static_cast<B*>(backend), Ids<B>::to_id(entity));
}

/// Where the component has an address, the engine isn't told.
template <class B, class C>
Result<void> trade_with_entity(void* held, Entity entity, void* queued) {
    B& backend = *static_cast<B*>(held);
    C& value = *static_cast<C*>(queued);
    const IdOf<B> id = Ids<B>::to_id(entity);
    if (!Raw<B>::alive(backend, id) || !Raw<B>::template has<C>(backend, id))
        return missing_component(set_action<C>, entity, component_label<C>);
    if constexpr (Raw<B>::template addressable<C>) {
        C& stored = *Raw<B>::template find<C>(backend, id);
        C old(std::move(stored));
        detail::overwrite(stored, value);
        detail::overwrite(value, old);
    } else {
        std::optional<C> old = Raw<B>::template peek<C>(backend, id);
        if (auto done = Raw<B>::template set<C>(backend, id, std::move(value)); !done)
            return explain(set_action<C>, done.error());
        if (old) detail::overwrite(value, *old);
    }
    return {};
}

template <class B, class C>
inline constexpr ChangeType::Apply trader = nullptr;
template <class B, class C>
    requires(Overwritable<C> && !is_share<C> && !is_tag<C>)
inline constexpr ChangeType::Apply trader<B, C> = &trade_with_entity<B, C>;

template <class B, class C>
inline constexpr ChangeType set_change = {.apply = &apply_set<B, C>,
                                          .action = set_action<C>,
                                          .value = &queued_value<C>,
                                          .effect = Effect::sets,
                                          .component = &type_info_of<C>,
                                          .indexed = read_from_queue<C>,
                                          .trade = trader<B, C>};

template <class B, class C>
inline constexpr ChangeType erase_change = {.apply = &apply_erase<B, C>,
                                            .action = erase_action<C>,
                                            .effect = Effect::erases,
                                            .component = &type_info_of<C>};

/// Its value is its queue.
template <class B>
Result<void> apply_remove(void* held, Entity entity, void* queue) {
    B& backend = *static_cast<B*>(held);
    Context* const context = Raw<B>::find_context(backend);
    Audiences* const buses = context != nullptr ? &ContextAccess::audiences(*context) : nullptr;
    if (static_cast<ChangeQueue*>(queue)->holds_back(entity, buses)) return {};
    return remove_now(backend, Ids<B>::to_id(entity));
}

template <class B>
ONTIC_NOINLINE Result<void> remove_in_query(B& backend, Handle<B> handle) {
    static constexpr ChangeType type = {&apply_remove<B>, remove_action};
    const Entity entity = handle.entity(backend);
    if (!must_wait(backend, handle, true)) return dead_entity(remove_action, entity);
    return enqueue(backend, type, entity, Deferral<B>::queue(backend));
}

/// Whether the entity has a `C`, and no change to it is queued.
template <class C, class B>
ONTIC_INLINE bool has_for_good(B& backend, Handle<B> handle) {
    if (!Raw<B>::searchable(backend, handle) || !Raw<B>::template has<C>(backend, handle.id()))
        return false;
    ChangeQueue* queue = Deferral<B>::existing_queue(backend);
    return queue == nullptr || !queue->may_change(type_info_of<C>) ||
           !queue->has_changes(handle.entity(backend), type_info_of<C>);
}

/// Whether the entity's `C` can be set at once, though a query runs.
template <class C, class B>
ONTIC_INLINE bool sets_at_once(B& backend, Handle<B> handle) {
    return Raw<B>::template replaces_in_place<C> && has_for_good<C>(backend, handle);
}

/// For a set that can't be made at once, to a handle that fits. It is `present` if the entity has
/// that component.
template <class B>
Result<void> queue_set(B& backend, Entity entity, const ChangeType& type, void* value,
                       bool present) {
    if (!present && !Raw<B>::alive(backend, Ids<B>::to_id(entity)) &&
        !has_queued_changes(backend, entity))
        return dead_entity(type.action, entity);
    ChangeQueue* queue = Deferral<B>::queue(backend);
    if (queue == nullptr) return explain(type.action, out_of_memory());
    return present ? queue->replace(type, entity, value) : queue->push(type, entity, value);
}

/// A set that `waits`, or whose type's role is in doubt. It takes no Handle and no reference to the
/// value, so that the caller's can stay in registers.
template <class C, class B>
ONTIC_NOINLINE Result<void> set_slowly(B& backend, Entity entity, C value, bool waits) {
    if (!Handle<B>{entity}.fits(backend)) return dead_entity(set_action<C>, entity);
    if (auto fit = check_role<C>(backend); !fit) return explain(set_action<C>, fit.error());
    const IdOf<B> id = Ids<B>::to_id(entity);
    if constexpr (!Raw<B>::checks_new_types) {
        if (!waits) return set_now(backend, id, value);
    }
    return queue_set(backend, entity, set_change<B, C>, std::addressof(value),
                     Raw<B>::searchable(backend, id) && Raw<B>::template has<C>(backend, id));
}

/// Call in a running query before asking `AfterQuery` anything.
template <class B>
Result<void> look_ahead(B& backend, const Action& action) {
    ChangeQueue* queue = Deferral<B>::queue(backend);
    if (queue == nullptr || !queue->index()) return explain(action, out_of_memory());
    return {};
}

template <class B>
const ComponentPlan* plan_for(B& backend, IdOf<B> id, const TypeInfo& component) noexcept {
    const ChangeQueue* queue = Deferral<B>::existing_queue(backend);
    return queue != nullptr ? queue->plan(Ids<B>::to_entity(backend, id), component) : nullptr;
}

/// The value that waits in the queue to become the entity's component, or null.
template <class B>
void* waiting_value(B& backend, IdOf<B> id, const TypeInfo& component) noexcept {
    const ComponentPlan* plan = plan_for(backend, id, component);
    return plan != nullptr && !plan->shown ? plan->value() : nullptr;
}

/// What a query has written to the entity's share `C`, or null.
template <class C, class B>
C* written_share(B& backend, IdOf<B> id) noexcept {
    const ChangeQueue* queue = is_share<C> ? Deferral<B>::existing_queue(backend) : nullptr;
    if (queue == nullptr) return nullptr;
    return static_cast<C*>(queue->written(Ids<B>::to_entity(backend, id), type_info_of<C>));
}

/// Given the address of the entity's `C`, that of its newest value.
template <class B, class C>
ONTIC_INLINE C* newest_value([[maybe_unused]] B& backend, [[maybe_unused]] IdOf<B> id,
                             C* stored) noexcept {
    using Stored = std::remove_const_t<C>;
    if constexpr (read_from_queue<Stored>) {
        if (stored == nullptr) return nullptr;
        if (void* waiting = waiting_value(backend, id, type_info_of<Stored>))
            return static_cast<C*>(waiting);
    }
    return stored;
}

/// What `Raw::peek` gives, or `queued` in that form unless it is null.
template <class C, class B>
ONTIC_INLINE auto peek_or(B& backend, IdOf<B> id, const void* queued) {
    using Peeked = decltype(Raw<B>::template peek<C>(backend, id));
    if (queued == nullptr) return Raw<B>::template peek<C>(backend, id);
    if constexpr (std::is_pointer_v<Peeked>) {
        return static_cast<const C*>(queued);
    } else if constexpr (std::is_copy_constructible_v<C>) {
        return Peeked{*static_cast<const C*>(queued)};
    } else {
        return Peeked{};
    }
}

/// An entity's components as they are.
struct AtPresent : HasNow {
    template <class C, class B>
    ONTIC_INLINE static auto peek(B& backend, IdOf<B> id) {
        if constexpr (read_from_queue<C>) {
            const bool present = has<C>(backend, id);
            return peek_or<C>(backend, id,
                              present ? waiting_value(backend, id, type_info_of<C>) : nullptr);
        } else {
            return Raw<B>::template peek<C>(backend, id);
        }
    }
};

/// An entity's components as they will be when the running query ends, or as they are if none runs.
struct AfterQuery {
    template <class C, class B>
    static bool has(B& backend, IdOf<B> id) {
        if (const ComponentPlan* plan = plan_for(backend, id, type_info_of<C>))
            return plan->present;
        if constexpr (is_share<C>) {
            if (written_share<C>(backend, id) != nullptr) return true;
        }
        return Raw<B>::template has<C>(backend, id);
    }

    template <class C, class B>
    static auto peek(B& backend, IdOf<B> id) {
        const ComponentPlan* plan = plan_for(backend, id, type_info_of<C>);
        if (plan != nullptr && !plan->present) return decltype(peek_or<C>(backend, id, nullptr)){};
        const void* queued = plan != nullptr && !plan->shown ? plan->value() : nullptr;
        if constexpr (is_share<C>) {
            if (queued == nullptr) queued = written_share<C>(backend, id);
        }
        return peek_or<C>(backend, id, queued);
    }
};

} // namespace ontic::detail
