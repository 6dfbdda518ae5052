#pragma once

#include <ontic/backend/resources.hpp>
#include <ontic/core/description.hpp>
#include <ontic/core/meta.hpp>
#include <ontic/kind/diagnosis.hpp>
#include <ontic/kind/fields.hpp>

#include <type_traits>

// A schema lists the types that make up a game's state.
//
// A kind and a component are both plain structs, so the list can't tell them apart. Each entry
// therefore counts as a component and, where it is well-formed as one, as a kind too. An entity is
// covered if it has an entry or an entry's Kind tag, so the reading that wasn't meant covers none.

namespace ontic {

namespace detail {

template <class T>
struct SchemaEntry {
    static constexpr bool is_kind = ValidKind<T>;

    template <class K = T>
    static constexpr auto fields() noexcept {
        if constexpr (is_kind) {
            return FieldsOf<K>{};
        } else {
            return List<>{};
        }
    }

    template <class K = T>
    static constexpr auto tags() noexcept {
        if constexpr (is_kind) {
            return TagsOf<K>{};
        } else {
            return List<>{};
        }
    }

    static constexpr bool check() noexcept {
        // Attributes on fields show that a kind was meant, so its fault is not passed over.
        if constexpr (type_has<FieldTag, T>) {
            if constexpr (!check_kind<T>()) return false;
        }
        return check_component<T>();
    }

    using Fields = decltype(fields());
    using Covering = Concat<List<T>, ListIf<is_kind, Kind<T>>>;
    using Components = Concat<List<T>, decltype(tags()), ComponentsOf<Fields>>;
    using Resources = List<>;
    static constexpr bool portable = ComponentTraits<T>::portable;
};

template <class T>
struct SchemaEntry<Resource<T>> {
    static constexpr bool check() noexcept { return true; }

    using Fields = List<>;
    using Covering = List<>;
    using Components = List<>;
    using Resources = List<std::remove_const_t<T>>;
    static constexpr bool portable = has_portable_name<std::remove_const_t<T>>;
};

template <class T>
    requires is_global_share<T>
struct SchemaEntry<T> {
    static constexpr bool check() noexcept { return true; }

    using Fields = List<>;
    using Covering = List<>;
    using Components = List<>;
    using Resources = List<>;
    static constexpr bool portable = ComponentTraits<T>::portable;
};

template <class T>
constexpr void check_schema_entry() noexcept {
    static_cast<void>(SchemaEntry<T>::check());
    static_assert(SchemaEntry<T>::portable || !SchemaEntry<T>::check(),
                  "ontic: compilers spell template arguments differently, so give this type a "
                  "name<\"...\"> attribute");
}

} // namespace detail

/// The type of `schema<Entry...>()`. It is empty: all that it says is in its type.
template <class... Entry>
struct Schema {};

/// Lists kinds, other components, shares, and resources as `Resource<T>`, in any order. A kind
/// brings its fields' components with it.
template <class... Entry>
[[nodiscard]] constexpr Schema<Entry...> schema() noexcept {
    (detail::check_schema_entry<Entry>(), ...);
    return {};
}

namespace detail {

template <class... Entry>
using SchemaComponents = Unique<Concat<typename SchemaEntry<Entry>::Components...>>;

/// An entity that has one of these is covered by the schema.
template <class... Entry>
using SchemaCovering = Concat<typename SchemaEntry<Entry>::Covering...>;

/// The stable name of `C`: that which a listed kind's field gives it, or else its own.
template <class C, class... Entry>
inline constexpr std::string_view schema_name = []<class... F>(List<F...> fields) {
    constexpr std::size_t field = first_true<std::is_same_v<C, typename F::Component>...>;
    if constexpr (field != sizeof...(F)) {
        return TypeAt<field, decltype(fields)>::saved;
    } else {
        return ComponentTraits<C>::saved;
    }
}(Concat<typename SchemaEntry<Entry>::Fields...>{});

template <class... T>
auto shares_among(List<T...>) -> Concat<ListIf<is_share<T> || is_global_share<T>, T>...>;
template <class... Entry>
using SchemaShares =
    Unique<decltype(shares_among(SchemaComponents<Entry...>{} + List<Entry...>{}))>;

template <class... Entry>
using SchemaResources = Unique<Concat<typename SchemaEntry<Entry>::Resources...>>;

} // namespace detail

} // namespace ontic
