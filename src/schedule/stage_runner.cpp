#include "stage_runner.hpp"

#include <ontic/schedule/game_loop.hpp>

#include <algorithm>
#include <utility>

namespace ontic::detail {

namespace {

/// Several systems' columns of this many rows stay in the second-level cache from one to the next.
/// Blocks that fit the first level are no faster, and slower once the columns come from memory.
constexpr std::size_t block_rows = 4096;
constexpr std::size_t rows_a_sample = 2 * block_rows;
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
        const QuerySegment* first = nullptr;
        for (std::size_t i = 0; i != systems; ++i) {
            if (cursors_[i] == segments_[i].size()) continue;
            const QuerySegment& next = segments_[i][cursors_[i]];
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
        to.row =
            std::min((to.row + QuerySegment::step - 1) / QuerySegment::step * QuerySegment::step,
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
        entry.system->open(segments_[task.systems++]);
        systems_.push_back(entry.system);
        grain = std::min(grain, entry.system->grain);
    }
    task.from = {stretches_.size(), 0};
    const std::size_t rows = merge_segments(task.systems);
    task.to = {stretches_.size(), 0};
    if (rows != 0) cut(task, rows, grain);
}

void StageRunner::name_tasks() {
    members_.clear();
    for (Task& task : tasks_) {
        if (task.systems < 2) continue;
        task.first_member = members_.size();
        for (std::size_t i = 0; i != task.systems; ++i)
            members_.push_back({systems_[task.first_system + i]->name});
        task.name = task.piece != 0 ? (&task - 1)->name
                                    : zones_->name_of(std::span{members_}.last(task.systems));
    }
}

/// Calls `visit(stretch, first row, last row)`.
template <class F>
void StageRunner::for_each_block(const Task& task, F&& visit) const {
    for (Place at = task.from; at.stretch != task.to.stretch || at.row != task.to.row;) {
        const Stretch& stretch = stretches_[at.stretch];
        const std::size_t end = at.stretch == task.to.stretch ? task.to.row : stretch.rows;
        const std::size_t last = task.systems == 1 ? end : std::min(end, at.row + block_rows);
        if (at.row != last) visit(stretch, at.row, last);
        at = last == end && at.stretch != task.to.stretch ? Place{at.stretch + 1, 0}
                                                          : Place{at.stretch, last};
    }
}

void StageRunner::run_rows(const Task& task, std::size_t member, const Stretch& stretch,
                           std::size_t first, std::size_t last) const {
    const System& system = *systems_[task.first_system + member];
    if (const std::size_t segment = numbers_[stretch.segments + member]; segment != absent)
        system.run_rows(task.piece, segment, first, last);
}

void StageRunner::run_plainly(const Task& task) const {
    if (task.whole != nullptr) {
        task.whole->outcome = task.whole->system->run();
        return;
    }
    for_each_block(task, [&](const Stretch& stretch, std::size_t first, std::size_t last) {
        for (std::size_t i = 0; i != task.systems; ++i) run_rows(task, i, stretch, first, last);
    });
}

/// Reading the clock may take as long as a system does over a block, so only some blocks are timed.
/// Each stands for the rows up to the next, which are in the same stretch and so have its systems.
void StageRunner::run_sampled(const Task& task, std::span<Zone::Member> members) const {
    const Stretch* sampled = nullptr;
    std::size_t covered = 0;
    float total = 0;
    for_each_block(task, [&](const Stretch& stretch, std::size_t first, std::size_t last) {
        if (&stretch == sampled && first < covered) {
            for (std::size_t i = 0; i != task.systems; ++i) run_rows(task, i, stretch, first, last);
            return;
        }
        sampled = &stretch;
        const bool ends = &stretch == stretches_.data() + task.to.stretch;
        covered = std::min(first + rows_a_sample, ends ? task.to.row : stretch.rows);
        const double scale =
            static_cast<double>(covered - first) / static_cast<double>(last - first);
        double before = steady_seconds();
        for (std::size_t i = 0; i != task.systems; ++i) {
            if (numbers_[stretch.segments + i] == absent) continue;
            run_rows(task, i, stretch, first, last);
            const double now = steady_seconds();
            const auto time = static_cast<float>((now - std::exchange(before, now)) * scale);
            members[i].share += time;
            total += time;
        }
    });
    for (Zone::Member& member : members)
        member.share = total > 0 ? member.share / total : 1 / static_cast<float>(members.size());
}

void StageRunner::run_task(const Task& task) {
    if (!opens_zones) return run_plainly(task);
    if (task.systems < 2) {
        const System* system =
            task.whole != nullptr ? task.whole->system : systems_[task.first_system];
        return zones_->around(Zone::Sort::system, system->name, [&] { run_plainly(task); });
    }
    const auto members = std::span{members_}.subspan(task.first_member, task.systems);
    zones_->around(Zone::Sort::system, task.name, [&] { run_sampled(task, members); }, members);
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
            run_task({&entry});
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
    if (opens_zones) name_tasks();
    if (executor_ != nullptr && tasks_.size() > 1) return run_threaded();
    for (const Task& task : tasks_) run_task(task);
}

} // namespace ontic::detail
