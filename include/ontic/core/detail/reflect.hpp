#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/config.hpp>
#include <ontic/core/detail/member_count.hpp>
#include <ontic/core/detail/meta.hpp>

#include <cstddef>
#include <string_view>
#include <type_traits>

// The fields of a Reflectable class: their number, types, names and values. They are those that
// `members(...)` lists, or else those of a structured binding, and callers needn't know which.

namespace ontic::detail {

/// Lends a `T` an address at compile time without constructing one. Unlike an `extern` declaration,
/// this also works for local and file-local types.
template <class T>
union Unbuilt {
    char none;
    T value;
    constexpr Unbuilt() noexcept : none() {}
    constexpr ~Unbuilt() {} // NOLINT(modernize-use-equals-default): that would be deleted
};
template <class T>
inline constexpr Unbuilt<T> unbuilt{};

struct Address {
    const volatile void* pointer;
};

template <auto Field>
constexpr auto address_signature() noexcept {
    return std::string_view{ONTIC_SIGNATURE, sizeof(ONTIC_SIGNATURE) - 1};
}

constexpr bool in_identifier(char c) noexcept {
    return (c >= 'a' && c <= 'z') || c == '_' || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

/// Compilers print a field's address as an expression whose last identifier is the field's name.
constexpr std::string_view last_identifier(std::string_view signature) noexcept {
    const char* end = signature.data() + signature.size();
    while (*--end != '}') {
    }
    while (!in_identifier(end[-1])) --end;
    const char* begin = end;
    while (in_identifier(begin[-1])) --begin;
    return {begin, static_cast<std::size_t>(end - begin)};
}

template <class T>
constexpr auto list_members() noexcept;

/// What `T`'s `members(...)` lists, with each base replaced by its members.
template <class T>
inline constexpr auto listed_members = list_members<T>();

template <class... Declared>
constexpr bool has_reference(List<Declared...> /*types*/) noexcept {
    return (std::is_reference_v<Declared> || ...);
}

/// GCC gives no constant address, and so no name, to a member of a virtual base.
template <class T, std::size_t N>
concept HasAddresses = std::is_aggregate_v<T> || std::is_abstract_v<T> || N == 0 || requires {
    address_signature<Address{
        __builtin_addressof(at<0>(Arity<N>::tie(unbuilt<T>.value).references))}>();
};

template <class T>
constexpr FieldCount reflect() noexcept {
    if constexpr (type_has<MembersTag, T>) {
        return {listed_members<T>.size};
    } else if constexpr (constexpr FieldCount counted = count_members<T>();
                         counted.obstacle != Obstacle::none) {
        return counted;
    } else {
        using Tied = decltype(Arity<counted.fields>::tie(std::declval<T&>()));
        if constexpr (std::is_void_v<Tied>) {
            return {0, Obstacle::bit_field};
        } else if constexpr (has_reference(typename Tied::Declared{})) {
            return {0, Obstacle::reference};
        } else if constexpr (!HasAddresses<T, counted.fields>) {
            return {0, Obstacle::virtual_base};
        } else {
            return counted;
        }
    }
}

template <class T>
inline constexpr FieldCount reflection = reflect<T>();

/// The names of an abstract class's members can be read only through a class derived from it.
template <class T>
concept Reflectable =
    reflection<T>.obstacle == Obstacle::none && (!std::is_abstract_v<T> || type_has<MembersTag, T>);

/// Only the compiler's own count shows its members, so another compiler may not see them. They
/// count where the class would otherwise be refused, and nothing that works without them may use
/// them.
template <class T>
concept CompilerCounted = std::is_class_v<T> && !std::is_empty_v<T> && !type_has<MembersTag, T> &&
                          !type_has<MemberCountTag, T> && !PlainStruct<T> && Reflectable<T>;

/// A class that stands for its members, which something keeps from being reflected.
template <class T>
concept Obstructed = !from_std<T> && reflection<T>.obstacle != Obstacle::none &&
                     reflection<T>.obstacle != Obstacle::not_a_record;

/// Tells the programmer why an Obstructed class is so.
template <class T>
constexpr void report_obstacle() noexcept {
    using enum Obstacle;
    constexpr Obstacle obstacle = reflection<T>.obstacle;
    static_assert(obstacle != needs_count,
                  "ontic: this compiler can't count the members of a class with constructors, "
                  "virtual functions or private members; give it the attribute "
                  "ontic::member_count<N> if they are all public, or else ontic::members(...)");
    static_assert(
        obstacle != hidden_members,
        "ontic: this class has members that aren't public, an anonymous union, or members "
        "both of its own and in a base; list them with the attribute ontic::members(...), "
        "a base as ontic::base<Base>, or give it saved_as(...)");
    static_assert(obstacle != base_and_own,
                  "ontic: this class has members both of its own and in a base, or in two bases; "
                  "list them with the attribute ontic::members(...), a base as ontic::base<Base>");
    static_assert(obstacle != virtual_base,
                  "ontic: this class has its members in a virtual base; give it the attribute "
                  "saved_as(...)");
    static_assert(obstacle != tuple_like,
                  "ontic: this class specialises std::tuple_size, which hides its members' names; "
                  "list them with the attribute ontic::members(...)");
    static_assert(
        obstacle != bit_field,
        "ontic: this class has a bit-field or a packed member, which has no address; give "
        "the member a whole type, or the class the attribute saved_as(...)");
    static_assert(obstacle != reference,
                  "ontic: this class has a reference member; hold an ontic::Entity or a value, or "
                  "list the others with the attributes ontic::members(...) and rest_transient");
    static_assert(obstacle != anonymous_union,
                  "ontic: this class has an anonymous union; list the members that count with the "
                  "attribute ontic::members(...), or use a std::variant");
    static_assert(obstacle != too_many_fields,
                  "ontic: this class has more than 64 members; move some into a struct, or list "
                  "them with the attribute ontic::members(...)");
    static_assert(obstacle != uncountable,
                  "ontic: this struct's members can't be counted; remove any reference member, or "
                  "give it the attribute ontic::member_count<N>");
}

template <class T>
inline constexpr std::size_t field_count = reflection<T>.fields;

template <std::size_t I>
struct FieldAt {
    template <class T>
    ONTIC_INLINE constexpr auto& operator()(T& value) const noexcept {
        using Class = std::remove_const_t<T>;
        if constexpr (type_has<MembersTag, Class>) {
            constexpr auto listed = at<I>(listed_members<Class>);
            return listed.in(value);
        } else {
            // Calling `at` would add a function for each field to an unoptimised build.
            const auto tied = Arity<field_count<Class>>::tie(value);
            using Field = Slot<I, decltype(at<I>(tied.references))>;
            return static_cast<const Field&>(tied.references).value;
        }
    }
};
template <std::size_t I>
inline constexpr FieldAt<I> field_at{};

template <class T, class Indices, class... M>
auto listed_types(const IndexedPack<Indices, M...>&)
    -> List<std::remove_reference_t<decltype(std::declval<M>().in(std::declval<T&>()))>...>;

template <class T>
constexpr auto field_types() noexcept {
    if constexpr (type_has<MembersTag, T>) {
        return decltype(detail::listed_types<T>(listed_members<T>)){};
    } else {
        return typename decltype(Arity<field_count<T>>::tie(std::declval<T&>()))::Declared{};
    }
}

template <class T>
using FieldTypes = decltype(field_types<T>());

template <class T, std::size_t I>
using FieldType = TypeAt<I, FieldTypes<T>>;

/// `Whole` is `T`, or a class derived from it.
template <class T, std::size_t I, class Whole = T>
constexpr auto find_field_name() noexcept {
    if constexpr (type_has<MembersTag, T>) {
        constexpr std::string_view name = at<I>(listed_members<T>).name;
        return FixedString<name.size() + 1>{name};
    } else {
        constexpr const T& sample = unbuilt<Whole>.value;
        constexpr Address address{
            __builtin_addressof(at<I>(Arity<field_count<T>>::tie(sample).references))};
        constexpr std::string_view name = last_identifier(address_signature<address>());
        return FixedString<name.size() + 1>{name};
    }
}

template <class T, std::size_t I>
inline constexpr auto field_name = find_field_name<T, I>();

/// Reaches field `I` of a base, as the `pointer` of a listed member.
template <class Base, std::size_t I>
struct InBase {
    template <class T>
    ONTIC_INLINE constexpr auto& operator()(T& owner) const noexcept {
        return field_at<I>(BaseMembers<Base>{}.in(owner));
    }
};

template <class T, class Listed>
constexpr auto expand_entry(const Listed& member) noexcept {
    return make_pack(member);
}
template <class T, class Base>
constexpr auto expand_entry(const BaseMembers<Base>& /*entry*/) noexcept {
    if constexpr (std::is_same_v<T, Base> || !std::is_convertible_v<char Base::*, char T::*>) {
        static_assert(never<Base>, "ontic: base<...> takes a public base of this class that isn't "
                                   "virtual; list other members one by one");
        return Pack<>{};
    } else if constexpr (from_std<Base> || type_has<SavedAsTag, Base> ||
                         reflection<Base>.obstacle == Obstacle::not_a_record) {
        static_assert(never<Base>, "ontic: this base is a standard type or a container, or has "
                                   "saved_as(...), so it can't lend its members; make it a member");
        return Pack<>{};
    } else if constexpr (Obstructed<Base>) {
        report_obstacle<Base>();
        return Pack<>{};
    } else {
        return []<std::size_t... I>(std::index_sequence<I...>) {
            return make_pack(Member<find_field_name<Base, I, T>(), InBase<Base, I>>{}...);
        }(Indices<field_count<Base>>{});
    }
}

template <class T>
constexpr auto list_members() noexcept {
    return attribute<MembersTag>(type_attributes<T>).list.apply([](const auto&... entry) {
        return join_packs(detail::expand_entry<T>(entry)...);
    });
}

} // namespace ontic::detail
