#pragma once

#include <ontic/backend/detail/raw.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/ops/detail/change_queue.hpp>

#include <atomic>
#include <cstdint>
#include <span>
#include <utility>

// While a query runs, structural changes wait in a queue until the outermost query ends.
//
// An adapter may keep that queue itself, as World's does. An outside engine has no room for it, and
// looking it up in the engine would cost every operation a search. So each running query links a
// node into a list of its thread, and "is a query running?" is one load when none is.

namespace ontic::detail {

/// One running query, or one iterator of it. A copy keeps the query running too.
///
/// It holds a backend's own queue, as several may on different threads. On an outside engine it is
/// a node of the thread's list. There, the first change to be queued makes the queue; it passes
/// between the nodes of one backend, and the last of them applies it.
class QueryGuard {
public:
    /// Of the queries that run on each of a backend's tables.
    using Counters = std::span<std::atomic<std::uint32_t>* const>;

    QueryGuard() noexcept = default;
    explicit QueryGuard(ChangeQueue& own, Counters counters = {}) noexcept;
    QueryGuard(void* backend, std::uint64_t type, ChangeQueue::Report report) noexcept
        : backend_(backend), type_(type), report_(report) {
        link(&innermost);
    }
    QueryGuard(const QueryGuard& other) noexcept;
    QueryGuard& operator=(const QueryGuard& other) noexcept;
    ONTIC_INLINE ~QueryGuard() {
        if (held_ != nullptr || list_ != nullptr) leave();
    }

    [[nodiscard]] ONTIC_INLINE static bool any() noexcept { return innermost != nullptr; }

    /// This thread's node on that backend, the queue's holder if there is one, or null.
    [[nodiscard]] static QueryGuard* on(const void* backend, std::uint64_t type) noexcept {
        return search(innermost, backend, type);
    }

    [[nodiscard]] ChangeQueue* existing_queue() const noexcept { return queue_; }

    /// Null if there is no memory for it.
    [[nodiscard]] ChangeQueue* queue() noexcept;

private:
    static QueryGuard* search(QueryGuard* from, const void* backend, std::uint64_t type) noexcept;
    void join(const QueryGuard& other) noexcept;
    void hold(ChangeQueue& own, Counters counters) noexcept;
    void link(QueryGuard** list) noexcept;
    void leave() noexcept;

    ONTIC_PER_PROCESS static inline constinit thread_local QueryGuard* innermost = nullptr;

    ChangeQueue* held_ = nullptr; ///< A backend's own. The rest is then unused, but for the next.
    Counters counters_;
    void* backend_ = nullptr;
    std::uint64_t type_ = 0; ///< Tells a backend from another that is its first member.
    ChangeQueue::Report report_ = nullptr;
    ChangeQueue* queue_ = nullptr;
    QueryGuard** list_ = nullptr;
    QueryGuard* outer_ = nullptr;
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

/// Finds a backend's queue, and the handles of the spawns that wait in it.
template <class B>
struct Deferral {
    using Id = IdOf<B>;

    /// Marks a query as running for as long as it, or a copy, lives.
    struct Scope : QueryGuard {
        Scope() noexcept = default;
        explicit Scope(B& backend) noexcept
            : QueryGuard(std::addressof(backend), signature_of<B>, &report_skipped<B>) {}
    };

    /// See `ChangeQueue::Steps`. An outside engine's listeners have nothing queued.
    struct Steps {
        ONTIC_INLINE explicit Steps(B& /*backend*/) noexcept {}
    };

    ONTIC_INLINE static bool active(B& backend) noexcept { return scope(backend) != nullptr; }

    /// Null if no query runs, and it may be if nothing is queued.
    ONTIC_INLINE static ChangeQueue* existing_queue(B& backend) noexcept {
        const QueryGuard* running = scope(backend);
        return running != nullptr ? running->existing_queue() : nullptr;
    }
    /// For a change in a running query. Null if there is no memory for it.
    static ChangeQueue* queue(B& backend) noexcept { return scope(backend)->queue(); }

    /// A queued spawn's handle is an entity that is made at once and left empty until its turn.
    template <class K>
    static Result<Id> reserve(B& backend) {
        return Raw<B>::create(backend);
    }
    static void abandon(B& backend, Id id) {
        if (Raw<B>::alive(backend, id)) Raw<B>::destroy(backend, id);
    }
    /// Whether an entity that the adapter calls alive is only such a handle.
    ONTIC_INLINE static bool reserved(B& backend, Entity entity) noexcept {
        const ChangeQueue* changes = existing_queue(backend);
        return changes != nullptr && changes->awaits_spawn(entity);
    }

private:
    ONTIC_INLINE static QueryGuard* scope(B& backend) noexcept {
        if (!QueryGuard::any()) [[likely]] {
            return nullptr;
        }
        return QueryGuard::on(std::addressof(backend), signature_of<B>);
    }
};

template <class B>
    requires Raw<B>::own_queue
struct Deferral<B> {
    using Id = IdOf<B>;
    using A = typename Raw<B>::A;

    struct Scope : QueryGuard {
        Scope() noexcept = default;
        explicit Scope(B& backend) noexcept
            : QueryGuard(A::change_queue(backend), counters(backend)) {}

        static Counters counters([[maybe_unused]] B& backend) noexcept {
            if constexpr (requires { A::query_counters(backend); })
                return A::query_counters(backend);
            return {};
        }
    };

    struct Steps : ChangeQueue::Steps {
        ONTIC_INLINE explicit Steps(B& backend) noexcept
            : ChangeQueue::Steps(A::change_queue(backend)) {}
    };

    ONTIC_INLINE static bool active(B& backend) noexcept { return A::change_queue(backend).held(); }
    ONTIC_INLINE static ChangeQueue* existing_queue(B& backend) noexcept {
        return active(backend) ? &A::change_queue(backend) : nullptr;
    }
    static ChangeQueue* queue(B& backend) noexcept {
        ChangeQueue& own = A::change_queue(backend);
        own.backend = std::addressof(backend);
        return &own;
    }

    template <class K>
    static Result<Id> reserve(B& backend) {
        return A::template reserve_id<K>(backend);
    }
    static void abandon(B& backend, Id id) { A::abandon_id(backend, id); }
    static Result<void> place(B& backend, Id id) { return A::fill(backend, id); }
    /// A reserved handle has no row, so it isn't alive in the first place.
    ONTIC_INLINE static bool reserved(B& /*backend*/, Entity /*entity*/) noexcept { return false; }
};

template <class B>
bool has_queued_changes(B& backend, Entity entity) noexcept {
    ChangeQueue* queue = Deferral<B>::existing_queue(backend);
    return queue != nullptr && queue->has_changes(entity);
}

/// Whether a change in a running query has to wait: it is `structural`, or the entity has changes
/// queued already. A dead handle never waits, so it fails at once.
template <class B>
ONTIC_INLINE bool must_wait(B& backend, Handle<B> handle, bool structural) {
    return handle.fits(backend) && ((structural && Raw<B>::alive(backend, handle.id())) ||
                                    has_queued_changes(backend, handle.entity(backend)));
}

/// Requires a running query.
template <class B>
ONTIC_NOINLINE Result<void> enqueue(B& backend, const ChangeType& type, Entity entity,
                                    void* value = nullptr) {
    ChangeQueue* queue = Deferral<B>::queue(backend);
    if (queue == nullptr) return explain(type.action, out_of_memory());
    return queue->push(type, entity, value);
}

} // namespace ontic::detail
