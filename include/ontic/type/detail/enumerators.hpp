#pragma once

#include <ontic/core/description.hpp>
#include <ontic/type/attributes.hpp>
#include <ontic/type/detail/enum_search.hpp>
#include <ontic/type/type.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

// What a save knows of an enum: the names that the search or reflection finds, and what its
// attributes add.

namespace ontic::detail {

template <class E, class A>
constexpr EnumNameList<0> declared_names(const A& /*other*/) noexcept {
    return {};
}

template <class E, auto Value, FixedString... Other>
constexpr auto declared_names(const EnumeratorNames<Value, Other...>& /*listed*/) noexcept {
    static_assert(std::is_same_v<decltype(Value), E>,
                  "ontic: enumerator<...> starts with a value of the enum that it stands on");
    constexpr std::uint64_t bits = bits_in<E>(Value);
    return names_between<E, bits, bits>() +
           EnumNameList<sizeof...(Other)>{{{Other.view(), bits, true}...}, sizeof...(Other)};
}

template <class E, auto Low, auto High>
constexpr auto declared_names(const EnumRange<Low, High>& /*range*/) noexcept {
    constexpr std::uint64_t low = bits_in<E>(Low);
    constexpr std::uint64_t high = bits_in<E>(High);
    using Underlying = std::underlying_type_t<E>;
    if constexpr (static_cast<Underlying>(Low) > static_cast<Underlying>(High) ||
                  static_cast<std::uint64_t>(High) - static_cast<std::uint64_t>(Low) !=
                      bits_in<E>(high - low) ||
                  bits_in<E>(high - low) > 0xffff) {
        static_assert(never<E>,
                      "ontic: enum_range<Low, High> goes upwards, within the enum's type, over at "
                      "most 65,536 values; give one for each group of names");
        return EnumNameList<0>{};
    } else if constexpr (low <= high) {
        return names_between<E, low, high>();
    } else {
        return names_between<E, 0, high>() + names_between<E, low, all_bits<E>>();
    }
}

template <class E>
constexpr auto declared_names() noexcept {
    return type_attributes<E>.apply(
        [](const auto&... given) { return (EnumNameList<0>{} + ... + declared_names<E>(given)); });
}

#if ONTIC_ANNOTATIONS

inline constexpr bool finds_every_name = true;

/// A later name of a value, and what `was` gives it, are only read.
template <class E>
constexpr void for_each_name(auto visit) noexcept {
    for_each_enumerator<E>([&]<E Value>(std::string_view name, const auto& annotations) {
        visit(Enumerator{name, bits_in<E>(Value), false});
        [[maybe_unused]] const auto add = [&]<class A>(const A& /*annotation*/) {
            static_assert(List<WasTag, DescriptionTag>::contains<typename A::Tag>,
                          "ontic: only was and description can stand on an enum's value");
            if constexpr (std::is_same_v<typename A::Tag, WasTag>)
                visit(Enumerator{A::value, bits_in<E>(Value), true});
        };
        annotations.apply([&](const auto&... given) { (add(given), ...); });
    });
}

template <class E>
constexpr auto find_names() noexcept {
    constexpr std::size_t count = [] {
        std::size_t names = 0;
        for_each_name<E>([&](const Enumerator&) { ++names; });
        return names;
    }();
    EnumNameList<count> list;
    for_each_name<E>([&](Enumerator next) {
        std::size_t i = list.size++;
        for (; i != 0 && list.found[i - 1].bits > next.bits; --i) list.found[i] = list.found[i - 1];
        next.former = next.former || (i != 0 && list.found[i - 1].bits == next.bits);
        list.found[i] = next;
    });
    return list + declared_names<E>();
}

#else

inline constexpr bool finds_every_name = false;

template <class E>
inline constexpr auto first_names = likely_names<E>() + declared_names<E>();

template <class E>
constexpr auto find_names() noexcept {
    return first_names<E> + runs_after<E, first_names<E>>();
}

#endif

template <class E>
inline constexpr auto found_names = find_names<E>();

/// The names end to end, so that the program doesn't keep the signatures that they were cut from.
template <class E>
inline constexpr auto names_text = [] {
    constexpr std::size_t length = [] {
        std::size_t sum = 0;
        for (const Enumerator& known : found_names<E>.found) sum += known.name.size();
        return sum;
    }();
    struct {
        char all[length + 1] = {};
    } text;
    char* next = text.all;
    for (const Enumerator& known : found_names<E>.found) {
        for (const char c : known.name) *next++ = c;
    }
    return text;
}();

template <class E>
inline constexpr auto enumerators_of = [] {
    std::array<Enumerator, found_names<E>.size> names = {};
    const char* next = names_text<E>.all;
    for (std::size_t i = 0; i != names.size(); ++i) {
        const Enumerator& known = found_names<E>.found[i];
        names[i] = {{next, known.name.size()}, known.bits, known.former};
        next += known.name.size();
    }
    return names;
}();

template <class E>
bool in_declared_range(std::uint64_t bits) noexcept {
    [[maybe_unused]] const auto holds = [&]<class A>(const A& /*attribute*/) {
        if constexpr (std::is_same_v<typename A::Tag, EnumRangeTag>) {
            constexpr std::uint64_t low = bits_in<E>(A::low);
            return bits_in<E>(bits - low) <= bits_in<E>(bits_in<E>(A::high) - low);
        } else {
            return false;
        }
    };
    return type_attributes<E>.apply([&](const auto&... given) { return (holds(given) || ...); });
}

/// Of the standard library, or EnTT's id where its adapter isn't included.
template <class E>
inline constexpr bool has_fixed_numbers = from_std<E> || type_name<E> == "entt::entity";

template <class E>
constexpr void describe_names(Type& type) noexcept {
    type.plain_number = has_fixed_numbers<E> || type_has<PlainNumberTag, E>;
    type.all_names_known = finds_every_name || sizeof(E) == 1;
    if constexpr (!has_fixed_numbers<E>) type.enumerators = enumerators_of<E>;
    if constexpr (type_has<EnumRangeTag, E>) type.in_range = &in_declared_range<E>;
}

} // namespace ontic::detail
