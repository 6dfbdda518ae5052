#pragma once

#include <ontic/type/detail/sorts.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

// Tells a defaulted `==` from one that ignores some of the data, by trying it at compile time: each
// value within the type is changed in turn, and the `==` has to notice. What can't be tried, which
// includes every `==` that isn't constexpr, doesn't pass.

namespace ontic::detail {

/// Calls `visit(x)` for each number and enum within `value`. False if it has anything else.
template <class T, class F>
constexpr bool for_each_leaf([[maybe_unused]] T& value, [[maybe_unused]] const F& visit) {
    if constexpr (!std::is_const_v<T> && (std::is_arithmetic_v<T> || std::is_enum_v<T>)) {
        visit(value);
        return true;
    } else if constexpr (std::is_array_v<T> ||
                         (from_std<T> && requires { value.fill(value[0]); })) {
        for (auto& element : value) {
            if (!detail::for_each_leaf(element, visit)) return false;
        }
        return true;
    } else if constexpr (!std::is_const_v<T> && OwnRecord<T> && !std::is_empty_v<T>) {
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            return (detail::for_each_leaf(field_at<I>(value), visit) && ...);
        }(Indices<field_count<T>>{});
    } else {
        return std::is_empty_v<T>;
    }
}

/// Two values for a leaf that an `==` has to tell apart.
struct Likeness {
    int plain;
    int other;
    bool slight = false; ///< A floating-point number's other value is hardly different instead.
};

/// Those after the first four are for an `==` that ignores case, sign or whole turns.
inline constexpr Likeness likenesses[] = {{0, 1, true}, {1, 0, true}, {2, 3, true}, {3, 2, true},
                                          {'a', 'A'},   {1, -1},      {0, 360}};

template <class T>
constexpr void fill_leaf(T& leaf, Likeness values, bool other) {
    if constexpr (std::is_floating_point_v<T>) {
        leaf = static_cast<T>(other && !values.slight ? values.other : values.plain) +
               static_cast<T>(other && values.slight ? 0x1p-21 : 0);
    } else if constexpr (std::is_same_v<T, bool> || std::is_enum_v<T>) {
        leaf = static_cast<T>((values.plain % 2 != 0) != other); // all that every enum can hold
    } else {
        leaf = static_cast<T>(other ? values.other : values.plain);
    }
}

template <class T>
constexpr bool notices_each_leaf() {
    for (const Likeness values : likenesses) {
        T plain{};
        T other{};
        const auto fill = [&](auto& leaf) { detail::fill_leaf(leaf, values, false); };
        bool noticed = detail::for_each_leaf(plain, fill) && detail::for_each_leaf(other, fill);
        detail::for_each_leaf(other, [&](auto& leaf) {
            detail::fill_leaf(leaf, values, true);
            noticed = noticed && !(std::as_const(plain) == std::as_const(other));
            fill(leaf);
        });
        if (!noticed) return false;
    }
    return true;
}

/// Whether it notices when two of the first few neighbours trade values, as the ends of a link may.
template <class T>
constexpr bool notices_order() {
    constexpr std::size_t few = 8;
    std::size_t leaves = 0;
    const auto with_odd_leaf = [&](std::size_t odd) {
        T made{};
        leaves = 0;
        detail::for_each_leaf(
            made, [&](auto& leaf) { detail::fill_leaf(leaf, {1, 2}, leaves++ == odd); });
        return made;
    };
    for (std::size_t odd = 1; odd != few; ++odd) {
        const T earlier = with_odd_leaf(odd - 1);
        const T later = with_odd_leaf(odd);
        if (odd >= leaves) break;
        if (earlier == later) return false;
    }
    return true;
}

/// Whether `T`'s `==` has been seen to compare all of it. Large types would take long to try.
template <class T>
concept Memberwise =
    std::is_aggregate_v<T> && std::is_trivially_copyable_v<T> &&
    std::is_default_constructible_v<T> && sizeof(T) <= 256 && requires {
        requires std::bool_constant<(notices_each_leaf<T>() && notices_order<T>())>::value;
    };

} // namespace ontic::detail
