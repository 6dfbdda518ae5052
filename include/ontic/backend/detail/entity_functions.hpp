#pragma once

#include <ontic/backend/context.hpp>
#include <ontic/backend/detail/rewinding.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/result.hpp>

#include <cstdint>
#include <memory_resource>
#include <vector>

namespace ontic {

class Parent;

namespace detail {

class ChangeQueue;
struct Children;

/// The part of a backend's table of functions that needs no schema, and is all that the hierarchy
/// and a bus use. Each function takes the backend first, and any handle.
struct EntityFunctions {
    /// The engine has it, though its spawn may still be queued.
    bool (*alive)(void*, Entity) = nullptr;
    bool (*spawned)(void*, Entity) = nullptr;        ///< `ontic::alive`.
    bool (*expected)(void*, Entity) = nullptr;       ///< That, or its spawn is queued.
    Result<void> (*remove)(void*, Entity) = nullptr; ///< `remove_from`, so it does queue.

    bool (*in_query)(void*) = nullptr;
    /// Null unless a query runs. Without `make`, it may be null if nothing is queued.
    ChangeQueue* (*queue)(void*, bool make) = nullptr;
    // These two are null if the backend has no context. The first makes none.
    Context* (*context)(void*) = nullptr;
    Context* (*make_context)(void*) = nullptr;

    // A backend has the first two, or its engine has a tree of its own.
    Parent* (*find_parent)(void*, Entity) = nullptr;
    Children* (*find_children)(void*, Entity) = nullptr;
    Entity (*ask_parent)(void*, Entity) = nullptr;
    void (*ask_children)(void*, Entity, std::pmr::vector<Entity>&) = nullptr;

    // See `NoRewinding`.
    LastRestore (*last_restore)(void*) noexcept = nullptr;
    bool (*keeps)(void*, Entity, Period taken) noexcept = nullptr;
    std::uint64_t (*given_out)(void*, Entity) noexcept = nullptr;
};

/// A backend without its type, or none. Without one, all entities are alive.
struct BackendRef {
    [[nodiscard]] ONTIC_INLINE bool is_alive(Entity entity) const {
        return backend == nullptr || functions->spawned(backend, entity);
    }

    void* backend = nullptr;
    const EntityFunctions* functions = nullptr;
};

} // namespace detail

} // namespace ontic
