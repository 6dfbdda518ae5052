#pragma once

#include <ontic/backend/detail/value_set.hpp>
#include <ontic/core/detail/counted.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace ontic::detail {

namespace io {
class Placement;
} // namespace io

/// Which of a backend's loads are part of its present state. Each load gets a number that is never
/// given out again, and a restore goes back to the number of its snapshot. So whatever keeps the
/// handles of a load can tell when those have stopped meaning anything.
///
/// A Context makes one at its first load, and its address then stands for that backend.
class LoadHistory {
public:
    using Load = std::uint64_t;
    /// The last load of a state that can be gone back to, or null if it had none.
    using Mark = Counted<const Load>;
    using Pointer = Counted<LoadHistory>;

    /// For a snapshot, and for its restore. The pointer may be null.
    static Mark capture(const Pointer& history) noexcept;
    static void rewind(const Pointer& history, const Mark& mark) noexcept;

    /// The number of a load that is about to happen.
    Load advance();

    /// Whether the present state comes from that load, or one after it.
    [[nodiscard]] bool includes(Load load) const noexcept;

    /// For each of these loads, which are in rising order: whether it is the last of them that the
    /// present state includes, or that some snapshot does.
    [[nodiscard]] std::vector<bool> in_reach(std::span<const Load> loads) const;

    /// Guards the history and its followers, since reports may be used on any thread.
    mutable WriterLock lock;
    /// Those that follow their entities through saves and loads. Each lists and unlists itself.
    std::vector<io::Placement*> followers;

private:
    /// The loads from `first` up to the next branch followed one another, and `first` followed
    /// `from`.
    struct Branch {
        Load first;
        Load from;
    };

    [[nodiscard]] bool leads_to(Load load, Load last) const noexcept;

    std::vector<Branch> branches_;
    std::vector<Mark> marks_; ///< Each that has another owner is the present's or a snapshot's.
    Mark present_;
    Load latest_ = 0;
};

} // namespace ontic::detail
