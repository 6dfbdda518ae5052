#pragma once

#include <ontic/core/detail/mix.hpp>
#include <ontic/type/detail/describe.hpp>
#include <ontic/type/detail/memberwise.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

// When two values are the same one, for storing it once.
//
// A type's own `==` and `std::hash` come first, at any depth; otherwise it is its members that
// count, so padding never does. A floating-point number is the same as one with the same bits:
// a NaN equals itself, and neither zero loses its sign. Pointers count by their address.
//
// src/type/compare.cpp walks the values. A Type doesn't have its `==`, because many a type claims
// one that doesn't compile. So whoever compares lists those here, beside the Type.

namespace ontic::detail {

/// How far a hash may tell apart values that are the same.
enum class Guess : std::uint8_t {
    none,
    likely, ///< It is of the members, and the type's `==` has been seen to look at them all.
    doubted
};

/// The functions of one type. Where one is null, its parts count.
struct OwnComparison {
    const TypeInfo* type = nullptr;
    bool (*equal)(const void* a, const void* b) = nullptr;
    std::uint64_t (*hash)(const void* value) = nullptr;
    Guess guess = Guess::none;
    TypeRef whole = nullptr; ///< Its full Type, if a read-only one wouldn't show its members.
};

struct TypeComparison {
    TypeRef type;
    std::span<const OwnComparison> own;
};

/// For a type that can't be compared.
bool never_equal(const void* a, const void* b) noexcept;

[[nodiscard]] bool same_value(const TypeComparison& comparison, const void* a, const void* b);

/// An `==` that compares what a class converts to is not its own.
template <class T>
concept DeclaresEquals = requires(const T& value) { value.operator==(value); } ||
                         requires(const T& value) { operator==(value, value); };
template <class T>
concept HasEquals = std::is_scalar_v<T> || DeclaresEquals<T>;
template <class T>
concept HasStdHash = requires(const T& value) { std::hash<T>{}(value); };

/// It doesn't own its elements, so it counts as a pointer does.
template <class T>
concept Span = from_std<T> && requires(const T& view) { view.size_bytes(); };
template <class T>
concept WeakPointer = from_std<T> && requires(const T& pointer) { pointer.expired(); };
template <class T>
concept FilePath = from_std<T> && requires(const T& path) { path.generic_u8string(); };

/// The standard library's `==` and hash would stop at a NaN, or at a struct that has neither.
template <class T>
concept ComparedByParts =
    std::is_array_v<T> || std::is_same_v<T, Entity> ||
    ((std::is_arithmetic_v<T> || (std::is_enum_v<T> && !DeclaresEquals<T>)) && !WideNumber<T>) ||
    (std::is_class_v<T> && from_std<T> && !is_owning_pointer<T> && !Span<T> && !FilePath<T> &&
     !type_has<SavedAsTag, T> && type_sort<T> != TypeSort::opaque);

/// The members of a class that only some compilers see count where nothing else would do.
template <class T, bool Hashed>
concept NeedsCounting = CompilerCounted<T> && !(Hashed ? HasStdHash<T> : HasEquals<T>);

template <bool Hashed>
struct HasOwnComparison {
    template <class T>
    static constexpr bool picks = [] {
        if constexpr (ComparedByParts<T>) {
            return false;
        } else {
            return HasEquals<T> || HasStdHash<T> || !Record<T> || CompilerCounted<T>;
        }
    }();

    template <class T>
    static constexpr auto inside() noexcept {
        if constexpr (ComparedByParts<T>) {
            return std::conditional_t<std::is_scalar_v<T>, List<>, decltype(saved_types<T>())>{};
        } else if constexpr (std::is_class_v<T> && Record<T>) {
            if constexpr (CompilerCounted<T> && !NeedsCounting<T, Hashed> && !is_plain<T>) {
                return List<>{};
            } else {
                return decltype(member_types(member_paths<T>())){};
            }
        } else if constexpr (HasEquals<T> && !HasStdHash<T> && !is_owning_pointer<T>) {
            return saved_types<T>(); // They are hashed in its place.
        } else {
            return List<>{};
        }
    }
};

template <class T>
bool own_equal(const void* first, const void* second) {
    const T& a = as<T>(first);
    const T& b = as<T>(second);
    if constexpr (std::is_floating_point_v<T>) { // a wide one, which may have padding
        const double rounded[] = {static_cast<double>(a), static_cast<double>(b)};
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it is the bits that count
        return std::memcmp(&rounded[0], &rounded[1], sizeof(double)) == 0 && !(a < b) && !(b < a);
    } else if constexpr (Span<T>) {
        return a.data() == b.data() && a.size() == b.size();
    } else if constexpr (WeakPointer<T>) {
        return !a.owner_before(b) && !b.owner_before(a);
    } else {
        return a == b;
    }
}

template <class T>
std::uint64_t own_hash(const void* given) {
    const T& value = as<T>(given);
    if constexpr (Span<T>) {
        return reinterpret_cast<std::uintptr_t>(value.data());
    } else if constexpr (WeakPointer<T>) {
        return reinterpret_cast<std::uintptr_t>(value.lock().get());
    } else if constexpr (FilePath<T>) {
        return hash_value(value);
    } else {
        return std::hash<T>{}(value);
    }
}

template <class T>
concept HasOwnHash = Span<T> || WeakPointer<T> || FilePath<T> || (HasStdHash<T> && !WideNumber<T>);

template <class T, bool Hashed>
constexpr OwnComparison own_comparison() noexcept {
    OwnComparison own = {&type_info_of<T>};
    if constexpr (HasEquals<T> || Span<T> || WeakPointer<T>) {
        own.equal = &own_equal<T>;
    } else if constexpr (!Record<T>) {
        own.equal = &never_equal;
    }
    if constexpr (HasOwnHash<T>) {
        own.hash = &own_hash<T>;
        if (WeakPointer<T>) own.guess = Guess::doubted; // it counts by its owner, which has no hash
    } else if constexpr (HasEquals<T> && !WideNumber<T> && type_sort<T> != TypeSort::opaque) {
        own.guess = Memberwise<T> ? Guess::likely : Guess::doubted;
    }
    if constexpr (NeedsCounting<T, Hashed>) own.whole = &static_type<T>;
    return own;
}

template <class T, bool Hashed>
inline constexpr auto own_comparisons = []<class... Own>(List<Own...>) {
    return std::array<OwnComparison, sizeof...(Own)>{own_comparison<Own, Hashed>()...};
}(select_types<HasOwnComparison<Hashed>, T>());

template <class T, bool Hashed>
inline constexpr TypeComparison comparison_of = {cautious_type<T>(), own_comparisons<T, Hashed>};

/// It is named and never called, as those in checks.hpp are.
template <class T, bool Hashed>
void check_compared() {
    if constexpr (ComparedByParts<T> || (Record<T> && !HasEquals<T>)) {
        if constexpr (!Hashed && !ComparedByParts<T>) check_members<T>();
        if constexpr (!Hashed || ComparedByParts<T> || !HasStdHash<T>) {
            []<class... Inner>(List<Inner...>) {
                (static_cast<void>(&check_compared<Inner, Hashed>), ...);
            }(HasOwnComparison<Hashed>::template inside<T>());
        }
    } else if constexpr (Hashed) {
        static_assert(!HasEquals<T> || HasOwnHash<T> || std::is_member_pointer_v<T> ||
                          type_sort<T> != TypeSort::opaque,
                      "ontic: a share's values are looked up by their hash, and reflection can't "
                      "see inside this type; specialise std::hash for it, or give it the attribute "
                      "ontic::member_count<N> or ontic::members(...)");
    } else {
        static_assert(HasEquals<T> || Span<T> || WeakPointer<T>,
                      "ontic: a share's values are compared, and reflection can't see inside this "
                      "type; give it an operator==, or the attribute ontic::member_count<N> or "
                      "ontic::members(...)");
    }
}

struct IsAllNumbers {
    template <class T>
    static constexpr Verdict of() noexcept {
        if constexpr (!is_plain<T> || HasOwnComparison<false>::picks<T> ||
                      type_has<MembersTag, T>) {
            return Verdict::no;
        } else if constexpr (std::is_scalar_v<T> || std::is_same_v<T, Entity>) {
            return Verdict::yes;
        } else if constexpr (type_sort<T> == TypeSort::record) {
            const std::size_t filled = []<class... Path>(List<Path...>) {
                return (std::size_t{0} + ... + sizeof(typename Path::Type));
            }(OwnMembers<T>{});
            return filled == sizeof(T) ? Verdict::look_inside : Verdict::no;
        } else {
            return type_sort<T> == TypeSort::array ? Verdict::look_inside : Verdict::no;
        }
    }
};

/// It is numbers and nothing between them, so its bytes are all that counts and it needs no Type.
template <class T>
inline constexpr bool compared_by_bytes = holds_throughout<IsAllNumbers, T>();

/// Unless `Strict`, what can't be compared is different, and no compile error.
template <bool Strict = true, class T>
bool same_value(const T& a, const T& b) {
    if constexpr (compared_by_bytes<T>) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it is the bits that count
        return std::memcmp(std::addressof(a), std::addressof(b), sizeof(T)) == 0;
    } else {
        if constexpr (Strict) static_cast<void>(&check_compared<T, false>);
        if constexpr (!ComparedByParts<T> && DeclaresEquals<T> && Record<T>) {
            // A defaulted == fails on a NaN, even against the value itself.
            if (a == b) return true;
            if (a == a) return false; // NOLINT(misc-redundant-expression)
        }
        return same_value(comparison_of<T, false>, std::addressof(a), std::addressof(b));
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
        return guess == Guess::doubted ||
               (guess == Guess::likely && (misled || count <= neighbours));
    }
    /// With how many of them, newest first, to compare a value that its hash didn't find. To
    /// compare with all every time would be quadratic, also for an `==` that ignores nothing.
    [[nodiscard]] std::size_t checks(std::size_t count, bool misled) const noexcept {
        if (!may_miss(count, misled)) return 0;
        return misled || count <= checked_values ? count : neighbours;
    }

    void add(const TypeComparison& comparison, const void* value);

    template <class T>
    void add(const T& value) {
        if constexpr (compared_by_bytes<T>) {
            // Sound: char may stand for any bytes.
            const auto* bytes = reinterpret_cast<const char*>(std::addressof(value));
            for (std::size_t at = 0; at < sizeof(T); at += 8) {
                std::uint64_t word = 0;
                std::memcpy(&word, bytes + at, sizeof(T) - at < 8 ? sizeof(T) - at : 8);
                state = combine(state, word);
            }
        } else if constexpr (!ComparedByParts<T> && !WideNumber<T> && HasStdHash<T>) {
            state = combine(state, std::hash<T>{}(value));
        } else {
            static_cast<void>(&check_compared<T, true>);
            add(comparison_of<T, true>, std::addressof(value));
        }
    }

    std::uint64_t state = 0;
    Guess guess = Guess::none; ///< The worst that it has made.
};

} // namespace ontic::detail
