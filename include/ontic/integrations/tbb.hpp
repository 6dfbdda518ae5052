#pragma once

#include <ontic/schedule/executor.hpp>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <cstddef>

namespace ontic {

/// Runs a schedule's tasks as oneTBB's.
class TbbExecutor final : public Executor {
public:
    /// In whichever arena the schedule is run from.
    TbbExecutor() noexcept = default;
    /// In this arena, which must outlive it.
    explicit TbbExecutor(tbb::task_arena& arena) noexcept : arena_(&arena) {}

    [[nodiscard]] std::size_t threads() const noexcept override {
        return static_cast<std::size_t>(arena_ != nullptr
                                            ? arena_->max_concurrency()
                                            : tbb::this_task_arena::max_concurrency());
    }

    void run(std::size_t count, Task task, void* context) override {
        // Isolated, so that while it waits this thread takes up none of the game's other tasks:
        // they would find a query running.
        const auto all = [&] {
            tbb::this_task_arena::isolate([&] {
                tbb::parallel_for(
                    std::size_t{0}, count, [&](std::size_t i) { task(context, i); },
                    tbb::simple_partitioner{});
            });
        };
        arena_ != nullptr ? arena_->execute(all) : all();
    }

private:
    tbb::task_arena* arena_ = nullptr;
};

} // namespace ontic
