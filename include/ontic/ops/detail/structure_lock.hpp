#pragma once

#include <ontic/backend/context.hpp>
#include <ontic/core/detail/config.hpp>
#include <ontic/ops/detail/change_queue.hpp>

#include <atomic>
#include <cstdint>
#include <memory_resource>

namespace ontic::detail {

/// Keeps a storage's rows where they are. While it is held, structural changes go to its queue, and
/// whoever lets go last applies them. It blocks no thread.
///
/// Queries hold it, and so does the storage whenever it runs the user's code (a move, a destructor,
/// a hook), which makes calling back into it from there safe.
class StructureLock {
public:
    /// For the storage itself, while nothing else is using it.
    class Hold {
    public:
        ONTIC_INLINE explicit Hold(StructureLock& lock) noexcept : lock_(lock) {
            lock_.depth_.store(lock_.depth() + 1, std::memory_order_relaxed);
        }
        Hold(const Hold&) = delete;
        Hold& operator=(const Hold&) = delete;
        ONTIC_INLINE ~Hold() {
            const std::uint32_t depth = lock_.depth() - 1;
            lock_.depth_.store(depth, std::memory_order_relaxed);
            if (depth == 0 && !lock_.queue_.empty()) lock_.flush();
        }

    private:
        StructureLock& lock_;
    };

    /// For an operation of several steps: what they cause to be queued waits for its end, while the
    /// steps themselves don't.
    class Steps {
    public:
        ONTIC_INLINE explicit Steps(StructureLock& lock) noexcept
            : lock_(lock), paused_(lock.queue_.pause(true)) {}
        Steps(const Steps&) = delete;
        Steps& operator=(const Steps&) = delete;
        ONTIC_INLINE ~Steps() {
            lock_.queue_.pause(paused_);
            if (!lock_.queue_.empty() && !lock_.held()) lock_.flush();
        }

    private:
        StructureLock& lock_;
        bool paused_;
    };

    /// For a query, of which several may run on different threads. Copies hold it too.
    class Share {
    public:
        Share() noexcept = default;
        explicit Share(StructureLock* lock) noexcept;
        Share(const Share& other) noexcept : Share(other.lock_) {}
        Share& operator=(const Share& other) noexcept;
        ONTIC_INLINE ~Share() {
            if (lock_ != nullptr) lock_->leave();
        }

    private:
        StructureLock* lock_ = nullptr;
    };

    /// Failed changes are logged in `context`.
    StructureLock(std::pmr::memory_resource* memory, Context& context) noexcept;

    /// Takes over from a lock that nobody holds.
    StructureLock(StructureLock&& other, Context& context) noexcept;

    [[nodiscard]] ONTIC_INLINE bool held() const noexcept { return depth() != 0; }
    [[nodiscard]] ChangeQueue& queue() noexcept { return queue_; }

private:
    [[nodiscard]] ONTIC_INLINE std::uint32_t depth() const noexcept {
        return depth_.load(std::memory_order_relaxed);
    }
    void leave() noexcept;
    void flush() noexcept;

    std::atomic<std::uint32_t> depth_{0};
    ChangeQueue queue_;
    Context* context_;
};

} // namespace ontic::detail
