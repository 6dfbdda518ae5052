#pragma once

#include <ontic/adapters/godot/adapter.hpp>
#include <ontic/query/detail/typed_functions.hpp>

#include <array>
#include <span>
#include <string_view>
#include <utility>

// What src/adapters/godot/reader.cpp is told of the components and kinds that it reads.

namespace ontic {

namespace detail::tscn {

struct ReadComponent {
    const Codec* codec;
    const ComponentType* type;
    const TypeInfo* stored; ///< Its own type, or the one that it converts to.
    decltype(ComponentFunctions::has) has;
    decltype(ComponentFunctions::put) put;
};

template <class C>
inline constexpr ReadComponent read_component = {
    &codec_of<C>, &component_type<C, true>, &type_info_of<typename Stored<C>::type>,
    &TypedComponent<godot::Scene, C>::has, &TypedComponent<godot::Scene, C>::put};

struct ReadKind {
    const KindType* type;
    const Codec* tag;
    std::span<const ReadComponent* const> components; ///< By field.
    Result<void> (*adopt)(godot::Scene& scene, Entity entity, bool partly);
};

/// `adopt`, which `partly` leaves out the fields that are computed from what the entity lacks.
template <class K>
Result<void> adopt_node(godot::Scene& scene, Entity entity, bool partly) {
    using B = godot::Scene;
    if (!partly) return ontic::adopt<K>(scene, entity);
    note_kind<B, K>();
    Rollback<B, ComponentsOf<ComputedFields<K>>> rollback{scene, entity};
    Result<void> done = try_each(ComputedFields<K>{}, [&]<class F>(F) -> Result<void> {
        if (Raw<B>::has<typename F::Component>(scene, entity)) return {};
        Result<void> made = compute_stored<K, F>(scene, entity, rollback);
        if (!made && made.error().code() != ErrorCode::missing_component &&
            made.error().code() != ErrorCode::unmet_need)
            return made;
        return {};
    });
    if (!done) return done;
    rollback.dismiss();
    return try_each(TagsOf<K>{}, [&]<class Tag>(Tag tag) {
        return Raw<B>::set<Tag>(scene, entity, std::move(tag));
    });
}

template <class... F>
inline constexpr std::array<const ReadComponent*, sizeof...(F)> read_fields = {
    &read_component<typename F::Component>...};

template <class T>
constexpr bool check_readable() noexcept {
    static_assert(std::is_default_constructible_v<T>,
                  "ontic: a scene is read onto default values; give this type some");
    return std::is_default_constructible_v<T>;
}

template <class K>
inline constexpr ReadKind read_kind = []<class... F>(List<F...>) {
    (check_readable<std::conditional_t<F::optional, typename F::Component, K>>(), ...);
    return ReadKind{&kind_type<K, true>, &codec_of<Kind<K>>, read_fields<F...>, &adopt_node<K>};
}(FieldsOf<K>{});

} // namespace detail::tscn

template <class... K>
Result<void> godot::Scene::read_kinds(std::initializer_list<std::string_view> other_kinds) {
    if constexpr (((detail::check_kind<K>() && detail::tscn::check_readable<K>()) && ...)) {
        return read({}, {&detail::tscn::read_kind<K>...}, other_kinds);
    } else {
        return detail::ill_formed();
    }
}

template <class... C>
Result<void> godot::Scene::read_components() {
    if constexpr (((detail::check_component<C>() && detail::tscn::check_readable<C>()) && ...)) {
        return read({&detail::tscn::read_component<C>...}, {}, {});
    } else {
        return detail::ill_formed();
    }
}

} // namespace ontic
