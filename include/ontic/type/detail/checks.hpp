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

/// With `Made`, a load has to make the value from nothing.
template <class T, class Ids, bool Made>
void check_saved();

template <class Ids, bool Made, class... T>
constexpr void check_all_saved(List<T...> /*types*/) noexcept {
    (static_cast<void>(&check_saved<T, Ids, Made>), ...);
}

template <class Ids, class... Path>
constexpr void check_upgrades_of(List<Path...> /*members*/) noexcept {
    check_all_saved<Ids, false>(
        (List<>{} + ... + old_types<OfField<Path>, WithoutOptional<typename Path::Type>>()));
}

template <class T, class Ids, bool Made>
void check_saved() {
    constexpr TypeSort sort = type_sort<T>;
    if constexpr (Made) {
        static_assert(std::is_default_constructible_v<Whole<T>> || sort == TypeSort::stand_in,
                      "ontic: a load has to make a value of this type; give it a default "
                      "constructor, or the attribute saved_as(...)");
        check_all_saved<Ids, false>(List<T>{});
    } else if constexpr (Ids::template contains<T>) {
        return;
    } else if constexpr (WideNumber<T>) {
        static_assert(never<T>, "ontic: saves hold numbers of up to 64 bits; wrap this one in a "
                                "type with the attribute saved_as(...)");
    } else if constexpr (HidesItsClass<T>) {
        static_assert(never<T>, "ontic: a save can't tell which class this pointer holds; use a "
                                "std::variant, or wrap it in a type with the attribute "
                                "saved_as(...)");
    } else if constexpr (!is_savable<T>()) {
        static_assert(never<T>,
                      "ontic: a save can't hold this type; mark the field transient, give the type "
                      "the attribute members(...) or saved_as(...), or hold an Entity or a string "
                      "in place of a pointer or a view");
    } else {
        if constexpr (sort == TypeSort::record) {
            check_members<T>();
            check_upgrades_of<Ids>(SavedMembers<T>{});
        } else if constexpr (sort == TypeSort::stand_in) {
            static_assert(!adds_data<T, MadeFromStandIn<T>>(),
                          "ontic: this class inherits its base's saved_as(...), so its own members "
                          "would be lost; give it ontic_attributes of its own");
            static_assert(comes_back<T>() || adds_data<T, MadeFromStandIn<T>>(),
                          "ontic: the second function of saved_as(...) must give this type, or a "
                          "Result of it");
        } else if constexpr (std::is_class_v<T> && !from_std<T> && sort != TypeSort::reference) {
            static_assert(!adds_to_standard<T>(),
                          "ontic: a save would lose what this class adds to a standard container "
                          "or variant; make that a member, or give the class the attribute "
                          "saved_as(...)");
        }
        constexpr bool in_place =
            sort == TypeSort::record || sort == TypeSort::array || sort == TypeSort::tuple;
        check_all_saved<Ids, !in_place>(saved_types<T>());
        check_all_saved<Ids, false>(old_types<OfType<T>, T>());
    }
}

/// The Type of a value that is saved and loaded.
template <class T, class Ids, bool Made = false>
constexpr TypeRef saved_type() noexcept {
    check_all_saved<Ids, Made>(List<std::remove_cv_t<T>>{});
    return &static_type<std::remove_cv_t<T>>;
}

template <class T, class Ids>
void check_hashed() {
    if constexpr (Ids::template contains<T>) {
        return;
    } else if constexpr (type_sort<T> == TypeSort::opaque || BlindPointer<T>) {
        static_assert(never<T>, "ontic: hash can't see inside this type; list its data with the "
                                "attribute ontic::members(...), give it saved_as(...), mark the "
                                "field transient, or hold an Entity, not a pointer");
    } else {
        []<class... Inner>(List<Inner...>) {
            (static_cast<void>(&check_hashed<Inner, Ids>), ...);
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
