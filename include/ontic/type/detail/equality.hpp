#pragma once

#include <ontic/core/detail/coverage.hpp>
#include <ontic/core/detail/mix.hpp>
#include <ontic/type/detail/memberwise.hpp>
#include <ontic/type/detail/value.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

// When two values are the same one, for storing it once.
//
// A type's own `==` and `std::hash` come first, at any depth; otherwise it is its members that
// count, so padding never does. A floating-point number is the same as one with the same bits:
// a NaN equals itself, and neither zero loses its sign. Pointers count by their address.

namespace ontic::detail {

/// An `==` that compares what a class converts to is not its own.
template <class T>
concept HasEquals = std::is_scalar_v<T> || requires(const T& value) { value.operator==(value); } ||
                    requires(const T& value) { operator==(value, value); };
template <class T>
concept HasStdHash = requires(const T& value) { std::hash<T>{}(value); };

/// The standard library's `==` and hash would stop at a NaN, or at a struct that has neither.
template <class T>
concept LookInside = std::is_array_v<T> || (from_std<T> && !is_owning_pointer<T>);

template <class T>
concept Unordered = from_std<T> && requires { typename T::hasher; };
template <class T>
concept Sequence = LookInside<T> && Iterable<T> && !HasStdHash<T> && !Unordered<T> &&
                   !requires(const T& path) { path.generic_u8string(); };
/// It doesn't own its elements, so it counts as a pointer does.
template <class T>
concept Span = from_std<T> && requires(const T& view) { view.size_bytes(); };
template <class T>
concept Variant = from_std<T> && requires(const T& value) { value.valueless_by_exception(); };
template <class T>
concept Tuple = from_std<T> && requires { std::tuple_size<T>::value; };

template <class T>
inline constexpr std::size_t argument_count = 0;
template <template <class...> class Template, class... Argument>
inline constexpr std::size_t argument_count<Template<Argument...>> = sizeof...(Argument);

/// Unless `Strict`, what can't be compared is different, and no compile error.
template <bool Strict = true, class T>
bool same_value(const T& a, const T& b);

template <bool Strict, class T>
bool same_members(const T& a, const T& b) {
    bool same = true;
    for_each_member(
        a,
        [&](std::string_view, const auto& x, const auto& y) {
            same = same && detail::same_value<Strict>(x, y);
        },
        b);
    return same;
}

template <bool Strict, class T>
bool same_elements(const T& a, const T& b) {
    auto other = std::begin(b);
    for (const auto& element : a) {
        if (other == std::end(b) || !detail::same_value<Strict>(element, *other)) return false;
        ++other;
    }
    return other == std::end(b);
}

template <bool Strict, class T>
bool same_in_any_order(const T& a, const T& b) {
    const auto count_in = [](const T& container, const auto& wanted) {
        auto [next, end] = [&] {
            if constexpr (requires { typename T::mapped_type; }) {
                return container.equal_range(wanted.first);
            } else {
                return container.equal_range(wanted);
            }
        }();
        std::size_t count = 0;
        for (; next != end; ++next) count += detail::same_value<Strict>(*next, wanted) ? 1U : 0U;
        return count;
    };
    for (const auto& element : a) {
        if (count_in(a, element) != count_in(b, element)) return false;
    }
    return a.size() == b.size();
}

template <bool Strict, class T>
bool same_value(const T& a, const T& b) {
    if constexpr (std::is_floating_point_v<T> && (sizeof(T) == 4 || sizeof(T) == 8)) {
        using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
        return std::bit_cast<Bits>(a) == std::bit_cast<Bits>(b);
    } else if constexpr (std::is_floating_point_v<T>) { // wider ones may have padding
        return detail::same_value<Strict>(static_cast<double>(a), static_cast<double>(b)) &&
               !(a < b) && !(b < a);
    } else if constexpr (is_optional<T>) {
        return a && b ? detail::same_value<Strict>(*a, *b) : !a && !b;
    } else if constexpr (Variant<T>) {
        return a.index() == b.index() && [&]<std::size_t... I>(std::index_sequence<I...>) {
            return ((a.index() != I || detail::same_value<Strict>(get<I>(a), get<I>(b))) && ...);
        }(Indices<argument_count<T>>{});
    } else if constexpr (Span<T>) {
        return a.data() == b.data() && a.size() == b.size();
    } else if constexpr (from_std<T> && requires { a.expired(); }) {
        return !a.owner_before(b) && !b.owner_before(a);
    } else if constexpr (from_std<T> && requires { a.imag(); }) {
        return detail::same_value<Strict>(a.real(), b.real()) &&
               detail::same_value<Strict>(a.imag(), b.imag());
    } else if constexpr (Unordered<T>) {
        return detail::same_in_any_order<Strict>(a, b);
    } else if constexpr (Sequence<T>) {
        return detail::same_elements<Strict>(a, b);
    } else if constexpr (Tuple<T>) {
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            return (detail::same_value<Strict>(get<I>(a), get<I>(b)) && ...);
        }(Indices<std::tuple_size<T>::value>{});
    } else if constexpr (HasEquals<T> && Record<T> && !CompilerCounted<T>) {
        // A defaulted == fails on a NaN, even against the value itself.
        return a == b || (!(a == a) &&
                          detail::same_members<false>(a, b)); // NOLINT(misc-redundant-expression)
    } else if constexpr (HasEquals<T> && std::is_class_v<T> && std::is_trivially_copyable_v<T>) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the same bytes are enough, and not
        // needed
        return a == b || std::memcmp(std::addressof(a), std::addressof(b), sizeof(T)) == 0;
    } else if constexpr (HasEquals<T>) {
        return a == b;
    } else if constexpr (Record<T>) {
        if constexpr (Strict) check_members<T>();
        return detail::same_members<Strict>(a, b);
    } else {
        static_assert(!Strict,
                      "ontic: a share's values are compared, and reflection can't see inside this "
                      "type; give it an operator==, or the attribute ontic::member_count<N> or "
                      "ontic::members(...)");
        return false;
    }
}

/// Gives values that are the `same_value` one hash, unless it had to guess.
struct IdentityHash {
    /// How many of the newest values a new one is compared with, to notice a wrong guess.
    static constexpr std::size_t neighbours = 32;
    /// While there are no more values than this, a doubted one is compared with all.
    static constexpr std::size_t checked_values = 1024;

    /// Whether looking among `count` values by this hash may miss an equal one. `misled` says that
    /// two of them have been seen to be equal while their hashes weren't.
    [[nodiscard]] bool may_miss(std::size_t count, bool misled) const noexcept {
        return doubted || (guessed && (misled || count <= neighbours));
    }
    /// With how many of them, newest first, to compare a value that its hash didn't find. To
    /// compare with all every time would be quadratic, also for an `==` that ignores nothing.
    [[nodiscard]] std::size_t checks(std::size_t count, bool misled) const noexcept {
        if (!may_miss(count, misled)) return 0;
        return misled || count <= checked_values ? count : neighbours;
    }

    std::uint64_t state = 0;
    /// A type had its own `==` and no `std::hash`, so its members were hashed, all of which that
    /// `==` may not look at.
    bool guessed = false;
    /// Nor could the compiler see that it looks at them all.
    bool doubted = false;

    /// Unless `Strict`, what can't be hashed is passed over: the `==` around it may ignore it.
    template <bool Strict = true, class T>
    void add([[maybe_unused]] const T& value) {
        if constexpr (std::is_floating_point_v<T>) {
            const auto wide = static_cast<double>(value);
            state = combine(state, std::bit_cast<std::uint64_t>(wide)
                                       << 1U); // an == may ignore the sign of 0
            state = combine(state, wide < 0 ? 1 : 0);
        } else if constexpr (is_optional<T>) {
            state = combine(state, value ? 1 : 0);
            if (value) add<Strict>(*value);
        } else if constexpr (Variant<T>) {
            state = combine(state, value.index());
            if (!value.valueless_by_exception())
                visit([&](const auto& held) { this->add<Strict>(held); }, value);
        } else if constexpr (Span<T>) {
            add(value.data());
        } else if constexpr (from_std<T> && requires { value.imag(); }) {
            add(std::pair{value.real(), value.imag()});
        } else if constexpr (from_std<T> && requires { value.time_since_epoch(); }) {
            add(value.time_since_epoch());
        } else if constexpr (Sequence<T>) {
            add_elements<Strict>(value);
        } else if constexpr (Tuple<T>) {
            [&]<std::size_t... I>(std::index_sequence<I...>) {
                (this->add<Strict>(get<I>(value)), ...);
            }(Indices<std::tuple_size<T>::value>{});
        } else if constexpr (HasStdHash<T>) {
            state = combine(state, std::hash<T>{}(value));
        } else if constexpr (Record<T> && (Strict || !CompilerCounted<T>)) {
            if constexpr (HasEquals<T>) guess(Memberwise<T>);
            for_each_member(value, [&](std::string_view, const auto& member) {
                this->add<(Strict && !HasEquals<T>)>(member);
            });
        } else if constexpr (Unordered<T>) {
            add_in_any_order<Strict>(value);
        } else {
            add_sealed<Strict>(value);
        }
    }

private:
    void guess(bool memberwise) noexcept {
        guessed = true;
        doubted = doubted || !memberwise;
    }

    template <bool Strict, class T>
    void add_elements(const T& range) {
        for (const auto& element : range) add<Strict>(element);
        state = combine(state, 0);
    }

    template <bool Strict, class T>
    void add_in_any_order(const T& range) {
        const std::uint64_t before = state;
        std::uint64_t sum = 0;
        for (const auto& element : range) {
            state = 0;
            add<Strict>(element);
            sum += state;
        }
        state = combine(before, sum);
    }

    /// For a type without `std::hash` whose members can't be listed.
    template <bool Strict, class T>
    void add_sealed([[maybe_unused]] const T& value) {
        if constexpr (from_std<T> && requires { T::zero().count(); }) {
            add(value.count());
        } else if constexpr (from_std<T> && requires { value.generic_u8string(); }) {
            state = combine(state, hash_value(value));
        } else if constexpr (from_std<T> && requires { value.expired(); }) {
            guess(false); // it counts by its owner, which has no hash
            add(value.lock().get());
        } else if constexpr (Adaptor<T>) {
            guess(false); // its elements are compared by their own ==
            add<Strict>(AdaptorAccess<T>::inside(value));
        } else if constexpr (type_has<SavedAsTag, T>) {
            guess(false);
            add<false>(attribute<SavedAsTag>(type_attributes<T>).to(value));
        } else if constexpr (Iterable<T>) {
            guess(false);
            add_in_any_order<false>(value);
        } else {
            // Without an ==, `same_value` has the better message.
            static_assert(!Strict || !HasEquals<T> || std::is_member_pointer_v<T>,
                          "ontic: a share's values are looked up by their hash, and reflection "
                          "can't see inside this type; specialise std::hash for it, or give it "
                          "the attribute ontic::member_count<N> or ontic::members(...)");
        }
    }
};

} // namespace ontic::detail
