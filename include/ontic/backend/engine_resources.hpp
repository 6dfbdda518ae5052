#pragma once

namespace ontic::detail {

/// What a backend specialises whose engine keeps resources of its own and can list them, as Flecs
/// does its singletons. No load puts those back, so a save names them.
///
///     for_each(backend, visit)    calls `visit` with the unqualified name of each one's type
template <class B>
struct EngineResources {
    static constexpr bool present = false;
};

} // namespace ontic::detail
