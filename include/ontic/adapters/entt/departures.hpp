#pragma once

#include <ontic/adapters/entt/version.hpp>
#include <ontic/backend/detail/departures.hpp>
#include <ontic/ops/detail/deferral.hpp>
#include <ontic/ops/detail/tree.hpp>

#include <cstdint>
#include <optional>

namespace ontic::detail {

/// A registry's signals tell of each child that leaves, also through the game's own code.
template <class Id, class Allocator>
    requires requires(entt::storage_for_t<Parent, Id>& links) { links.on_destroy(); }
struct Departures<entt::basic_registry<Id, Allocator>> {
    using Registry = entt::basic_registry<Id, Allocator>;

    static constexpr bool unlists = true;
    static std::optional<std::uint64_t> untold(Registry& /*registry*/) noexcept { return 0; }

    /// Only the first call connects, so the listeners are in the library that made the storages.
    /// Nobody else can listen to Children, which makes that signal the record of it.
    static void watch(Registry& registry) {
        auto watched = registry.template on_destroy<Children>();
        if (!watched.empty()) return;
        registry.template on_destroy<Parent>().template connect<&leaves>();
        watched.template connect<&nothing>();
    }

private:
    static void leaves(Registry& registry, Id child) {
        Tree{registry}.unlist(Ids<Registry>::to_entity(registry, child),
                              Deferral<Registry>::active(registry));
    }
    static void nothing() noexcept {}
};

} // namespace ontic::detail
