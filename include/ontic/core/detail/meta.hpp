#pragma once

#include <ontic/core/detail/config.hpp>
#include <ontic/core/detail/traits.hpp>

#include <cstddef>
#include <new>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

// Compile-time building blocks: strings as template arguments, type lists and a light tuple.

namespace ontic::detail {

template <class...>
inline constexpr bool never = false;

template <std::size_t N>
struct FixedString {
    char text[N] = {};

    constexpr FixedString(const char (&literal)[N]) noexcept : FixedString(literal, N - 1) {}
    constexpr explicit FixedString(std::string_view view) noexcept
        : FixedString(view.data(), view.size()) {}
    constexpr FixedString(const char* first, std::size_t size) noexcept {
        // Clang prints the array as text only if the last element, too, has been assigned.
        for (std::size_t i = 0; i != N; ++i) text[i] = i < size ? first[i] : '\0';
    }
    [[nodiscard]] constexpr std::string_view view() const noexcept { return {text, N - 1}; }
};

/// Puts names into a compiler's diagnostic, where a `static_assert` can only hold a literal.
template <FixedString... Name>
struct Names {};

template <class... T>
struct List {
    static constexpr std::size_t size = sizeof...(T);
    template <class U>
    static constexpr bool contains = (std::is_same_v<T, U> || ...);

    template <class... U>
    constexpr List<T..., U...> operator+(List<U...> /*tail*/) const noexcept {
        return {};
    }
    /// Appends `U` unless it is there already.
    template <class U>
    constexpr auto operator|(List<U> /*next*/) const noexcept {
        return std::conditional_t<contains<U>, List, List<T..., U>>{};
    }
};

template <class... Lists>
struct Concatenation {
    using type = decltype((List<>{} + ... + Lists{}));
};
/// The usual case needs no list for each step.
template <class... T>
struct Concatenation<List<T>...> {
    using type = List<T...>;
};
template <class... Lists>
using Concat = typename Concatenation<Lists...>::type;

template <bool Condition, class... T>
using ListIf = std::conditional_t<Condition, List<T...>, List<>>;

template <class... T>
constexpr auto unique(List<T...> /*list*/) noexcept {
    return (List<>{} | ... | List<T>{});
}
template <class L>
using Unique = decltype(unique(L{}));

/// The position of the first true flag, or the number of flags if there is none.
template <bool... Flag>
inline constexpr std::size_t first_true = [] {
    constexpr bool flags[] = {Flag..., true};
    std::size_t index = 0;
    while (!flags[index]) ++index;
    return index;
}();

template <std::size_t I, class T>
struct Slot {
    T value;
};

template <class Indices, class... T>
struct IndexedPack;
template <std::size_t... I, class... T>
struct IndexedPack<std::index_sequence<I...>, T...> : Slot<I, T>... {
    static constexpr std::size_t size = sizeof...(T);

    template <class F>
    ONTIC_INLINE constexpr decltype(auto) apply(F&& function) const {
        return function(Slot<I, T>::value...);
    }
    template <class F>
    ONTIC_INLINE constexpr decltype(auto) apply(F&& function) {
        return function(Slot<I, T>::value...);
    }
};

/// A tuple that is an aggregate and a structural type, and cheap to compile.
template <class... T>
using Pack = IndexedPack<std::index_sequence_for<T...>, T...>;

template <std::size_t I, class T>
ONTIC_INLINE constexpr T& at(Slot<I, T>& slot) noexcept {
    return slot.value;
}
template <std::size_t I, class T>
ONTIC_INLINE constexpr const T& at(const Slot<I, T>& slot) noexcept {
    return slot.value;
}

template <class... T>
constexpr Pack<T...> make_pack(T... values) {
    return {{values}...};
}

constexpr Pack<> join_packs() noexcept { return {}; }
template <class First, class... Rest>
constexpr auto join_packs(const First& first, [[maybe_unused]] const Rest&... rest) {
    if constexpr ((0 + ... + Rest::size) == 0) {
        return first;
    } else {
        return first.apply([&](auto... head) {
            return join_packs(rest...).apply(
                [&](auto... tail) { return make_pack(head..., tail...); });
        });
    }
}

template <std::size_t I, class T>
std::type_identity<T> slot_type(const Slot<I, std::type_identity<T>>*);
template <std::size_t I, class... T>
auto type_at(List<T...>) -> decltype(slot_type<I>(std::declval<Pack<std::type_identity<T>...>*>()));
template <std::size_t I, class L>
using TypeAt = typename decltype(type_at<I>(L{}))::type;

template <class T>
struct OptionalTraits {
    using Value = T;
    static constexpr bool optional = false;
};
template <class T>
struct OptionalTraits<std::optional<T>> {
    using Value = std::remove_cv_t<T>;
    static constexpr bool optional = true;
};
template <class T>
inline constexpr bool is_optional = OptionalTraits<T>::optional;
template <class T>
using WithoutOptional = typename OptionalTraits<T>::Value;

/// `to = from`, also for C arrays.
template <class T, class U>
ONTIC_INLINE constexpr void assign(T& to, U&& from) {
    if constexpr (!std::is_array_v<T>) {
        to = std::forward<U>(from);
    } else if constexpr (std::is_lvalue_reference_v<U>) {
        for (std::size_t i = 0; i < std::extent_v<T>; ++i) detail::assign(to[i], from[i]);
    } else {
        for (std::size_t i = 0; i < std::extent_v<T>; ++i)
            detail::assign(to[i], std::move(from[i]));
    }
}

/// Whether `overwrite` can replace a `T`. One that has no assignment is destroyed and built again,
/// which is safe only if that can't throw.
template <class T>
concept Overwritable = MoveAssignable<T> || NothrowMovable<T>;

template <class T>
ONTIC_INLINE void overwrite(T& to, T& from) {
    static_assert(Overwritable<T>, "ontic: this value is replaced in place; give its type an "
                                   "assignment, or a move constructor that is noexcept");
    if constexpr (MoveAssignable<T>) {
        to = std::move(from);
    } else {
        to.~T();
        ::new (static_cast<void*>(__builtin_addressof(to))) T(std::move(from));
    }
}

} // namespace ontic::detail
