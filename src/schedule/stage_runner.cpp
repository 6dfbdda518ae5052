#include "stage_runner.hpp"

#include <algorithm>
#include <utility>

namespace ontic::detail {

namespace {

/// Several systems' columns of this many rows stay in the first-level cache from one to the next.
constexpr std::size_t block_rows = 512;
/// With this many, a thread that is held up leaves little for the others to wait for.
constexpr std::size_t pieces_a_thread = 16;

} // namespace

std::size_t StageRunner::pieces() const noexcept {
    return executor_ != nullptr ? std::max<std::size_t>(executor_->threads(), 1) * pieces_a_thread
                                : 1;
}

/// Lists the union of the systems' segments, in storage order, and counts its rows.
std::size_t StageRunner::merge_segments(std::size_t systems) {
    cursors_.assign(systems, 0);
    for (std::size_t total = 0;;) {
        const Segment* first = nullptr;
        for (std::size_t i = 0; i != systems; ++i) {
            if (cursors_[i] == segments_[i].size()) continue;
            const Segment& next = segments_[i][cursors_[i]];
            if (first == nullptr || next.rank < first->rank) first = &next;
        }
        if (first == nullptr) return total;
        stretches_.push_back({first->rows, numbers_.size()});
        total += first->rows;
        for (std::size_t i = 0; i != systems; ++i) {
            const bool has =
                cursors_[i] != segments_[i].size() && segments_[i][cursors_[i]].rank == first->rank;
            numbers_.push_back(has ? cursors_[i]++ : absent);
        }
    }
}

/// `task` spans a group's stretches.
void StageRunner::cut(Task task, std::size_t rows, std::size_t grain) {
    const std::size_t count =
        std::clamp<std::size_t>(rows / std::max<std::size_t>(grain, 1), 1, pieces());
    const Place end = task.to;
    for (; task.piece + 1 < count; ++task.piece) {
        Place to = task.from;
        to.row += (rows + count - 1) / count;
        while (to.stretch != end.stretch && to.row >= stretches_[to.stretch].rows)
            to.row -= stretches_[to.stretch++].rows;
        if (to.stretch == end.stretch) break;
        to.row = std::min((to.row + Segment::step - 1) / Segment::step * Segment::step,
                          stretches_[to.stretch].rows);
        task.to = to;
        tasks_.push_back(task);
        task.from = to;
    }
    task.to = end;
    tasks_.push_back(task);
}

void StageRunner::add_group(std::span<Entry> entries, std::size_t leader) {
    Task task{nullptr, systems_.size()};
    std::size_t grain = absent;
    for (const Entry& entry : entries.subspan(leader)) {
        if (!entry.splits || entry.group != entries[leader].group) continue;
        if (segments_.size() == task.systems) segments_.emplace_back();
        segments_[task.systems].clear();
        entry.system->open(*entry.system, segments_[task.systems++]);
        systems_.push_back(entry.system);
        grain = std::min(grain, entry.system->grain);
    }
    task.from = {stretches_.size(), 0};
    const std::size_t rows = merge_segments(task.systems);
    task.to = {stretches_.size(), 0};
    if (rows != 0) cut(task, rows, grain);
}

void StageRunner::run_task(Task& task) {
    if (task.whole != nullptr) {
        task.whole->outcome = task.whole->system->run(*task.whole->system);
        return;
    }
    const std::span systems{systems_.data() + task.first_system, task.systems};
    for (Place at = task.from; at.stretch != task.to.stretch || at.row != task.to.row;) {
        const Stretch& stretch = stretches_[at.stretch];
        const std::size_t end = at.stretch == task.to.stretch ? task.to.row : stretch.rows;
        const std::size_t last = systems.size() == 1 ? end : std::min(end, at.row + block_rows);
        for (std::size_t i = 0; i != systems.size() && at.row != last; ++i) {
            const std::size_t segment = numbers_[stretch.segments + i];
            if (segment != absent)
                systems[i]->run_rows(*systems[i], task.piece, segment, at.row, last);
        }
        at = last == end && at.stretch != task.to.stretch ? Place{at.stretch + 1, 0}
                                                          : Place{at.stretch, last};
    }
}

void StageRunner::run_threaded() {
    // A game may have changed the rounding, or had tiny numbers flushed to zero, on its own thread.
    std::fegetenv(&environment_);
    failed_ = false;
    const auto work = [](void* context, std::size_t index) noexcept {
        auto& self = *static_cast<StageRunner*>(context);
        if (self.failed_.load(std::memory_order_relaxed)) return;
        std::fenv_t own = {};
        std::fegetenv(&own);
        std::fesetenv(&self.environment_);
#if ONTIC_EXCEPTIONS
        try {
            self.run_task(self.tasks_[index]);
        } catch (...) {
            self.tasks_[index].thrown = std::current_exception();
            self.failed_.store(true, std::memory_order_relaxed);
        }
#else
        self.run_task(self.tasks_[index]);
#endif
        std::fesetenv(&own);
    };
    executor_->run(tasks_.size(), work, this);
    for (Task& task : tasks_) {
        if (task.thrown) std::rethrow_exception(std::exchange(task.thrown, nullptr));
    }
}

void StageRunner::run(std::span<Entry> entries) {
    tasks_.clear();
    systems_.clear();
    stretches_.clear();
    numbers_.clear();
    // Whole systems first, since one of them that started last would keep the others waiting.
    for (Entry& entry : entries) {
        if (entry.splits) continue;
        if (entry.system->stays_on_caller) {
            entry.outcome = entry.system->run(*entry.system);
        } else {
            tasks_.push_back({&entry});
        }
    }
    for (std::size_t i = 0; i != entries.size(); ++i) {
        const auto leads = [&](const Entry& earlier) {
            return earlier.splits && earlier.group == entries[i].group;
        };
        if (entries[i].splits && std::ranges::none_of(entries.first(i), leads))
            add_group(entries, i);
    }
    if (executor_ != nullptr && tasks_.size() > 1) return run_threaded();
    for (Task& task : tasks_) run_task(task);
}

} // namespace ontic::detail
