#pragma once

#include <ontic/core/detail/arity.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/core/detail/type_name.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <type_traits>
#include <utility>

// Counts an aggregate's fields, or finds what keeps it from being reflected, by asking which
// initialisers it accepts. Nothing here is a hard error, so callers choose what to report.
//
// Usually every field can be made from `{}`. One pair of braces then stands for one field, however
// large an array it is, and the count is the longest list of them that compiles.
//
// Otherwise the list is made of values that convert to anything. Arrays swallow one of those for
// each element, so the longest list is found by bisection and each array is then measured.

namespace ontic::detail {

enum class AggregateFault : std::uint8_t {
    none,
    not_aggregate,
    tuple_like,
    base_class,
    bit_field,
    reference,
    anonymous_union,
    too_many_fields,
    uncountable,
};

struct AggregateShape {
    std::size_t fields = 0;
    AggregateFault fault = AggregateFault::none;
};

// The probes are never called, but a constexpr constructor that is handed one may be instantiated.
struct AnyValue {
    template <class T>
    [[noreturn]] operator T() const {
        std::abort();
    }
};

struct AnyReference {
    template <class T>
    [[noreturn]] operator T&() const {
        std::abort();
    }
};

/// Converts only to what `Test` accepts.
template <class Test>
struct Only {
    template <class T>
        requires(Test::template accepts<T>)
    [[noreturn]] operator T() const {
        std::abort();
    }
};

struct Nothing {
    template <class T>
    static constexpr bool accepts = false;
};
/// A struct that has a conversion, even a private one, doesn't hand the probe on to its first
/// member.
struct UnnamedUnion {
    template <class T>
    static constexpr bool fits = std::is_union_v<T> && is_unnamed(type_name<T>);

    template <class T>
        requires fits<T>
    [[noreturn]] operator T() const {
        std::abort();
    }

private:
    template <class T>
        requires(!fits<T>)
    [[noreturn]] operator T() const {
        std::abort();
    }
};
template <class Derived>
struct BaseOf {
    template <class T>
    static constexpr bool accepts = std::is_base_of_v<T, Derived> && !std::is_same_v<T, Derived>;
};

/// Finds a base or an anonymous union, given a `Site` that tries a probe in one position. Each
/// probe has a control, because a field whose constructor takes anything accepts all of them.
template <class T, class Site>
constexpr AggregateFault fault_at() noexcept {
    if constexpr (Site::template accepts<Only<BaseOf<T>>>) {
        if (!Site::template accepts<Only<Nothing>>) return AggregateFault::base_class;
    } else if constexpr (Site::template accepts<UnnamedUnion>) {
        if (!Site::template accepts<Only<Nothing>>) return AggregateFault::anonymous_union;
    }
    return AggregateFault::none;
}

template <std::size_t, class Probe>
using Repeat = Probe;

template <std::size_t N>
using Indices = std::make_index_sequence<N>;

template <class T, class Before, class Inside, class After>
struct FlatList;
template <class T, std::size_t... B, std::size_t... I, std::size_t... A>
struct FlatList<T, std::index_sequence<B...>, std::index_sequence<I...>,
                std::index_sequence<A...>> {
    template <class... Probe>
    static constexpr bool accepts =
        requires { T{Repeat<B, AnyValue>{}..., Probe{}..., Repeat<A, AnyValue>{}...}; };
    template <class Probe>
    static constexpr bool accepts_braced =
        requires { T{Repeat<B, Probe>{}..., {Repeat<I, Probe>{}...}, Repeat<A, Probe>{}...}; };
};

template <class T, std::size_t N>
inline constexpr bool takes_values =
    FlatList<T, Indices<N>, Indices<0>, Indices<0>>::template accepts<>;

template <class T, std::size_t Before, std::size_t Inside, std::size_t After>
inline constexpr bool takes_braced = FlatList<T, Indices<Before>, Indices<Inside>,
                                              Indices<After>>::template accepts_braced<AnyValue>;

/// How far the search goes that can't be bisected, in values.
inline constexpr std::size_t max_scan = 400;

template <class T, std::size_t N = 0>
constexpr std::size_t fewest_values() noexcept {
    if constexpr (N > max_scan) {
        return N;
    } else if constexpr (takes_values<T, N>) {
        return N;
    } else {
        return fewest_values<T, N + 1>();
    }
}

/// The length of the shortest list that compiles: up to the last field that needs a value.
template <class T>
inline constexpr std::size_t required_values = fewest_values<T>();

/// How many values must still follow when `used` have been given.
template <class T>
constexpr std::size_t required_after(std::size_t used) noexcept {
    return required_values<T> > used ? required_values<T> - used : 0;
}

/// `Low` values are accepted. The step doubles until one is refused, then halves.
template <class T, std::size_t Low, std::size_t Step = 1, bool Growing = true>
constexpr std::size_t most_values() noexcept {
    if constexpr (Step == 0) {
        return Low;
    } else if constexpr (takes_values<T, Low + Step>) {
        return most_values<T, Low + Step, (Growing ? Step * 2 : Step / 2), Growing>();
    } else {
        return most_values<T, Low, Step / 2, false>();
    }
}

/// The values that the field at `At` swallows. Braces around it stand for all of them, so it is an
/// array of `K` exactly when the rest then fits and one more doesn't.
template <class T, std::size_t At, std::size_t Total, std::size_t K = 2>
constexpr std::size_t scan_width() noexcept {
    if constexpr (At + K > required_values<T>) {
        return 1;
    } else {
        if constexpr (takes_braced<T, At, K, required_after<T>(At + K)>) {
            constexpr std::size_t rest = Total - At - K;
            if (takes_braced<T, At, K, rest> && !takes_braced<T, At, K, rest + 1>) return K;
        }
        return scan_width<T, At, Total, K + 1>();
    }
}

/// The most values that fit after a braced field at `At`, given that `Low` do and `High` don't.
template <class T, std::size_t At, std::size_t Low, std::size_t High>
constexpr std::size_t most_after() noexcept {
    constexpr std::size_t middle = (Low + High) / 2;
    if constexpr (middle == Low) {
        return Low;
    } else if constexpr (takes_braced<T, At, 1, middle>) {
        return most_after<T, At, middle, High>();
    } else {
        return most_after<T, At, Low, middle>();
    }
}

template <class T, std::size_t At, std::size_t Total>
constexpr std::size_t field_width() noexcept {
    // `{}` goes first: `{value}` can make a compiler instantiate a container's copy.
    if constexpr (takes_braced<T, At, 0, Total - At - 1>) {
        return 1;
    } else if constexpr (takes_braced<T, At, 1, Total - At - 1>) {
        return 1;
    } else if constexpr (takes_braced<T, At, 1, 0>) {
        return Total - At - most_after<T, At, 0, Total - At - 1>();
    } else {
        return scan_width<T, At, Total>();
    }
}

template <class T, std::size_t Total, std::size_t At = 0, std::size_t Fields = 0>
constexpr AggregateShape count_by_values() noexcept {
    if constexpr (Fields > max_fields) {
        return {0, AggregateFault::too_many_fields};
    } else if constexpr (At == Total) {
        using End = FlatList<T, Indices<Total>, Indices<0>, Indices<0>>;
        if (End::template accepts<AnyReference>) return {0, AggregateFault::reference};
        return {Fields};
    } else {
        using Site = FlatList<T, Indices<At>, Indices<0>, Indices<required_after<T>(At + 1)>>;
        if constexpr (constexpr auto fault = fault_at<T, Site>(); fault != AggregateFault::none) {
            return {0, fault};
        } else {
            return count_by_values<T, Total, At + field_width<T, At, Total>(), Fields + 1>();
        }
    }
}

template <class T>
constexpr AggregateShape count_by_values() noexcept {
    if constexpr (required_values<T> > max_scan) {
        return {0, AggregateFault::uncountable};
    } else {
        return count_by_values<T, most_values<T, required_values<T>>()>();
    }
}

template <class T, std::size_t N>
struct AfterBraces {
    template <class Probe>
    static constexpr bool accepts = Arity<N>::template accepts<T, Probe>;
};

template <class T, std::size_t N>
constexpr bool takes_braces() noexcept {
    if constexpr (N > max_fields) {
        return false;
    } else {
        return Arity<N>::template accepts<T>;
    }
}

template <class T, std::size_t N = 0>
constexpr AggregateShape count_by_braces() noexcept {
    using Site = AfterBraces<T, N>;
    if constexpr (constexpr auto fault = fault_at<T, Site>(); fault != AggregateFault::none) {
        return {0, fault};
    } else if constexpr (takes_braces<T, N + 1>()) {
        return count_by_braces<T, N + 1>();
    } else if constexpr (Site::template accepts<AnyValue>) {
        if constexpr (N == max_fields) {
            return {0, AggregateFault::too_many_fields};
        } else {
            return count_by_values<T>();
        }
    } else if constexpr (Site::template accepts<AnyReference>) {
        return {0, AggregateFault::reference};
    } else {
        return {N};
    }
}

template <class... Declared>
constexpr bool has_reference(List<Declared...> /*types*/) noexcept {
    return (std::is_reference_v<Declared> || ...);
}

template <class T>
constexpr AggregateShape count_fields() noexcept {
    if constexpr (!std::is_class_v<T> || !std::is_aggregate_v<T>) {
        return {0, AggregateFault::not_aggregate};
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
        return {0, AggregateFault::tuple_like}; // a structured binding would not name its fields
    } else if constexpr (takes_braces<T, 0>()) {
        return count_by_braces<T>();
    } else {
        return count_by_values<T>();
    }
}

template <class T>
constexpr AggregateShape find_shape() noexcept {
    constexpr AggregateShape counted = count_fields<T>();
    if constexpr (counted.fault == AggregateFault::none) {
        using Tied = decltype(Arity<counted.fields>::tie(std::declval<T&>()));
        if constexpr (std::is_void_v<Tied>) {
            return {0, AggregateFault::bit_field};
        } else if constexpr (has_reference(typename Tied::Declared{})) {
            return {0, AggregateFault::reference};
        }
    }
    return counted;
}

template <class T>
inline constexpr AggregateShape aggregate_shape = find_shape<T>();

template <class T>
concept Reflectable = aggregate_shape<T>.fault == AggregateFault::none;

} // namespace ontic::detail
