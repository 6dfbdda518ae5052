#pragma once

#include <ontic/core/detail/meta.hpp>
#include <ontic/table/detail/row_store.hpp>
#include <ontic/table/detail/views.hpp>

#include <cstddef>
#include <iterator>
#include <optional>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

// Walks tables by resolved paths: with a function, or as a range.

namespace ontic::detail {

/// Calls `visit(first, count)` for each stretch of rows that lie side by side, holes and all.
template <class Store, class F>
ONTIC_INLINE void for_each_stretch(const Store& store, F&& visit) {
    const std::size_t extent = store.extent();
    if constexpr (Store::Where::paged) {
        for (std::size_t first = 0; first < extent; first += Store::run) {
            visit(first, extent - first < Store::run ? extent - first : Store::run);
        }
    } else {
        visit(std::size_t{0}, extent);
    }
}

/// Calls `take(ids, count, lenses...)` for each stretch, as one iteration.
template <class... Path, class Store, class Take>
ONTIC_INLINE void visit_stretches(const Store& store, Take&& take) {
    const Iteration running{&store.iterations};
    for_each_stretch(store, [&](std::size_t first, std::size_t count) ONTIC_INLINE_LAMBDA {
        const Entity* ids = store.ids_from(first);
        take(ids, count, Lens<typename Store::Root, Path>{store.root, ids, first}...);
    });
}

/// Calls `take(values...)` for each row in which every path leads somewhere.
template <class... Path, class Store, class Take>
ONTIC_INLINE void visit_paths(const Store& store, Take&& take) {
    visit_stretches<Path...>(store, [&]([[maybe_unused]] const Entity* ids, std::size_t count,
                                        const auto... lens) ONTIC_INLINE_LAMBDA {
        for (std::size_t i = 0; i != count; ++i) {
            if ((!Store::stable || ids[i]) && (lens.matches(i) && ...)) take(lens[i]...);
        }
    });
}

/// Calls `function` with real references to these values.
template <class F, class... Value>
ONTIC_INLINE decltype(auto) call_with_loans(F& function, Value&&... values) {
    return function(Loan<Value>{values}.get()...);
}

/// Calls `take(spans...)` for each run of such rows.
template <class... Path, class Store, class Take>
void visit_path_runs(const Store& store, Take& take) {
    if constexpr ((Lens<typename Store::Root, Path>::contiguous && ...)) {
        visit_stretches<Path...>(
            store, [&]([[maybe_unused]] const Entity* ids, std::size_t count, const auto... lens) {
                for (std::size_t begin = 0; begin < count;) {
                    std::size_t end = Store::stable ? begin : count;
                    while (end != count && ids[end]) ++end;
                    if (end != begin) take(std::span{std::addressof(lens[begin]), end - begin}...);
                    begin = end + 1;
                }
            });
    } else {
        const auto one_row = [&](auto&... value) { take(std::span{std::addressof(value), 1}...); };
        visit_paths<Path...>(store, [&]<class... Value>(Value&&... values) {
            call_with_loans(one_row, std::forward<Value>(values)...);
        });
    }
}

/// A table and the paths as they resolve in it.
template <class StoreType, class... Path>
struct PathSource {
    using Store = StoreType;
    using Root = typename Store::Root;
    using Values = List<PathValue<Root, Path>...>;

    [[nodiscard]] ONTIC_INLINE static bool matches(const Store& store, std::size_t row) noexcept {
        return (!Store::stable || store.id_at(row)) && (lens<Path>(store, row).matches(0) && ...);
    }

    template <class Row>
    ONTIC_INLINE static Row make([[maybe_unused]] const Store& store,
                                 [[maybe_unused]] std::size_t row) {
        return Row{lens<Path>(store, row)[0]...};
    }

private:
    template <class P>
    ONTIC_INLINE static Lens<Root, P> lens(const Store& store, std::size_t row) noexcept {
        return {store.root, store.ids_from(row), row};
    }
};

template <class Row, class Positions, class... Source>
class PathIterator;

template <class Row, std::size_t... I, class... Source>
class PathIterator<Row, std::index_sequence<I...>, Source...> {
public:
    using Stores = Pack<const typename Source::Store*...>;
    using value_type = Row;
    using reference = Row;
    using pointer = void;
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::input_iterator_tag;
    using iterator_concept = std::forward_iterator_tag;

    PathIterator() = default;
    ONTIC_INLINE explicit PathIterator(const Stores& stores) noexcept
        : stores_(stores), running_{Iteration{&at<I>(stores)->iterations}...}, table_(0) {
        settle();
    }

    ONTIC_INLINE Row operator*() const { return row_from<0>(); }

    ONTIC_INLINE PathIterator& operator++() noexcept {
        ++row_;
        settle();
        return *this;
    }
    PathIterator operator++(int) noexcept {
        PathIterator before = *this;
        ++*this;
        return before;
    }

    ONTIC_INLINE friend bool operator==(const PathIterator& a, const PathIterator& b) noexcept {
        return a.table_ == b.table_ && (b.table_ == count || a.row_ == b.row_);
    }

private:
    static constexpr std::size_t count = sizeof...(Source);

    template <std::size_t Table>
    ONTIC_INLINE Row row_from() const {
        if constexpr (Table + 1 != count) {
            if (table_ != Table) return row_from<Table + 1>();
        }
        return TypeAt<Table, List<Source...>>::template make<Row>(*at<Table>(stores_), row_);
    }

    /// Goes on to the first row that matches, in this table or a later one.
    ONTIC_INLINE void settle() noexcept {
        static_cast<void>(((table_ == I && finds<Source>(*at<I>(stores_))) || ...));
    }

    template <class S>
    ONTIC_INLINE bool finds(const typename S::Store& store) noexcept {
        for (; row_ != store.extent(); ++row_) {
            if (S::matches(store, row_)) return true;
        }
        ++table_;
        row_ = 0;
        return false;
    }

    Stores stores_ = {};
    Iteration running_[count];
    std::size_t table_ = count;
    std::size_t row_ = 0;
};

/// A view of tables, whose iterators don't depend on it.
template <class Row, class... Source>
class PathRange {
public:
    using iterator = PathIterator<Row, std::index_sequence_for<Source...>, Source...>;

    explicit PathRange(const typename Source::Store&... stores) noexcept : stores_{{&stores}...} {}

    [[nodiscard]] ONTIC_INLINE iterator begin() const noexcept { return iterator{stores_}; }
    [[nodiscard]] ONTIC_INLINE iterator end() const noexcept { return {}; }

private:
    typename iterator::Stores stores_;
};

template <class Store>
class IdRange : public PathRange<Entity, PathSource<Store, IdPath>> {
public:
    explicit IdRange(const Store& store) noexcept
        : PathRange<Entity, PathSource<Store, IdPath>>(store), store_(&store) {}

    [[nodiscard]] std::size_t size() const noexcept { return store_->size(); }
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }

    Entity operator[](std::size_t row) const noexcept
        requires(!Store::stable)
    {
        return store_->id_at(row);
    }
    operator std::span<const Entity>() const noexcept
        requires(!Store::stable)
    {
        return {store_->ids_from(0), size()};
    }

private:
    const Store* store_;
};

} // namespace ontic::detail

template <class Store>
inline constexpr bool std::ranges::enable_view<ontic::detail::IdRange<Store>> = true;
template <class Store>
inline constexpr bool std::ranges::enable_borrowed_range<ontic::detail::IdRange<Store>> = true;

template <class Row, class... Source>
inline constexpr bool std::ranges::enable_view<ontic::detail::PathRange<Row, Source...>> = true;
template <class Row, class... Source>
inline constexpr bool std::ranges::enable_borrowed_range<ontic::detail::PathRange<Row, Source...>> =
    true;
