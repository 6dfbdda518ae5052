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
/// `binder()`: a function that takes a pointer to any class that binds to N names.
template <std::size_t N>
struct Arity {
    template <class T, class... Next>
    static constexpr bool accepts = false;
};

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

// To Clang, a binding that fails inside a statement expression is no hard error.
#if ONTIC_COUNTS_MEMBERS && !defined(ONTIC_HAS_BINDING_SIZE)
#define ONTIC_BINDER(...)                                                                          \
    static auto binder() noexcept {                                                                \
        return [](auto* value) -> decltype(__extension__({                                         \
            [[maybe_unused]] auto& [__VA_ARGS__] = *value;                                         \
        })) {};                                                                                    \
    }
#else
#define ONTIC_BINDER(...)
#endif

#define ONTIC_BRACES(N) {}
#define ONTIC_NAME(N) f##N
#define ONTIC_TYPE(N) decltype(f##N)

// `F` of each field's number, for R full rows of eight fields and C more.
#define ONTIC_FIELDS(F, R, C) ONTIC_ROWS_##R(F) ONTIC_ROW_##C(F, R)
#define ONTIC_ROW_1(F, R) F(R##0)
#define ONTIC_ROW_2(F, R) ONTIC_ROW_1(F, R), F(R##1)
#define ONTIC_ROW_3(F, R) ONTIC_ROW_2(F, R), F(R##2)
#define ONTIC_ROW_4(F, R) ONTIC_ROW_3(F, R), F(R##3)
#define ONTIC_ROW_5(F, R) ONTIC_ROW_4(F, R), F(R##4)
#define ONTIC_ROW_6(F, R) ONTIC_ROW_5(F, R), F(R##5)
#define ONTIC_ROW_7(F, R) ONTIC_ROW_6(F, R), F(R##6)
#define ONTIC_ROW_8(F, R) ONTIC_ROW_7(F, R), F(R##7)
#define ONTIC_ROWS_0(F)
#define ONTIC_ROWS_1(F) ONTIC_ROWS_0(F) ONTIC_ROW_8(F, 0),
#define ONTIC_ROWS_2(F) ONTIC_ROWS_1(F) ONTIC_ROW_8(F, 1),
#define ONTIC_ROWS_3(F) ONTIC_ROWS_2(F) ONTIC_ROW_8(F, 2),
#define ONTIC_ROWS_4(F) ONTIC_ROWS_3(F) ONTIC_ROW_8(F, 3),
#define ONTIC_ROWS_5(F) ONTIC_ROWS_4(F) ONTIC_ROW_8(F, 4),
#define ONTIC_ROWS_6(F) ONTIC_ROWS_5(F) ONTIC_ROW_8(F, 5),
#define ONTIC_ROWS_7(F) ONTIC_ROWS_6(F) ONTIC_ROW_8(F, 6),

#define ONTIC_ARITY(R, C)                                                                          \
    template <>                                                                                    \
    struct Arity<8 * (R) + (C)> {                                                                  \
        template <class T, class... Next>                                                          \
        static constexpr bool accepts =                                                            \
            requires { T{ONTIC_FIELDS(ONTIC_BRACES, R, C), Next{}...}; };                          \
                                                                                                   \
        template <class T>                                                                         \
        ONTIC_INLINE static constexpr auto tie(T& value) noexcept {                                \
            auto& [ONTIC_FIELDS(ONTIC_NAME, R, C)] = value;                                        \
            if constexpr (requires { tie_fields(ONTIC_FIELDS(ONTIC_NAME, R, C)); }) {              \
                return tie_fields<ONTIC_FIELDS(ONTIC_TYPE, R, C)>(ONTIC_FIELDS(ONTIC_NAME, R, C)); \
            }                                                                                      \
        }                                                                                          \
                                                                                                   \
        ONTIC_BINDER(ONTIC_FIELDS(ONTIC_NAME, R, C))                                               \
    };
#define ONTIC_ARITIES(R)                                                                           \
    ONTIC_ARITY(R, 1) ONTIC_ARITY(R, 2) ONTIC_ARITY(R, 3) ONTIC_ARITY(R, 4)                        \
    ONTIC_ARITY(R, 5) ONTIC_ARITY(R, 6) ONTIC_ARITY(R, 7) ONTIC_ARITY(R, 8)

ONTIC_ARITIES(0) ONTIC_ARITIES(1) ONTIC_ARITIES(2) ONTIC_ARITIES(3)
ONTIC_ARITIES(4) ONTIC_ARITIES(5) ONTIC_ARITIES(6) ONTIC_ARITIES(7)
// clang-format on

#undef ONTIC_ARITIES
#undef ONTIC_ARITY
#undef ONTIC_TYPE
#undef ONTIC_NAME
#undef ONTIC_BRACES
#undef ONTIC_BINDER

} // namespace ontic::detail
