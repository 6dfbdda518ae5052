#pragma once

#include <ontic/ops/operations.hpp>

#include <cstdint>
#include <span>

// Telling a backend what a query has had write access to.

namespace ontic {

namespace detail {

/// The backend answers `Changed` and `Added`.
template <class B>
concept TracksChanges =
    requires(typename Raw<B>::A& adapter, typename Raw<B>::Engine& engine, const TypeInfo& type,
             std::span<const Entity> entities,
             std::uint64_t tick) { adapter.mark_written(engine, type, entities, tick); };

template <class B, class C>
concept HearsOfWrites = (TracksChanges<B> && is_tracked<C>) ||
                        (!TracksChanges<B> && (is_tag<C> || Raw<B>::template addressable<C>) &&
                         requires(typename Raw<B>::A& adapter, typename Raw<B>::Engine& engine,
                                  IdOf<B> id) { adapter.template written<C>(engine, id); });

/// For neighbouring rows. A tick of 0 means now.
template <class C, class B>
    requires HearsOfWrites<B, C>
void announce_writes(B& backend, std::span<const Entity> entities,
                     [[maybe_unused]] std::uint64_t tick) noexcept {
    auto&& adapter = BindingOf<B>::adapter(backend);
    if constexpr (TracksChanges<B>) {
        adapter.mark_written(BindingOf<B>::engine(backend), type_info_of<C>, entities, tick);
    } else {
        for (const Entity entity : entities) {
            const IdOf<B> id = Ids<B>::to_id(entity);
            const Result<void> told = catch_all([&] {
                if (Raw<B>::alive(backend, id))
                    adapter.template written<C>(BindingOf<B>::engine(backend), id);
            });
            if (!told) report_skipped<B>(&backend, Ids<B>::to_entity(backend, id), told.error());
        }
    }
}

template <class C>
constexpr bool check_tracked() noexcept {
    static_assert(is_tracked<C>, "ontic: changes are known only for a component that asks for it; "
                                 "give this one the attribute ontic::tracked");
    return is_tracked<C>;
}

} // namespace detail

/// Tells the backend that a `tracked` component was written through a pointer from `find`. `set`,
/// `update_in` and queries do that by themselves.
template <class C, class B>
Result<void> mark_changed(B& backend, detail::Handle<B> entity) {
    if constexpr (detail::check_mutable<B>() && detail::check_tracked<C>()) {
        constexpr detail::Action action = {"mark as changed", detail::component_label<C>};
        if (!ontic::alive(backend, entity))
            return detail::dead_entity(action, entity.entity(backend));
        if (!ontic::has<C>(backend, entity))
            return detail::missing_component(action, entity.entity(backend),
                                             detail::component_label<C>);
        if constexpr (detail::HearsOfWrites<B, C>) {
            const typename detail::Deferral<B>::Scope running{backend};
            const Entity written = entity.entity(backend);
            detail::announce_writes<C>(backend, {&written, 1}, 0);
        }
        return {};
    } else {
        return detail::ill_formed();
    }
}

} // namespace ontic
