#include <ontic/core/check.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace ontic {

namespace {

void print_failure(const char* message, const char* file, int line) {
    static_cast<void>(std::fprintf(stderr, "%s:%d: %s\n", file, line, message));
}

std::atomic<CheckHandler> current_handler{&print_failure};

} // namespace

CheckHandler set_check_handler(CheckHandler handler) noexcept {
    return current_handler.exchange(handler != nullptr ? handler : &print_failure);
}

void detail::fail_check(const char* message, const char* file, int line) {
    current_handler.load()(message, file, line);
    std::abort();
}

} // namespace ontic
