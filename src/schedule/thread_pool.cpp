#include "../platform/thread.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/schedule/executor.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

// Tasks are claimed by counting `unclaimed` down, and a thread reads the job only once it has
// claimed one. `run` returns only when each has ended, so the job is never changed under a reader,
// and a worker that is late for a run holds nobody up.

namespace ontic {

struct ThreadPool::State {
    /// Waking a thread takes longer than most gaps between a frame's stages.
    static constexpr std::chrono::microseconds patience{100};

    template <class Ready>
    void await(std::condition_variable& signal, Ready ready) {
        for (const auto until = std::chrono::steady_clock::now() + patience; !ready();) {
            if (std::chrono::steady_clock::now() < until) {
                std::this_thread::yield();
            } else {
                std::unique_lock lock{mutex};
                signal.wait(lock, ready);
            }
        }
    }

    void wake(std::condition_variable& signal) {
        {
            const std::scoped_lock lock{mutex};
        } // a sleeper has either seen the change, or is waiting
        signal.notify_all();
    }

    void help() {
        for (std::size_t left = unclaimed.load(); left != 0;) {
            if (!unclaimed.compare_exchange_weak(left, left - 1)) continue;
            task(context, count - left);
            if (unfinished.fetch_sub(1) == 1) wake(finished);
            left = unclaimed.load();
        }
    }

    void work() {
        while (!stopping) {
            await(offered, [this] { return unclaimed != 0 || stopping; });
            help();
        }
    }

    Task task = nullptr;
    void* context = nullptr;
    std::size_t count = 0;
    std::atomic<std::size_t> unclaimed{0};
    std::atomic<std::size_t> unfinished{0};
    std::atomic<bool> running{false};
    std::atomic<bool> stopping{false};
    std::mutex mutex;
    std::condition_variable offered;
    std::condition_variable finished;
    std::vector<detail::Thread> workers;
};

ThreadPool::ThreadPool(std::size_t threads) : state_(std::make_unique<State>()) {
    const std::size_t wanted = threads != 0 ? threads : std::thread::hardware_concurrency();
    static_cast<void>(detail::catch_all([&] {
        while (state_->workers.size() + 1 < wanted) {
            if (!detail::add_thread<&State::work>(state_->workers, *state_)) break;
        }
    }));
}

ThreadPool::~ThreadPool() {
    state_->stopping = true;
    state_->wake(state_->offered);
    for (detail::Thread& worker : state_->workers) worker.join();
}

std::size_t ThreadPool::threads() const noexcept { return state_->workers.size() + 1; }

void ThreadPool::run(std::size_t count, Task task, void* context) {
    State& state = *state_;
    if (count < 2 || state.running.exchange(true)) {
        for (std::size_t i = 0; i != count; ++i) task(context, i);
        return;
    }
    state.task = task;
    state.context = context;
    state.count = count;
    state.unfinished = count;
    state.unclaimed = count;
    state.wake(state.offered);
    state.help();
    state.await(state.finished, [&] { return state.unfinished == 0; });
    state.running = false;
}

} // namespace ontic
