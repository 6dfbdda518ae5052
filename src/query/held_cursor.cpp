#include <ontic/core/detail/guard.hpp>
#include <ontic/ops/detail/deferral.hpp>
#include <ontic/query/detail/cursor.hpp>

#include <atomic>

// Few iterators live at once, so a handful of slots spares nearly all of them an allocation.

namespace ontic::detail {

namespace {

struct Running {
    QueryGuard guard;
};

/// The guard is a base, and the first, so that it outlives the cursor.
struct RunningCursor : Running, Cursor {
    template <class... Argument>
    RunningCursor(std::atomic<bool>* taken, bool shares, const QueryGuard& running,
                  const Argument&... arguments)
        : Running{running}, Cursor(arguments...), slot(taken), shared(shares) {}

    std::atomic<bool>* slot; ///< Null if it is on the heap.
    bool shared;
    std::atomic<std::size_t> owners{1};
};

struct CursorSlot {
    alignas(RunningCursor) std::byte room[sizeof(RunningCursor)];
    std::atomic<bool> taken;
};
constinit CursorSlot slots[16] = {};

template <class... Argument>
Cursor* hold(const Argument&... arguments) {
    for (CursorSlot& slot : slots) {
        if (slot.taken.load(std::memory_order_relaxed) ||
            slot.taken.exchange(true, std::memory_order_acquire))
            continue;
        Guard unused{[&] { slot.taken.store(false, std::memory_order_release); }};
        auto* held = ::new (static_cast<void*>(slot.room)) RunningCursor(&slot.taken, arguments...);
        unused.dismiss();
        return held;
    }
    return new RunningCursor(nullptr, arguments...);
}

} // namespace

// The casts are sound because only `hold` makes these cursors.

Cursor* HeldCursor::open(const QueryGuard& running, void* backend, const QueryInfo& query,
                         const CursorOptions& options) {
    return hold(!options.copyable, running, backend, query, options);
}

Cursor* HeldCursor::copy(Cursor& cursor) {
    auto& held = static_cast<RunningCursor&>(cursor);
    if (!held.shared) return hold(false, held.guard, cursor);
    held.owners.fetch_add(1, std::memory_order_relaxed);
    return &cursor;
}

void HeldCursor::close(Cursor& cursor) noexcept {
    auto& held = static_cast<RunningCursor&>(cursor);
    if (held.shared && held.owners.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    if (std::atomic<bool>* slot = held.slot) {
        held.~RunningCursor();
        slot->store(false, std::memory_order_release);
    } else {
        delete &held;
    }
}

} // namespace ontic::detail
