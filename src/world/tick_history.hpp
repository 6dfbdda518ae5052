#pragma once

#include <ontic/world/detail/layout.hpp>

#include <array>
#include <optional>

namespace ontic::detail {

/// Which ticks led to a World's present state. The clock is never put back, so a restore leaves a
/// stretch of ticks behind whose writes have been undone.
class TickHistory {
public:
    /// The ticks from `first` on follow the tick `from`.
    void branch(Tick first, Tick from) noexcept;

    /// The first tick after the latest restore, or 0.
    [[nodiscard]] Tick last_branch() const noexcept { return branches_.front().first; }
    /// The tick that it follows.
    [[nodiscard]] Tick last_fork() const noexcept { return branches_.front().from; }

    /// The first tick after the restore that took up `tick` on the way to the present, or 0.
    [[nodiscard]] Tick resumption_of(Tick tick) const noexcept;

    /// Nothing if the answer lies further back than the restores that it remembers.
    [[nodiscard]] std::optional<bool> includes(Tick tick) const noexcept;

private:
    struct Branch {
        Tick first;
        Tick from;
    };

    /// The latest first. One that is still all 0 stands for the start of time.
    std::array<Branch, 32> branches_ = {};
    Tick known_from_ = 0; ///< Where the latest forgotten branch began.
};

} // namespace ontic::detail
