#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/core/detail/reflect.hpp>
#include <ontic/type/attributes.hpp>

#include <cstddef>
#include <type_traits>

// The fields of a struct at compile time, each with what `field<>` says about it.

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

template <FixedString Name, class... F>
constexpr std::size_t position_of(List<F...> /*fields*/) noexcept {
    return first_true<(F::name.view() == Name.view())...>;
}

} // namespace ontic::detail
