#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/aggregate.hpp>
#include <ontic/core/detail/config.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

// How many names a structured binding of a class takes.
//
// A plain struct is counted by its initialisers, on every compiler. Any other class gives the
// number with `member_count`, or else the compiler is asked: Clang and GCC 16 can tell for any
// class, and an earlier GCC for an aggregate with bases. The members always come from the binding
// itself, so a class means the same to every compiler that accepts it.

namespace ontic::detail {

template <class T, std::size_t Bytes>
struct Extended : T {
    char more[Bytes];
};
template <class T, std::size_t Bytes>
    requires std::is_final_v<T>
struct Extended<T, Bytes> {
    ONTIC_NO_UNIQUE_ADDRESS T value;
    char more[Bytes];
};

/// The padding at the end of a class that a derived class would use.
template <class T, std::size_t Bytes = 0>
constexpr std::size_t spare_tail() noexcept {
    if constexpr (!std::is_class_v<T> || Bytes + 1 >= alignof(T)) {
        return Bytes;
    } else if constexpr (sizeof(Extended<T, Bytes + 1>) != sizeof(T)) {
        return Bytes;
    } else {
        return spare_tail<T, Bytes + 1>();
    }
}

/// Whether `Derived` has data beyond its `Base`.
template <class Derived, class Base>
constexpr bool adds_data() noexcept {
    if constexpr (std::is_same_v<Derived, Base> || !std::is_base_of_v<Base, Derived>) {
        return false;
    } else if constexpr (std::is_empty_v<Base>) {
        return !std::is_empty_v<Derived>;
    } else {
        return sizeof(Derived) != sizeof(Base) || spare_tail<Derived>() != spare_tail<Base>();
    }
}

template <class T>
constexpr FieldCount count_members() noexcept;

#if defined(ONTIC_HAS_BINDING_SIZE)

template <class T>
constexpr FieldCount ask_compiler() noexcept {
    if constexpr (requires { requires __builtin_structured_binding_size(T) >= 0; }) {
        constexpr std::size_t size = __builtin_structured_binding_size(T);
        return {size, size > max_fields ? Obstacle::too_many_fields : Obstacle::none};
    } else {
        return {0, Obstacle::hidden_members};
    }
}

#elif ONTIC_COUNTS_MEMBERS

template <class T, std::size_t N = 1>
constexpr FieldCount ask_compiler() noexcept {
    if constexpr (N > max_fields) {
        return {0, Obstacle::hidden_members};
    } else if constexpr (requires(T* value) { Arity<N>::binder()(value); }) {
        return {N};
    } else {
        return ask_compiler<T, N + 1>();
    }
}

#elif defined(__GNUC__) && !defined(__clang__)

template <class T, class... Base>
constexpr FieldCount count_beside(List<Base...> /*bases*/) noexcept {
    using Filled = Concat<ListIf<!std::is_empty_v<Base>, Base>...>;
    if constexpr (!std::is_aggregate_v<T>) {
        // A table pointer takes room too, so only without one does size show an added member.
        const bool both = !std::is_polymorphic_v<T> && Filled::size != 0 &&
                          ((std::is_empty_v<Base> || adds_data<T, Base>()) && ...);
        return {0, both ? Obstacle::base_and_own : Obstacle::needs_count};
    } else if constexpr (constexpr FieldCount all = count_elements<T>();
                         all.obstacle != Obstacle::none) {
        return all;
    } else if constexpr (Filled::size == 0) {
        return {all.fields - sizeof...(Base)};
    } else if constexpr (Filled::size == 1 && all.fields == sizeof...(Base)) {
        using Only = TypeAt<0, Filled>;
        if constexpr (type_has<MembersTag, Only>) {
            return {0, Obstacle::needs_count}; // it may be listed because no binding takes it
        } else {
            return count_members<Only>();
        }
    } else {
        return {0, Obstacle::base_and_own};
    }
}

template <class T>
constexpr FieldCount ask_compiler() noexcept {
    return count_beside<T>(List<__direct_bases(T)...>{});
}

#else

template <class T>
constexpr FieldCount ask_compiler() noexcept {
    return {0, Obstacle::needs_count};
}

#endif

/// Whether the class stands for something other than its members, so that nobody counts them
/// unasked.
template <class T>
concept OwnForm = from_std<T> || type_has<SavedAsTag, T> || requires(const T& range) {
    range.begin() != range.end();
} || requires(const T& variant) { variant.valueless_by_exception(); };

/// Where the compiler can't count, the structured binding itself refuses a wrong number.
template <class T>
constexpr FieldCount given_count() noexcept {
    constexpr std::size_t given = attribute<MemberCountTag>(type_attributes<T>).value;
    constexpr FieldCount found = [] {
        if constexpr (std::is_empty_v<T>) {
            return FieldCount{};
        } else if constexpr (PlainStruct<T>) {
            return count_elements<T>();
        } else {
            return ask_compiler<T>();
        }
    }();
    if constexpr (given > max_fields) {
        return {0, Obstacle::too_many_fields};
    } else if constexpr (found.obstacle == Obstacle::hidden_members ||
                         found.obstacle == Obstacle::base_and_own) {
        static_assert(never<T>, "ontic: member_count<N>, which this class may have inherited, "
                                "needs public members that are all its own or all one base's; give "
                                "it members(ontic::base<Base>, member<\"x\">(...), ...)");
        return {};
    } else if constexpr (found.obstacle == Obstacle::none) {
        static_assert(given == found.fields, "ontic: member_count<N> isn't the number of this "
                                             "class's data members; correct it");
        return found;
    } else if constexpr (found.obstacle == Obstacle::needs_count ||
                         found.obstacle == Obstacle::uncountable) {
        static_assert(given != 0, "ontic: member_count<0> is for an empty class; correct it");
        return {given};
    } else {
        return found;
    }
}

template <class T>
constexpr FieldCount count_members() noexcept {
    if constexpr (!std::is_class_v<T>) {
        return {0, Obstacle::not_a_record};
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
        return {0, Obstacle::tuple_like}; // a structured binding would not name its members
    } else if constexpr (type_has<MemberCountTag, T>) {
        return given_count<T>();
    } else if constexpr (PlainStruct<T>) {
        return count_elements<T>();
    } else if constexpr (OwnForm<T>) {
        return {0, Obstacle::not_a_record};
    } else if constexpr (std::is_empty_v<T>) {
        return {};
    } else {
        return ask_compiler<T>();
    }
}

} // namespace ontic::detail
