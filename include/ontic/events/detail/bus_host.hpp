#pragma once

#include <ontic/backend/detail/rewinding.hpp>
#include <ontic/ops/operations.hpp>

#include <cstdint>
#include <memory>
#include <type_traits>

namespace ontic::detail {

/// What a bus asks of its backend. Without one, the functions are null and all entities are alive.
struct BusHost {
    [[nodiscard]] ONTIC_INLINE bool is_alive(Entity entity) const {
        return alive == nullptr || alive(backend, entity);
    }

    void* backend = nullptr;
    void (*list_children)(void* backend, Entity parent,
                          std::pmr::vector<Entity>& children) = nullptr;
    /// It succeeds if the entity is dead already.
    Result<void> (*destroy)(void* backend, Entity entity) = nullptr;
    bool (*alive)(void* backend, Entity entity) = nullptr;
    /// It is alive, or its spawn is queued.
    bool (*expected)(void* backend, Entity entity) = nullptr;
    /// See `Rewinding`.
    LastRestore (*last_restore)(void* backend) noexcept = nullptr;
    bool (*keeps)(void* backend, Entity entity, Period taken) noexcept = nullptr;
    std::uint64_t (*given_out)(void* backend, Entity entity) noexcept = nullptr;
    bool (*in_query)(void* backend) = nullptr;
    /// The running query's queue, or null if there is no memory for it.
    ChangeQueue* (*queue)(void* backend) = nullptr;
    /// Null if it has no context. If it `makes` one, that throws what the allocator throws.
    Audiences* (*audiences)(void* backend, bool makes) = nullptr;
};

// The casts are sound because each function is given the backend that it is stored with.
template <class B>
BusHost host_for(B& backend) noexcept {
    BusHost host;
    host.backend = std::addressof(backend);
    host.list_children = []([[maybe_unused]] void* held, [[maybe_unused]] Entity parent,
                            [[maybe_unused]] std::pmr::vector<Entity>& children) {
        if constexpr (holds_hierarchy<B>)
            Tree{*static_cast<B*>(held)}.list_children(parent, children);
    };
    host.destroy = [](void* held, Entity entity) {
        B& target = *static_cast<B*>(held);
        return ontic::alive(target, entity) ? ontic::remove_from(target, entity) : Result<void>{};
    };
    host.alive = [](void* held, Entity entity) {
        return ontic::alive(*static_cast<B*>(held), entity);
    };
    host.expected = [](void* held, Entity entity) {
        B& target = *static_cast<B*>(held);
        if (exists(target, Handle<B>{entity})) return true;
        // An outside engine has the entity before its spawn's turn.
        if constexpr (Raw<B>::own_queue) {
            ChangeQueue& queue = Raw<B>::A::change_queue(target);
            return queue.has_changes(entity) && queue.awaits_spawn(entity);
        }
        return false;
    };
    host.last_restore = [](void* held) noexcept {
        return Rewinding<B>::last_restore(*static_cast<B*>(held));
    };
    host.keeps = [](void* held, Entity entity, Period taken) noexcept {
        return Rewinding<B>::keeps(*static_cast<B*>(held), entity, taken);
    };
    host.given_out = [](void* held, Entity entity) noexcept {
        return Rewinding<B>::given_out(*static_cast<B*>(held), entity);
    };
    host.in_query = [](void* held) { return Deferral<B>::active(*static_cast<B*>(held)); };
    host.queue = [](void* held) { return Deferral<B>::queue(*static_cast<B*>(held)); };
    host.audiences = []([[maybe_unused]] void* held, [[maybe_unused]] bool makes) -> Audiences* {
        if constexpr (Raw<B>::has_context) {
            B& target = *static_cast<B*>(held);
            Context* context = makes ? &Raw<B>::context(target) : Raw<B>::find_context(target);
            if (context != nullptr) return &ContextAccess::audiences(*context);
        }
        return nullptr;
    };
    return host;
}

} // namespace ontic::detail
