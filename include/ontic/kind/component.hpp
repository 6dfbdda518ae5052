#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/core/detail/traits.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/kind/attributes.hpp>
#include <ontic/type/detail/sorts.hpp>

#include <new>
#include <string_view>
#include <type_traits>

// What counts as a component, and what is known about one from its type alone.

namespace ontic {

// An attribute that refuses to be an annotation can't be a template argument either. This stands
// for it, with and without reflection, so that source files of both sorts have the same components.
#if ONTIC_PARSES_ANNOTATIONS
namespace detail {
template <class Purpose>
struct MarkOf {
    using Tag = Purpose;
    template <Attribute A>
    constexpr MarkOf(const A& /*attribute*/) noexcept {}
};
template <Attribute A>
MarkOf(A) -> MarkOf<typename A::Tag>;
} // namespace detail
#define ONTIC_MARK ::ontic::detail::MarkOf
#else
#define ONTIC_MARK auto
#endif

/// The component of a field whose type says too little by itself: a number, a `std::` type, an
/// `Entity`, or anything marked `by_name`. `Mark` holds the field's attributes that change how it
/// is stored.
template <detail::FixedString Name, class T, ONTIC_MARK... Mark>
struct Named {
    T value;
};

/// The empty tag that spawning a `K`, or a kind that flattens one, adds to the entity.
template <class K>
struct Kind {};

namespace detail {

/// This only saves searching the longer name.
template <class K>
inline constexpr bool file_local<Kind<K>> = file_local<K>;

template <class C>
struct ComponentTraits {
    using Value = C;
    static constexpr std::string_view label = label_of<C>;
    static constexpr std::string_view saved = saved_name<C>;
    static constexpr bool portable = has_portable_name<C>;
};
template <FixedString Name, class T, auto... Mark>
struct ComponentTraits<Named<Name, T, Mark...>> {
    using Value = T;
    static constexpr std::string_view label = Name.view();
    static constexpr std::string_view saved = label;
    static constexpr bool portable = true;
};

/// Whether the component's type, or the field that it comes from, has this attribute.
template <class Tag, class C>
inline constexpr bool is_marked = type_has<Tag, C>;
template <class Tag, FixedString Name, class T, auto... Mark>
inline constexpr bool is_marked<Tag, Named<Name, T, Mark...>> =
    type_has<Tag, T> || (std::is_same_v<Tag, typename decltype(Mark)::Tag> || ...);

template <FixedString Name, class T, auto... Mark>
struct Labelling<Named<Name, T, Mark...>> {
    static constexpr std::string_view label = Name.view();
    static constexpr bool transient = is_marked<TransientTag, Named<Name, T, Mark...>>;
};

template <class C>
inline constexpr bool is_global_share = is_marked<GlobalShareTag, C>;
template <class C>
inline constexpr bool is_linear =
    attribute_or<GlobalShareTag>(type_attributes<typename ComponentTraits<C>::Value>, quantum) ==
    linear;
template <class C>
inline constexpr bool is_tracked = is_marked<TrackedTag, C>;
/// An entity share.
template <class C>
inline constexpr bool is_share = is_marked<ShareTag, C> && !is_global_share<C>;

template <class T>
concept Component = is_own_type<T> && Movable<T> && !is_global_share<T>;

/// Whether `C` is a component. If it isn't, this also says so to the programmer.
template <class C>
constexpr bool check_component() noexcept {
    static_assert(is_own_type<C>,
                  "ontic: a number, pointer, std:: type or Entity is not a component by itself; "
                  "use ontic::Field<Kind, \"name\">, ontic::Named<\"name\", T> or a struct");
    static_assert(!is_global_share<C>,
                  "ontic: a global share can't be on an entity; use set_share and find_share, or "
                  "mark the type ontic::share");
    static_assert(!is_own_type<C> || is_global_share<C> || Movable<C>,
                  "ontic: a component must be movable; give it a move constructor, or hold it in a "
                  "std::unique_ptr");
    return Component<C>;
}

/// Whether copying a `T` is known to compile. A container, and any struct that holds one, claims to
/// be copyable whatever its elements are.
template <class T>
constexpr bool surely_copyable() noexcept {
    if constexpr (from_std<T> && requires { typename T::allocator_type; }) {
        return surely_copyable<typename T::value_type>();
    } else if constexpr (from_std<T> && requires { typename T::second_type; }) {
        return surely_copyable<std::remove_const_t<typename T::first_type>>() &&
               surely_copyable<typename T::second_type>();
    } else {
        return std::is_trivially_copy_constructible_v<T>;
    }
}

/// Whether `T` is a standard container that claims to be copyable while its elements aren't.
template <class T>
constexpr bool falsely_copyable() noexcept {
    if constexpr (is_optional<T>) {
        return falsely_copyable<WithoutOptional<T>>();
    } else if constexpr (from_std<T> && std::is_copy_constructible_v<T> &&
                         requires { typename T::allocator_type; }) {
        using Element = typename T::value_type;
        return !std::is_copy_constructible_v<Element> || falsely_copyable<Element>();
    } else {
        return false;
    }
}

/// A component with nothing to store: it is only present or absent.
template <class C>
inline constexpr bool is_tag = std::is_empty_v<C> && TriviallyCopyable<C>;

template <class C>
struct EmptyStorage {
    alignas(C) static inline unsigned char bytes[sizeof(C)] = {};
};

/// The one object that stands for every value of an empty type.
template <class C>
ONTIC_INLINE C* shared_instance() noexcept {
    static_assert(std::is_empty_v<C>);
    // Sound: the bytes are aligned for a C, and an empty type has no state to read or construct.
    return reinterpret_cast<C*>(EmptyStorage<C>::bytes);
}

template <class A>
struct NeedsIn {
    using Components = List<>;
    using Categories = Names<>;
};
template <class C, class N>
struct NeedsIn<Needs<C, N>> : Needs<C, N> {};

template <class Indices, class... A>
auto needed_components(const IndexedPack<Indices, A...>&)
    -> Concat<typename NeedsIn<A>::Components...>;

/// How messages name a component.
template <class C>
inline constexpr std::string_view component_label = ComponentTraits<C>::label;

/// The components that `C`'s own type `needs`.
template <class C>
using NeedsOf = decltype(needed_components(type_attributes<typename ComponentTraits<C>::Value>));

} // namespace detail

} // namespace ontic
