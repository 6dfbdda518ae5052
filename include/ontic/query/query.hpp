#pragma once

#include <ontic/ops/detail/deferral.hpp>
#include <ontic/query/detail/rows.hpp>
#include <ontic/query/each.hpp>
#include <ontic/query/parameter.hpp>

#include <cstddef>
#include <iterator>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

// Queries as ranges.

namespace ontic {

namespace detail {

template <class B, class S, class Positions, class... P>
class QueryIterator;

template <class B, class S, std::size_t... I, class... P>
class QueryIterator<B, S, std::index_sequence<I...>, P...> {
    using Cursor =
        decltype(open_cursor<TermOf<P>...>(std::declval<B&>(), std::declval<const S&>()));
    template <std::size_t Position>
    using ParameterAt = TypeAt<Position, List<P...>>;

public:
    using value_type = std::tuple<ValueOf<ParameterAt<I>>...>;
    using reference = value_type;
    using pointer = void;
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::input_iterator_tag;
    using iterator_concept =
        std::conditional_t<SinglePass<Cursor>, std::input_iterator_tag, std::forward_iterator_tag>;

    QueryIterator() = default;
    QueryIterator(B& backend, const S& selection)
        : running_(backend), cursor_(open_cursor<TermOf<P>...>(backend, selection)),
          to_entity_(backend) {
        next_run();
    }

    ONTIC_INLINE reference operator*() const {
        return reference{Parameter<ParameterAt<I>>::get(
            to_entity_(ids_[row_]), in_row<TermOf<ParameterAt<I>>>(at<I>(first_), row_))...};
    }

    ONTIC_INLINE QueryIterator& operator++() {
        if (++row_ == count_) next_run();
        return *this;
    }
    auto operator++(int) {
        if constexpr (std::is_same_v<iterator_concept, std::forward_iterator_tag>) {
            QueryIterator before = *this;
            ++*this;
            return before;
        } else {
            ++*this; // the row before has been written back, so nothing may refer to it
        }
    }

    ONTIC_INLINE friend bool operator==(const QueryIterator& a, const QueryIterator& b) noexcept {
        if (a.count_ == 0 || b.count_ == 0) return a.count_ == b.count_;
        return Ids<B>::without_lap(a.ids_[a.row_]) == Ids<B>::without_lap(b.ids_[b.row_]);
    }

private:
    ONTIC_INLINE void next_run() {
        row_ = count_ = 0;
        cursor_.next(
            [&](std::size_t count, const IdOf<B>* ids, typename TermOf<P>::Pointer... first) {
                count_ = count;
                ids_ = ids;
                first_ = {{first}...};
            });
    }

    typename Deferral<B>::Scope running_; // first, so that it outlives the cursor
    Cursor cursor_;
    ONTIC_NO_UNIQUE_ADDRESS EntityMakerFor<B, P...> to_entity_;
    const IdOf<B>* ids_ = nullptr;
    Pack<typename TermOf<P>::Pointer...> first_ = {};
    std::size_t row_ = 0;
    std::size_t count_ = 0; ///< 0 at the end.
};

/// What `query` gives. It only refers to the backend, so it can be kept and walked again.
template <class B, class S, class... P>
class QueryRange {
public:
    using iterator = QueryIterator<B, S, WithoutFilters<P...>, P...>;

    QueryRange(B& backend, S selection)
        : backend_(std::addressof(backend)), selection_(std::move(selection)) {}

    [[nodiscard]] iterator begin() const { return iterator{*backend_, selection_}; }
    [[nodiscard]] iterator end() const noexcept { return {}; }

private:
    B* backend_;
    ONTIC_NO_UNIQUE_ADDRESS S selection_;
};

} // namespace detail

/// The entities that match `Listed`, as a range of tuples, in the order of `each`. The types are
/// those of `each` without the `&`; filters add nothing to the tuple. The query runs, and
/// structural changes wait, while any of its iterators lives.
///
///     for (auto [entity, transform] : ontic::query<Entity, Transform, Without<Frozen>>(backend))
template <class... Listed, class B, detail::Selection S = detail::Everything>
[[nodiscard]] auto query(B& backend, S selection = {}) {
    using Backend = std::remove_const_t<B>;
    if constexpr (detail::check_query<B, S, detail::TermOf<std::remove_reference_t<Listed>>...>()) {
        return detail::QueryRange<Backend, S, std::remove_reference_t<Listed>...>{
            detail::for_reading(backend), std::move(selection)};
    } else {
        return std::span<const std::tuple<std::remove_reference_t<Listed>...>>{};
    }
}

} // namespace ontic

template <class B, class S, class... P>
inline constexpr bool std::ranges::enable_view<ontic::detail::QueryRange<B, S, P...>> = true;
/// Any other selection is kept in the range, and its iterators refer to it.
template <class B, class... P>
inline constexpr bool std::ranges::enable_borrowed_range<
    ontic::detail::QueryRange<B, ontic::detail::Everything, P...>> = true;
