#pragma once

#include <ontic/core/detail/arity.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/core/detail/type_name.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <type_traits>
#include <utility>

// Counts an aggregate's elements, which are its bases and then its fields, by asking which
// initialisers it accepts. Nothing here is a hard error, so callers choose what to report.
//
// Usually every field can be made from `{}`. One pair of braces then stands for one field, however
// large an array it is, and the count is the longest list of them that compiles.
//
// Otherwise the list is made of values that convert to anything. Arrays swallow one of those for
// each element, so the longest list is found by bisection and each array is then measured.

namespace ontic::detail {

/// What keeps a type's members from being reflected.
enum class Obstacle : std::uint8_t {
    none,
    tuple_like,
    bit_field,
    reference,
    anonymous_union,
    too_many_fields,
    uncountable,    ///< An aggregate whose search gave up.
    not_a_record,   ///< No class, or one that stands for something other than its members.
    needs_count,    ///< This compiler can't count the members of a class with constructors.
    hidden_members, ///< No structured binding takes the class.
    base_and_own,   ///< More than one class in its hierarchy has members.
    virtual_base,
};

struct FieldCount {
    std::size_t fields = 0;
    Obstacle obstacle = Obstacle::none;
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

/// The control for the two probes below: only a constructor that takes anything accepts it.
struct Inconvertible {};

template <class Derived>
struct AnyBase {
    template <class T>
        requires(std::is_base_of_v<T, Derived> && !std::is_same_v<T, Derived>)
    [[noreturn]] operator T() const {
        std::abort();
    }
};

template <class T>
concept UnnamedUnion = std::is_union_v<T> && is_unnamed(type_name<T>);

/// A struct that has a conversion, even a private one, doesn't hand the probe on to its first
/// member.
struct AnyUnnamedUnion {
    template <UnnamedUnion T>
    [[noreturn]] operator T() const {
        std::abort();
    }

private:
    template <class T>
    [[noreturn]] operator T() const {
        std::abort();
    }
};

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

/// Whether the element at `At` takes a `Probe`, and not because it takes anything.
template <class T, std::size_t At, class Probe,
          class Site = FlatList<T, Indices<At>, Indices<0>, Indices<required_after<T>(At + 1)>>>
concept TakesAt = Site::template accepts<Probe> && !Site::template accepts<Inconvertible>;

template <class T, std::size_t Total, std::size_t At = 0, std::size_t Fields = 0>
constexpr FieldCount count_by_values() noexcept {
    if constexpr (Fields > max_fields) {
        return {0, Obstacle::too_many_fields};
    } else if constexpr (At == Total) {
        using End = FlatList<T, Indices<Total>, Indices<0>, Indices<0>>;
        if (End::template accepts<AnyReference>) return {0, Obstacle::reference};
        return {Fields};
    } else if constexpr (TakesAt<T, At, AnyUnnamedUnion>) {
        return {0, Obstacle::anonymous_union};
    } else {
        return count_by_values<T, Total, At + field_width<T, At, Total>(), Fields + 1>();
    }
}

template <class T>
constexpr FieldCount count_by_values() noexcept {
    if constexpr (required_values<T> > max_scan) {
        return {0, Obstacle::uncountable};
    } else {
        return count_by_values<T, most_values<T, required_values<T>>()>();
    }
}

template <class T, std::size_t Braces, class... Next>
concept TakesAfter = Arity<Braces>::template accepts<T, Next...>;

template <class T, std::size_t Braces, class Probe>
concept TakesOnly = TakesAfter<T, Braces, Probe> && !TakesAfter<T, Braces, Inconvertible>;

template <class T, std::size_t N = 0>
constexpr FieldCount count_elements() noexcept {
    if constexpr (TakesOnly<T, N, AnyUnnamedUnion>) {
        return {0, Obstacle::anonymous_union};
    } else if constexpr (TakesAfter<T, N + 1> && TakesAfter<T, 0>) {
        return count_elements<T, N + 1>();
    } else if constexpr (!TakesAfter<T, N>) {
        return count_by_values<T>();
    } else if constexpr (!TakesAfter<T, N, AnyValue>) {
        return TakesAfter<T, N, AnyReference> ? FieldCount{0, Obstacle::reference} : FieldCount{N};
    } else if constexpr (N == max_fields) {
        return {0, Obstacle::too_many_fields};
    } else {
        return count_by_values<T>();
    }
}

template <class T>
concept HasBase = (TakesAfter<T, 0> && TakesOnly<T, 0, AnyBase<T>>) ||
                  (!TakesAfter<T, 0> && TakesAt<T, 0, AnyBase<T>>);

/// An aggregate class without a base: its elements are its fields.
template <class T>
concept PlainStruct = std::is_class_v<T> && std::is_aggregate_v<T> && !HasBase<T>;

} // namespace ontic::detail
