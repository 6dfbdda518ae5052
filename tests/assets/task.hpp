#pragma once

#include <ontic/assets/loading.hpp>

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

namespace test {

/// A coroutine that starts at once, and is destroyed with this.
class Task {
public:
    struct promise_type { // NOLINT(readability-identifier-naming): the language names it
        Task get_return_object() {
            return Task{std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_never initial_suspend() noexcept { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        void return_void() noexcept {}
        void unhandled_exception() noexcept { std::terminate(); }
    };

    explicit Task(std::coroutine_handle<> coroutine) noexcept : coroutine_(coroutine) {}
    Task(Task&& other) noexcept : coroutine_(std::exchange(other.coroutine_, {})) {}
    ~Task() {
        if (coroutine_) coroutine_.destroy();
    }

private:
    std::coroutine_handle<> coroutine_;
};

template <class K, class L>
Task load_into(L& loader, std::optional<ontic::Result<K>>& result) {
    result.emplace(co_await ontic::load_with<K>(loader));
}

template <class K>
Task await_into(ontic::Loading<K>& loading, std::optional<ontic::Result<K>>& result) {
    result.emplace(co_await loading);
}

} // namespace test
