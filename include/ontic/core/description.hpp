#pragma once

#include <ontic/core/detail/annotations.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/core/detail/type_name.hpp>

#include <cstddef>
#include <string_view>
#include <type_traits>

// How a type describes itself: its list of attributes, its name, and its members where reflection
// can't see them. Attributes are inert values of structural types; each names its purpose as `Tag`.

namespace ontic {

namespace detail {

template <class T>
concept Attribute = requires { typename T::Tag; };

// Each attribute names its purpose with this, after its data. Where annotations would be ignored,
// it also makes the attribute's type one that no annotation can have, and the compiler's error
// quotes the line with the fix.
#if ONTIC_PARSES_ANNOTATIONS && !ONTIC_ANNOTATIONS
struct UseReflection {};
class NoAnnotation : UseReflection {}; // ontic: annotations need -std=c++26 -freflection
#define ONTIC_ATTRIBUTE(Purpose)                                                                   \
    ONTIC_NO_UNIQUE_ADDRESS ::ontic::detail::NoAnnotation no_annotation = {};                      \
    using Tag = Purpose
#else
#define ONTIC_ATTRIBUTE(Purpose) using Tag = Purpose
#endif

template <class T>
inline constexpr bool is_attribute_list = false;
template <class Indices, class... A>
inline constexpr bool is_attribute_list<IndexedPack<Indices, A...>> = (Attribute<A> && ...);

template <class Tag, class Indices, class... A>
constexpr std::size_t attribute_position(const IndexedPack<Indices, A...>* /*list*/) noexcept {
    return first_true<std::is_same_v<typename A::Tag, Tag>...>;
}

template <class Tag, class Attributes>
inline constexpr bool has_attribute =
    attribute_position<Tag>(static_cast<const Attributes*>(nullptr)) < Attributes::size;

/// The first attribute with this tag. Precondition: there is one.
template <class Tag, class Attributes>
constexpr const auto& attribute(const Attributes& list) noexcept {
    return at<attribute_position<Tag>(static_cast<const Attributes*>(nullptr))>(list);
}

/// The `value` of the first attribute with this tag, or else `fallback`.
template <class Tag, class Attributes, class T>
constexpr T attribute_or(const Attributes& list, T fallback) noexcept {
    if constexpr (has_attribute<Tag, Attributes>) {
        return attribute<Tag>(list).value;
    } else {
        return fallback;
    }
}

template <class Purpose, FixedString Text>
struct TextAttribute {
    ONTIC_ATTRIBUTE(Purpose);
    static constexpr std::string_view value = Text.view();
};

template <class Purpose>
struct Flag {
    ONTIC_ATTRIBUTE(Purpose);
};

struct NameTag;
struct MembersTag;
struct MemberCountTag;
struct RestTransientTag;
struct SavedAsTag;

template <class To, class From>
struct SavedAs {
    To to;
    From from;
    ONTIC_ATTRIBUTE(SavedAsTag);
};

template <FixedString Name, class Pointer>
struct Member {
    static constexpr std::string_view name = Name.view();
    Pointer pointer;

    template <class T>
    constexpr auto& in(T& owner) const noexcept {
        if constexpr (std::is_member_object_pointer_v<Pointer>) {
            return owner.*pointer;
        } else {
            return pointer(owner);
        }
    }
};

/// An entry of `members(...)` that stands for all those of a base class.
template <class Base>
struct BaseMembers {
    template <class T>
    constexpr std::conditional_t<std::is_const_v<T>, const Base, Base>&
    in(T& owner) const noexcept {
        return owner;
    }
};

template <std::size_t N>
struct MemberCount {
    static constexpr std::size_t value = N;
    ONTIC_ATTRIBUTE(MemberCountTag);
};

template <class... M>
struct Members {
    Pack<M...> list;
    ONTIC_ATTRIBUTE(MembersTag);
};

template <class T>
constexpr auto own_attributes() {
    if constexpr (requires { T::ontic_attributes(); }) {
        return T::ontic_attributes();
    } else if constexpr (requires { T::ontic_attributes; }) {
        return T::ontic_attributes;
    } else {
        return Pack<>{};
    }
}

} // namespace detail

/// Gathers a type's attributes, for its `ontic_attributes` or for `attributes_of`.
template <class... A>
constexpr auto attributes(A... list) {
    if constexpr ((detail::Attribute<A> && ...)) {
        return detail::make_pack(list...);
    } else {
        static_assert(detail::never<A...>,
                      "ontic: attributes(...) takes only attributes, such as field<\"x\">(keep)");
        return detail::Pack<>{};
    }
}

/// A type's attributes: its static member `ontic_attributes`, a variable or a function. Specialise
/// this, before the type's first use, for a type that you can't edit.
template <class T>
inline constexpr auto attributes_of = detail::own_attributes<T>();

/// The stable name of a type or field, which outlives a rename in the source.
template <detail::FixedString Text>
inline constexpr detail::TextAttribute<detail::NameTag, Text> name{};

/// The number of a class's data members, where the compiler can't count them. They must be public,
/// and all declared by the class itself or all by one base. A wrong number doesn't compile.
template <std::size_t N>
inline constexpr detail::MemberCount<N> member_count{};

/// In `members(...)`: all the members of a public base class, with their own attributes.
template <class Base>
inline constexpr detail::BaseMembers<Base> base{};

/// `pointer` is a pointer to a data member, or a function such as
/// `[](auto& vec) -> auto& { return vec[0]; }` that gives a part of the object itself.
template <detail::FixedString Name, class Pointer>
constexpr detail::Member<Name, Pointer> member(Pointer pointer) noexcept {
    static_assert(std::is_member_object_pointer_v<Pointer> || std::is_class_v<Pointer>,
                  "ontic: member<\"x\">(...) takes a pointer to a data member, such as &Vec::x, or "
                  "a lambda that gives a reference");
    return {pointer};
}

/// Lists the data of a type that reflection can't see inside, each as `member<"x">(&Vec::x)`.
template <class... M>
constexpr detail::Members<M...> members(M... list) noexcept {
    return {detail::make_pack(list...)};
}

/// Beside `members(...)`: whatever that doesn't list is transient. A derived class that adds data
/// has to say so itself.
inline constexpr detail::Flag<detail::RestTransientTag> rest_transient{};

/// Saves and hashes a type as another: `to(value)` gives the stand-in, which may be of any type
/// that can be saved, and `from(stand_in)` gives the value back, or a `Result` of it.
template <class To, class From>
constexpr detail::SavedAs<To, From> saved_as(To to, From from) {
    return {to, from};
}

namespace detail {

template <class T>
constexpr auto checked_attributes() {
    if constexpr (is_attribute_list<std::remove_const_t<decltype(attributes_of<T>)>>) {
        return attributes_of<T>;
    } else {
        static_assert(never<T>, "ontic: wrap a type's attributes in ontic::attributes(...)");
        return Pack<>{};
    }
}

/// The first attribute of a purpose counts, so a list overrules an annotation.
#if ONTIC_ANNOTATIONS
template <class T>
inline constexpr auto type_attributes = join_packs(checked_attributes<T>(), type_annotations<T>());
#else
template <class T>
inline constexpr auto type_attributes = checked_attributes<T>();
#endif

template <class Tag, class T>
inline constexpr bool type_has = has_attribute<Tag, decltype(type_attributes<T>)>;

/// A type's `name<>`, else its identifier, followed by any template arguments.
template <class T>
inline constexpr std::string_view label_of =
    attribute_or<NameTag>(type_attributes<T>, unqualified(type_name<T>));

/// Compilers spell template arguments differently, so a name that has any is not portable.
template <class T>
inline constexpr bool has_portable_name = type_has<NameTag, T> || !contains(label_of<T>, "<");

/// The name in hashes and saves: the same from every compiler.
template <class T>
inline constexpr std::string_view saved_name =
    has_portable_name<T> ? label_of<T> : label_of<T>.substr(0, label_of<T>.find('<'));

} // namespace detail

} // namespace ontic
