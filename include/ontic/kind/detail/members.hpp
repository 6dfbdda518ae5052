#pragma once

#include <ontic/kind/detail/fields.hpp>
#include <ontic/type/detail/value.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

// The members of a record as `hash` and saves see them: each with what `field<>` says about it, a
// flattened one replaced by its own, and without those that are transient.

namespace ontic::detail {

/// An entry of `members(...)`, with the face of a DirectPath.
template <class Owner, std::size_t I>
struct ListedPath {
    static constexpr auto entry = at<I>(attribute<MembersTag>(type_attributes<Owner>).list);
    using Type = std::remove_cvref_t<decltype(entry.in(std::declval<Owner&>()))>;
    static constexpr FixedString<entry.name.size() + 1> name{entry.name};
    static constexpr auto own = [] {
        if constexpr (ONTIC_ANNOTATIONS && std::is_member_pointer_v<decltype(entry.pointer)>) {
            return own_field_attributes<Owner, name, entry.pointer>();
        } else {
            return own_field_attributes<Owner, name>();
        }
    }();
    static constexpr Pack<> inherited = {};
    static constexpr bool flattened = false;

    template <class T>
    static constexpr auto& in(T& owner) noexcept {
        return entry.in(owner);
    }
};

template <class Path>
inline constexpr bool is_transient_path =
    has_attribute<TransientTag, decltype(Path::own)> ||
    has_attribute<TransientTag, decltype(Path::inherited)> ||
    type_has<TransientTag, WithoutOptional<typename Path::Type>>;

template <class T>
constexpr auto member_paths() noexcept {
    if constexpr (type_has<MembersTag, T>) {
        return []<std::size_t... I>(std::index_sequence<I...>) {
            return List<ListedPath<T, I>...>{};
        }(Indices<attribute<MembersTag>(type_attributes<T>).list.size>{});
    } else if constexpr (std::is_empty_v<T>) {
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

template <class T>
using SavedMembers = decltype(saved_members(type_attributes<T>, member_paths<T>()));

} // namespace ontic::detail
