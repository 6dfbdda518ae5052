#pragma once

#include <ontic/backend/detail/blocks.hpp>
#include <ontic/core/result.hpp>
#include <ontic/type/detail/equality.hpp>
#include <ontic/world/detail/catalog.hpp>

#include <cstdint>
#include <span>
#include <vector>

// A World's chunks, pools and archetypes, as saves see them.

namespace ontic {

class World;

template <>
struct detail::Blocks<World> {
    static constexpr bool present = true;
    static constexpr bool disables = true;

    struct Recipe {
        const ComponentInfo* info;
        IdentityHash (*hash)(const void* share);
    };

    template <class C>
    static constexpr Recipe recipe = {&component_info<C>, []([[maybe_unused]] const void* share) {
                                          IdentityHash hash;
                                          // Sound: it is called only for a value of this type.
                                          if constexpr (is_share<C>)
                                              hash.add(*static_cast<const C*>(share));
                                          return hash;
                                      }};

    static void for_each(World& world, const void* context,
                         void (*visit)(const void* context, std::span<const Entity> block));
    static Holding holding(World& world, Entity entity, const TypeInfo& type) noexcept;
    static std::vector<PlaceColumn> columns(World& world, OwnerId owner);
    static Result<OwnerId> make_place(World& world, Scope scope,
                                      std::span<const PlaceColumn> columns);

    template <class... Part>
    static constexpr const void* layout(List<Part...> /*parts*/) noexcept {
        if constexpr (((is_inert<Part> && !is_optional<Part>) && ...))
            return &spawn_layout<Part...>;
        return nullptr;
    }
    static Result<bool> append(World& world, const void* layout, std::span<const RawColumn> columns,
                               std::span<Entity> made);

    static std::vector<ArchetypeContents> archetypes(World& world);
    static bool empty(World& world) noexcept;
    static Result<void> arrange(World& world, std::span<const ArchetypeRows> archetypes);
    static void renew_pool(World& world, Entity member) noexcept;
    static std::uint64_t mark(World& world) noexcept;
    static void forget(World& world, std::uint64_t mark);

    /// The types that some entity has.
    static std::vector<const ComponentInfo*> types_in_use(World& world);

private:
    class Arranger;
};

} // namespace ontic
