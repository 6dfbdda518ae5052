#pragma once

#include <ontic/core/detail/meta.hpp>
#include <ontic/core/detail/traits.hpp>
#include <ontic/core/detail/type_info.hpp>
#include <ontic/kind/component.hpp>
#include <ontic/kind/detail/children.hpp>
#include <ontic/kind/disabled.hpp>
#include <ontic/type/detail/equality.hpp>
#include <ontic/type/detail/lifetime.hpp>

#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <type_traits>

// How a component sits in a column, and what compiled storage is told about its type.
//
// Moving a row must never fail halfway. So a type whose move may throw is boxed: the cell holds a
// pointer to it, and the value is moved only once, before anything else has changed. A share has no
// cells: its "column" is the pool's one value.

namespace ontic::detail {

template <class C>
inline constexpr bool is_boxed = !NothrowMovable<C> && !is_share<C>;

/// Storing, moving and destroying such a component runs none of the user's code.
template <class C>
inline constexpr bool is_inert =
    TriviallyCopyable<C> && TriviallyMovable<C> && !is_boxed<C> && !is_share<C>;

template <class C>
using Cell = std::conditional_t<is_boxed<C>, C*, C>;

struct ComponentInfo {
    /// Moves a cell to raw memory and ends the old one.
    ONTIC_INLINE void relocate(void* to, void* from) const noexcept {
        relocates ? lifetime->relocate(to, from) : void(std::memcpy(to, from, size));
    }
    /// Precondition: it isn't inert.
    ONTIC_INLINE void destroy(void* cell, std::pmr::memory_resource* memory) const noexcept {
        void* const value = boxed ? *static_cast<void**>(cell) : cell;
        if (lifetime->destroy != nullptr) lifetime->destroy(value);
        if (boxed) memory->deallocate(value, lifetime->size(), lifetime->alignment());
    }

    const TypeInfo* type = nullptr;
    std::string_view label;
    std::size_t size = 0; ///< Of a cell; 0 for a tag or a share.
    std::size_t alignment = 1;
    const Lifetime* lifetime = nullptr;
    std::span<const TypeInfo* const> needs;
    /// Compares two values of an entity share. Null for any other component.
    bool (*same)(const void* a, const void* b) = nullptr;
    IdentityHash (*hash)(const void* share) = nullptr;
    /// For a type that was defined at run time: what a backend keeps for as long as it uses this.
    const std::weak_ptr<const void>* owner = nullptr;
    bool share = false;
    bool boxed = false;
    bool inert = true;      ///< Its cells need no `destroy`.
    bool relocates = false; ///< Copying a cell's bytes doesn't move it.
    bool tracked = false;
    bool stamps = false;   ///< It is one of a tracked type's columns of ticks.
    bool disables = false; ///< It is Disabled.
    bool parental = false; ///< It is Children.
    bool filial = false;   ///< It is Parent.
};

template <class... Needed>
constexpr std::array<const TypeInfo*, sizeof...(Needed)> type_infos(List<Needed...>) noexcept {
    return {&type_info_of<Needed>...};
}
template <class C>
inline constexpr auto needed_types = type_infos(NeedsOf<C>{});

template <class C>
constexpr ComponentInfo describe_component() noexcept {
    ComponentInfo info;
    info.type = &type_info_of<C>;
    info.label = component_label<C>;
    if constexpr (NeedsOf<C>::size != 0) info.needs = needed_types<C>;
    info.lifetime = &lifetime_of<C, Wanted{.move = true,
                                           .assign = is_boxed<C> && MoveAssignable<C>,
                                           .relocate = !is_share<C>}>;
    info.boxed = is_boxed<C>;
    info.tracked = is_tracked<C>;
    info.disables = std::is_same_v<C, Disabled>;
    info.parental = std::is_same_v<C, Children>;
    info.filial = std::is_same_v<C, Parent>;
    if constexpr (is_share<C>) {
        info.share = true;
        info.same = [](const void* a, const void* b) {
            return detail::same_value(as<C>(a), as<C>(b));
        };
        info.hash = [](const void* value) {
            IdentityHash hash;
            hash.add(as<C>(value));
            return hash;
        };
    } else if constexpr (!is_tag<C>) {
        info.size = sizeof(Cell<C>); // NOLINT(bugprone-sizeof-expression): a box is a pointer
        info.alignment = alignof(Cell<C>);
        info.inert = is_inert<C>;
        info.relocates = !is_inert<C> && !is_boxed<C>;
    }
    return info;
}

template <class C>
inline constexpr ComponentInfo component_info = describe_component<C>();

} // namespace ontic::detail
