#pragma once

#include <ontic/core/result.hpp>

#include <cstddef>

namespace ontic {

struct LoopOptions {
    double step = 1.0 / 60; ///< Of the fixed schedule, in seconds.
    std::size_t max_steps =
        8; ///< The most that one frame runs to catch up. Time beyond them is dropped.
};

namespace detail {
/// Seconds on a clock that never goes back.
double steady_seconds() noexcept;

/// A Schedule specialises this, so that all the steps of one frame count as one to its bus.
template <class Fixed>
struct FixedStep {
    static Result<void> run(Fixed& fixed, float step, bool /*catches_up*/) {
        return fixed.run(step);
    }
};
} // namespace detail

/// Runs one schedule at a fixed step, and another once a frame with whatever time has passed.
class GameLoop {
public:
    struct Frame {
        std::size_t steps = 0;
        float interpolation =
            0;              ///< What is left over, as a part of a step: at least 0, and below 1.
        double dropped = 0; ///< In seconds.
    };

    explicit GameLoop(LoopOptions options = {}) noexcept : options_(options) {}

    /// Lets this much time pass, and says what is due. It fails if that or the step makes no sense.
    Result<Frame> advance(double seconds) noexcept;

    /// The same, and runs `fixed` for each step and then `variable`, with the time that wasn't
    /// dropped and with the interpolation. Like a schedule, it finishes the frame and gives the
    /// first error.
    template <class Fixed, class Variable>
    Result<Frame> advance(double seconds, Fixed& fixed, Variable& variable) {
        Result<Frame> outcome = advance(seconds);
        if (!outcome) return outcome;
        const Frame frame = *outcome;
        const auto note = [&](const Result<void>& ran) {
            if (!ran && outcome) outcome = ran.error();
        };
        for (std::size_t step = 0; step != frame.steps; ++step)
            note(
                detail::FixedStep<Fixed>::run(fixed, static_cast<float>(options_.step), step != 0));
        const double kept = seconds > frame.dropped ? seconds - frame.dropped : 0;
        note(variable.run(static_cast<float>(kept), frame.interpolation));
        return outcome;
    }

    /// Advances by the real time, frame after frame, while `keep_going()` and no frame fails. It
    /// never sleeps: wait for the display, or a timer, there or in a system.
    template <class Fixed, class Variable, class F>
    Result<void> run(Fixed& fixed, Variable& variable, F&& keep_going) {
        for (double before = detail::steady_seconds(); keep_going();) {
            const double now = detail::steady_seconds();
            if (Result<Frame> frame = advance(now - before, fixed, variable); !frame)
                return frame.error();
            before = now;
        }
        return {};
    }

private:
    LoopOptions options_;
    double left_ = 0; ///< In steps.
};

} // namespace ontic
