#pragma once

#include <ontic/backend/deferral.hpp>
#include <ontic/backend/raw.hpp>
#include <ontic/backend/roles.hpp>
#include <ontic/backend/tree.hpp>
#include <ontic/core/result.hpp>
#include <ontic/kind/component.hpp>
#include <ontic/kind/parts.hpp>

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
/// one shared instance.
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
        if constexpr (std::is_const_v<detail::Found<B, C>>) {
            return Raw::template find<Stored>(readable, entity.id());
        } else {
            return Raw::template edit<Stored>(readable, entity.id());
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
        auto found = detail::Raw<B>::template peek<Stored>(readable, entity.id());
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

namespace detail {

template <class B, class... Needed>
ONTIC_INLINE Result<void> check_needs([[maybe_unused]] B& backend, [[maybe_unused]] IdOf<B> id,
                                      const Action& action, List<Needed...> /*needs*/) {
    return try_each(List<List<Needed>...>{},
                    [&]<class N>(List<N>) ONTIC_INLINE_LAMBDA -> Result<void> {
                        if (Raw<B>::template has<N>(backend, id)) return {};
                        return unmet_need(action, component_label<N>);
                    });
}

ONTIC_INLINE Result<void> explained(const Action& action, const Result<void>& result) {
    if (result) [[likely]] {
        return {};
    }
    return explain(action, result.error());
}

template <class C>
inline constexpr Action set_action = {"set", component_label<C>};
template <class C>
inline constexpr Action erase_action = {"erase", component_label<C>};
inline constexpr Action remove_action = {"remove"};

template <class C, class B>
ONTIC_INLINE Result<void> set_now(B& backend, Handle<B> handle, C& value) {
    if (!exists(backend, handle)) [[unlikely]] {
        return dead_entity(set_action<C>, handle.entity(backend));
    }
    if constexpr (NeedsOf<C>::size != 0) {
        if (auto met = check_needs(backend, handle.id(), set_action<C>, NeedsOf<C>{}); !met) {
            return met;
        }
    }
    return explained(set_action<C>,
                     Raw<B>::template set<C>(backend, handle.id(), std::move(value)));
}

/// Apart from the usual way, which then has nothing to do again after the check.
template <class C, class B>
ONTIC_NOINLINE Result<void> set_in_doubt(B& backend, Handle<B> handle, C value) {
    if (auto fit = check_role<C>(backend); !fit) return explain(set_action<C>, fit.error());
    return set_now(backend, handle, value);
}

template <class B, class C>
struct QueuedSet {
    B* backend;
    IdOf<B> id;
    C value;

    Result<void> operator()() { return set_now(*backend, id, value); }
};

template <class C, class B>
ONTIC_NOINLINE Result<void> set_later(B& backend, IdOf<B> id, C value) {
    if (auto fit = check_role<C>(backend); !fit) return explain(set_action<C>, fit.error());
    return explained(set_action<C>, enqueue(backend, Ids<B>::to_entity(backend, id),
                                            QueuedSet<B, C>{&backend, id, std::move(value)}));
}

template <class C, class B>
ONTIC_INLINE Result<void> erase_now(B& backend, Handle<B> handle) {
    if (!exists(backend, handle)) [[unlikely]] {
        return dead_entity(erase_action<C>, handle.entity(backend));
    }
    return explained(erase_action<C>, Raw<B>::template erase<C>(backend, handle.id()));
}

template <class B>
ONTIC_INLINE Result<void> remove_now(B& backend, Handle<B> handle) {
    if (!exists(backend, handle)) [[unlikely]] {
        return dead_entity(remove_action, handle.entity(backend));
    }
    return explained(remove_action, Destruction<B>::destroy(backend, handle.id()));
}

/// Queues `change(backend, id)`.
template <class B, class Change>
ONTIC_NOINLINE Result<void> do_later(B& backend, IdOf<B> id, const Action& action, Change change) {
    auto queued = [target = &backend, id, apply = std::move(change)]() mutable -> Result<void> {
        return apply(*target, id);
    };
    return explained(action, enqueue(backend, Ids<B>::to_entity(backend, id), std::move(queued)));
}

} // namespace detail

/// Adds `value` to the entity, or replaces the one that it has. Fails if the entity lacks a
/// component that `C` needs. In a query, replacing is immediate unless the entity has queued
/// changes.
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
        const auto adds = [&]() ONTIC_INLINE_LAMBDA {
            return !detail::Raw<B>::template replaces_in_place<C> ||
                   !detail::Raw<B>::template has<C>(backend, entity.id());
        };
        if (detail::must_wait(backend, entity, adds)) {
            return detail::set_later(backend, entity.id(), std::move(value));
        }
        if (detail::role_in_doubt<C>(backend)) [[unlikely]] {
            return detail::set_in_doubt(backend, entity, std::move(value));
        }
        return detail::set_now(backend, entity, value);
    }
}

/// Takes `C` off the entity. Succeeds if it is absent already. `World` refuses while another of the
/// entity's components needs it.
template <class C, class B>
ONTIC_INLINE Result<void> erase(B& backend, detail::Handle<B> entity) {
    using Stored = std::remove_const_t<C>;
    if constexpr (detail::check_mutable<B>() && detail::check_component<Stored>()) {
        const auto takes = [&]() ONTIC_INLINE_LAMBDA {
            // A write to a fallback, which isn't applied yet, may be giving it one.
            return detail::is_share<Stored> ||
                   detail::Raw<B>::template has<Stored>(backend, entity.id());
        };
        if (detail::must_wait(backend, entity, takes)) {
            return detail::do_later(
                backend, entity.id(), detail::erase_action<Stored>,
                [](B& target, IdOf<B> id) { return detail::erase_now<Stored>(target, id); });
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
        if (detail::must_wait(backend, entity, [] { return true; })) {
            return detail::do_later(
                backend, entity.id(), detail::remove_action,
                [](B& target, IdOf<B> id) { return detail::remove_now(target, id); });
        }
        return detail::remove_now(backend, entity);
    } else {
        return detail::ill_formed();
    }
}

} // namespace ontic
