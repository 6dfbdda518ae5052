#pragma once

#include <ontic/kind/detail/parts.hpp>
#include <ontic/kind/detail/schema_types.hpp>
#include <ontic/kind/disabled.hpp>
#include <ontic/kind/schema.hpp>
#include <ontic/ops/detail/tree.hpp>
#include <ontic/type/detail/checks.hpp>

#include <array>
#include <type_traits>

namespace ontic::detail::io {

template <class C>
using ValueOf = typename ComponentTraits<C>::Value;

template <class C>
struct KindTagged : std::type_identity<void> {};
template <class K>
struct KindTagged<Kind<K>> : std::type_identity<K> {};

/// So that a kind's field and the same member of its struct are described once.
template <class F>
struct PathOf;
template <class Path>
struct PathOf<FieldInfo<Path>> : std::type_identity<Path> {};

template <class... T>
inline constexpr std::array<const TypeInfo*, sizeof...(T)> identity_list = {&type_info_of<T>...};
template <class... T>
constexpr TypeList identities(List<T...> /*types*/) noexcept {
    return identity_list<T...>;
}

template <class C>
constexpr Naming naming_of() noexcept {
    if constexpr (std::is_same_v<C, ValueOf<C>>) {
        return {saved_name<C>, former_names<OfType<C>>};
    } else {
        return {ComponentTraits<C>::saved};
    }
}

template <class K, class... F>
Result<void> settle_fields(K& kind, [[maybe_unused]] const std::uint8_t* given,
                           List<F...> /*ordered*/) {
    [[maybe_unused]] const auto input = [&]<class G>(G) -> const auto& { return G::in(kind); };
    ((given[position_of<F::name>(FieldsOf<K>{})] != 0 ? void() : compute_field<F>(kind, input)),
     ...);
    return check_optional_needs<K>(
        "spawn", [&]<class G>(G) { return !G::lazy && given_value<G>(kind) != nullptr; });
}

/// The types of a schema. Each list of components here and in the backend's functions has the order
/// of `Components`, and each list of kinds that of the entries. `Ids` are the backend's own
/// id types; see checks.hpp.
template <class... Entry>
struct Listing {
    using Components = Unique<Concat<SchemaComponents<Entry...>, List<Disabled, Parent, Children>>>;
    using Kept = Concat<KeptComponents<Entry...>, Lasting<List<Disabled>, Entry...>>;
    using Resources = KeptResources<Entry...>;
    using DeclaredResources = Concat<SchemaResources<Entry...>, SchemaTransients<Entry...>>;
    using Shares = KeptShares<Entry...>;

    template <class C>
    static constexpr bool kept = Kept::template contains<C>;

    template <class C>
    static constexpr bool listed = List<Entry...>::template contains<C>;

    template <class C>
    static constexpr bool in_lasting_entry =
        ((!SchemaEntry<Entry>::transient && SchemaEntry<Entry>::Components::template contains<C>) ||
         ...);

    template <class C, class Ids>
    static constexpr ComponentType component() noexcept {
        using Role = ComponentType::Role;
        using Tagged = typename KindTagged<C>::type;
        ComponentType type;
        type.identity = &type_info_of<C>;
        type.listed = listed<C>;
        type.share = is_share<C>;
        if constexpr (is_link<C>) {
            type.role = std::is_same_v<C, Parent> ? Role::parent : Role::children;
            type.naming.name = std::is_same_v<C, Parent> ? "ontic::Parent" : "ontic::Children";
            return type;
        } else if constexpr (!std::is_void_v<Tagged>) {
            type.role = Role::kind_tag;
            type.naming = naming_of<Tagged>();
            if constexpr (kept<C>) type.type = &static_type<C>;
        } else {
            type.role = std::is_same_v<C, ValueOf<C>> ? Role::value : Role::field;
            type.naming = naming_of<C>();
            type.needs = identities(NeedsOf<C>{});
            if constexpr (kept<C> && listed<C>) {
                type.type = saved_type<ValueOf<C>, Ids, true>();
            } else if constexpr (kept<C>) {
                type.type = saved_type<ValueOf<C>, Ids>();
            }
        }
        if constexpr (!kept<C>) {
            constexpr bool marked = in_lasting_entry<C> || Lasting<List<C>, Entry...>::size == 0 ||
                                    !std::is_void_v<Tagged>;
            type.standing =
                marked ? ComponentType::Standing::transient : ComponentType::Standing::unlisted;
        }
        return type;
    }

    template <class K, class F>
    static constexpr FieldType field() noexcept {
        FieldType type = {&type_info_of<typename F::Component>,
                          {},
                          [](void* kind) {
                              auto* value = given_value<F>(as<K>(kind));
                              return value != nullptr ? address_of(*value) : nullptr;
                          },
                          F::optional,
                          F::lazy,
                          F::computed,
                          F::custom};
        type.part.naming.name = attribute_or<NameTag>(F::own, F::name.view());
        if constexpr (kept<typename F::Component> && !is_transient_path<F>)
            type.part = member_at<K, typename PathOf<F>::type>;
        return type;
    }

    template <class K>
    static constexpr auto fields = []<class... F>(List<F...>) {
        return std::array<FieldType, sizeof...(F)>{field<K, F>()...};
    }(FieldsOf<K>{});

    template <class Listed, class Ids>
    static constexpr KindType kind() noexcept {
        KindType type;
        if constexpr (Listed::is_kind) {
            using K = typename Listed::Type;
            type.naming = naming_of<K>();
            type.tags = identities(TagsOf<K>{});
            if constexpr (!Listed::transient) {
                check_flattened(PathsOf<K>{});
                type.type = saved_type<K, Ids>();
                type.fields = fields<K>;
                if constexpr (settles(FieldsOf<K>{})) {
                    type.settle = [](void* value, const std::uint8_t* given) {
                        return settle_fields(as<K>(value), given, OrderedFields<K>{});
                    };
                }
            }
        }
        return type;
    }

    template <class Ids, class... T>
    static constexpr std::array<SingleType, sizeof...(T)> singles(List<T...> /*types*/) noexcept {
        return {
            SingleType{&type_info_of<T>, naming_of<T>(), saved_type<ValueOf<T>, Ids, true>()}...};
    }

    template <class Ids>
    static const SchemaTypes& types() noexcept {
        static constexpr auto components = []<class... C>(List<C...>) {
            return std::array{component<C, Ids>()...};
        }(Components{});
        static constexpr std::array<KindType, sizeof...(Entry)> kinds = {
            kind<SchemaEntry<Entry>, Ids>()...};
        static constexpr auto resources = singles<Ids>(Resources{});
        static constexpr auto shares = singles<Ids>(Shares{});
        static constexpr SchemaTypes all = {
            components,
            kinds,
            resources,
            shares,
            identities(DeclaredResources{}),
            identities(Concat<SchemaShares<Entry...>, SchemaTransients<Entry...>>{})};
        return all;
    }

private:
    template <class... F>
    static constexpr bool settles(List<F...> /*fields*/) noexcept {
        return ((F::computed || has_attribute<NeedsTag, typename F::Attributes>) || ...);
    }

    template <class... Path>
    static constexpr void check_flattened(List<Path...> /*paths*/) noexcept {
        static_assert(!((Path::flattened && (type_has<UpgradeTag, typename Path::Type> ||
                                             has_attribute<UpgradeTag, decltype(Path::own)>)) ||
                        ...),
                      "ontic: a flattened kind is saved as its fields, so it has no upgrade of its "
                      "own; put that on its fields, or on the kind that it is flattened into");
    }
};

} // namespace ontic::detail::io
