#pragma once

#include <memory_resource>

namespace ontic {

class World;

namespace detail {
struct WorldImage;
} // namespace detail

/// A copy of one World's state, which that World can be put back to any number of times. It may
/// outlive the World, with which it shares only the objects that std::shared_ptrs lead to.
class Snapshot {
public:
    /// Empty, for `World::snapshot_into`.
    Snapshot() noexcept : Snapshot(nullptr) {}

    /// Likewise, and takes its memory from `memory`, which must outlive it.
    explicit Snapshot(std::pmr::memory_resource* memory) noexcept;

    /// The allocator goes along, and `other` is left empty.
    Snapshot(Snapshot&& other) noexcept;
    Snapshot& operator=(Snapshot&& other) noexcept;
    ~Snapshot();

    /// Whether there is nothing to restore. A snapshot of a World without entities is not empty.
    [[nodiscard]] bool empty() const noexcept;

private:
    friend class World;

    detail::WorldImage* image_ = nullptr;
    std::pmr::memory_resource* memory_;
};

} // namespace ontic
