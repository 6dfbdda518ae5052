#pragma once

#include "system.hpp"
#include "zones.hpp"

#include <ontic/core/result.hpp>
#include <ontic/schedule/executor.hpp>

#include <atomic>
#include <cfenv>
#include <cstddef>
#include <exception>
#include <span>
#include <vector>

namespace ontic::detail {

/// Runs prepared systems that may run at the same time. It keeps its memory from stage to stage.
class StageRunner {
public:
    struct Entry {
        System* system;
        std::size_t group;
        bool splits;
        Result<void> outcome = {};
    };

    /// With no executor, everything runs on the calling thread.
    StageRunner(Executor* executor, Zones& zones) noexcept : executor_(executor), zones_(&zones) {}

    /// The most pieces that a system is cut into.
    [[nodiscard]] std::size_t pieces() const noexcept;

    /// Passes on the exception of the earliest task that threw, once all have stopped.
    void run(std::span<Entry> entries);

    bool opens_zones = false; ///< One for each task.

private:
    static constexpr std::size_t absent = ~std::size_t{0};

    /// Rows that the systems of one group visit.
    struct Stretch {
        std::size_t rows;
        std::size_t segments; ///< Where `numbers_` has each system's segment, or `absent`.
    };
    struct Place {
        std::size_t stretch;
        std::size_t row;
    };
    /// A whole system, or one piece of a group.
    struct Task {
        Entry* whole;
        std::size_t first_system = 0; ///< In `systems_`.
        std::size_t systems = 0;
        std::size_t piece = 0;
        Place from = {};
        Place to = {};
        std::exception_ptr thrown = {};
        std::string_view name = {};   ///< This and the next are for the zone of a shared piece.
        std::size_t first_member = 0; ///< In `members_`.
    };

    void add_group(std::span<Entry> entries, std::size_t leader);
    std::size_t merge_segments(std::size_t systems);
    void cut(Task task, std::size_t rows, std::size_t grain);
    void name_tasks();
    template <class F>
    void for_each_block(const Task& task, F&& visit) const;
    void run_rows(const Task& task, std::size_t member, const Stretch& stretch, std::size_t first,
                  std::size_t last) const;
    void run_plainly(const Task& task) const;
    void run_sampled(const Task& task, std::span<Zone::Member> members) const;
    void run_task(const Task& task);
    void run_threaded();

    Executor* executor_;
    Zones* zones_;
    std::vector<Zone::Member> members_;
    std::vector<Task> tasks_;
    std::vector<System*> systems_;
    std::vector<Stretch> stretches_;
    std::vector<std::size_t> numbers_;
    std::vector<std::vector<QuerySegment>> segments_;
    std::vector<std::size_t> cursors_;
    std::fenv_t environment_ = {};
    std::atomic<bool> failed_{false};
};

} // namespace ontic::detail
