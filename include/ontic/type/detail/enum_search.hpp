#pragma once

#include <ontic/core/detail/config.hpp>
#include <ontic/type/type.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

// Finds the names of an enum's values without reflection. They are cut from the signature of a
// function that has many values as arguments, in which a value without a name is a cast.
//
// Each value that is tried costs compile time, so the search goes where names are: the small
// numbers, the round ones at which programmers start a group, and the run that follows a name.
// Values are their unsigned bits here, and every list ascends by those.

// Beyond the range of an enum without a fixed type, compilers warn, and Clang from 20 on refuses.
#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wenum-constexpr-conversion"
#elif defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#endif

namespace ontic::detail {

/// The bits that an enum's values can have.
template <class E>
inline constexpr std::uint64_t all_bits = std::is_same_v<std::underlying_type_t<E>, bool>
                                              ? 1
                                              : ~std::uint64_t{0} >> (64 - 8 * sizeof(E));

template <class E, class V>
constexpr std::uint64_t bits_in(V value) noexcept {
    return static_cast<std::uint64_t>(value) & all_bits<E>;
}

template <std::size_t Capacity>
struct EnumNameList {
    /// Precondition: no earlier one has higher bits.
    constexpr void add(const Enumerator& next) noexcept {
        for (std::size_t i = size; i != 0 && found[i - 1].bits == next.bits; --i) {
            if (found[i - 1].name == next.name) return;
        }
        found[size++] = next;
    }

    template <std::size_t Other>
    constexpr EnumNameList<Capacity + Other>
    operator+(const EnumNameList<Other>& other) const noexcept {
        EnumNameList<Capacity + Other> both;
        for (std::size_t i = 0, j = 0; i + j != size + other.size;) {
            const bool own = j == other.size || (i != size && found[i].bits <= other.found[j].bits);
            both.add(own ? found[i++] : other.found[j++]);
        }
        return both;
    }

    Enumerator found[Capacity + 1] = {};
    std::size_t size = 0;
};

template <auto... Value>
constexpr const char* values_signature() noexcept {
    return ONTIC_SIGNATURE;
}

constexpr bool in_word(char c) noexcept {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
           (c >= '0' && c <= '9') || static_cast<unsigned char>(c) >= 0x80;
}

/// The place of the comma before the argument that goes on at `at`.
constexpr std::size_t comma_before(const char* text, std::size_t at) noexcept {
    for (int depth = 0; text[--at] != ',' || depth != 0;) {
        depth += int{text[at] == '>' || text[at] == ')'};
        depth -= int{text[at] == '<' || text[at] == '('};
    }
    return at;
}

/// Reads a signature from its end, and gives the names that it has, the last first.
template <std::size_t Count>
constexpr EnumNameList<Count> cut_names(const char* text,
                                        const std::uint64_t (&bits)[Count]) noexcept {
    EnumNameList<Count> list;
    std::size_t end = __builtin_strlen(text);
    while (text[end] != '>' && text[end] != '}') --end;
    // What stands before each number is the same, and so is what stands before each name.
    std::size_t cast = 0;
    std::size_t scope = 0;
    for (std::size_t i = Count; i-- != 0;) {
        std::size_t at = end - 1;
        while (text[at] <= '9' && text[at] >= '-') --at;
        const bool named = text[at] != ')' && in_word(text[at]);
        if (named) {
            while (in_word(text[at])) --at;
            // Some compilers print a bare number, in hexadecimal.
            if (text[at + 1] > '9' || text[at + 1] < '0')
                list.found[list.size++] = {{text + at + 1, end - at - 1}, bits[i], false};
        }
        std::size_t& before = named ? scope : cast;
        if (i != 0 && (before > at || text[at - before] != ','))
            before = at - comma_before(text, at + 1);
        end = at - before;
    }
    return list;
}

template <class E, std::uint64_t Bits>
concept InRange = requires {
    typename std::integral_constant<E,
                                    static_cast<E>(static_cast<std::underlying_type_t<E>>(Bits))>;
};

/// How far up from 0, or down from -1, the compiler lets an enum without a fixed type go.
template <class E, bool Down, std::uint64_t Reach = all_bits<E> / 2>
constexpr std::uint64_t reach() noexcept {
    if constexpr (Reach == 0 || InRange < E, Down ? all_bits<E> - Reach : Reach >) {
        return Reach;
    } else {
        return reach<E, Down, Reach / 2>();
    }
}

template <class E, std::uint64_t... Bits>
constexpr auto cut_names_of(std::integer_sequence<std::uint64_t, Bits...> /*tried*/) noexcept {
    using Underlying = std::underlying_type_t<E>;
    // Clang declares the values of an enum in a template only once something looks among them.
    [[maybe_unused]] constexpr bool looked = requires { E::any_name; };
    constexpr std::uint64_t bits[] = {Bits...};
    if constexpr (requires(Underlying number) { E{number}; }) { // its type is fixed
        return cut_names(values_signature<static_cast<E>(static_cast<Underlying>(Bits))...>(),
                         bits);
    } else {
        constexpr std::uint64_t top = reach<E, false>();
        constexpr std::uint64_t bottom = all_bits<E> - reach<E, true>();
        constexpr bool has_bottom = InRange<E, bottom>;
        auto list = cut_names(values_signature<static_cast<E>(static_cast<Underlying>(
                                  Bits <= top || (has_bottom && Bits >= bottom) ? Bits : 0))...>(),
                              bits);
        const std::size_t cut = std::exchange(list.size, 0);
        for (std::size_t i = 0; i != cut; ++i) {
            if (list.found[i].bits <= top || (has_bottom && list.found[i].bits >= bottom))
                list.found[list.size++] = list.found[i];
        }
        return list;
    }
}

/// Not a local constant, which Clang would work out again at each call.
template <class E, class Tried>
inline constexpr auto cut_list = cut_names_of<E>(Tried{});

template <class E, class Tried>
constexpr auto names_among(Tried /*sequence*/) noexcept {
    const auto& cut = cut_list<E, Tried>;
    EnumNameList<cut_list<E, Tried>.size> list;
    while (list.size != cut.size) {
        list.found[list.size] = cut.found[cut.size - 1 - list.size];
        ++list.size;
    }
    return list;
}

template <std::uint64_t First, std::uint64_t... I>
auto offset_by(std::integer_sequence<std::uint64_t, I...>)
    -> std::integer_sequence<std::uint64_t, First + I...>;

template <class E, std::uint64_t First, std::uint64_t Last>
constexpr auto names_between() noexcept {
    if constexpr (Last - First > highest_tried) {
        constexpr std::uint64_t middle = First + (Last - First) / 2;
        return names_between<E, First, middle>() + names_between<E, middle + 1, Last>();
    } else {
        return names_among<E>(decltype(offset_by<First>(
            std::make_integer_sequence<std::uint64_t, Last - First + 1>{})){});
    }
}

/// The step from one round number to the next. One has two leading digits below `fine`, and then
/// one.
constexpr std::uint64_t round_step(std::uint64_t value, std::uint64_t base,
                                   std::uint64_t fine) noexcept {
    std::uint64_t step = base * base;
    while (value / step >= (value < fine ? base * base : base)) step *= base;
    return step;
}

/// The round numbers above `highest_tried`, each with the one after it; then the middle of the
/// type, where its sign changes, and the small negative numbers.
template <std::uint64_t All>
inline constexpr auto round_numbers = [] {
    struct {
        std::uint64_t values[1280] = {};
        std::size_t size = 0;
    } list;
    const auto after = [](std::uint64_t value, std::uint64_t step) {
        return All - value < step ? All : value + step;
    };
    std::uint64_t decimal = (highest_tried / 100 + 1) * 100;
    std::uint64_t hexadecimal = highest_tried + 1;
    for (std::uint64_t next = hexadecimal; next != All;
         next = decimal < hexadecimal ? decimal : hexadecimal) {
        if (next == All / 2 + 1) list.values[list.size++] = next - 1;
        list.values[list.size++] = next;
        list.values[list.size++] = next + 1;
        if (next == decimal) decimal = after(next, round_step(next, 10, 100'000));
        if (next == hexadecimal) hexadecimal = after(next, round_step(next, 16, 0x4000));
    }
    for (std::uint64_t below = negatives_tried; below-- != 0;)
        list.values[list.size++] = All - below;
    return list;
}();

template <std::uint64_t All, std::size_t... I>
auto round_sequence(std::index_sequence<I...>)
    -> std::integer_sequence<std::uint64_t, round_numbers<All>.values[I]...>;
template <std::uint64_t All>
struct Round {
    using Numbers =
        decltype(round_sequence<All>(std::make_index_sequence<round_numbers<All>.size>{}));
};

/// How far the search goes on after a name. It goes twice as far each time that it finds more.
inline constexpr std::uint64_t first_stride = 16;

/// The names that follow `Last`, until a whole stride has none.
template <class E, std::uint64_t Last, std::uint64_t Stride = first_stride>
constexpr auto run_after() noexcept {
    if constexpr (all_bits<E> - Last < negatives_tried) {
        return EnumNameList<0>{};
    } else {
        constexpr std::uint64_t end = all_bits<E> - Last < Stride ? all_bits<E> : Last + Stride;
        constexpr auto some = names_between<E, Last + 1, end>();
        if constexpr (some.size == 0) {
            return some;
        } else {
            return some + run_after<E, end, (Stride < 256 ? 2 * Stride : Stride)>();
        }
    }
}

/// The runs after each of the `Known` names from `From` up.
template <class E, const auto& Known, std::uint64_t From = highest_tried + 1 - first_stride>
constexpr auto runs_after() noexcept {
    constexpr std::size_t next = [] {
        std::size_t i = 0;
        while (i != Known.size && Known.found[i].bits < From) ++i;
        return i;
    }();
    if constexpr (next == Known.size || all_bits<E> - Known.found[next].bits < negatives_tried) {
        return EnumNameList<0>{};
    } else {
        constexpr auto run = run_after<E, Known.found[next].bits>();
        constexpr std::uint64_t last =
            (run.size != 0 ? run.found[run.size - 1] : Known.found[next]).bits;
        if constexpr (last == all_bits<E>) {
            return run;
        } else {
            return run + runs_after<E, Known, last + 1>();
        }
    }
}

/// The names of the small and the round numbers.
template <class E>
constexpr auto likely_names() noexcept {
    if constexpr (all_bits<E> <= highest_tried) {
        return names_between<E, 0, all_bits<E>>();
    } else {
        return names_between<E, 0, highest_tried>() +
               names_among<E>(typename Round<all_bits<E>>::Numbers{});
    }
}

} // namespace ontic::detail

#if defined(__clang__)
#pragma clang diagnostic pop
#elif defined(__GNUC__)
#pragma GCC diagnostic pop
#endif
