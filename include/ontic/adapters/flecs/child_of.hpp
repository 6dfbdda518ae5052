#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/kind/roles.hpp>

#include <algorithm>
#include <string_view>

// It needs no Flecs, so that a program on another backend can load the same saves.

namespace ontic {

namespace detail {

template <class T>
inline constexpr auto child_of_name = [] {
    constexpr std::string_view start = "ChildOf<";
    char text[start.size() + saved_name<T>.size() + 2] = {};
    char* const end = std::copy(start.begin(), start.end(), text);
    *std::copy(saved_name<T>.begin(), saved_name<T>.end(), end) = '>';
    return FixedString{text};
}();

} // namespace detail

/// A tag that is Flecs's `child_of<T>()`: the pair of `ChildOf` and the entity of the type `T`. On
/// any other backend it is an ordinary tag.
template <class T>
struct ChildOf {
    static constexpr auto ontic_attributes =
        attributes(name<detail::child_of_name<T>>, detail::Flag<detail::KeepsOrderTag>{});
};

} // namespace ontic
