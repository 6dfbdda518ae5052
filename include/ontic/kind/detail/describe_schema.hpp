#pragma once

#include <ontic/core/detail/traits.hpp>
#include <ontic/kind/detail/field_details.hpp>
#include <ontic/kind/detail/parts.hpp>
#include <ontic/kind/detail/schema_types.hpp>
#include <ontic/kind/detail/snapshot_types.hpp>
#include <ontic/kind/roles.hpp>
#include <ontic/type/detail/checks.hpp>

#include <array>
#include <type_traits>

// Describes each entry of a schema once, whatever it is listed with and used on.

namespace ontic::detail {

template <class C>
using ComponentValue = typename ComponentTraits<C>::Value;

/// So that a kind's field and the same member of its struct are described once.
template <class F>
struct PathOf;
template <class Path>
struct PathOf<FieldInfo<Path>> : std::type_identity<Path> {};

template <class C>
constexpr Naming naming_of() noexcept {
    if constexpr (std::is_same_v<C, ComponentValue<C>>) {
        return {saved_name<C>, former_names<OfType<C>>};
    } else {
        return {ComponentTraits<C>::saved};
    }
}

template <class C, bool Savable>
constexpr ComponentType describe_component_type() noexcept {
    using Role = ComponentType::Role;
    using Value = ComponentValue<C>;
    ComponentType type = {&type_info_of<C>, &component_info<C>};
    if constexpr (is_link<C>) {
        type.role = std::is_same_v<C, Parent> ? Role::parent : Role::children;
        type.naming.name = std::is_same_v<C, Parent> ? "ontic::Parent" : "ontic::Children";
    } else {
        if constexpr (Savable) {
            type.type = &static_type<Value>;
        } else {
            type.type = cautious_type<Value>();
        }
        type.naming = naming_of<C>();
        type.role = std::is_same_v<C, Value> ? Role::value : Role::field;
        type.savable = Savable;
        type.transient = is_marked<TransientTag, C>;
        type.overwritable = Overwritable<C>;
        type.assignable = is_tag<C> || (MoveAssignable<C> && !is_share<C>);
        type.keeps_order = type_has<KeepsOrderTag, Value>;
        if constexpr (!is_plain<Value>)
            type.own_lifetime =
                &lifetime_of<Value, Wanted{.construct = true, .move = true, .assign = true}>;
        if constexpr (!only_a_component<C>) type.is_field = &Roles<C>::field;
    }
    return type;
}

/// All Kind tags have the same value.
const Type& kind_tag_type() noexcept;

template <class C, bool Savable>
inline constexpr ComponentType component_type = describe_component_type<C, Savable>();
template <class K, bool Savable>
inline constexpr ComponentType component_type<Kind<K>, Savable> = {
    &type_info_of<Kind<K>>, &component_info<Kind<K>>,      &kind_tag_type,
    naming_of<K>(),         ComponentType::Role::kind_tag, true};

template <class K, bool Savable, class Fields = FieldsOf<K>, class Tags = TagsOf<K>,
          class Ordered = OrderedFields<K>>
struct KindDescription;

template <class K, bool Savable, class... F, class... Tag, class... Ordered>
struct KindDescription<K, Savable, List<F...>, List<Tag...>, List<Ordered...>> {
    static constexpr Detail level = Savable ? Detail::full : Detail::read_only;

    static Result<void> settle(void* value, [[maybe_unused]] const std::uint8_t* given) {
        K& kind = as<K>(value);
        [[maybe_unused]] const auto input = [&]<class G>(G) -> const auto& { return G::in(kind); };
        ((given[position_of<Ordered::name>(List<F...>{})] != 0
              ? void()
              : compute_field<Ordered>(kind, input)),
         ...);
        return check_optional_needs<K>(
            "spawn", [&]<class G>(G) { return !G::lazy && given_value<G>(kind) != nullptr; });
    }

    static constexpr std::array<KindField, sizeof...(F)> fields = {KindField{
        &component_type < typename F::Component, Savable && !is_transient_path < F >>,
        &member_at<K, typename PathOf<F>::type, level>, F::saved,
        position_of<F::name>(List<Ordered...>{}), F::optional, F::lazy, F::computed, F::custom}...};
    static constexpr const ComponentType* tags[] = {&component_type<Tag, true>...};

    static constexpr KindType describe() noexcept {
        KindType type = {naming_of<K>(), inner_type<K, level>(), fields, tags};
        if constexpr (((F::computed || has_attribute<NeedsTag, typename F::Attributes>) || ...))
            type.settle = &settle;
        return type;
    }
};

template <class K, bool Savable>
inline constexpr KindType kind_type = KindDescription<K, Savable>::describe();

template <class Listed>
constexpr EntryType describe_entry() noexcept {
    using T = typename Listed::Type;
    EntryType entry = {Listed::sort, Listed::transient, Listed::wrapped};
    entry.single.identity = &type_info_of<T>;
    if constexpr (Listed::sort == EntrySort::component) {
        entry.component = &component_type<T, !Listed::transient>;
        if constexpr (Listed::is_kind) entry.kind = &kind_type<T, !Listed::transient>;
    } else if constexpr (Listed::sort == EntrySort::retired) {
        entry.single.naming.name = T::value;
    } else if constexpr (!Listed::transient ||
                         (Listed::sort == EntrySort::resource && TriviallyCopyable<T>)) {
        entry.single = {&type_info_of<T>, naming_of<T>(),  &static_type<ComponentValue<T>>,
                        &lifetime_of<T>,  Overwritable<T>, &Roles<T>::other};
    }
    return entry;
}

template <class Entry>
inline constexpr EntryType entry_type = describe_entry<SchemaEntry<Entry>>();

template <class... Entry>
inline constexpr std::array<const EntryType*, sizeof...(Entry)> entry_types = {
    &entry_type<Entry>...};

template <class Ids, class... Path, class... F>
constexpr void check_saved_fields(List<Path...> /*paths*/, List<F...> /*fields*/) noexcept {
    static_assert(!((Path::flattened && (type_has<UpgradeTag, typename Path::Type> ||
                                         has_attribute<UpgradeTag, decltype(Path::own)>)) ||
                    ...),
                  "ontic: a flattened kind is saved as its fields, so it has no upgrade of its "
                  "own; put that on its fields, or on the kind that it is flattened into");
    // A share may also stand above the entities, where no kind gives it a value.
    check_all_saved<Ids, true>(
        Concat<ListIf<is_share<typename F::Component> && !is_transient_path<F>,
                      typename F::Value>...>{});
}

/// Refuses what that use can't hold. `Ids` are the backends' own id types; see checks.hpp.
template <class Listed, SchemaUse Use, class Ids, bool Dropped>
constexpr void check_entry_for() noexcept {
    using T = typename Listed::Type;
    if constexpr (Listed::transient || is_link<T>) {
        return;
    } else if constexpr (Use == SchemaUse::hash) {
        if constexpr (!Dropped) static_cast<void>(hashed_type<ComponentValue<T>, Ids>());
    } else {
        if constexpr (!Dropped) static_cast<void>(saved_type<ComponentValue<T>, Ids, true>());
        if constexpr (Listed::is_kind) {
            static_cast<void>(saved_type<T, Ids>());
            check_saved_fields<Ids>(PathsOf<T>{}, FieldsOf<T>{});
        }
    }
}

/// Typed code for a backend that needs some; see query/detail/typed_functions.hpp. It has `Ids` and
/// a TypedFunctions `functions`.
template <class B, SchemaUse Use, class... Entry>
struct TypedSchema;

template <class... Entry>
inline constexpr std::array<std::span<const FieldDetails>, sizeof...(Entry)> entry_details = {
    field_details<typename SchemaEntry<Entry>::Type, typename SchemaEntry<Entry>::Fields>...};

template <SchemaUse Use, class Backends, class... Entry>
struct SchemaDescription;

template <SchemaUse Use, class... B, class... Entry>
struct SchemaDescription<Use, List<B...>, Entry...> {
    using Ids = Concat<typename TypedSchema<B, Use, Entry...>::Ids...>;
    using Entries = List<Entry...>;
    template <class One>
    static constexpr const TypedFunctions* functions_for =
        &TypedSchema<One, Use, Entry...>::functions;
    static constexpr std::array<const TypedFunctions*, sizeof...(B)> typed = {functions_for<B>...};

    static constexpr SchemaPart describe() noexcept {
        (check_entry_for<
             SchemaEntry<Entry>, Use, Ids,
             Entries::template contains<Transient<typename SchemaEntry<Entry>::Type>>>(),
         ...);
        SchemaPart part = {entry_types<Entry...>, typed};
        if constexpr (Use >= SchemaUse::edit) part.details = entry_details<Entry...>;
        if constexpr (Use == SchemaUse::all) part.copies = snapshot_types<Entry...>;
        return part;
    }
};

template <SchemaUse Use, class Backends, class... Entry>
inline constexpr SchemaPart schema_part = SchemaDescription<Use, Backends, Entry...>::describe();

} // namespace ontic::detail
