#pragma once

#include <ontic/backend/detail/value_set.hpp>
#include <ontic/core/entity.hpp>

#include <atomic>

namespace ontic::detail {

class Audience;
class Reprieve;

/// The buses that listen to one backend, oldest first. It is how a queued destroy finds the events
/// that are on their way, whenever they were sent; see src/ops/reprieve.hpp. A bus may come or go
/// on any thread, and may outlive the list.
class Audiences {
public:
    Audiences() noexcept = default;
    /// The buses stay behind, since they refer to the backend where it was.
    Audiences(Audiences&& /*other*/) noexcept {}
    Audiences& operator=(Audiences&&) = delete;
    ~Audiences();

    [[nodiscard]] bool empty() const noexcept {
        return first_.load(std::memory_order_relaxed) == nullptr;
    }

    /// Precondition: it is on no list.
    void add(Audience& audience) noexcept;
    void remove(Audience& audience) noexcept;

    /// Whether a bus of `backend` has events for any entity that it hasn't begun to deliver.
    [[nodiscard]] bool any_waiting(const void* backend) noexcept;

    /// Makes each such bus join `reprieve` if it has one for `entity` or a descendant. Throws what
    /// the allocator throws.
    void summon(const void* backend, Entity entity, Reprieve& reprieve);

    /// Tells each that the backend has been restored. It runs none of the user's code.
    void follow_restore() noexcept;

private:
    WriterLock lock_;
    std::atomic<Audience*> first_{nullptr};
};

} // namespace ontic::detail
