#pragma once

#include <ontic/backend/binding.hpp>

#include <type_traits>

// Components may refer to entities by their engine's own id type. To `hash` and to saves, such a
// value is a reference like an Entity. An id that is a plain integer can't be told from a number.

namespace ontic::detail {

/// Whether `B` has a type that `OwnId` knows.
template <class B>
inline constexpr bool has_own_ids =
    !std::is_integral_v<IdOf<B>> && !std::is_same_v<IdOf<B>, Entity>;

/// What code that depends on `B` only for its ids is instantiated for.
template <class B>
using IdHome = std::conditional_t<has_own_ids<B>, B, void>;

/// Converts a `T` that is an id of `B`. An adapter specialises it for any beside its `Id`. The
/// handle that `to_entity` gives lacks its lap, which only the backend knows.
template <class B, class T>
struct OwnId {};

template <class B, class T>
    requires(!std::is_void_v<B> && !std::is_integral_v<T> && std::is_same_v<T, IdOf<B>>)
struct OwnId<B, T> {
    static Entity to_entity(const T& id) noexcept { return Ids<B>::without_lap(id); }
    static T from_entity(B& backend, Entity entity) noexcept { return id_of(backend, entity); }
};

/// The handle of an id, for `Ids<B>::with_lap` to complete.
template <class B, class T>
Entity in_any_lap(const T& id) noexcept {
    return Entity::from_bits(OwnId<B, T>::to_entity(id).bits() | Ids<B>::any_lap);
}

/// An adapter specialises this for its engine's id types, with `null()` and `is_null(id)`. In any
/// other backend they can refer to nothing.
template <class T>
struct EngineId {};

template <class T, class Home>
concept IsOwnId = requires(const T& id) { OwnId<Home, T>::to_entity(id); };
template <class T, class Home>
concept IsForeignId = !IsOwnId<T, Home> && requires { EngineId<T>::null(); };

} // namespace ontic::detail
