#pragma once

#include <ontic/core/detail/config.hpp>
#include <ontic/core/result.hpp>

#include <new>
#include <utility>

// Failure handling that reads the same with and without exceptions.

namespace ontic::detail {

/// Runs `undo` at the end of the scope unless `dismiss` was called, so that an error return and an
/// exception take one path.
template <class F>
class Guard {
public:
    ONTIC_INLINE explicit Guard(F undo) noexcept : undo_(std::move(undo)) {}
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ONTIC_INLINE ~Guard() {
        if (armed_) undo_();
    }
    ONTIC_INLINE void dismiss() noexcept { armed_ = false; }

private:
    F undo_;
    bool armed_ = true;
};

/// Calls `step`, and turns `std::bad_alloc` into an error.
template <class F>
Result<void> catch_bad_alloc(F&& step) {
#if ONTIC_EXCEPTIONS
    try {
        return as_result(step);
    } catch (const std::bad_alloc&) {
        return out_of_memory();
    }
#else
    return as_result(step);
#endif
}

/// Calls `step`, and turns any exception into an error.
template <class F>
Result<void> catch_all(F&& step) noexcept {
#if ONTIC_EXCEPTIONS
    try {
        return catch_bad_alloc(step);
    } catch (const std::exception& thrown) {
        return Error::join(ErrorCode::exception, {"an exception was thrown: ", thrown.what()});
    } catch (...) {
        return Error{ErrorCode::exception, "an exception was thrown"};
    }
#else
    return as_result(step);
#endif
}

} // namespace ontic::detail
