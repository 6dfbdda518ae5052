#pragma once

#include <ontic/core/detail/aggregate.hpp>
#include <ontic/core/detail/config.hpp>
#include <ontic/core/detail/meta.hpp>

#include <cstddef>
#include <memory>
#include <string_view>
#include <type_traits>

// The fields of a Reflectable aggregate: their number, types, names and values.

namespace ontic::detail {

template <class T>
inline constexpr std::size_t field_count = aggregate_shape<T>.fields;

template <std::size_t I, class T>
ONTIC_INLINE constexpr auto& field_at(T& value) noexcept {
    return at<I>(Arity<field_count<std::remove_const_t<T>>>::tie(value).references);
}

template <class T>
using FieldTypes = typename decltype(Arity<field_count<T>>::tie(std::declval<T&>()))::Declared;

template <class T, std::size_t I>
using FieldType = TypeAt<I, FieldTypes<T>>;

/// Lends a `T` an address at compile time without constructing one. Unlike an `extern` declaration,
/// this also works for local and file-local types.
template <class T>
union Unbuilt {
    char none;
    T value;
    constexpr Unbuilt() noexcept : none() {}
    constexpr ~Unbuilt() {} // NOLINT(modernize-use-equals-default): that would be deleted
};
template <class T>
inline constexpr Unbuilt<T> unbuilt{};

template <class T>
struct Address {
    const T* pointer;
};

template <auto Field>
constexpr const char* address_signature() noexcept {
    return ONTIC_SIGNATURE;
}

/// Compilers print a field's address as an expression whose last identifier is the field's name.
constexpr std::string_view last_identifier(std::string_view signature) noexcept {
    const auto in_identifier = [](char c) {
        return c == '_' || c == '$' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
               (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) >= 0x80;
    };
    std::size_t end = signature.rfind('}');
    while (!in_identifier(signature[end - 1])) --end;
    std::size_t begin = end;
    while (in_identifier(signature[begin - 1])) --begin;
    return signature.substr(begin, end - begin);
}

template <class T, std::size_t I>
constexpr auto find_field_name() noexcept {
    constexpr Address<FieldType<T, I>> address{std::addressof(field_at<I>(unbuilt<T>.value))};
    constexpr std::string_view name = last_identifier(address_signature<address>());
    return FixedString<name.size() + 1>{name};
}

template <class T, std::size_t I>
inline constexpr auto field_name = find_field_name<T, I>();

} // namespace ontic::detail
