#pragma once

#include <ontic/core/detail/owned.hpp>

#include <cstddef>

namespace ontic {

/// What a schedule needs of a job system.
class Executor {
public:
    using Task = void (*)(void* context, std::size_t index) noexcept;

    Executor() = default;
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;
    virtual ~Executor() = default;

    /// How many tasks can run at once. It only decides how finely work is split.
    [[nodiscard]] virtual std::size_t threads() const noexcept = 0;

    /// Calls `task(context, i)` once for each `i` below `count`, in any order and on any threads,
    /// the caller's among them, and returns when all have.
    virtual void run(std::size_t count, Task task, void* context) = 0;
};

/// A fixed set of threads, of which the caller of `run` is one. The others spin for a moment after
/// each run, and then sleep. A `run` that meets another does its tasks by itself.
class ThreadPool final : public Executor {
public:
    /// 0 means as many as the machine has. It makes do with fewer if the system refuses a thread.
    explicit ThreadPool(std::size_t threads = 0);
    ~ThreadPool() override;

    [[nodiscard]] std::size_t threads() const noexcept override;
    void run(std::size_t count, Task task, void* context) override;

private:
    struct State;
    detail::Owned<State> state_;
};

} // namespace ontic
