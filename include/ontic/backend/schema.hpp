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
// therefore counts as a component and, where it is well-formed as one, as a kind too. The reading
// that wasn't meant matches no entity.

namespace ontic {

namespace detail {

template <class T>
struct SchemaEntry {
    static constexpr bool is_kind = [] {
        if constexpr (type_has<MembersTag, T>) {
            return false;
        } else {
            return ValidKind<T>;
        }
    }();

    static constexpr auto components() noexcept {
        if constexpr (is_kind) {
            return Concat<List<T>, TagsOf<T>, ComponentsOf<FieldsOf<T>>>{};
        } else {
            return List<T>{};
        }
    }

    static constexpr bool check() noexcept {
        // Attributes on fields show that a kind was meant, so its fault is not passed over.
        if constexpr (type_has<FieldTag, T>) {
            if constexpr (!check_kind<T>()) return false;
        }
        return check_component<T>();
    }

    using Components = decltype(components());
    using Resources = List<>;
    static constexpr bool portable = ComponentTraits<T>::portable;
};

template <class T>
struct SchemaEntry<Resource<T>> {
    static constexpr bool check() noexcept { return true; }

    using Components = List<>;
    using Resources = List<std::remove_const_t<T>>;
    static constexpr bool portable = has_portable_name<std::remove_const_t<T>>;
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

/// Lists kinds, other components, and resources as `Resource<T>`, in any order. A kind brings its
/// fields' components with it.
template <class... Entry>
[[nodiscard]] constexpr Schema<Entry...> schema() noexcept {
    (detail::check_schema_entry<Entry>(), ...);
    return {};
}

namespace detail {

template <class... Entry>
using SchemaComponents = Unique<Concat<typename SchemaEntry<Entry>::Components...>>;

template <class... Entry>
using SchemaResources = Unique<Concat<typename SchemaEntry<Entry>::Resources...>>;

} // namespace detail

} // namespace ontic
