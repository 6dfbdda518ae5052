#pragma once

#include <ontic/core/detail/meta.hpp>
#include <ontic/kind/detail/diagnosis.hpp>
#include <ontic/kind/detail/fields.hpp>

#include <type_traits>
#include <utility>

namespace ontic {

namespace detail {

template <class Path, class V>
inline constexpr bool is_named_for = false;
template <class Path, FixedString Name, class T, auto... Mark>
inline constexpr bool is_named_for<Path, Named<Name, T, Mark...>> =
    Name.view() == Path::name.view() && std::is_same_v<T, WithoutOptional<typename Path::Type>>;

template <class Path, class V>
inline constexpr bool takes_exactly =
    std::is_same_v<V, typename Path::Type> ||
    std::is_same_v<V, WithoutOptional<typename Path::Type>> || is_named_for<Path, V>;

template <class V, class... Path>
auto paths_taking(List<Path...>) -> Concat<ListIf<takes_exactly<Path, V>, Path>...>;

template <class K, class V, class Existing>
struct NoFieldOfType {
    static_assert(never<K>,
                  "ontic: impute(value) found no field of exactly this type among those "
                  "listed; convert the value, or name the field: impute<\"field\">(value)");
};
template <class K, class V, class Candidates>
struct SeveralFieldsOfType {
    static_assert(never<K>, "ontic: impute(value) fits each of the fields listed; name the one you "
                            "mean: impute<\"field\">(value)");
};

template <class To, class From>
constexpr bool can_assign() noexcept {
    if constexpr (std::is_array_v<To>) {
        return !std::is_const_v<To> && std::is_same_v<To, std::remove_cvref_t<From>>;
    } else {
        return std::is_assignable_v<To&, From>;
    }
}

template <class Path, class K, class V>
constexpr void assign_field(K& kind, V&& value) {
    if constexpr (is_named_for<Path, std::remove_cvref_t<V>>) {
        assign_field<Path>(kind, std::forward<V>(value).value);
    } else if constexpr (can_assign<typename Path::Declared, V>()) {
        detail::assign(Path::in(kind), std::forward<V>(value));
    } else {
        static_assert(never<V>, "ontic: impute can't assign this value to the field; pass the "
                                "field's own type, with std::move if it can't be copied");
    }
}

} // namespace detail

/// Assigns the one field of exactly `value`'s type, or of `std::optional` of it. None, or more than
/// one, is a compile error that lists the fields.
template <class K, class V>
constexpr K& impute(K& kind, V&& value) {
    if constexpr (detail::check_kind<K>()) {
        using Value = std::remove_cvref_t<V>;
        using Paths = detail::PathsOf<K>;
        using Fitting = decltype(detail::paths_taking<Value>(Paths{}));
        if constexpr (Fitting::size == 1) {
            detail::assign_field<detail::TypeAt<0, Fitting>>(kind, std::forward<V>(value));
        } else if constexpr (Fitting::size == 0) {
            static_cast<void>(detail::NoFieldOfType<K, Value, detail::NamesOf<Paths>>{});
        } else {
            static_cast<void>(detail::SeveralFieldsOfType<K, Value, detail::NamesOf<Fitting>>{});
        }
    }
    return kind;
}

/// Assigns the field called `Name`, from anything that converts to it.
template <detail::FixedString Name, class K, class V>
constexpr K& impute(K& kind, V&& value) {
    if constexpr (detail::check_kind<K>()) {
        // A flattened field may share its name with one inside it, which is then the one meant.
        using Paths = detail::Concat<detail::FieldsOf<K>, detail::PathsOf<K>>;
        constexpr std::size_t position = detail::position_of<Name>(Paths{});
        if constexpr (position < Paths::size) {
            detail::assign_field<detail::TypeAt<position, Paths>>(kind, std::forward<V>(value));
        } else {
            static_cast<void>(detail::check_field<K, Name>());
        }
    }
    return kind;
}

} // namespace ontic
