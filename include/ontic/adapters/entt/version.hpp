#pragma once

#include <entt/config/version.h>

// The releases of EnTT that the adapter takes, and what differs between them.

#define ONTIC_ENTT_RELEASE (ENTT_VERSION_MAJOR * 100 + ENTT_VERSION_MINOR)

#if ONTIC_ENTT_RELEASE < 313 || ONTIC_ENTT_RELEASE > 400
// Unlike #error, this ends the compilation, which would go on to fail in a hundred ways.
#include "ontic: the EnTT adapter needs EnTT 3.13 to 4.0, and this is another release"
#endif

#include <entt/entity/registry.hpp>

namespace ontic::detail {

#if ONTIC_ENTT_RELEASE >= 314
template <class Storage>
using EnttElement = typename Storage::element_type;
#else
template <class Storage>
using EnttElement = typename Storage::value_type;
#endif

#if ONTIC_ENTT_RELEASE >= 315
template <class C, class Id>
using EnttTraits = entt::component_traits<C, Id>;
#else
template <class C, class Id>
using EnttTraits = entt::component_traits<C>;
#endif

/// The type that a storage holds.
template <class Set>
const entt::type_info& entt_info(const Set& set) noexcept {
#if ONTIC_ENTT_RELEASE >= 316
    return set.info();
#else
    return set.type();
#endif
}

} // namespace ontic::detail
