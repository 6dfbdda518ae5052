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

template <class T>
concept OwnRecord = !from_std<T> && Reflectable<T>;

template <class Owner, std::size_t I>
constexpr auto listed_attributes();

/// What a base says of a member that `base<>` takes from it.
template <FixedString Name, class Base, std::size_t I>
constexpr auto attributes_in_base(InBase<Base, I> /*pointer*/) {
    if constexpr (type_has<MembersTag, Base>) {
        return listed_attributes<Base, I>();
    } else {
        return own_field_attributes<Base, Name>();
    }
}

template <class Owner, std::size_t I>
constexpr auto listed_attributes() {
    constexpr auto name = field_name<Owner, I>;
    constexpr auto pointer = at<I>(listed_members<Owner>).pointer;
    if constexpr (requires { detail::attributes_in_base<name>(pointer); }) {
        return join_packs(attributes_for<Owner, name>(), detail::attributes_in_base<name>(pointer));
    } else if constexpr (ONTIC_ANNOTATIONS && std::is_member_pointer_v<decltype(pointer)>) {
        return own_field_attributes<Owner, name, pointer>();
    } else {
        return own_field_attributes<Owner, name>();
    }
}

template <class Owner, std::size_t I>
constexpr auto attributes_at() {
    if constexpr (type_has<MembersTag, Owner>) {
        return listed_attributes<Owner, I>();
    } else if constexpr (ONTIC_ANNOTATIONS || type_has<FieldTag, Owner>) {
        return own_field_attributes<Owner, field_name<Owner, I>>();
    } else {
        return Pack<>{};
    }
}

template <class Owner, class T, bool Marked>
concept Flattens = Marked && !type_has<MembersTag, Owner> && OwnRecord<T>;

/// A field of `Owner` itself.
template <class Owner, std::size_t I>
struct DirectPath {
    using Declared = FieldType<Owner, I>;
    using Type = std::remove_cv_t<Declared>;
    static constexpr auto name = field_name<Owner, I>;
    static constexpr auto own = attributes_at<Owner, I>();
    static constexpr Pack<> inherited = {};
    static constexpr bool marked_flatten =
        has_attribute<FlattenTag, decltype(own)> || type_has<FlattenTag, WithoutOptional<Type>>;
    /// What can't be flattened is a fault in a kind, and elsewhere stays one member.
    static constexpr bool flattened = Flattens<Owner, Type, marked_flatten>;
    static constexpr FieldAt<I> in = {};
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

template <class K, std::size_t... I>
constexpr auto paths_at(std::index_sequence<I...> /*fields*/) noexcept {
    if constexpr ((DirectPath<K, I>::flattened || ...)) {
        return (List<>{} + ... + paths_through<K, DirectPath<K, I>>());
    } else {
        return List<DirectPath<K, I>...>{};
    }
}

template <class K>
constexpr auto all_paths() noexcept {
    return paths_at<K>(Indices<field_count<K>>{});
}

/// Every field of `K` at every depth, each flattened field ahead of its own.
template <class K>
using PathsOf = decltype(all_paths<K>());

template <FixedString Name, class... F>
constexpr std::size_t position_of(List<F...> /*fields*/) noexcept {
    return first_true<std::is_same_v<Names<F::name>, Names<Name>>...>;
}

} // namespace ontic::detail
