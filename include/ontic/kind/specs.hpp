#pragma once

#include <ontic/kind/detail/diagnosis.hpp>
#include <ontic/kind/detail/fields.hpp>
#include <ontic/kind/detail/order.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

// What a program can ask about a kind's fields.

namespace ontic {

/// One field of a kind. All the text is static.
struct FieldSpec {
    std::string_view name;       ///< The field's `name<>`, else its identifier.
    std::string_view identifier; ///< As written in the struct.
    std::string_view component;  ///< The saved name of its component.
    std::string_view category;
    std::string_view description;
    std::uint32_t version = 1;
    Strategy strategy = Strategy::required;
    Update update = Update::replace;
    bool custom = false;
    /// The identifiers of the fields that this one needs or is computed from.
    std::span<const std::string_view> dependencies;
};

namespace detail {

template <class F, class... All>
constexpr auto dependency_names(List<All...> /*fields*/) noexcept {
    constexpr auto row = dependency_row<F>(List<All...>{});
    constexpr std::size_t count = [&] {
        std::size_t total = 0;
        for (const bool depends : row) total += depends ? 1 : 0;
        return total;
    }();
    const std::array<std::string_view, sizeof...(All)> names = {All::name.view()...};
    std::array<std::string_view, count> chosen = {};
    for (std::size_t field = 0, next = 0; next != count; ++field) {
        if (row[field]) chosen[next++] = names[field];
    }
    return chosen;
}

template <class K, class F>
inline constexpr auto dependencies_of = dependency_names<F>(FieldsOf<K>{});

template <class K, class... F>
constexpr std::array<FieldSpec, sizeof...(F)> make_specs(List<F...> /*fields*/) noexcept {
    return {FieldSpec{
        .name = attribute_or<NameTag>(F::own, F::name.view()),
        .identifier = F::name.view(),
        .component = F::saved,
        .category = F::category,
        .description = attribute_or<DescriptionTag>(F::attributes, std::string_view{}),
        .version = attribute_or<VersionTag>(F::attributes, std::uint32_t{1}),
        .strategy = F::strategy,
        .update = F::update,
        .custom = F::custom,
        .dependencies = dependencies_of<K, F>,
    }...};
}

/// Stands in for a field that doesn't exist, so that one error is not followed by more.
struct NoSuchField {
    int value;
};

template <class K, FixedString Name>
constexpr auto field_component() noexcept {
    if constexpr (check_field<K, Name>()) {
        return std::type_identity<typename FieldNamed<K, Name>::Component>{};
    } else {
        return std::type_identity<NoSuchField>{};
    }
}

} // namespace detail

/// The component of `K`'s field `Name`. A name that is no field is a compile error.
template <class K, detail::FixedString Name>
using Field = typename decltype(detail::field_component<K, Name>())::type;

/// A `std::array` of `FieldSpec`, in the order of declaration, with flattened fields in place.
template <class K>
constexpr auto specs() noexcept {
    if constexpr (detail::check_kind<K>()) {
        return detail::make_specs<K>(detail::FieldsOf<K>{});
    } else {
        return std::array<FieldSpec, 0>{};
    }
}

} // namespace ontic
