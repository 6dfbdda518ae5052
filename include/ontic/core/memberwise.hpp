#pragma once

#include <ontic/core/value.hpp>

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

/// Gives `leaf` the value of this number, or if `nudged` one that is hardly different.
template <class T>
constexpr void fill_leaf(T& leaf, int number, bool nudged) {
    if constexpr (std::is_floating_point_v<T>) {
        leaf = static_cast<T>(number) + static_cast<T>(nudged ? 0x1p-21 : 0);
    } else if constexpr (std::is_same_v<T, bool>) {
        leaf = (number % 2 != 0) != nudged;
    } else if constexpr (std::is_enum_v<T>) {
        leaf = static_cast<T>((number % 2 != 0) != nudged); // all that every enum can hold
    } else {
        leaf = static_cast<T>(nudged ? number ^ 1 : number);
    }
}

template <class T>
constexpr bool notices_each_leaf() {
    for (int number = 0; number != 4; ++number) {
        T plain{};
        T other{};
        const auto fill = [&](auto& leaf) { detail::fill_leaf(leaf, number, false); };
        bool noticed = detail::for_each_leaf(plain, fill) && detail::for_each_leaf(other, fill);
        detail::for_each_leaf(other, [&](auto& leaf) {
            detail::fill_leaf(leaf, number, true);
            noticed = noticed && !(std::as_const(plain) == std::as_const(other));
            fill(leaf);
        });
        if (!noticed) return false;
    }
    return true;
}

/// Whether `T`'s `==` has been seen to compare all of it. Large types would take long to try.
template <class T>
concept Memberwise = std::is_aggregate_v<T> && std::is_trivially_copyable_v<T> &&
                     std::is_default_constructible_v<T> && sizeof(T) <= 256 &&
                     requires { requires std::bool_constant<notices_each_leaf<T>()>::value; };

} // namespace ontic::detail
