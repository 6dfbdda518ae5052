#pragma once

#include <ontic/core/detail/guard.hpp>

#include <thread>
#include <vector>

#if !defined(_WIN32)
#include <pthread.h>
#endif

namespace ontic::detail {

/// A thread that the system may refuse. A std::thread tells of that only by throwing, which ends a
/// program that has no exceptions. WebAssembly has by default neither those nor threads.
class Thread {
public:
    /// Runs `(owner.*Body)()`. False if there is no thread to be had. Otherwise, call `join`.
    template <auto Body, class Owner>
    [[nodiscard]] bool start(Owner& owner) noexcept {
#if defined(_WIN32)
        return catch_all([&] { handle_ = std::thread{Body, &owner}; }).has_value();
#else
        const auto body = [](void* given) noexcept -> void* {
            (static_cast<Owner*>(given)->*Body)();
            return nullptr;
        };
        return pthread_create(&handle_, nullptr, body, &owner) == 0;
#endif
    }

#if defined(_WIN32)
    void join() { handle_.join(); }

private:
    std::thread handle_;
#else
    void join() const noexcept { pthread_join(handle_, nullptr); }

private:
    pthread_t handle_ = {};
#endif
};

/// Adds a thread that runs `(owner.*Body)()`, unless the system refuses it.
template <auto Body, class Owner>
bool add_thread(std::vector<Thread>& threads, Owner& owner) {
    if (threads.emplace_back().start<Body>(owner)) return true;
    threads.pop_back();
    return false;
}

} // namespace ontic::detail
