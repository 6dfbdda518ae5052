#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/core/detail/reflect.hpp>
#include <ontic/kind/attributes.hpp>
#include <ontic/kind/component.hpp>

#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

// Turns a kind into a flat list of FieldInfo, each with its component and its merged attributes.
// Everything here assumes a well-formed kind; diagnosis.hpp finds out whether it is one.

namespace ontic::detail {

template <FixedString Name, class A>
constexpr auto attributes_if_named(const A& entry) {
    if constexpr (requires {
                      requires std::is_same_v<A, FieldAttributes<Name, decltype(A::list)>>;
                  }) {
        return entry.list;
    } else {
        return Pack<>{};
    }
}

/// What `Owner`'s `field<Name>` entries say. Its own fields need `own_field_attributes`.
template <class Owner, FixedString Name>
constexpr auto attributes_for() {
    if constexpr (type_has<FieldTag, Owner>) {
        return type_attributes<Owner>.apply(
            [](const auto&... entry) { return join_packs(attributes_if_named<Name>(entry)...); });
    } else {
        return Pack<>{};
    }
}

/// That, and then the annotations on its own field of that name, or on the one that `Pointer`
/// names.
template <class Owner, FixedString Name, auto Pointer = nullptr>
constexpr auto own_field_attributes() {
#if ONTIC_ANNOTATIONS
    const auto checked = [](auto... annotation) { return field<Name>(annotation...).list; };
    return join_packs(attributes_for<Owner, Name>(),
                      field_annotations<Owner, Name, Pointer>().apply(checked));
#else
    return attributes_for<Owner, Name>();
#endif
}

/// A field of `Owner` itself.
template <class Owner, std::size_t I>
struct DirectPath {
    using Declared = FieldType<Owner, I>;
    using Type = std::remove_cv_t<Declared>;
    static constexpr auto name = field_name<Owner, I>;
    static constexpr auto own = own_field_attributes<Owner, name>();
    static constexpr Pack<> inherited = {};
    static constexpr bool flattened =
        has_attribute<FlattenTag, decltype(own)> || type_has<FlattenTag, WithoutOptional<Type>>;

    template <class T>
    ONTIC_INLINE static constexpr auto& in(T& owner) noexcept {
        return field_at<I>(owner);
    }
};

template <class Tag, class Attributes>
constexpr auto only(const Attributes& list) {
    if constexpr (has_attribute<Tag, Attributes>) {
        return make_pack(attribute<Tag>(list));
    } else {
        return Pack<>{};
    }
}

/// A field reached through `Owner`'s flattened field `Group`. The outer kind has the last word, and
/// the group's category, `keep` and `transient` hold where nothing else is said.
template <class Owner, class Group, class Inner>
struct NestedPath {
    using Declared = typename Inner::Declared;
    using Type = typename Inner::Type;
    static constexpr auto name = Inner::name;
    static constexpr auto own = join_packs(attributes_for<Owner, name>(), Inner::own);
    static constexpr auto group = join_packs(Group::own, type_attributes<typename Group::Type>);
    static constexpr auto inherited = join_packs(Inner::inherited, only<CategoryTag>(group),
                                                 only<UpdateTag>(group), only<TransientTag>(group));
    static constexpr bool flattened = Inner::flattened;

    template <class T>
    ONTIC_INLINE static constexpr auto& in(T& owner) noexcept {
        return Inner::in(Group::in(owner));
    }
};

template <class K>
constexpr auto all_paths() noexcept;

template <class Owner, class Path>
constexpr auto paths_through() noexcept {
    if constexpr (Path::flattened) {
        return []<class... Inner>(List<Inner...>) {
            return List<Path, NestedPath<Owner, Path, Inner>...>{};
        }(all_paths<typename Path::Type>());
    } else {
        return List<Path>{};
    }
}

template <class K>
constexpr auto all_paths() noexcept {
    return []<std::size_t... I>(std::index_sequence<I...>) {
        return (List<>{} + ... + paths_through<K, DirectPath<K, I>>());
    }(Indices<field_count<K>>{});
}

/// Every field of `K` at every depth, each flattened field ahead of its own.
template <class K>
using PathsOf = decltype(all_paths<K>());

template <class Attributes>
constexpr Strategy strategy_from(const Attributes& list, bool optional) noexcept {
    if constexpr (!has_attribute<SourceTag, Attributes>) {
        return optional ? Strategy::optional : Strategy::required;
    } else {
        using Source = std::remove_cvref_t<decltype(attribute<SourceTag>(list))>;
        return requires { typename Source::Inputs; } ? Strategy::computed : Strategy::lazy;
    }
}

template <class Attributes>
constexpr Update update_from(const Attributes& list) noexcept {
    if constexpr (!has_attribute<UpdateTag, Attributes>) {
        return Update::replace;
    } else {
        return requires { attribute<UpdateTag>(list).function; } ? Update::merge : Update::keep;
    }
}

template <FixedString Name, class T, bool Shared, bool Tracked>
using NamedWith = std::conditional_t<
    Shared, std::conditional_t<Tracked, Named<Name, T, share, tracked>, Named<Name, T, share>>,
    std::conditional_t<Tracked, Named<Name, T, tracked>, Named<Name, T>>>;

/// A field that becomes one component.
template <class Path>
struct FieldInfo : Path {
    using Type = typename Path::Type;
    using Value = WithoutOptional<Type>;

    static constexpr auto attributes =
        join_packs(Path::own, type_attributes<Value>, Path::inherited);
    using Attributes = std::remove_const_t<decltype(attributes)>;

    static constexpr bool optional = is_optional<Type>;
    static constexpr bool named = !is_own_type<Value> || has_attribute<ByNameTag, Attributes>;
    static constexpr bool custom = has_attribute<CustomTag, Attributes>;
    static constexpr Strategy strategy = strategy_from(attributes, optional);
    static constexpr bool lazy = strategy == Strategy::lazy;
    static constexpr bool computed = strategy == Strategy::computed;
    static constexpr Update update = update_from(attributes);
    static constexpr std::string_view category =
        attribute_or<CategoryTag>(attributes, std::string_view{});

    /// The field has this attribute, and its type doesn't.
    template <class Tag>
    static constexpr bool adds = has_attribute<Tag, Attributes> && !type_has<Tag, Value>;

    using Component =
        std::conditional_t<named, NamedWith<Path::name, Value, adds<ShareTag>, adds<TrackedTag>>,
                           Value>;

    /// The component's stable name. Where its type has none, that is the field's.
    static constexpr std::string_view saved =
        named || !has_portable_name<Value> ? attribute_or<NameTag>(Path::own, Path::name.view())
                                           : saved_name<Value>;

    /// The function of `computed` or `lazy` (SourceTag), `merge` (UpdateTag) or `custom`.
    template <class Tag>
    using Function = decltype(attribute<Tag>(attributes).function);
    template <class Tag>
    static constexpr Function<Tag> function = attribute<Tag>(attributes).function;

    /// The field's value within its component.
    template <class C>
    ONTIC_INLINE static constexpr auto& unwrap(C& component) noexcept {
        if constexpr (named) {
            return component.value;
        } else {
            return component;
        }
    }
};

template <class Path>
struct FieldIfLeaf : std::type_identity<List<FieldInfo<Path>>> {};
template <class Path>
    requires(Path::flattened)
struct FieldIfLeaf<Path> : std::type_identity<List<>> {};

template <class... Path>
auto leaf_fields(List<Path...>) -> Concat<typename FieldIfLeaf<Path>::type...>;

template <class K, class... Path>
auto kind_tags(List<Path...>)
    -> Unique<Concat<ListIf<Path::flattened, Kind<typename Path::Type>>..., List<Kind<K>>>>;

/// The fields that become components, in the order of declaration.
template <class K>
using FieldsOf = decltype(leaf_fields(PathsOf<K>{}));

/// The `Kind` tags that a `K` carries, its own last.
template <class K>
using TagsOf = decltype(kind_tags<K>(PathsOf<K>{}));

template <FixedString Name, class... F>
constexpr std::size_t position_of(List<F...> /*fields*/) noexcept {
    return first_true<(F::name.view() == Name.view())...>;
}

/// Precondition: `K` has such a field.
template <class K, FixedString Name>
using FieldNamed = TypeAt<position_of<Name>(FieldsOf<K>{}), FieldsOf<K>>;

template <class... F>
auto names_of(List<F...>) -> Names<F::name...>;
template <class Fields>
using NamesOf = decltype(names_of(Fields{}));

template <class... F>
auto components_of(List<F...>) -> List<typename F::Component...>;
template <class Fields>
using ComponentsOf = decltype(components_of(Fields{}));

} // namespace ontic::detail
