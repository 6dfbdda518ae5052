#pragma once

#include <string_view>

namespace ontic::detail {

/// Whether the type with this qualified name is a part of Ontic's machinery. As a resource it is no
/// state of the game, so saves and snapshots pass over it unless the schema lists it. A value such
/// as `Entity`, `Time` or a `Table` is the game's, like any other.
///
/// It goes by name because these types belong to the layers above.
constexpr bool is_own_resource(std::string_view name) noexcept {
    constexpr std::string_view prefix = "ontic::";
    if (!name.starts_with(prefix)) return false;
    name = name.substr(0, name.find('<')).substr(prefix.size());
    for (const std::string_view own :
         {"AssetTracker", "EnttLoader", "EventBus", "FileLoader", "GameLoop", "Inspector",
          "LoadReport", "Profiler", "Schedule", "Subscription", "TbbExecutor", "ThreadPool",
          "Watch", "bullet::Simulation"}) {
        if (name == own) return true;
    }
    return false;
}

} // namespace ontic::detail
