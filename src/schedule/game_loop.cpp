#include <ontic/schedule/game_loop.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace ontic {

double detail::steady_seconds() noexcept {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

Result<GameLoop::Frame> GameLoop::advance(double seconds) noexcept {
    if (!std::isfinite(options_.step) || options_.step <= 0 || options_.max_steps == 0) {
        return Error{ErrorCode::invalid_argument,
                     "advance: the loop needs a step and a max_steps above 0"};
    }
    if (!std::isfinite(seconds / options_.step) || seconds < 0) {
        return Error{ErrorCode::invalid_argument,
                     "advance: the time must be finite and not negative"};
    }
    // Times that add up to a step, but for rounding to float, are one.
    constexpr double tolerance = 1e-6;
    const double due = left_ + seconds / options_.step;
    const double whole = std::floor(due + tolerance);
    const bool capped = whole >= static_cast<double>(options_.max_steps);
    left_ = due - whole;
    Frame frame;
    frame.steps = capped ? options_.max_steps : static_cast<std::size_t>(whole);
    frame.interpolation = static_cast<float>(std::max(left_, 0.0));
    frame.dropped = (whole - static_cast<double>(frame.steps)) * options_.step;
    return frame;
}

} // namespace ontic
