#pragma once

#include <cstdint>

namespace ontic::detail {

/// Whether a resource that the backend lacks is to become one of the engine's.
enum class NewResource : std::uint8_t {
    if_declared, ///< Only if the game has told the engine that the type is one.
    if_possible, ///< A load can't tell which way the game will ask for it, and this serves both.
};

/// What a backend specialises whose engine keeps resources of its own, as Flecs does its
/// singletons. Each is the backend's resource of that type, unless the Context has one.
///
///     find<T>(backend)                 the value, or null
///     set<NewResource>(backend, value) nothing, if it is for the Context
///     written<T>(backend)              tells the engine of an edit in place
///     erase<T>(backend)
///     check(backend, resources, declared, components, left_out)
///                                      fails on what a save of these lists of types would lose
template <class B>
struct EngineResources {
    static constexpr bool present = false;
};

} // namespace ontic::detail
