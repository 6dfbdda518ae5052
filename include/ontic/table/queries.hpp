#pragma once

#include <ontic/core/detail/meta.hpp>
#include <ontic/table/detail/path_query.hpp>
#include <ontic/table/table.hpp>

#include <optional>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

// Queries by path. A path names a field, goes into members with `.` (`.0` in a tuple or array), and
// unwraps an optional with `?`, skipping the rows where it is empty. It writes unless it starts
// with "const ". "@id" is the row's id. Each is checked against every table's kind at compile time.

namespace ontic {

namespace detail {

template <class T>
inline constexpr bool is_table = false;
template <class K, class F>
inline constexpr bool is_table<Table<K, F>> = true;

template <class T>
concept AnyTable = is_table<std::remove_cvref_t<T>>;

template <class T>
using StoreOf = std::remove_cvref_t<decltype(TableAccess::store(std::declval<T&>()))>;
template <class T>
using RootOf = typename StoreOf<T>::Root;

template <class Paths>
struct PathList;

template <FixedString... Path>
struct PathList<Names<Path...>> {
    // Clang 22 mixes up the paths' types where an alias expands them itself.
    template <class T>
    struct SourceFor : std::type_identity<PathSource<StoreOf<T>, Resolve<Path, RootOf<T>>...>> {};
    template <class T>
    using Source = typename SourceFor<T>::type;

    /// Whether the paths fit every table. If not, this also says why, for the first that they
    /// don't.
    template <class... T>
    static constexpr bool check() noexcept {
        if constexpr (!(AnyTable<T> && ...) || sizeof...(T) == 0) {
            static_assert(never<T...>, "ontic: paths work on ontic::Table; give a Tables' own as "
                                       "tables.table<Kind>(), and query a backend by type");
            return false;
        } else {
            constexpr std::size_t bad =
                first_true<!check_paths<false, RootOf<T>, std::is_const_v<T>, Path...>()...>;
            if constexpr (bad != sizeof...(T)) {
                using First = TypeAt<bad, List<T...>>;
                static_cast<void>(
                    check_paths<true, RootOf<First>, std::is_const_v<First>, Path...>());
            }
            return bad == sizeof...(T);
        }
    }

    template <class View, class T, class F>
    ONTIC_INLINE static void each(T& table, F& function) {
        visit_paths<Resolve<Path, RootOf<T>>...>(
            TableAccess::store(table), [&]<class... Value>(Value&&... values) ONTIC_INLINE_LAMBDA {
                if constexpr (std::is_void_v<View>) {
                    call_with_loans(function, std::forward<Value>(values)...);
                } else {
                    const auto with_view = [&](auto&... lent) ONTIC_INLINE_LAMBDA {
                        View view{lent...};
                        function(view);
                    };
                    call_with_loans(with_view, std::forward<Value>(values)...);
                }
            });
    }

    template <class T, class F>
    static void each_block(T& table, F& function) {
        visit_path_runs<Resolve<Path, RootOf<T>>...>(TableAccess::store(table), function);
    }
};

template <class... Value>
auto tuple_of(List<Value...>) -> std::tuple<Value...>;

/// The user's view, or else a tuple.
template <class View, class Source>
using RowType =
    std::conditional_t<std::is_void_v<View>, decltype(tuple_of(typename Source::Values{})), View>;

/// A reference to what a value only converts to would outlive that temporary.
template <class Member, class Value>
inline constexpr bool dangles =
    std::is_reference_v<Member> && !std::is_same_v<Value, Entity> &&
    !(std::is_reference_v<Value> &&
      std::is_convertible_v<std::remove_reference_t<Value>*, std::remove_reference_t<Member>*>);

template <class View, class... Value>
constexpr bool is_view_of(List<Value...> /*values*/) noexcept {
    if constexpr (std::is_void_v<View>) {
        return true;
    } else if constexpr (!requires { View{std::declval<Value&>()...}; }) {
        return false;
    } else if constexpr (!std::is_aggregate_v<View>) {
        return true;
    } else if constexpr (requires { View{std::declval<Value&>()..., AnyValue{}}; }) {
        return false;
    } else {
        using Members =
            typename decltype(Arity<sizeof...(Value)>::tie(std::declval<View&>()))::Declared;
        return []<class... Member>(List<Member...>) {
            return !(dangles<Member, Value> || ...);
        }(Members{});
    }
}

template <class View, class... Values>
constexpr bool check_view() noexcept {
    constexpr bool fits = (is_view_of<View>(Values{}) && ...);
    static_assert(
        fits,
        "ontic: the view can't be made from these paths; give it one member for each, in order: "
        "a reference to that very type, const where the path is const, or outside each a "
        "Table::Ref for a split field");
    return fits;
}

template <class... Value>
auto lent_values(List<Value...>) -> List<Lent<Value>...>;

template <class View, class Paths, class... T>
auto query_tables(T&... tables) {
    using NoRows = std::span<const std::tuple<>>;
    if constexpr (!PathList<Paths>::template check<T...>()) {
        return NoRows{};
    } else {
        using First = typename PathList<Paths>::template Source<TypeAt<0, List<T...>>>;
        constexpr bool alike =
            (std::is_same_v<typename First::Values,
                            typename PathList<Paths>::template Source<T>::Values> &&
             ...);
        if constexpr (std::is_void_v<View> && !alike) {
            static_assert(never<Paths>,
                          "ontic: these paths lead to different types in different tables; "
                          "use each with a generic function, or query the tables one by one");
            return NoRows{};
        } else if constexpr (!check_view<
                                 View, typename PathList<Paths>::template Source<T>::Values...>()) {
            return NoRows{};
        } else {
            return PathRange<RowType<View, First>, typename PathList<Paths>::template Source<T>...>{
                TableAccess::store(tables)...};
        }
    }
}

/// Calls `run(table, function)` for each argument but the last, which is the function. All the
/// tables count as iterated throughout.
template <class Paths, class Run, class... Argument>
ONTIC_INLINE void for_each_table(Run run, Argument&... arguments) {
    constexpr std::size_t last = sizeof...(Argument) - 1;
    const Pack<Argument&...> all{{arguments}...};
    [&]<std::size_t... I>(std::index_sequence<I...>) ONTIC_INLINE_LAMBDA {
        if constexpr (PathList<Paths>::template check<TypeAt<I, List<Argument...>>...>()) {
            const Iteration running[] = {
                Iteration{last > 1 ? &TableAccess::store(at<I>(all)).iterations : nullptr}...};
            (run(at<I>(all), at<last>(all)), ...);
        }
    }(Indices<last>{});
}

template <class View, class Paths, class... Argument>
ONTIC_INLINE void each_in_tables(Argument&... arguments) {
    for_each_table<Paths>(
        []<class T>(T& table, auto& function) ONTIC_INLINE_LAMBDA {
            if constexpr (check_view<View,
                                     decltype(lent_values(typename PathList<Paths>::template Source<
                                                          T>::Values{}))>()) {
                PathList<Paths>::template each<View>(table, function);
            }
        },
        arguments...);
}

template <class View, class Paths, class T>
auto get_from(T& table, Entity id) {
    if constexpr (!PathList<Paths>::template check<T>()) {
        return std::optional<std::tuple<>>{};
    } else {
        using Source = typename PathList<Paths>::template Source<T>;
        using Row = RowType<View, Source>;
        if constexpr (check_view<View, typename Source::Values>()) {
            const auto& store = TableAccess::store(table);
            const std::optional<std::uint32_t> row = store.row_of(id);
            if (row && Source::matches(store, *row))
                return std::optional<Row>{Source::template make<Row>(store, *row)};
        }
        return std::optional<Row>{};
    }
}

} // namespace detail

/// The rows of the tables in which every path leads somewhere, as a forward range and a view. Each
/// is a tuple of references, in which a split field is a proxy that converts to its struct and can
/// be assigned one.
///
///     for (auto [id, x] : ontic::query<"@id", "const body.position.x">(monsters, heroes))
template <detail::FixedString First, detail::FixedString... Rest, class... T>
[[nodiscard]] auto query(T&... tables) {
    return detail::query_tables<void, detail::Names<First, Rest...>>(tables...);
}

/// The same, with each row as `View{values...}`.
template <class View, detail::FixedString First, detail::FixedString... Rest, class... T>
[[nodiscard]] auto query(T&... tables) {
    return detail::query_tables<View, detail::Names<First, Rest...>>(tables...);
}

/// Takes tables and then a function, and calls that with the paths' values for each such row. A
/// split field is gathered into its struct for the call, and written back after it.
template <detail::FixedString First, detail::FixedString... Rest, class T, class... More>
ONTIC_INLINE void each(T& table, More&&... more) {
    detail::each_in_tables<void, detail::Names<First, Rest...>>(table, more...);
}

/// The same, with each row as `View{values...}`.
template <class View, detail::FixedString First, detail::FixedString... Rest, class T,
          class... More>
ONTIC_INLINE void each(T& table, More&&... more) {
    detail::each_in_tables<View, detail::Names<First, Rest...>>(table, more...);
}

/// Like `each`, with a span for each path. Runs are long only where every path names a whole
/// column.
template <detail::FixedString First, detail::FixedString... Rest, class T, class... More>
void each_block(T& table, More&&... more) {
    using Paths = detail::Names<First, Rest...>;
    detail::for_each_table<Paths>(
        [](auto& one, auto& function) { detail::PathList<Paths>::each_block(one, function); },
        table, more...);
}

/// One row's tuple; nothing if the id is not in the table or a path leads nowhere.
template <detail::FixedString First, detail::FixedString... Rest, class T>
[[nodiscard]] auto get(T& table, Entity id) {
    return detail::get_from<void, detail::Names<First, Rest...>>(table, id);
}

/// The same, as `View{values...}`.
template <class View, detail::FixedString First, detail::FixedString... Rest, class T>
[[nodiscard]] auto get(T& table, Entity id) {
    return detail::get_from<View, detail::Names<First, Rest...>>(table, id);
}

} // namespace ontic
