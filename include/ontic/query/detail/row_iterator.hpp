#pragma once

#include <ontic/query/parameter.hpp>

#include <cstddef>
#include <iterator>
#include <tuple>
#include <type_traits>
#include <utility>

namespace ontic::detail {

/// Where an iterator is in a run of rows.
template <class Id, std::size_t Terms>
struct RowPosition {
    const Id* ids = nullptr;
    void* columns[Terms + 1] = {};
    std::size_t row = 0;
    std::size_t last = 0; ///< 0 at the end.
};

/// The iterator of a query or a batch. `Runs` has an `Id` and `single_pass`, moves a RowPosition to
/// the `next` run, gives an id's `entity`, and tells whether two are at the `same_row`. The tuple
/// has the `P` at `Positions`.
template <class Runs, class Positions, class... P>
class RowIterator;

template <class Runs, std::size_t... I, class... P>
class RowIterator<Runs, std::index_sequence<I...>, P...> {
    template <std::size_t Position>
    using ParameterAt = TypeAt<Position, List<P...>>;

public:
    using value_type = std::tuple<ValueOf<ParameterAt<I>>...>;
    using reference = value_type;
    using pointer = void;
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::input_iterator_tag;
    using iterator_concept =
        std::conditional_t<Runs::single_pass, std::input_iterator_tag, std::forward_iterator_tag>;

    RowIterator() = default;
    template <class... Argument>
    ONTIC_INLINE explicit RowIterator(std::in_place_t /*tag*/, Argument&... arguments)
        : runs_(arguments...) {
        runs_.next(at_);
    }

    ONTIC_INLINE reference operator*() const {
        return reference{Parameter<ParameterAt<I>>::get(
            is_entity<ParameterAt<I>> ? runs_.entity(at_.ids[at_.row]) : Entity{},
            in_row<TermOf<ParameterAt<I>>>(at_.columns[I], at_.row))...};
    }

    ONTIC_INLINE RowIterator& operator++() {
        if (++at_.row == at_.last) [[unlikely]] {
            runs_.next(at_);
        }
        return *this;
    }
    auto operator++(int) {
        if constexpr (Runs::single_pass) {
            ++*this; // the row before has been written back, so nothing may refer to it
        } else {
            RowIterator before = *this;
            ++*this;
            return before;
        }
    }

    ONTIC_INLINE friend bool operator==(const RowIterator& a, const RowIterator& b) noexcept {
        if (a.at_.last == 0 || b.at_.last == 0) return a.at_.last == b.at_.last;
        return Runs::same_row(a.runs_, a.at_, b.runs_, b.at_);
    }

private:
    Runs runs_;
    RowPosition<typename Runs::Id, sizeof...(P)> at_;
};

template <class Indices, class... P>
struct ResultIndices;
template <std::size_t... I, class... P>
struct ResultIndices<std::index_sequence<I...>, P...> {
    template <class... Index>
    static auto sequence(List<Index...>) -> std::index_sequence<Index::value...>;
    using type = decltype(sequence(
        Concat<ListIf<!Parameter<P>::filter, std::integral_constant<std::size_t, I>>...>{}));
};

/// The positions of the parameters that are no filters.
template <class... P>
using WithoutFilters = typename ResultIndices<std::index_sequence_for<P...>, P...>::type;

} // namespace ontic::detail
