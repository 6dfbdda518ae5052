#pragma once

#include <ontic/core/description.hpp>
#include <ontic/io/value_type.hpp>
#include <ontic/kind/attributes.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

// The names of an enum's values, cut from the signature of one function that has them all as
// arguments. Compilers print a value that has no name as a cast or a number.

// Beyond the range of an enum without a fixed type, Clang 16 to 19 warn, and later ones refuse.
#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wenum-constexpr-conversion"
#endif

namespace ontic::detail::io {

template <class E>
using BitsOf = typename std::conditional_t<std::is_same_v<std::underlying_type_t<E>, bool>,
                                           std::type_identity<std::uint8_t>,
                                           std::make_unsigned<std::underlying_type_t<E>>>::type;

template <auto... Value>
constexpr const char* values_signature() noexcept {
    return ONTIC_SIGNATURE;
}

/// Fills `names` from the end of a signature, with nothing for a value that has none.
constexpr void cut_value_names(std::string_view signature, std::string_view* names,
                               std::size_t count) noexcept {
    const char* const text = signature.data();
    const auto in_word = [](char c) {
        return c == '_' || c == '$' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
               (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) >= 0x80;
    };
    std::size_t end = signature.find_last_of(">}");
    while (count != 0) {
        std::size_t begin = end;
        while (in_word(text[begin - 1])) --begin;
        const bool named = text[begin] > '9' || text[begin] < '0';
        names[--count] = {text + begin, named ? end - begin : 0};
        for (int depth = 0; count != 0 && (text[--begin] != ',' || depth != 0);) {
            depth += int{text[begin] == '>' || text[begin] == ')'};
            depth -= int{text[begin] == '<' || text[begin] == '('};
        }
        end = begin;
    }
}

/// -64 to 191, and then the powers of two. A narrow type sees some twice.
template <class E>
inline constexpr std::size_t tried_count =
    std::is_same_v<std::underlying_type_t<E>, bool> ? 2 : 256 + (sizeof(E) - 1) * 8;

template <class E>
constexpr E tried_value(std::size_t index) noexcept {
    const std::uint64_t bits = index < 192   ? index
                               : index < 256 ? std::uint64_t{index} - 256
                                             : std::uint64_t{1} << (index - 248);
    return static_cast<E>(static_cast<std::underlying_type_t<E>>(bits));
}

template <class E, std::size_t I>
constexpr E value_if_in_range() noexcept {
    if constexpr (requires { typename std::integral_constant<E, tried_value<E>(I)>; }) {
        return tried_value<E>(I);
    } else {
        return E{};
    }
}

struct EnumeratorList {
    constexpr void add(std::string_view name, std::uint64_t bits, bool former) noexcept {
        if (name.empty()) return;
        for (std::size_t i = 0; i != size; ++i) {
            if (found[i].bits == bits && found[i].name == name) return;
        }
        found[size++] = {name, bits, former};
    }

    template <auto... Value>
    constexpr void add_values() noexcept {
        const std::uint64_t bits[] = {static_cast<BitsOf<decltype(Value)>>(Value)...};
        std::string_view names[sizeof...(Value)];
        cut_value_names(values_signature<Value...>(), names, sizeof...(Value));
        for (std::size_t i = 0; i != sizeof...(Value); ++i) add(names[i], bits[i], false);
    }

    template <class A>
    constexpr void add_listed(const A& /*other*/) noexcept {}
    template <auto Value, FixedString... Former>
    constexpr void add_listed(const EnumeratorNames<Value, Former...>& /*listed*/) noexcept {
        add_values<Value>();
        (add(Former.view(), static_cast<BitsOf<decltype(Value)>>(Value), true), ...);
    }

    /// An annotation on a value lists it, and `was` gives it an earlier name.
    template <auto Value, class A>
    constexpr void add_annotation(const A& /*annotation*/) noexcept {
        static_assert(List<WasTag, DescriptionTag>::contains<typename A::Tag>,
                      "ontic: only was and description can stand on an enum's value");
        add_values<Value>();
        if constexpr (std::is_same_v<typename A::Tag, WasTag>)
            add(A::value, static_cast<BitsOf<decltype(Value)>>(Value), true);
    }

    Enumerator found[1024] = {};
    std::size_t size = 0;
};

template <class E>
constexpr EnumeratorList find_enumerators() noexcept {
    EnumeratorList list;
    if constexpr (!from_std<E>) {
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            if constexpr (requires(std::underlying_type_t<E> number) {
                              E{number};
                          }) { // its type is fixed
                list.add_values<tried_value<E>(I)...>();
            } else {
                list.add_values<value_if_in_range<E, I>()...>();
            }
        }(std::make_index_sequence<tried_count<E>>{});
        type_attributes<E>.apply([&](const auto&... given) { (list.add_listed(given), ...); });
#if ONTIC_ANNOTATIONS
        for_each_enumerator<E>([&]<E Value>(const auto& annotations) {
            annotations.apply(
                [&](const auto&... given) { (list.add_annotation<Value>(given), ...); });
        });
#endif
    }
    return list;
}

template <class E>
inline constexpr auto enumerators_of = [] {
    constexpr EnumeratorList list = find_enumerators<E>();
    std::array<Enumerator, list.size> names = {};
    for (std::size_t i = 0; i != list.size; ++i) names[i] = list.found[i];
    return names;
}();

} // namespace ontic::detail::io

#if defined(__clang__)
#pragma clang diagnostic pop
#endif
