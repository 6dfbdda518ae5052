#pragma once

#include <ontic/core/detail/config.hpp>
#include <ontic/core/detail/meta.hpp>

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#if ONTIC_ANNOTATIONS
#include <meta>

// The attributes that stand on a declaration as C++26 annotations, as the same Pack that
// `attributes(...)` gives.

namespace ontic::detail {

// clang-format off

/// An attribute, the contents of a list of them, or nothing for another library's annotation.
template <class A>
constexpr auto as_attributes(const A& annotation) {
    if constexpr (requires { requires parent_of(dealias(^^typename A::Tag)) == ^^detail; }) {
        return make_pack(annotation);
    } else {
        return Pack<>{};
    }
}
template <class Indices, class... A>
constexpr auto as_attributes(const IndexedPack<Indices, A...>& list) {
    return list.apply([](const A&... each) { return join_packs(as_attributes(each)...); });
}

template <std::meta::info Declaration>
constexpr auto annotations_on() {
    return []<std::size_t... I>(std::index_sequence<I...>) {
        return join_packs(as_attributes([:constant_of(annotations_of(Declaration)[I]):])...);
    }(std::make_index_sequence<annotations_of(Declaration).size()>{});
}

template <class T>
constexpr auto type_annotations() {
    if constexpr (std::is_class_v<T> || std::is_union_v<T> || std::is_enum_v<T>) {
        return annotations_on<dealias(^^std::remove_cv_t<T>)>();
    } else {
        return Pack<>{};
    }
}

consteval auto data_members(std::meta::info owner) {
    return nonstatic_data_members_of(owner, std::meta::access_context::unchecked());
}

/// It may be a base's. Null if there is none of that name.
consteval std::meta::info data_member(std::meta::info owner, std::string_view name) {
    for (const auto member : data_members(owner)) {
        if (has_identifier(member) && identifier_of(member) == name) return member;
    }
    for (const auto parent : bases_of(owner, std::meta::access_context::unchecked())) {
        const auto member = data_member(type_of(parent), name);
        if (member != std::meta::info{}) return member;
    }
    return {};
}

/// The one that `pointer` names, which may be a base's or be listed under another name.
template <class T, class Owner>
consteval std::meta::info data_member(T Owner::* pointer) {
    template for (constexpr std::meta::info member : define_static_array(data_members(^^Owner))) {
        if constexpr (!is_bit_field(member) && is_same_type(type_of(member), ^^T)) {
            if (&[:member:] == pointer) return member;
        }
    }
    return {};
}

/// Those on the member that `Pointer` names, or without one, on that called `Name`.
template <class Owner, FixedString Name, auto Pointer>
constexpr auto field_annotations() {
    constexpr std::meta::info member = [] consteval {
        if constexpr (std::is_member_object_pointer_v<decltype(Pointer)>) {
            return data_member(Pointer);
        } else {
            return data_member(^^Owner, Name.view());
        }
    }();
    if constexpr (member == std::meta::info{}) {
        return Pack<>{};
    } else {
        return annotations_on<member>();
    }
}

/// Calls `visit<Value>(name, attributes)` for each of an enum's values.
template <class E>
constexpr void for_each_enumerator(auto visit) {
    template for (constexpr std::meta::info value : define_static_array(std::meta::enumerators_of(^^E))) {
        visit.template operator()<([:value:])>(identifier_of(value), annotations_on<value>());
    }
}

// clang-format on

} // namespace ontic::detail

#endif
