#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/kind/detail/diagnosis.hpp>
#include <ontic/kind/detail/fields.hpp>
#include <ontic/ops/resources.hpp>
#include <ontic/type/detail/members.hpp>

#include <type_traits>

// A schema lists the types that make up a game's state.
//
// A kind and a component are both plain structs, so the list can't tell them apart. Each entry
// therefore counts as a component and, where it is well-formed as one, as a kind too. An entity is
// covered if it has an entry or an entry's Kind tag, so the reading that wasn't meant covers none.

namespace ontic {

/// In a schema, lists `T` as if it had the attribute `transient`.
template <class T>
struct Transient {};

/// In a schema, says that snapshots leave the resource `T` alone. Whether it is saved is another
/// entry's to say: `Resource<T>` or `Transient<Resource<T>>`.
template <class T>
struct NotRewound {};

namespace detail {

/// Whether this is a `field<>` with an attribute that only a kind's field can have.
template <class A>
inline constexpr bool implies_kind = false;
template <FixedString Name, class Indices, class... A>
inline constexpr bool implies_kind<FieldAttributes<Name, IndexedPack<Indices, A...>>> = !(
    List<NameTag, WasTag, VersionTag, UpgradeTag, TransientTag>::contains<typename A::Tag> && ...);

template <class Indices, class... A>
constexpr bool meant_as_kind(const IndexedPack<Indices, A...>& /*attributes*/) noexcept {
    return (implies_kind<A> || ...);
}

template <class... F>
auto lasting_components(List<F...>)
    -> Concat<ListIf<!is_transient_path<F>, typename F::Component>...>;

/// `Kept` is what the entry has saved and hashed, and `Dropped` what it has left out anywhere.
template <class T, bool Fleeting>
struct ListedType {
    using Type = T;
    static constexpr bool is_kind = ValidKind<T> && !type_has<SavedAsTag, T>;
    static constexpr bool transient = Fleeting;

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
        if constexpr (meant_as_kind(type_attributes<T>)) {
            if constexpr (!check_kind<T>()) return false;
        }
        return check_component<T>();
    }

    using Fields = decltype(fields());
    using Itself = Concat<List<T>, ListIf<is_kind, Kind<T>>>;
    using Covering = std::conditional_t<transient, List<>, Itself>;
    using Dropped = std::conditional_t<transient, Itself, List<>>;
    using Kept = std::conditional_t<
        transient, List<>,
        Concat<List<T>, decltype(tags()), decltype(lasting_components(Fields{}))>>;
    using Components = Concat<List<T>, decltype(tags()), ComponentsOf<Fields>>;
    using Resources = List<>;
    static constexpr bool portable = transient || ComponentTraits<T>::portable;
};

/// An entry that is on no entity.
struct Unattached {
    static constexpr bool check() noexcept { return true; }

    static constexpr bool is_kind = false;
    static constexpr bool transient = false;
    using Fields = List<>;
    using Covering = List<>;
    using Dropped = List<>;
    using Kept = List<>;
    using Components = List<>;
    using Resources = List<>;
};

template <class T>
struct SchemaEntry : ListedType<T, is_marked<TransientTag, T>> {};

template <class T>
struct SchemaEntry<Transient<T>> : ListedType<T, true> {};

template <class T>
struct SchemaEntry<Resource<T>> : Unattached {
    using Resources = List<std::remove_const_t<T>>;
    static constexpr bool portable = has_portable_name<std::remove_const_t<T>>;
};

template <class T>
struct SchemaEntry<Transient<Resource<T>>> : Unattached {
    static constexpr bool portable = true;
};

template <class T>
struct SchemaEntry<NotRewound<T>> : Unattached {
    static constexpr bool portable = true;
};

template <class T>
    requires is_global_share<T>
struct SchemaEntry<T> : Unattached {
    static constexpr bool portable = ComponentTraits<T>::portable;
};

template <class T>
    requires is_global_share<T>
struct SchemaEntry<Transient<T>> : Unattached {
    static constexpr bool portable = true;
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

template <class T>
struct Unwrapped : std::remove_const<T> {};
template <class T>
struct Unwrapped<Resource<T>> : std::remove_const<T> {};

template <template <class> class Wrapper, class Entry>
struct WrappedBy : std::type_identity<List<>> {};
template <template <class> class Wrapper, class T>
struct WrappedBy<Wrapper, Wrapper<T>> : std::type_identity<List<typename Unwrapped<T>::type>> {};

/// Each `T` that is listed as `Transient<T>` or `Transient<Resource<T>>`.
template <class... Entry>
using SchemaTransients = Concat<typename WrappedBy<Transient, Entry>::type...>;

/// Each `T` that is listed as `NotRewound<T>` or `NotRewound<Resource<T>>`.
template <class... Entry>
using SchemaNotRewound = Concat<typename WrappedBy<NotRewound, Entry>::type...>;

// What of all this is saved and hashed.

template <class Dropped, class... T>
auto lasting_types(List<T...>)
    -> Concat<ListIf<!is_marked<TransientTag, T> && !Dropped::template contains<T>, T>...>;
template <class Types, class... Entry>
using Lasting = decltype(lasting_types<Concat<typename SchemaEntry<Entry>::Dropped...>>(Types{}));

template <class... Entry>
using KeptComponents = Lasting<Unique<Concat<typename SchemaEntry<Entry>::Kept...>>, Entry...>;
template <class... Entry>
using KeptShares =
    Lasting<Unique<decltype(shares_among(KeptComponents<Entry...>{} + List<Entry...>{}))>,
            Entry...>;
template <class... Entry>
using KeptResources = Lasting<SchemaResources<Entry...>, Entry...>;

/// The entry's Kind tag, if an entity that has it is without `C` in saves and hashes.
template <class C, class Listed, class... F>
auto tag_dropping(List<F...> /*fields*/) {
    if constexpr (Listed::is_kind) {
        return ListIf<Listed::transient ||
                          ((std::is_same_v<C, typename F::Component> && is_transient_path<F>) ||
                           ...),
                      Kind<typename Listed::Type>>{};
    } else {
        return List<>{};
    }
}
template <class C, class... Entry>
using TagsDropping =
    Concat<decltype(tag_dropping<C, SchemaEntry<Entry>>(typename SchemaEntry<Entry>::Fields{}))...>;

} // namespace detail

} // namespace ontic
