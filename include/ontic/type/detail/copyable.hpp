#pragma once

#include <ontic/kind/component.hpp>
#include <ontic/kind/detail/members.hpp>
#include <ontic/type/detail/value.hpp>

#include <type_traits>

namespace ontic::detail {

template <bool Trusted, class T, class... Outer>
constexpr bool can_copy() noexcept;

template <bool Trusted, class... Outer, class... Inner>
constexpr bool can_copy_all(List<Inner...> /*types*/) noexcept {
    return (can_copy<Trusted, std::remove_cv_t<Inner>, Outer...>() && ...);
}

template <template <class...> class Template, class... Argument>
List<Argument...> arguments_of(const Template<Argument...>&);
template <class... Path>
List<typename Path::Type...> member_types(List<Path...>);

/// `Outer` ends the descent into a type that holds itself.
template <bool Trusted, class T, class... Outer>
constexpr bool can_copy() noexcept {
    if constexpr (std::is_array_v<T>) {
        return can_copy_all<Trusted, Outer...>(List<std::remove_all_extents_t<T>>{});
    } else if constexpr (List<Outer...>::template contains<T> ||
                         std::is_nothrow_copy_constructible_v<T>) {
        return true;
    } else if constexpr (!std::is_copy_constructible_v<T>) {
        return false;
    } else if constexpr (!from_std<T> && (type_has<MembersTag, T> || OwnRecord<T>)) {
        return (Trusted || !type_has<MembersTag, T>) &&
               can_copy_all<Trusted, T, Outer...>(decltype(member_types(member_paths<T>())){});
    } else if constexpr (requires { typename T::value_type; }) {
        return (Trusted || from_std<T>) &&
               can_copy_all<Trusted, T, Outer...>(List<typename T::value_type>{});
    } else if constexpr (from_std<T> &&
                         (requires { std::tuple_size<T>::value; } ||
                          requires(const T& value) { value.valueless_by_exception(); })) {
        return can_copy_all<Trusted, T, Outer...>(
            decltype(detail::arguments_of(std::declval<T&>())){});
    } else {
        return Trusted || from_std<T>;
    }
}

/// Whether copying a `T` is known to compile. A container claims to be copyable whatever its
/// elements are, and so does any class that holds one, so this asks all that can be seen inside.
/// A class that may have members which can't be seen is taken at its word only in a share, which
/// can be edited in no other way.
template <class T>
inline constexpr bool copyable = can_copy<type_has<ShareTag, T>, T>();

} // namespace ontic::detail
