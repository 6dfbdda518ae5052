#pragma once

#include <ontic/world/world.hpp>

namespace ontic::detail {

/// A World's ArchetypeFunctions: its chunks, pools and archetypes, as saves see them.
struct WorldArchetypes {
    static Storage& storage_at(void* world) noexcept { return storage_of(as<World>(world)); }

    static void for_each_block(void* world, const EntityVisitor& visit);
    static Holding holding(void* world, Entity entity, const TypeInfo& type) noexcept;
    static std::vector<PlaceColumn> columns(void* world, OwnerId owner);
    static std::vector<ArchetypeContents> list(void* world);
    static Result<OwnerId> make_place(void* world, Scope scope,
                                      std::span<const PlaceColumn> columns);

    // In arrange.cpp.
    static Result<void> arrange(void* world, std::span<const ArchetypeRows> archetypes);
    static void renew_pool(void* world, Entity member) noexcept;
    static std::uint64_t mark(void* world) noexcept;
    static void forget(void* world, std::uint64_t mark);

private:
    class Arranger;
};

} // namespace ontic::detail
