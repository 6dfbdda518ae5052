#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace ontic::detail {

namespace io {
class Placement;
} // namespace io

/// Which of a backend's loads are part of its present state. Each load gets a mark that is never
/// given out again, and a restore goes back to the mark of its snapshot. So whatever keeps the
/// handles of a load can tell when those have stopped meaning anything.
///
/// A Context makes one at its first load, and its address then stands for that backend.
class LoadHistory {
public:
    using Mark = std::uint64_t; ///< 0 is before any load.
    using Pointer = std::shared_ptr<LoadHistory>;

    /// Compiled in the core, so that the pointer holds no code of a plug-in's.
    static Pointer make();

    /// For a snapshot, and for its restore. The pointer may be null.
    static Mark capture(const Pointer& history) noexcept;
    static void rewind(const Pointer& history, Mark mark) noexcept;

    /// The mark of a load that is about to happen.
    Mark advance();

    /// Whether the present state comes from that load, or one after it.
    [[nodiscard]] bool includes(Mark mark) const noexcept;
    /// Whether a snapshot may lead back to a state that includes it.
    [[nodiscard]] bool captured(Mark mark) const noexcept { return mark <= captured_; }

    /// Those that follow their entities through saves and loads. Each lists and unlists itself.
    std::vector<io::Placement*> followers;

private:
    /// The loads from `first` up to the next branch followed one another, and `first` followed
    /// `from`.
    struct Branch {
        Mark first;
        Mark from;
    };

    std::vector<Branch> branches_;
    Mark present_ = 0;
    Mark latest_ = 0;
    Mark captured_ = 0;
};

} // namespace ontic::detail
