#pragma once

#include "loader.hpp"
#include "settings.hpp"

namespace ontic::detail::io {

/// Gives a backend the order that a save's layout tells of. It does nothing unless the backend is
/// empty, and of the sort that was saved. What no longer fits the schema is passed over.
class LayoutLoader {
public:
    /// Call before anything is spawned.
    explicit LayoutLoader(Loader& loader);

    /// Call once the entities have their parents, and before any share is stored.
    Result<void> arrange(Settings& settings) const;

private:
    [[nodiscard]] std::size_t component_named(std::string_view name) const;
    [[nodiscard]] std::vector<Entity> entities_at(const Layout::Places& places) const;

    void open_holes() const;
    void arrange_sets() const;
    Result<void> arrange_archetypes() const;
    Result<void> arrange_pools(Settings& settings) const;

    Loader& loader_;
    const BoundBackend& target_;
    const Layout* layout_ = nullptr;
};

} // namespace ontic::detail::io
