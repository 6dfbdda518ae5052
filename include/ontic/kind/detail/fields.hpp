#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/core/detail/reflect.hpp>
#include <ontic/kind/attributes.hpp>
#include <ontic/kind/component.hpp>
#include <ontic/type/detail/paths.hpp>

#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

// Turns a kind into a flat list of FieldInfo, each with its component and its merged attributes.
// Everything here assumes a well-formed kind; diagnosis.hpp finds out whether it is one.

namespace ontic::detail {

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

/// Whether a field has this attribute, and its type doesn't.
template <class Tag, class Value, class Attributes>
concept AddsAttribute = has_attribute<Tag, Attributes> && !type_has<Tag, Value>;

/// A field's name is costly to find, so only a named component asks for it.
template <class Path, class Value, class Attributes, bool IsNamed>
struct FieldComponent {
    using type = Value;
};
template <class Path, class Value, class Attributes>
struct FieldComponent<Path, Value, Attributes, true> {
    using type = NamedWith<Path::name, Value, AddsAttribute<ShareTag, Value, Attributes>,
                           AddsAttribute<TrackedTag, Value, Attributes>>;
};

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

    using Component = typename FieldComponent<Path, Value, Attributes, named>::type;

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
struct FieldIfLeaf {
    using type = List<FieldInfo<Path>>;
};
template <class Path>
    requires(Path::flattened)
struct FieldIfLeaf<Path> {
    using type = List<>;
};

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
