#pragma once

#include <ontic/query/each.hpp>

#include <cstddef>
#include <utility>

namespace ontic {

namespace detail {

/// A list of runs, for a RowIterator.
struct ListedRuns {
    using Id = Entity;
    static constexpr bool single_pass = false;

    ListedRuns() noexcept = default;
    explicit ListedRuns(const RowRuns& all) noexcept : run(all.first), end(run + all.count) {}

    template <std::size_t Terms>
    ONTIC_INLINE void next(RowPosition<Entity, Terms>& at) noexcept {
        at.row = at.last = 0;
        if (run == end) return;
        at.ids = run->entities;
        for (std::size_t i = 0; i != Terms; ++i) at.columns[i] = run->values[i];
        at.last = run++->size;
    }
    ONTIC_INLINE static Entity entity(Entity id) noexcept { return id; }
    static bool same_row(const ListedRuns& a, const auto& in_a, const ListedRuns& b,
                         const auto& in_b) noexcept {
        return a.run == b.run && in_a.row == in_b.row;
    }

    const RowRun* run = nullptr; ///< The next one.
    const RowRun* end = nullptr;
};

} // namespace detail

/// The entities of one call by `each_batch`, and good for that call. `P` are as in `query<...>`,
/// and it is a range like one.
template <class... P>
class Batch {
public:
    using iterator = detail::RowIterator<detail::ListedRuns, detail::WithoutFilters<P...>, P...>;

    explicit Batch(detail::RowRuns runs) noexcept : runs_(runs) {}

    [[nodiscard]] bool empty() const noexcept { return runs_.rows == 0; }
    [[nodiscard]] std::size_t size() const noexcept { return runs_.rows; }
    [[nodiscard]] iterator begin() const noexcept { return iterator{std::in_place, runs_}; }
    [[nodiscard]] iterator end() const noexcept { return {}; }

    /// Calls `function` for each run of rows, as `ontic::each_block<P...>` would.
    template <class F>
    void each_block(F&& function) const {
        for (const detail::RowRun* run = runs_.first; run != runs_.first + runs_.count; ++run) {
            detail::call_on_run<false, P...>(function, run->entities, run->values, 0, run->size,
                                             std::index_sequence_for<P...>{});
        }
    }

private:
    detail::RowRuns runs_;
};

} // namespace ontic
