#pragma once

#include <ontic/type/detail/describe.hpp>

#include <type_traits>

// What a save and a hash refuse at compile time. Each entry point gets its Types from here. `Ids`
// is the List of the backend's own id types, which are references whatever they look like.
//
// A check is never called. Naming it instantiates it, once for each type, which also ends the
// descent into a type that holds itself.

namespace ontic::detail {

template <template <class...> class Base, class... Argument>
Base<Argument...>* template_base(const Base<Argument...>&);

template <class T, class Base>
inline constexpr bool outgrows_standard = from_std<Base> && sizeof(Base) != sizeof(T);

/// A container is saved as its elements, and a variant as its alternative.
template <class T>
constexpr bool adds_to_standard() noexcept {
    bool found = false;
    if constexpr (requires(const T& value) { detail::template_base(value); }) {
        found = outgrows_standard<
            T, std::remove_pointer_t<decltype(detail::template_base(std::declval<T&>()))>>;
    }
    // That takes a template for its own base, but an inherited member shows the real one.
    if constexpr (requires { (std::declval<T&>().*&T::swap)(std::declval<T&>()); })
        found = found || outgrows_standard<T, typename Declarer<decltype(&T::swap)>::type>;
    return found;
}

template <class T>
constexpr bool is_savable() noexcept {
    constexpr TypeSort sort = type_sort<T>;
    if constexpr (sort == TypeSort::opaque || BlindPointer<T>) {
        return false;
    } else if constexpr (sort == TypeSort::optional || sort == TypeSort::collection ||
                         sort == TypeSort::map) {
        return is_fillable<T>();
    } else if constexpr (sort == TypeSort::variant) {
        return std::is_move_constructible_v<T>;
    } else {
        return true;
    }
}

template <class T>
concept HidesItsClass =
    is_owning_pointer<T> && !BlindPointer<T> && std::is_polymorphic_v<typename T::element_type> &&
    !std::is_final_v<typename T::element_type>;

/// Shows in a compiler's message which member has the type that is refused.
template <class Owner, FixedString Name>
struct InMember {};

/// Only what may be refused, or hold what is, needs a check of its own for each member.
template <class T, class Where>
using WhereIfNeeded =
    std::conditional_t<type_sort<T> == TypeSort::record || type_sort<T> == TypeSort::text ||
                           (type_sort<T> == TypeSort::number && !WideNumber<T>),
                       void, Where>;

template <class T>
constexpr void check_stand_in() noexcept {
    static_assert(
        !adds_data<T, MadeFromStandIn<T>>(),
        "ontic: this class inherits its base's saved_as(...), so its own members would be "
        "lost; give it ontic_attributes of its own");
}

/// Whether what stands for a `T` that is no record has all of it.
template <class T>
constexpr void check_form() noexcept {
    if constexpr (type_sort<T> == TypeSort::stand_in) {
        check_stand_in<T>();
        static_assert(comes_back<T>() || adds_data<T, MadeFromStandIn<T>>(),
                      "ontic: the second function of saved_as(...) must give this type, or a "
                      "Result of it");
    } else if constexpr (std::is_class_v<T> && !from_std<T> &&
                         type_sort<T> != TypeSort::reference) {
        static_assert(!adds_to_standard<T>(),
                      "ontic: a save would lose what this class adds to a standard container or "
                      "variant; make that a member, or give the class the attribute saved_as(...)");
    }
}

template <class T>
constexpr void check_default() noexcept {
    static_assert(std::is_default_constructible_v<Whole<T>> || type_sort<T> == TypeSort::stand_in,
                  "ontic: a load has to make a value of this type; give it a default constructor, "
                  "or the attribute saved_as(...)");
}

/// A type is refused once, however many members have it.
template <class T>
constexpr void refuse_save() noexcept {
    if constexpr (WideNumber<T>) {
        static_assert(never<T>, "ontic: saves hold numbers of up to 64 bits; wrap this one in a "
                                "type with the attribute saved_as(...)");
    } else if constexpr (HidesItsClass<T>) {
        static_assert(never<T>, "ontic: a save can't tell which class this pointer holds; use a "
                                "std::variant, or wrap it in a type with the attribute "
                                "saved_as(...)");
    } else if constexpr (type_sort<T> == TypeSort::opaque && Obstructed<T>) {
        report_obstacle<T>();
    } else {
        static_assert(never<T>,
                      "ontic: a save can't hold this type; mark the field transient, give the type "
                      "the attribute members(...) or saved_as(...), or hold an Entity or a string "
                      "in place of a pointer or a view");
    }
}

/// With `Made`, a load has to make the value from nothing.
template <class T, class Ids, bool Made, class Where = void>
void check_saved();

template <class Ids, bool Made, class Where = void, class... T>
constexpr void check_all_saved(List<T...> /*types*/) noexcept {
    (static_cast<void>(
         &check_saved<T, Ids, Made, std::conditional_t<Made, Where, WhereIfNeeded<T, Where>>>),
     ...);
}

template <class T, class Ids, class... Path>
constexpr void check_saved_members(List<Path...> /*members*/) noexcept {
    (static_cast<void>(&check_saved<typename Path::Type, Ids, false,
                                    WhereIfNeeded<typename Path::Type, InMember<T, Path::name>>>),
     ...);
    check_all_saved<Ids, false>(
        (List<>{} + ... + old_types<OfField<Path>, WithoutOptional<typename Path::Type>>()));
}

/// A record that is flattened into another gets no check of its own.
template <bool Whole, class... Path>
constexpr void check_flattened_lists(List<Path...> /*paths*/) noexcept {
    (check_members<std::conditional_t<Path::flattened, typename Path::Type, void>, Whole>(), ...);
}

template <class T, class Ids, bool Made, class Where>
void check_saved() {
    constexpr TypeSort sort = type_sort<T>;
    if constexpr (Made) {
        check_default<T>();
        static_cast<void>(&check_saved<T, Ids, false, WhereIfNeeded<T, Where>>);
    } else if constexpr (Ids::template contains<T>) {
        return;
    } else if constexpr (WideNumber<T> || HidesItsClass<T> || !is_savable<T>()) {
        refuse_save<T>();
    } else if constexpr (sort == TypeSort::record) {
        check_members<T>();
        check_flattened_lists<true>(member_paths<T>());
        check_saved_members<T, Ids>(SavedMembers<T>{});
        check_all_saved<Ids, false>(old_types<OfType<T>, T>());
    } else {
        check_form<T>();
        constexpr bool in_place = sort == TypeSort::array || sort == TypeSort::tuple;
        check_all_saved<Ids, !in_place, Where>(saved_types<T>());
        check_all_saved<Ids, false>(old_types<OfType<T>, T>());
    }
}

/// The Type of a value that is saved and loaded.
template <class T, class Ids, bool Made = false>
constexpr TypeRef saved_type() noexcept {
    check_all_saved<Ids, Made>(List<std::remove_cv_t<T>>{});
    return &static_type<std::remove_cv_t<T>>;
}

/// Reflection would find the members of the base alone. A list of them says that this is meant.
template <class T>
concept HashedInPart = HidesItsClass<T> && !type_has<MembersTag, ElementIn<T>> &&
                       type_sort<ElementIn<T>> == TypeSort::record;

template <class T>
constexpr void refuse_hash() noexcept {
    if constexpr (HashedInPart<T>) {
        static_assert(never<T>, "ontic: hash can't tell which class this pointer holds; use a "
                                "std::variant, or mark the field transient");
    } else if constexpr (Obstructed<T>) {
        report_obstacle<T>();
    } else {
        static_assert(never<T>, "ontic: hash can't see inside this type; list its data with the "
                                "attribute ontic::members(...), give it saved_as(...), mark the "
                                "field transient, or hold an Entity, not a pointer");
    }
}

template <class T, class Ids, class Where = void>
void check_hashed() {
    if constexpr (Ids::template contains<T>) {
        return;
    } else if constexpr (type_sort<T> == TypeSort::opaque || BlindPointer<T> || HashedInPart<T>) {
        refuse_hash<T>();
    } else if constexpr (type_sort<T> == TypeSort::record) {
        check_members<T, false>();
        check_flattened_lists<false>(member_paths<T>());
        []<class... Path>(List<Path...>) {
            (static_cast<void>(
                 &check_hashed<typename Path::Type, Ids,
                               WhereIfNeeded<typename Path::Type, InMember<T, Path::name>>>),
             ...);
        }(SavedMembers<T>{});
    } else {
        if constexpr (type_has<SavedAsTag, T> && requires { typename MadeFromStandIn<T>; })
            check_stand_in<T>();
        []<class... Inner>(List<Inner...>) {
            (static_cast<void>(&check_hashed<Inner, Ids, WhereIfNeeded<Inner, Where>>), ...);
        }(saved_types<T>());
    }
}

/// The Type of a value that is hashed.
template <class T, class Ids>
constexpr TypeRef hashed_type() noexcept {
    static_cast<void>(&check_hashed<std::remove_cv_t<T>, Ids>);
    return &static_type<std::remove_cv_t<T>>;
}

} // namespace ontic::detail
