#pragma once

#include <ontic/kind/component.hpp>
#include <ontic/kind/detail/children.hpp>

#include <atomic>
#include <type_traits>

// What is known of a struct's use as a component, a kind or a resource. ops/roles.hpp checks it.

namespace ontic {

namespace detail {
struct ComponentTag;
/// The order of the entities that have this component is state, which a save keeps.
struct KeepsOrderTag;
} // namespace detail

/// The type is a component, though it is also spawned as a kind or kept as a resource.
inline constexpr detail::Flag<detail::ComponentTag> as_component{};

namespace detail {

/// What the program does with `T`, on any backend. Neither is ever taken back.
template <class T>
struct Roles {
    static inline constinit std::atomic<bool> field{false};
    /// It has been spawned, or made a resource. This spares all other types the check.
    static inline constinit std::atomic<bool> other{false};
};

/// Whether the compiler can tell that `C` needs no check.
template <class C>
inline constexpr bool only_a_component =
    !Component<C> || is_link<C> || is_marked<ComponentTag, C> || is_tracked<C> || is_share<C> ||
    !std::is_same_v<C, typename ComponentTraits<C>::Value>;
template <class K>
inline constexpr bool only_a_component<Kind<K>> = true;

} // namespace detail

} // namespace ontic
