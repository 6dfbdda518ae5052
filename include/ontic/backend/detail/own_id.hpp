#pragma once

#include <ontic/backend/binding.hpp>
#include <ontic/type/detail/engine_ids.hpp>

#include <array>
#include <type_traits>

// Components may refer to entities by their engine's own id type. To `hash` and to saves, such a
// value is a reference like an Entity. An id that is a plain integer can't be told from a number.

namespace ontic::detail {

/// The types that are ids of `B`, beside Entity.
template <class B>
struct OwnIds {
    using Types = ListIf<!std::is_integral_v<IdOf<B>> && !std::is_same_v<IdOf<B>, Entity>, IdOf<B>>;
};

/// Converts one of those. An adapter specialises it for any beside its `Id`. The handle that
/// `to_entity` gives lacks its lap, which only the backend knows.
template <class B, class T>
struct OwnId {
    static Entity to_entity(const T& id) noexcept { return Ids<B>::without_lap(id); }
    static T from_entity(B& backend, Entity entity) noexcept { return id_of(backend, entity); }
};

template <class B, class T>
constexpr IdConversion id_conversion() noexcept {
    return {&type_info_of<T>,
            [](const void* id) {
                return Entity::from_bits(OwnId<B, T>::to_entity(as<T>(id)).bits() |
                                         Ids<B>::any_lap);
            },
            [](void* id, void* backend, Entity target) {
                as<T>(id) = OwnId<B, T>::from_entity(as<B>(backend), target);
            }};
}

/// For an EngineIds.
template <class B>
inline constexpr auto id_conversions = []<class... T>(List<T...>) {
    return std::array<IdConversion, sizeof...(T)>{id_conversion<B, T>()...};
}(typename OwnIds<B>::Types{});

} // namespace ontic::detail
