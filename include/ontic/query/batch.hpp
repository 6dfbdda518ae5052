#pragma once

#include <ontic/query/each.hpp>

#include <cstddef>
#include <iterator>
#include <span>
#include <tuple>
#include <utility>

namespace ontic {

namespace detail {

template <class... P>
struct BatchRun {
    std::size_t count;
    const Entity* entities;
    Pack<typename TermOf<P>::Pointer...> first;
};

template <class Positions, class... P>
class BatchIterator;

template <std::size_t... I, class... P>
class BatchIterator<std::index_sequence<I...>, P...> {
    template <std::size_t Position>
    using ParameterAt = TypeAt<Position, List<P...>>;

public:
    using value_type = std::tuple<ValueOf<ParameterAt<I>>...>;
    using reference = value_type;
    using pointer = void;
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::input_iterator_tag;
    using iterator_concept = std::forward_iterator_tag;

    BatchIterator() noexcept = default;
    explicit BatchIterator(const BatchRun<P...>* run) noexcept : run_(run) {}

    ONTIC_INLINE reference operator*() const {
        return reference{Parameter<ParameterAt<I>>::get(
            run_->entities[row_], in_row<TermOf<ParameterAt<I>>>(at<I>(run_->first), row_))...};
    }
    ONTIC_INLINE BatchIterator& operator++() noexcept {
        if (++row_ == run_->count) *this = BatchIterator{run_ + 1};
        return *this;
    }
    BatchIterator operator++(int) noexcept { return std::exchange(*this, std::next(*this)); }
    friend bool operator==(const BatchIterator&, const BatchIterator&) noexcept = default;

private:
    const BatchRun<P...>* run_ = nullptr;
    std::size_t row_ = 0;
};

} // namespace detail

/// The entities of one call by `each_batch`, and good for that call. `P` are as in `query<...>`,
/// and it is a range like one.
template <class... P>
class Batch {
    using Run = detail::BatchRun<P...>;

public:
    using iterator = detail::BatchIterator<detail::WithoutFilters<P...>, P...>;

    Batch(std::span<const Run> runs, std::size_t size) noexcept : runs_(runs), size_(size) {}

    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] iterator begin() const noexcept { return iterator{runs_.data()}; }
    [[nodiscard]] iterator end() const noexcept { return iterator{runs_.data() + runs_.size()}; }

    /// Calls `function` for each run of rows, as `ontic::each_block<P...>` would.
    template <class F>
    void each_block(F&& function) const {
        for (const Run& run : runs_) {
            run.first.apply([&](auto... first) {
                detail::call_on_run<false, P...>(function, run.count, run.entities, first...);
            });
        }
    }

private:
    std::span<const Run> runs_;
    std::size_t size_;
};

} // namespace ontic
