#pragma once

#include <ontic/backend/scope.hpp>
#include <ontic/core/detail/type_info.hpp>
#include <ontic/core/entity.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace ontic::detail {

/// How the entities of one block have a component.
enum class Holding : std::uint8_t {
    none,
    some,
    all,
    cells, ///< All have it, side by side.
};

/// One component of a pool or archetype.
struct PlaceColumn {
    const TypeInfo* type = nullptr;
    bool optional = false;
    void* value = nullptr;        ///< A share's, in a pool's key.
    const void* recipe = nullptr; ///< For `make_place`: `recipe<C>`.
    std::string_view label = {};  ///< From `columns`.
};

/// The bytes of a component for many entities, side by side and not aligned.
struct RawColumn {
    const TypeInfo* type;
    const std::byte* cells;
};

struct PoolContents {
    OwnerId id;
    std::vector<std::span<const Entity>> blocks;
};

struct ArchetypeContents {
    OwnerId id;
    std::vector<PoolContents> pools;
};

/// An archetype as it was saved, and the entities that it had, in order. Some may be null or dead.
struct ArchetypeRows {
    std::vector<PlaceColumn> columns;
    std::vector<std::span<const Entity>> rows;
};

/// What a backend specialises that keeps entities in blocks with the same columns, as World does.
/// Saves then take a column at a time, and can name a pool or archetype that has no entities.
///
///     for_each(backend, context, visit)    visit(context, span of entities) for each block
///     holding(backend, entity, type)       for that entity's block
///     columns(backend, owner)              a vector of PlaceColumn
///     make_place(backend, scope, columns)  gives its OwnerId, pinned
///     layout(parts)                        for `append`; null unless bytes are all that they are
///     append(backend, layout, columns, made)
///         spawns them, given a RawColumn for each part but the tags; or gives false, and does
///         nothing, if anything would have to be told
///     archetypes(backend)                  all, empty ones too, in the order of visiting
///     empty(backend)                       whether it has no entity
///     arrange(backend, archetypes)         gives it these ArchetypeRows, as far as they fit
///     renew_pool(backend, entity)          makes that entity's pool the youngest
///     mark(backend), forget(backend, mark) frees the unused archetypes that were made in between
template <class B>
struct Blocks {
    static constexpr bool present = false;
    static constexpr bool disables = false; ///< Queries pass over an entity that has `Disabled`.
};

} // namespace ontic::detail
