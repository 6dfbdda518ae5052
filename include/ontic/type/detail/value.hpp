#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/reflect.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/type/detail/sorts.hpp>

#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>

// The value visitor: sorts every type into one of a few shapes, so that hashing, saving and
// inspecting each need one case a shape and none a type. Standard types are known by what they
// offer, which keeps their headers out of this one.

namespace ontic::detail {

/// Calls `visit(name, member, members...)` for each of a record's members, in order, with the same
/// member of any other records of its type.
template <class T, class F, class... Other>
void for_each_member([[maybe_unused]] T& record, [[maybe_unused]] F&& visit,
                     [[maybe_unused]] Other&... others) {
    using Record = std::remove_const_t<T>;
    if constexpr (type_has<MembersTag, Record> || !std::is_empty_v<Record>) {
        [[maybe_unused]] const auto one =
            [&]<std::size_t I>(std::integral_constant<std::size_t, I>) {
                visit(field_name<Record, I>.view(), field_at<I>(record), field_at<I>(others)...);
            };
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            (one(std::integral_constant<std::size_t, I>{}), ...);
        }(Indices<field_count<Record>>{});
    }
}

/// Calls the one member of `visitor` that fits `value`:
///
///     engine_id(x)           any type that the visitor has this for
///     number(x)              bool, an integer or a floating-point number
///     enumeration(x)
///     reference(entity)
///     optional(pointer)      std::optional or an owning pointer; null when empty
///     alternative(index, x)  std::variant
///     sequence(range)        arrays, strings and containers whose order is part of the value
///     unordered(range)       sets and maps
///     tuple(x...)            std::pair, std::tuple, std::complex
///     record(x)              see for_each_member
///     opaque(x)              none of these
///
/// A type with `saved_as` is visited as its stand-in.
template <class Visitor, class T>
void visit_value(Visitor& visitor, const T& value) {
    if constexpr (requires { visitor.engine_id(value); }) {
        visitor.engine_id(value);
    } else if constexpr (type_has<SavedAsTag, T>) {
        visit_value(visitor, attribute<SavedAsTag>(type_attributes<T>).to(value));
    } else if constexpr (type_has<MembersTag, T> || std::is_empty_v<T>) {
        visitor.record(value);
    } else if constexpr (std::is_arithmetic_v<T>) {
        visitor.number(value);
    } else if constexpr (std::is_enum_v<T>) {
        visitor.enumeration(value);
    } else if constexpr (std::is_same_v<T, Entity>) {
        visitor.reference(value);
    } else if constexpr (is_optional<T> || is_owning_pointer<T>) {
        visitor.optional(value ? std::addressof(*value) : nullptr);
    } else if constexpr (OwnRecord<T>) {
        visitor.record(value);
    } else if constexpr (requires { value.valueless_by_exception(); }) {
        visit([&](const auto& held) { visitor.alternative(value.index(), held); }, value);
    } else if constexpr (requires { value.generic_u8string(); }) { // a path iterates over paths
        visitor.sequence(value.generic_u8string());
    } else if constexpr (Iterable<T> && requires { typename T::key_type; }) {
        visitor.unordered(value);
    } else if constexpr (Iterable<T>) {
        visitor.sequence(value);
    } else if constexpr (from_std<T> && requires { value.imag(); }) {
        visitor.tuple(value.real(), value.imag());
    } else if constexpr (from_std<T> && requires { std::tuple_size<T>::value; }) {
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            visitor.tuple(get<I>(value)...);
        }(Indices<std::tuple_size<T>::value>{});
    } else if constexpr (from_std<T> && requires { value.to_string(); }) { // std::bitset
        visitor.sequence(value.to_string());
    } else if constexpr (Adaptor<T> && requires { typename T::value_compare; }) {
        visitor.unordered(AdaptorAccess<T>::inside(value));
    } else if constexpr (Adaptor<T>) {
        visitor.sequence(AdaptorAccess<T>::inside(value));
    } else if constexpr (from_std<T> && requires { value.time_since_epoch(); }) {
        visitor.number(value.time_since_epoch().count());
    } else if constexpr (from_std<T> && requires { T::zero().count(); }) {
        visitor.number(value.count());
    } else {
        visitor.opaque(value);
    }
}

} // namespace ontic::detail
