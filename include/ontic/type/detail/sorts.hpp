#pragma once

#include <ontic/core/detail/coverage.hpp>
#include <ontic/type/detail/engine_ids.hpp>
#include <ontic/type/detail/members.hpp>
#include <ontic/type/detail/stand_ins.hpp>
#include <ontic/type/type.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

// Puts every C++ type into one of a Type's sorts, and names the types inside it. Standard types are
// known by what they offer, which keeps their headers out of this one.

namespace ontic::detail {

template <class T>
inline constexpr bool is_own_type =
    (std::is_class_v<T> || std::is_union_v<T> || std::is_enum_v<T>) && !from_std<T> &&
    !std::is_same_v<T, Entity>;

template <class T>
inline constexpr bool is_shared_pointer = false;
template <class T>
inline constexpr bool is_shared_pointer<std::shared_ptr<T>> = !std::is_array_v<T>;

template <class T>
inline constexpr bool is_owning_pointer = is_shared_pointer<T>;
template <class T, class Deleter>
inline constexpr bool is_owning_pointer<std::unique_ptr<T, Deleter>> = !std::is_array_v<T>;

template <class T>
concept Record = type_has<MembersTag, T> || std::is_empty_v<T> || OwnRecord<T>;

template <class T>
concept Iterable = std::is_array_v<T> || requires(const T& range) { range.begin() != range.end(); };

template <class T>
concept Text = requires(T& text) { text.c_str(), text.assign(text.data(), text.size()); } &&
               List<char, char8_t>::contains<typename T::value_type>;

template <class T>
concept StandardTuple = from_std<T> && requires { std::tuple_size<T>::value; };

template <class T>
constexpr TypeSort find_sort() noexcept {
    if constexpr (std::is_same_v<T, Entity> || IsEngineId<T>) {
        return TypeSort::reference;
    } else if constexpr (HasStandIn<T>) {
        return TypeSort::stand_in;
    } else if constexpr (std::is_arithmetic_v<T>) {
        return TypeSort::number;
    } else if constexpr (std::is_enum_v<T>) {
        return TypeSort::enumeration;
    } else if constexpr (std::is_array_v<T>) {
        return TypeSort::array;
    } else if constexpr (is_optional<T> || is_owning_pointer<T>) {
        return TypeSort::optional;
    } else if constexpr (Record<T>) {
        return TypeSort::record;
    } else if constexpr (requires(const T& value) { value.valueless_by_exception(); }) {
        return TypeSort::variant;
    } else if constexpr (Text<T>) {
        return TypeSort::text;
    } else if constexpr (StandardTuple<T> && !requires(T& range) { range.advance(1); }) {
        return Iterable<T> ? TypeSort::array : TypeSort::tuple; // a subrange is neither
    } else if constexpr (Iterable<T> || Adaptor<T>) {
        return requires { typename T::mapped_type; } ? TypeSort::map : TypeSort::collection;
    } else {
        return TypeSort::opaque;
    }
}

template <class T>
inline constexpr TypeSort type_sort = find_sort<T>();

/// `T` itself, or the variant that it derives from.
template <class T>
using VariantIn = typename Declarer<decltype(&T::valueless_by_exception)>::type;

template <class T>
struct TemplateArguments : std::type_identity<List<>> {};
template <template <class...> class Template, class... Argument>
struct TemplateArguments<Template<Argument...>>
    : std::type_identity<List<std::remove_cvref_t<Argument>...>> {};

template <class... Path>
List<typename Path::Type...> member_types(List<Path...>);

/// The one type inside an array, an optional, a collection or a stand-in; or a map's values.
template <class T>
constexpr auto find_element() noexcept {
    if constexpr (type_sort<T> == TypeSort::stand_in) {
        return std::type_identity<decltype(StandIn<T>::to(std::declval<const T&>()))>{};
    } else if constexpr (std::is_array_v<T>) {
        return std::type_identity<std::remove_extent_t<T>>{};
    } else if constexpr (is_owning_pointer<T>) {
        return std::type_identity<typename T::element_type>{};
    } else if constexpr (type_sort<T> == TypeSort::map) {
        return std::type_identity<typename T::mapped_type>{};
    } else if constexpr (requires { typename T::value_type; } &&
                         (from_std<T> || requires(T& values) { values.clear(); })) {
        return std::type_identity<typename T::value_type>{};
    } else {
        return std::type_identity<
            std::remove_reference_t<decltype(*std::declval<const T&>().begin())>>{};
    }
}
template <class T>
using ElementIn = std::remove_cv_t<typename decltype(find_element<T>())::type>;

/// The types directly inside a `T`, as saves and `hash` see it.
template <class T>
constexpr auto saved_types() noexcept {
    constexpr TypeSort sort = type_sort<T>;
    if constexpr (sort == TypeSort::record) {
        return decltype(member_types(SavedMembers<T>{})){};
    } else if constexpr (sort == TypeSort::variant) {
        return typename TemplateArguments<VariantIn<T>>::type{};
    } else if constexpr (sort == TypeSort::tuple) {
        return typename TemplateArguments<T>::type{};
    } else if constexpr (sort == TypeSort::map) {
        return List<typename T::key_type, ElementIn<T>>{};
    } else if constexpr (sort == TypeSort::array || sort == TypeSort::optional ||
                         sort == TypeSort::collection || sort == TypeSort::stand_in) {
        return List<ElementIn<T>>{};
    } else {
        return List<>{};
    }
}

/// The types that a `T` stores, as far as they can be seen: transient members too, and nothing
/// behind a pointer.
template <class T>
constexpr auto stored_types() noexcept {
    if constexpr (is_owning_pointer<T> || CompilerCounted<T>) {
        return List<>{};
    } else if constexpr (std::is_class_v<T> && Record<T>) {
        return decltype(member_types(member_paths<T>())){};
    } else if constexpr (Adaptor<T>) {
        return List<typename T::container_type>{};
    } else if constexpr (type_sort<T> == TypeSort::stand_in) {
        return List<>{};
    } else {
        return saved_types<T>();
    }
}

enum class Verdict : std::uint8_t { no, yes, look_inside };

/// Asks `Question::of<U>()` of `T` and, where that can't tell, of the types that it stores. `Outer`
/// ends the descent into a type that holds itself.
template <class Question, class T, class... Outer>
constexpr bool holds_throughout() noexcept {
    if constexpr (List<Outer...>::template contains<T>) {
        return true;
    } else if constexpr (constexpr Verdict verdict = Question::template of<T>();
                         verdict != Verdict::look_inside) {
        return verdict == Verdict::yes;
    } else {
        return []<class... Inner>(List<Inner...>) {
            return (holds_throughout<Question, Inner, T, Outer...>() && ...);
        }(stored_types<T>());
    }
}

/// The types within a `T`, and `T` itself, that `Selector::picks`. `Selector::inside<U>()` says
/// where to go on.
template <class Selector, class T, class... Outer>
constexpr auto select_types() noexcept {
    if constexpr (List<Outer...>::template contains<T>) {
        return List<>{};
    } else {
        return []<class... Inner>(List<Inner...>) {
            return Unique<Concat<ListIf<Selector::template picks<T>, T>,
                                 decltype(select_types<Selector, Inner, T, Outer...>())...>>{};
        }(Selector::template inside<T>());
    }
}

/// Whether a load can give an optional, a collection or a map its contents.
template <class T>
constexpr bool is_fillable() noexcept {
    using Element = ElementIn<T>;
    if constexpr (!std::is_move_constructible_v<Element>) {
        return false;
    } else if constexpr (is_owning_pointer<T>) {
        return std::is_assignable_v<T&, std::unique_ptr<Element>> &&
               (!std::is_polymorphic_v<Element> || std::is_final_v<Element>);
    } else if constexpr (is_optional<T>) {
        return true;
    } else {
        return requires(T& values) { values.clear(); } &&
               (requires { typename T::key_type; } ||
                requires(T& values, Element next) { values.push_back(std::move(next)); } ||
                (from_std<T> && requires(T& values) { values.before_begin(); }));
    }
}

/// An owning pointer to void, or to a class that is only declared.
template <class T>
concept BlindPointer = is_owning_pointer<T> && (std::is_void_v<typename T::element_type> ||
                                                !requires { sizeof(typename T::element_type); });

} // namespace ontic::detail
