#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/kind/detail/diagnosis.hpp>
#include <ontic/kind/detail/fields.hpp>
#include <ontic/type/detail/members.hpp>

#include <cstdint>
#include <type_traits>

// A schema lists the types that make up a game's state.
//
// A kind and a component are both plain structs, so the list can't tell them apart. Each entry
// therefore counts as a component and, where it is well-formed as one, as a kind too. An entity is
// covered if it has an entry or an entry's Kind tag, so the reading that wasn't meant covers none.

namespace ontic {

template <class T>
class Resource;

/// In a schema, lists `T` as if it had the attribute `transient`.
template <class T>
struct Transient {};

/// In a schema, says that snapshots leave the resource `T` alone. Whether it is saved is another
/// entry's to say: `Resource<T>` or `Transient<Resource<T>>`.
template <class T>
struct NotRewound {};

namespace detail {

enum class EntrySort : std::uint8_t { component, resource, share, not_rewound, retired };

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

/// What an entry says by itself. What follows from the entries together is SchemaIndex's to say.
template <class T, bool Fleeting>
struct ListedType {
    using Type = T;
    static constexpr EntrySort sort = EntrySort::component;
    static constexpr bool is_kind = ValidKind<T> && !type_has<SavedAsTag, T>;
    static constexpr bool transient = Fleeting || is_marked<TransientTag, T>;
    static constexpr bool wrapped = Fleeting;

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
    using Components = Concat<List<T>, decltype(tags()), ComponentsOf<Fields>>;
    static constexpr bool portable = transient || ComponentTraits<T>::portable;
};

/// An entry that is on no entity.
template <class T, EntrySort Sort, bool Fleeting>
struct Unattached {
    using Type = std::remove_const_t<T>;
    static constexpr EntrySort sort = Sort;
    static constexpr bool is_kind = false;
    static constexpr bool transient = Fleeting || is_marked<TransientTag, Type>;
    static constexpr bool wrapped = Fleeting;

    static constexpr bool check() noexcept { return true; }

    using Fields = List<>;
    using Components = List<>;
    static constexpr bool portable = Fleeting || ComponentTraits<Type>::portable;
};

template <class T, bool Fleeting = false>
struct SchemaEntry
    : std::conditional_t<is_global_share<T>, Unattached<T, EntrySort::share, Fleeting>,
                         ListedType<T, Fleeting>> {};

template <class T>
struct SchemaEntry<Transient<T>> : SchemaEntry<T, true> {};

template <class T, bool Fleeting>
struct SchemaEntry<Resource<T>, Fleeting> : Unattached<T, EntrySort::resource, Fleeting> {};

template <class T>
struct SchemaEntry<NotRewound<T>> : Unattached<T, EntrySort::not_rewound, true> {};

template <class T>
struct SchemaEntry<NotRewound<Resource<T>>> : SchemaEntry<NotRewound<T>> {};

template <FixedString Name>
struct SchemaEntry<TextAttribute<RetiredTag, Name>>
    : Unattached<TextAttribute<RetiredTag, Name>, EntrySort::retired, false> {
    static constexpr bool transient = true;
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
/// brings its fields' components with it. Each argument is a `retired<"Name">`, for one that is
/// gone.
template <class... Entry, detail::FixedString... Name>
[[nodiscard]] constexpr Schema<Entry..., detail::TextAttribute<detail::RetiredTag, Name>...>
schema(detail::TextAttribute<detail::RetiredTag, Name>... /*retired*/) noexcept {
    (detail::check_schema_entry<Entry>(), ...);
    return {};
}

} // namespace ontic
