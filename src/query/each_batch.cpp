#include "run_list.hpp"

#include <ontic/core/detail/hash_table.hpp>
#include <ontic/query/each_batch.hpp>

#include <algorithm>
#include <vector>

namespace ontic::detail {

namespace {

/// Sorts runs into batches, which are in the order of their first runs.
class Batching {
public:
    Batching(RowRuns runs, std::span<const BatchKey> keys, std::pmr::memory_resource* scratch)
        : runs_(runs.first), keys_(keys), index_(scratch), groups_(scratch),
          next_(runs.count, none, scratch) {
        for (std::size_t run = 0; run != runs.count; ++run) add(run);
    }

    /// Calls `visit(common values, runs)` for each.
    template <class F>
    void for_each(F visit) const {
        std::pmr::vector<RowRun> batch{next_.get_allocator()};
        for (const Group* group : groups_) {
            batch.clear();
            std::size_t rows = 0;
            for (std::size_t run = group->first; run != none; run = next_[run]) {
                batch.emplace_back(runs_[run]).values += keys_.size();
                rows += runs_[run].size;
            }
            visit(runs_[group->first].values, RowRuns{batch.data(), batch.size(), rows});
        }
    }

private:
    static constexpr std::size_t none = ~std::size_t{0};

    struct Group {
        std::size_t first;
        std::size_t last;
    };

    [[nodiscard]] IdentityHash hash_of(const RowRun& run) const {
        IdentityHash all;
        for (std::size_t i = 0; i != keys_.size(); ++i) {
            if (keys_[i].hash == nullptr || run.values[i] == nullptr) {
                all.state = combine(all.state, reinterpret_cast<std::uintptr_t>(run.values[i]));
                continue;
            }
            const IdentityHash one = keys_[i].hash(run.values[i]);
            all = {combine(all.state, one.state), std::max(all.guess, one.guess)};
        }
        return all;
    }

    [[nodiscard]] bool fits(const RowRun& run, const Group& group) const {
        for (std::size_t i = 0; i != keys_.size(); ++i) {
            const void* a = run.values[i];
            const void* b = runs_[group.first].values[i];
            if (a != b &&
                (keys_[i].same == nullptr || a == nullptr || b == nullptr || !keys_[i].same(a, b)))
                return false;
        }
        return true;
    }

    void add(std::size_t run) {
        const IdentityHash hash = hash_of(runs_[run]);
        // Sound, twice: the index holds nothing else.
        const HashTable::Entry* known = index_.find(hash.state, [&](const HashTable::Entry& entry) {
            return fits(runs_[run], *static_cast<const Group*>(entry.value));
        });
        Group* group = known != nullptr ? static_cast<Group*>(known->value) : nullptr;
        if (group == nullptr) {
            const std::size_t oldest = groups_.size() - hash.checks(groups_.size(), hash_misleads_);
            for (std::size_t i = groups_.size(); group == nullptr && i-- != oldest;) {
                if (fits(runs_[run], *groups_[i])) group = groups_[i];
            }
            hash_misleads_ = hash_misleads_ || group != nullptr;
        }
        if (group != nullptr) {
            next_[std::exchange(group->last, run)] = run;
            return;
        }
        groups_.push_back(groups_.get_allocator().new_object<Group>(Group{run, run}));
        index_.insert(hash.state, nullptr, groups_.back());
    }

    const RowRun* runs_;
    std::span<const BatchKey> keys_;
    HashTable index_;
    std::pmr::vector<Group*> groups_;
    std::pmr::vector<std::size_t> next_; ///< By run, the next of its group.
    bool hash_misleads_ = false;
};

} // namespace

void for_each_batch(void* backend, const QueryInfo& query, CursorOptions options,
                    std::span<const BatchKey> keys, const void* function,
                    void (*call)(const void* function, void* const* common, RowRuns runs)) {
    alignas(std::max_align_t) std::byte room[16384];
    std::pmr::monotonic_buffer_resource scratch{room, sizeof room};
    RunList list{&scratch};
    options.memory = &scratch;
    list.gather(backend, query, options);
    Batching{list.runs(), keys, &scratch}.for_each(
        [&](void* const* common, RowRuns runs) { call(function, common, runs); });
}

} // namespace ontic::detail
