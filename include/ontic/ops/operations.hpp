#pragma once

#include <ontic/ops/detail/immediate.hpp>
#include <ontic/ops/detail/queued.hpp>

#include <optional>
#include <type_traits>
#include <utility>

// The portable operations on one entity and one component.
//
// Each takes the backend's own id or an Entity. A dead or null one gives an error, false or null. A
// failed operation changes nothing. While a query runs on the backend, a structural change is
// queued: success then means queued, and reads see the old structure until the query ends.

namespace ontic {

namespace detail {
template <class B, class C>
using Found = std::conditional_t<std::is_const_v<B> || is_share<std::remove_const_t<C>> ||
                                     is_link<std::remove_const_t<C>>,
                                 const C, C>;
} // namespace detail

template <class B>
[[nodiscard]] ONTIC_INLINE bool alive(const B& backend, detail::Handle<B> entity) {
    B& readable = detail::for_reading(backend);
    return detail::exists(readable, entity) &&
           !detail::Deferral<B>::reserved(readable, entity.entity(backend));
}

template <class C, class B>
[[nodiscard]] ONTIC_INLINE bool has(const B& backend, detail::Handle<B> entity) {
    using Stored = std::remove_const_t<C>;
    if constexpr (detail::check_component<Stored>()) {
        B& readable = detail::for_reading(backend);
        return detail::Raw<B>::searchable(readable, entity) &&
               detail::Raw<B>::template has<Stored>(readable, entity.id());
    } else {
        return false;
    }
}

/// The entity's `C`, or null when it is absent or the entity is dead; const if the backend is, or
/// for a share. The pointer is good until the backend's next structural change. An empty type has
/// one shared instance. Unless it is const, it counts as a write to a tracked component.
template <class C, class B>
[[nodiscard]] ONTIC_INLINE detail::Found<B, C>* find(B& backend, detail::Handle<B> entity) {
    using Stored = std::remove_const_t<C>;
    using Raw = detail::Raw<std::remove_const_t<B>>;
    if constexpr (!detail::check_component<Stored>()) {
        return nullptr;
    } else if constexpr (!Raw::template addressable<Stored> && !detail::is_tag<Stored>) {
        static_assert(detail::never<C>, "ontic: this backend keeps the component in another form, "
                                        "so it has no address; use ontic::read and ontic::set");
        return nullptr;
    } else {
        auto& readable = detail::for_reading(backend);
        if (!Raw::searchable(readable, entity)) return nullptr;
        const auto id = entity.id();
        if constexpr (std::is_const_v<detail::Found<B, C>>) {
            return detail::newest_value(readable, id, Raw::template find<Stored>(readable, id));
        } else {
            return detail::newest_value(readable, id, Raw::template edit<Stored>(readable, id));
        }
    }
}

/// A copy of the entity's `C`, or nothing. Unlike `find`, it works for a component with no address.
template <class C, class B>
[[nodiscard]] std::optional<std::remove_const_t<C>> read(const B& backend,
                                                         detail::Handle<B> entity) {
    using Stored = std::remove_const_t<C>;
    if constexpr (detail::check_component<Stored>()) {
        B& readable = detail::for_reading(backend);
        if (!detail::Raw<B>::searchable(readable, entity)) return std::nullopt;
        auto found = detail::AtPresent::peek<Stored>(readable, entity.id());
        if constexpr (!std::is_pointer_v<decltype(found)>) {
            return found;
        } else if constexpr (std::is_copy_constructible_v<Stored>) {
            if (found != nullptr) return *found;
        } else {
            static_assert(detail::never<C>, "ontic: read copies the component; use ontic::find");
        }
    }
    return std::nullopt;
}

/// Adds `value` to the entity, or replaces the one that it has. Fails if the entity lacks a
/// component that `C` needs. It also fails if the backend knows `C` only as a kind or a resource.
/// In a query, reads see a replaced value at once, unless it is a share.
template <class C, class B>
ONTIC_INLINE Result<void> set(B& backend, detail::Handle<B> entity, C value) {
    if constexpr (!detail::check_mutable<B>() || !detail::check_component<C>()) {
        return detail::ill_formed();
    } else if constexpr (detail::is_link<C>) {
        static_assert(detail::never<C>,
                      "ontic: a Parent can't be set by itself; use ontic::set_parent");
        return detail::ill_formed();
    } else if constexpr (!detail::check_supported<B, C>()) {
        return detail::ill_formed();
    } else {
        if (detail::Deferral<B>::active(backend)) [[unlikely]] {
            if (!detail::sets_at_once<C>(backend, entity))
                return detail::passed_on(
                    detail::set_slowly(backend, entity.entity(backend), std::move(value), true));
        }
        constexpr bool adapter_checks = detail::Raw<B>::checks_new_types;
        if (!adapter_checks && detail::role_in_doubt<C>(backend)) [[unlikely]] {
            return detail::passed_on(
                detail::set_slowly(backend, entity.entity(backend), std::move(value), false));
        }
        constexpr bool checks_role = adapter_checks && !detail::surely_component<B, C>;
        return detail::set_now<checks_role>(backend, entity, value);
    }
}

/// Takes `C` off the entity. Succeeds if it is absent already. `World` refuses while another of the
/// entity's components needs it.
template <class C, class B>
ONTIC_INLINE Result<void> erase(B& backend, detail::Handle<B> entity) {
    using Stored = std::remove_const_t<C>;
    if constexpr (detail::check_mutable<B>() && detail::check_component<Stored>()) {
        // A write to a share's fallback, which isn't applied yet, may be giving it one.
        if (detail::Deferral<B>::active(backend) &&
            detail::must_wait(backend, entity,
                              detail::is_share<Stored> || ontic::has<Stored>(backend, entity)))
            [[unlikely]] {
            return detail::passed_on(
                detail::enqueue(backend, detail::erase_change<B, Stored>, entity.entity(backend)));
        }
        return detail::erase_now<Stored>(backend, entity);
    } else {
        return detail::ill_formed();
    }
}

/// Destroys the entity and all its components, and before it its descendants.
template <class B>
ONTIC_INLINE Result<void> remove_from(B& backend, detail::Handle<B> entity) {
    if constexpr (detail::check_mutable<B>()) {
        if (detail::Deferral<B>::active(backend)) [[unlikely]] {
            return detail::remove_in_query(backend, entity);
        }
        return detail::remove_now(backend, entity);
    } else {
        return detail::ill_formed();
    }
}

namespace detail {

template <class B, class C>
C* find_tree_part(void* held, Entity entity) {
    const Handle<B> handle{entity};
    return Raw<B>::searchable(as<B>(held), handle)
               ? Raw<B>::template find<C>(as<B>(held), handle.id())
               : nullptr;
}

template <class B>
constexpr EntityFunctions make_entity_functions() noexcept {
    EntityFunctions to;
    to.alive = [](void* held, Entity entity) { return exists(as<B>(held), entity); };
    to.spawned = [](void* held, Entity entity) { return ontic::alive(as<B>(held), entity); };
    to.expected = to.alive; // An outside engine has the entity before its spawn's turn.
    if constexpr (Raw<B>::own_queue) {
        to.expected = [](void* held, Entity entity) {
            ChangeQueue& queue = Raw<B>::A::change_queue(as<B>(held));
            return exists(as<B>(held), entity) ||
                   (queue.has_changes(entity) && queue.awaits_spawn(entity));
        };
    }
    to.remove = [](void* held, Entity entity) { return ontic::remove_from(as<B>(held), entity); };
    to.in_query = [](void* held) { return Deferral<B>::active(as<B>(held)); };
    to.queue = [](void* held, bool make) {
        return make && Deferral<B>::active(as<B>(held)) ? Deferral<B>::queue(as<B>(held))
                                                        : Deferral<B>::existing_queue(as<B>(held));
    };
    if constexpr (Raw<B>::has_context) {
        to.context = [](void* held) { return Raw<B>::find_context(as<B>(held)); };
        to.make_context = [](void* held) { return &Raw<B>::context(as<B>(held)); };
    }
    if constexpr (Raw<B>::own_tree) {
        to.ask_parent = [](void* held, Entity child) {
            return exists(as<B>(held), child) ? Raw<B>::parent(as<B>(held), Ids<B>::to_id(child))
                                              : Entity{};
        };
        to.ask_children = [](void* held, Entity parent, std::pmr::vector<Entity>& found) {
            if (!exists(as<B>(held), parent)) return;
            Raw<B>::for_each_child(as<B>(held), Ids<B>::to_id(parent), [&](IdOf<B> id) {
                found.push_back(Ids<B>::to_entity(as<B>(held), id));
            });
        };
    } else {
        to.find_parent = &find_tree_part<B, Parent>;
        to.find_children = &find_tree_part<B, Children>;
    }
    to.last_restore = [](void* held) noexcept { return Rewinding<B>::last_restore(as<B>(held)); };
    to.keeps = [](void* held, Entity entity, Period taken) noexcept {
        return Rewinding<B>::keeps(as<B>(held), entity, taken);
    };
    to.given_out = [](void* held, Entity entity) noexcept {
        return Rewinding<B>::given_out(as<B>(held), entity);
    };
    return to;
}

template <class B>
BackendRef erased(B& backend) noexcept {
    static constexpr EntityFunctions functions = make_entity_functions<B>();
    return {std::addressof(backend), &functions};
}

} // namespace detail

} // namespace ontic
