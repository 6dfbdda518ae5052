#pragma once

#include <ontic/core/detail/coverage.hpp>
#include <ontic/type/detail/paths.hpp>
#include <ontic/type/type.hpp>

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

// The members of a record, whether reflection finds them or `members(...)` lists them, and their
// offsets.

namespace ontic::detail {

template <class Path>
inline constexpr bool is_transient_path =
    has_attribute<TransientTag, decltype(Path::own)> ||
    has_attribute<TransientTag, decltype(Path::inherited)> ||
    type_has<TransientTag, WithoutOptional<typename Path::Type>>;

template <class T>
constexpr auto member_paths() noexcept {
    if constexpr (std::is_empty_v<T> && !type_has<MembersTag, T>) {
        return List<>{};
    } else {
        return PathsOf<T>{};
    }
}

template <class A, class Paths>
constexpr bool names_a_member(Paths paths) noexcept {
    if constexpr (std::is_same_v<typename A::Tag, FieldTag>) {
        return position_of<A::name>(paths) != Paths::size;
    } else {
        return true;
    }
}

template <class Indices, class... A, class... Path>
constexpr auto saved_members(const IndexedPack<Indices, A...>& /*attributes*/,
                             List<Path...> /*paths*/) noexcept {
    static_assert((names_a_member<A>(List<Path...>{}) && ...),
                  "ontic: field<\"...\"> names no member of this type; use one of its members");
    return Concat<ListIf<!Path::flattened && !is_transient_path<Path>, Path>...>{};
}

/// As `hash` and saves see them: a flattened one replaced by its own, and none that is transient.
template <class T>
using SavedMembers = decltype(saved_members(type_attributes<T>, member_paths<T>()));

template <class Path>
inline constexpr bool is_nested_path = false;
template <class Owner, class Group, class Inner>
inline constexpr bool is_nested_path<NestedPath<Owner, Group, Inner>> = true;

template <class... Path>
auto own_members(List<Path...>) -> Concat<ListIf<!is_nested_path<Path>, Path>...>;

/// As they are declared.
template <class T>
using OwnMembers = decltype(own_members(member_paths<T>()));

template <class... Path>
constexpr bool any_transient(List<Path...> /*paths*/) noexcept {
    return (is_transient_path<Path> || ...);
}

/// Addresses can't be subtracted at compile time, only compared. So this tries the bytes from
/// `first` on, and gives up after a while.
constexpr std::size_t search_offset(const volatile void* address, const char* bytes,
                                    std::size_t size, std::size_t first) noexcept {
    for (std::size_t at = first; at < size && at - first < 4096; ++at) {
        if (address == bytes + at) return at;
    }
    return TypeMember::no_offset;
}

/// A member usually follows the one before it, or starts with that, if that is flattened or empty.
template <class T, class... Path>
constexpr auto find_offsets(List<Path...> /*paths*/) noexcept {
    const volatile void* const addresses[] = {std::addressof(Path::in(overlay<T>.value))...};
    const std::size_t sizes[] = {(Path::flattened ? 0 : sizeof(typename Path::Type))...};
    std::array<std::size_t, sizeof...(Path)> offsets = {};
    for (std::size_t i = 0, end = 0; i != offsets.size(); ++i) {
        offsets[i] = search_offset(addresses[i], overlay<T>.bytes, sizeof(T), end);
        if (offsets[i] == TypeMember::no_offset)
            offsets[i] = search_offset(addresses[i], overlay<T>.bytes, sizeof(T), 0);
        if (offsets[i] != TypeMember::no_offset) end = offsets[i] + sizes[i];
    }
    return offsets;
}

template <class T>
inline constexpr auto member_offsets = find_offsets<T>(member_paths<T>());

/// A function that gives a listed member may not be constexpr, and a virtual base never is.
template <class T>
concept HasOffsets = !std::is_abstract_v<T> && (!type_has<MembersTag, T> || requires {
    typename std::integral_constant<std::size_t, find_offsets<T>(member_paths<T>())[0]>;
});

template <class T, class Sought, class... Path>
constexpr std::size_t offset_of(List<Path...> /*all*/) noexcept {
    if constexpr (List<Path...>::template contains<Sought> && HasOffsets<T>) {
        return member_offsets<T>[first_true<std::is_same_v<Path, Sought>...>];
    } else {
        return TypeMember::no_offset;
    }
}

} // namespace ontic::detail
