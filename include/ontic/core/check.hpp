#pragma once

#include <ontic/core/detail/config.hpp>

namespace ontic {

/// Receives a caller's mistake, such as dereferencing a failed `Result`. Bad data never comes here:
/// it gets an `Error`. The program aborts if the handler returns.
using CheckHandler = void (*)(const char* message, const char* file, int line);

/// Installs `handler` and gives the previous one. Null restores the default, which prints to
/// standard error. Safe to call from any thread.
CheckHandler set_check_handler(CheckHandler handler) noexcept;

namespace detail {
[[noreturn]] ONTIC_COLD void fail_check(const char* message, const char* file, int line);
} // namespace detail

} // namespace ontic

// Checks stay on in every build type, so each must be cheap.
#define ONTIC_CHECK(condition, message)                                                            \
    ((condition) ? void() : ::ontic::detail::fail_check(message, __FILE__, __LINE__))
