#pragma once

#include <ontic/core/detail/config.hpp>
#include <ontic/core/detail/meta.hpp>

#include <cstddef>

// C++20 can't expand a pack into a structured binding or into a list of `{}`, so this file spells
// both out for each number of fields.

namespace ontic::detail {

inline constexpr std::size_t max_fields = 64;

/// References to an aggregate's fields, with the types that they were declared with.
template <class DeclaredTypes, class... T>
struct TiedFields {
    using Declared = DeclaredTypes;
    Pack<T&...> references;
};

template <class... Declared, class... T>
ONTIC_INLINE constexpr TiedFields<List<Declared...>, T...> tie_fields(T&... fields) noexcept {
    return {{{fields}...}};
}

/// `accepts<T, Next...>`: whether `T{{}, ..., {}, Next{}...}` compiles, with N pairs of braces.
/// `tie(value)`: its N fields, or nothing if one of them has no address.
template <std::size_t N>
struct Arity;

template <>
struct Arity<0> {
    template <class T, class... Next>
    static constexpr bool accepts = requires { T{Next{}...}; };

    template <class T>
    static constexpr auto tie(T& /*value*/) noexcept {
        return tie_fields();
    }
};

// clang-format off
#define ONTIC_BRACES(N) {}
#define ONTIC_NAME(N) f##N
#define ONTIC_TYPE(N) decltype(f##N)
#define ONTIC_ARITY(N)                                                                             \
    template <>                                                                                    \
    struct Arity<N> {                                                                              \
        template <class T, class... Next>                                                          \
        static constexpr bool accepts = requires { T{ONTIC_REPEAT_##N(ONTIC_BRACES), Next{}...}; };\
                                                                                                   \
        template <class T>                                                                         \
        ONTIC_INLINE static constexpr auto tie(T& value) noexcept {                                \
            auto& [ONTIC_REPEAT_##N(ONTIC_NAME)] = value;                                          \
            if constexpr (requires { tie_fields(ONTIC_REPEAT_##N(ONTIC_NAME)); }) {                \
                return tie_fields<ONTIC_REPEAT_##N(ONTIC_TYPE)>(ONTIC_REPEAT_##N(ONTIC_NAME));     \
            }                                                                                      \
        }                                                                                          \
    };

#define ONTIC_REPEAT_1(F) F(1)
#define ONTIC_REPEAT_2(F) ONTIC_REPEAT_1(F), F(2)
#define ONTIC_REPEAT_3(F) ONTIC_REPEAT_2(F), F(3)
#define ONTIC_REPEAT_4(F) ONTIC_REPEAT_3(F), F(4)
#define ONTIC_REPEAT_5(F) ONTIC_REPEAT_4(F), F(5)
#define ONTIC_REPEAT_6(F) ONTIC_REPEAT_5(F), F(6)
#define ONTIC_REPEAT_7(F) ONTIC_REPEAT_6(F), F(7)
#define ONTIC_REPEAT_8(F) ONTIC_REPEAT_7(F), F(8)
#define ONTIC_REPEAT_9(F) ONTIC_REPEAT_8(F), F(9)
#define ONTIC_REPEAT_10(F) ONTIC_REPEAT_9(F), F(10)
#define ONTIC_REPEAT_11(F) ONTIC_REPEAT_10(F), F(11)
#define ONTIC_REPEAT_12(F) ONTIC_REPEAT_11(F), F(12)
#define ONTIC_REPEAT_13(F) ONTIC_REPEAT_12(F), F(13)
#define ONTIC_REPEAT_14(F) ONTIC_REPEAT_13(F), F(14)
#define ONTIC_REPEAT_15(F) ONTIC_REPEAT_14(F), F(15)
#define ONTIC_REPEAT_16(F) ONTIC_REPEAT_15(F), F(16)
#define ONTIC_REPEAT_17(F) ONTIC_REPEAT_16(F), F(17)
#define ONTIC_REPEAT_18(F) ONTIC_REPEAT_17(F), F(18)
#define ONTIC_REPEAT_19(F) ONTIC_REPEAT_18(F), F(19)
#define ONTIC_REPEAT_20(F) ONTIC_REPEAT_19(F), F(20)
#define ONTIC_REPEAT_21(F) ONTIC_REPEAT_20(F), F(21)
#define ONTIC_REPEAT_22(F) ONTIC_REPEAT_21(F), F(22)
#define ONTIC_REPEAT_23(F) ONTIC_REPEAT_22(F), F(23)
#define ONTIC_REPEAT_24(F) ONTIC_REPEAT_23(F), F(24)
#define ONTIC_REPEAT_25(F) ONTIC_REPEAT_24(F), F(25)
#define ONTIC_REPEAT_26(F) ONTIC_REPEAT_25(F), F(26)
#define ONTIC_REPEAT_27(F) ONTIC_REPEAT_26(F), F(27)
#define ONTIC_REPEAT_28(F) ONTIC_REPEAT_27(F), F(28)
#define ONTIC_REPEAT_29(F) ONTIC_REPEAT_28(F), F(29)
#define ONTIC_REPEAT_30(F) ONTIC_REPEAT_29(F), F(30)
#define ONTIC_REPEAT_31(F) ONTIC_REPEAT_30(F), F(31)
#define ONTIC_REPEAT_32(F) ONTIC_REPEAT_31(F), F(32)
#define ONTIC_REPEAT_33(F) ONTIC_REPEAT_32(F), F(33)
#define ONTIC_REPEAT_34(F) ONTIC_REPEAT_33(F), F(34)
#define ONTIC_REPEAT_35(F) ONTIC_REPEAT_34(F), F(35)
#define ONTIC_REPEAT_36(F) ONTIC_REPEAT_35(F), F(36)
#define ONTIC_REPEAT_37(F) ONTIC_REPEAT_36(F), F(37)
#define ONTIC_REPEAT_38(F) ONTIC_REPEAT_37(F), F(38)
#define ONTIC_REPEAT_39(F) ONTIC_REPEAT_38(F), F(39)
#define ONTIC_REPEAT_40(F) ONTIC_REPEAT_39(F), F(40)
#define ONTIC_REPEAT_41(F) ONTIC_REPEAT_40(F), F(41)
#define ONTIC_REPEAT_42(F) ONTIC_REPEAT_41(F), F(42)
#define ONTIC_REPEAT_43(F) ONTIC_REPEAT_42(F), F(43)
#define ONTIC_REPEAT_44(F) ONTIC_REPEAT_43(F), F(44)
#define ONTIC_REPEAT_45(F) ONTIC_REPEAT_44(F), F(45)
#define ONTIC_REPEAT_46(F) ONTIC_REPEAT_45(F), F(46)
#define ONTIC_REPEAT_47(F) ONTIC_REPEAT_46(F), F(47)
#define ONTIC_REPEAT_48(F) ONTIC_REPEAT_47(F), F(48)
#define ONTIC_REPEAT_49(F) ONTIC_REPEAT_48(F), F(49)
#define ONTIC_REPEAT_50(F) ONTIC_REPEAT_49(F), F(50)
#define ONTIC_REPEAT_51(F) ONTIC_REPEAT_50(F), F(51)
#define ONTIC_REPEAT_52(F) ONTIC_REPEAT_51(F), F(52)
#define ONTIC_REPEAT_53(F) ONTIC_REPEAT_52(F), F(53)
#define ONTIC_REPEAT_54(F) ONTIC_REPEAT_53(F), F(54)
#define ONTIC_REPEAT_55(F) ONTIC_REPEAT_54(F), F(55)
#define ONTIC_REPEAT_56(F) ONTIC_REPEAT_55(F), F(56)
#define ONTIC_REPEAT_57(F) ONTIC_REPEAT_56(F), F(57)
#define ONTIC_REPEAT_58(F) ONTIC_REPEAT_57(F), F(58)
#define ONTIC_REPEAT_59(F) ONTIC_REPEAT_58(F), F(59)
#define ONTIC_REPEAT_60(F) ONTIC_REPEAT_59(F), F(60)
#define ONTIC_REPEAT_61(F) ONTIC_REPEAT_60(F), F(61)
#define ONTIC_REPEAT_62(F) ONTIC_REPEAT_61(F), F(62)
#define ONTIC_REPEAT_63(F) ONTIC_REPEAT_62(F), F(63)
#define ONTIC_REPEAT_64(F) ONTIC_REPEAT_63(F), F(64)

ONTIC_ARITY(1) ONTIC_ARITY(2) ONTIC_ARITY(3) ONTIC_ARITY(4) ONTIC_ARITY(5)
ONTIC_ARITY(6) ONTIC_ARITY(7) ONTIC_ARITY(8) ONTIC_ARITY(9) ONTIC_ARITY(10)
ONTIC_ARITY(11) ONTIC_ARITY(12) ONTIC_ARITY(13) ONTIC_ARITY(14) ONTIC_ARITY(15)
ONTIC_ARITY(16) ONTIC_ARITY(17) ONTIC_ARITY(18) ONTIC_ARITY(19) ONTIC_ARITY(20)
ONTIC_ARITY(21) ONTIC_ARITY(22) ONTIC_ARITY(23) ONTIC_ARITY(24) ONTIC_ARITY(25)
ONTIC_ARITY(26) ONTIC_ARITY(27) ONTIC_ARITY(28) ONTIC_ARITY(29) ONTIC_ARITY(30)
ONTIC_ARITY(31) ONTIC_ARITY(32) ONTIC_ARITY(33) ONTIC_ARITY(34) ONTIC_ARITY(35)
ONTIC_ARITY(36) ONTIC_ARITY(37) ONTIC_ARITY(38) ONTIC_ARITY(39) ONTIC_ARITY(40)
ONTIC_ARITY(41) ONTIC_ARITY(42) ONTIC_ARITY(43) ONTIC_ARITY(44) ONTIC_ARITY(45)
ONTIC_ARITY(46) ONTIC_ARITY(47) ONTIC_ARITY(48) ONTIC_ARITY(49) ONTIC_ARITY(50)
ONTIC_ARITY(51) ONTIC_ARITY(52) ONTIC_ARITY(53) ONTIC_ARITY(54) ONTIC_ARITY(55)
ONTIC_ARITY(56) ONTIC_ARITY(57) ONTIC_ARITY(58) ONTIC_ARITY(59) ONTIC_ARITY(60)
ONTIC_ARITY(61) ONTIC_ARITY(62) ONTIC_ARITY(63) ONTIC_ARITY(64)
// clang-format on

#undef ONTIC_ARITY
#undef ONTIC_BRACES
#undef ONTIC_NAME
#undef ONTIC_TYPE

} // namespace ontic::detail
