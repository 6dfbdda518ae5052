#pragma once

#include <ontic/backend/detail/raw.hpp>
#include <ontic/core/detail/config.hpp>
#include <ontic/ops/detail/change_queue.hpp>

#include <cstdint>
#include <utility>

// While a query runs, structural changes wait in a queue until the outermost query ends.
//
// A backend with room for that state specialises Deferral, as World does. An outside engine has
// none, and looking it up in the engine would cost every operation a search. So each running query
// links a node into a list of its thread, and "is a query running?" is one load when none is.

namespace ontic::detail {

/// One running query, or one iterator of it, on an outside engine. The first change to be queued
/// makes the queue; it passes between the nodes of one backend, and the last of them applies it.
class QueryScope {
public:
    QueryScope() noexcept = default;
    QueryScope(void* backend, std::uint64_t type, ChangeQueue::Report report) noexcept
        : backend_(backend), type_(type), report_(report) {
        link(&innermost);
    }
    QueryScope(const QueryScope& other) noexcept;
    QueryScope& operator=(const QueryScope& other) noexcept;
    ~QueryScope() { leave(); }

    [[nodiscard]] ONTIC_INLINE static bool any() noexcept { return innermost != nullptr; }

    /// This thread's node on that backend, the queue's holder if there is one, or null.
    [[nodiscard]] static QueryScope* on(const void* backend, std::uint64_t type) noexcept {
        return search(innermost, backend, type);
    }

    [[nodiscard]] ChangeQueue* existing_queue() const noexcept { return queue_; }

    /// Null if there is no memory for it.
    [[nodiscard]] ChangeQueue* queue() noexcept;

private:
    static QueryScope* search(QueryScope* from, const void* backend, std::uint64_t type) noexcept;
    void link(QueryScope** list) noexcept;
    void leave() noexcept;

    ONTIC_PER_PROCESS static inline constinit thread_local QueryScope* innermost = nullptr;

    void* backend_ = nullptr;
    std::uint64_t type_ = 0; ///< Tells a backend from another that is its first member.
    ChangeQueue::Report report_ = nullptr;
    ChangeQueue* queue_ = nullptr;
    QueryScope** list_ = nullptr;
    QueryScope* outer_ = nullptr;
};

/// Whether the engine has this entity, which may be one whose spawn is still queued.
template <class B>
ONTIC_INLINE bool exists(B& backend, Handle<B> handle) {
    return handle.fits(backend) && Raw<B>::alive(backend, handle.id());
}

template <class B>
void report_skipped([[maybe_unused]] void* backend, [[maybe_unused]] Entity entity,
                    [[maybe_unused]] const Error& error) noexcept {
    if constexpr (Raw<B>::has_context) {
        static_cast<void>(catch_all([&] {
            ContextAccess::skipped(Raw<B>::context(*static_cast<B*>(backend))).add(entity, error);
        }));
    }
}

template <class B>
struct Deferral {
    using Id = IdOf<B>;

    /// Marks a query as running for as long as it, or a copy, lives.
    struct Scope : QueryScope {
        Scope() noexcept = default;
        explicit Scope(B& backend) noexcept
            : QueryScope(std::addressof(backend), signature_of<B>, &report_skipped<B>) {}
    };

    /// See `StructureLock::Steps`. An outside engine's listeners have nothing queued.
    struct Steps {
        ONTIC_INLINE explicit Steps(B& /*backend*/) noexcept {}
    };

    ONTIC_INLINE static bool active(B& backend) noexcept {
        return QueryScope::any() && scope(backend) != nullptr;
    }

    /// These two require `active`.
    static ChangeQueue* existing_queue(B& backend) noexcept {
        return scope(backend)->existing_queue();
    }
    static ChangeQueue* queue(B& backend) noexcept { return scope(backend)->queue(); }

    /// A queued spawn's handle is an entity that is made at once and left empty until its turn.
    template <class K>
    static Result<Id> reserve(B& backend) {
        return Raw<B>::create(backend);
    }
    /// False if the engine's own code has destroyed that entity meanwhile.
    static bool still_reserved(B& backend, Id id) { return Raw<B>::alive(backend, id); }
    /// Gives that entity all its parts at once, where the adapter can.
    template <class... Part>
        requires requires(typename Raw<B>::A& adapter, typename Raw<B>::Engine& engine, Id id) {
            adapter.fill(engine, id, std::declval<Part>()...);
        }
    static Result<void> place(B& backend, Id id, Part&&... parts) {
        return as_result([&] {
            return BindingOf<B>::adapter(backend).fill(BindingOf<B>::engine(backend), id,
                                                       std::forward<Part>(parts)...);
        });
    }
    static void abandon(B& backend, Id id) {
        if (Raw<B>::alive(backend, id)) Raw<B>::destroy(backend, id);
    }
    ONTIC_INLINE static bool reserved(B& backend, Entity entity) noexcept {
        if (!active(backend)) [[likely]] {
            return false;
        }
        const ChangeQueue* changes = existing_queue(backend);
        return changes != nullptr && changes->awaits_spawn(entity);
    }

private:
    static QueryScope* scope(B& backend) noexcept {
        return QueryScope::on(std::addressof(backend), signature_of<B>);
    }
};

/// Requires a running query.
template <class B>
bool has_queued_changes(B& backend, Entity entity) noexcept {
    const ChangeQueue* queue = Deferral<B>::existing_queue(backend);
    return queue != nullptr && queue->has_changes(entity);
}

/// Requires a running query.
template <class B, class Change>
Result<void> enqueue(B& backend, Entity entity, Change change, bool spawns = false) {
    ChangeQueue* queue = Deferral<B>::queue(backend);
    if (queue == nullptr) return out_of_memory();
    return queue->push(entity, std::move(change), spawns);
}

/// The same for a change to the entity's `C`.
template <class C, class B, class Change>
Result<void> enqueue_for(B& backend, IdOf<B> id, ChangeQueue::Effect effect, Change change) {
    ChangeQueue* queue = Deferral<B>::queue(backend);
    if (queue == nullptr) return out_of_memory();
    return queue->push(Ids<B>::to_entity(backend, id), type_info_of<C>, effect, std::move(change));
}

/// What is queued for the entity's `C`, or null.
template <class C, class B>
const ChangeQueue::Plan* plan_for(B& backend, IdOf<B> id) noexcept {
    const ChangeQueue* queue =
        Deferral<B>::active(backend) ? Deferral<B>::existing_queue(backend) : nullptr;
    return queue != nullptr ? queue->plan(Ids<B>::to_entity(backend, id), type_info_of<C>)
                            : nullptr;
}

/// Whether a change to `handle` may have to wait: a query runs, and the entity has changes queued
/// already or `structural()` says that this is one. A dead handle never waits, so it fails at once.
template <class B, class Structural>
ONTIC_INLINE bool must_wait(B& backend, Handle<B> handle, Structural&& structural) {
    if (!Deferral<B>::active(backend)) [[likely]] {
        return false;
    }
    return handle.fits(backend) && (has_queued_changes(backend, handle.entity(backend)) ||
                                    (Raw<B>::alive(backend, handle.id()) && structural()));
}

} // namespace ontic::detail
