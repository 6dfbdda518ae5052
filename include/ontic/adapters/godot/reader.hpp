#pragma once

#include <ontic/adapters/godot/adapter.hpp>
#include <ontic/ops/derived.hpp>

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

// From a node's metadata to components and kinds. Every node is tried before any is changed.

namespace ontic {

namespace detail::tscn {

class NodeReader : public References {
public:
    /// The metadata for a component, unless that has been read or erased already.
    [[nodiscard]] virtual std::optional<Variant> metadata(const Codec& codec) const = 0;
    /// Whether the node says that it is of this kind; nothing if it names none.
    [[nodiscard]] virtual std::optional<bool> lists(const Codec& kind_tag) const = 0;
    [[nodiscard]] virtual Error fault(const Codec& codec, std::string_view cause) const = 0;
    /// Whether this is the type of a transform that the node may have, and that is unknown.
    [[nodiscard]] virtual bool is_unknown(const TypeInfo& type) const = 0;

    godot::Scene* scene = nullptr;
    Entity entity;
    bool is_spatial = false; ///< The file shows that the node has a transform.
    bool trial = true;       ///< Nothing is to be changed yet.
    bool partial = false;    ///< The kind that is being read goes without its transform.

protected:
    ~NodeReader() = default;
};

/// Gives the entity `value`, with the node's metadata read onto it; without any, only if `needed`.
template <class C>
Result<void> read_component(NodeReader& node, C value, bool needed) {
    if (ontic::has<C>(*node.scene, node.entity)) return {};
    const std::optional<Variant> found = node.metadata(codec_of<C>);
    if ((!found || converted<C>) && node.is_unknown(type_info_of<typename Stored<C>::type>)) {
        node.partial = node.partial || needed;
        return {};
    }
    // Every node has a name, so one that is missing was saved empty.
    if constexpr (std::is_same_v<C, ObjectName>) value = {};
    if (found) {
        bool present = true;
        if (is_tag<C> && found->to(present) && !present) return {};
        const std::string fault = codec_of<C>.decode(*found, std::addressof(value), node);
        if (!fault.empty()) return node.fault(codec_of<C>, fault);
    }
    if (node.trial || !(found || needed)) return {};
    return Raw<godot::Scene>::set<C>(*node.scene, node.entity, std::move(value));
}

template <class C>
Result<void> read_alone(NodeReader& node) {
    return read_component(node, C{}, false);
}

template <class F, class K>
Result<void> read_field(NodeReader& node, K& defaults) {
    using C = typename F::Component;
    auto* given = given_value<F>(defaults);
    if constexpr (F::optional) {
        if (given == nullptr) return read_alone<C>(node);
    }
    return read_component<C>(node, to_component<F>(*given), F::strategy == Strategy::required);
}

/// Like `adopt`, but it leaves out the fields that are computed from what the entity lacks.
template <class K>
Result<void> adopt_partly(godot::Scene& scene, Entity entity) {
    using B = godot::Scene;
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

template <class... Tag, class... F>
void add_known(List<Tag...> /*tags*/, List<F...> /*fields*/, std::vector<KnownKind>& known) {
    const std::vector<const Codec*> fields = {&codec_of<typename F::Component>...};
    (known.push_back({codec_of<Tag>.name, fields}), ...);
}

template <class K>
Result<void> read_kind(NodeReader& node) {
    const auto has_required = [&]<class... F>(List<F...>) {
        // A transform that is unknown counts if the node surely has one, or has a field's metadata.
        [[maybe_unused]] const auto has_unknown = [&](const TypeInfo& type) {
            return node.is_unknown(type) &&
                   (node.is_spatial || ... || node.metadata(codec_of<typename F::Component>));
        };
        return sizeof...(F) != 0 &&
               ((ontic::has<typename F::Component>(*node.scene, node.entity) ||
                 node.metadata(codec_of<typename F::Component>) ||
                 has_unknown(type_info_of<typename Stored<typename F::Component>::type>)) &&
                ...);
    };
    const std::optional<bool> listed = node.lists(codec_of<Kind<K>>);
    if (listed ? !*listed : !has_required(RequiredFields<K>{})) return {};
    K defaults{};
    node.partial = false;
    Result<void> done =
        try_each(FieldsOf<K>{}, [&]<class F>(F) { return read_field<F>(node, defaults); });
    if (!done || node.trial) return done;
    return node.partial ? adopt_partly<K>(*node.scene, node.entity)
                        : ontic::adopt<K>(*node.scene, node.entity);
}

template <class T>
constexpr bool check_readable() noexcept {
    static_assert(std::is_default_constructible_v<T>,
                  "ontic: a scene is read onto default values; give this type some");
    return std::is_default_constructible_v<T>;
}

} // namespace detail::tscn

template <class... K>
Result<void> godot::Scene::read_kinds(std::initializer_list<std::string_view> other_kinds) {
    if constexpr (((detail::check_kind<K>() && detail::tscn::check_readable<K>()) && ...)) {
        std::vector<detail::tscn::KnownKind> known;
        for (const std::string_view name : other_kinds) known.push_back({name, {}});
        (detail::tscn::add_known(detail::TagsOf<K>{}, detail::FieldsOf<K>{}, known), ...);
        if (Result<void> spelt = check_kinds(known); !spelt) return spelt;
        return read({&detail::tscn::read_kind<K>...});
    } else {
        return detail::ill_formed();
    }
}

template <class... C>
Result<void> godot::Scene::read_components() {
    if constexpr (((detail::check_component<C>() && detail::tscn::check_readable<C>()) && ...)) {
        return read({&detail::tscn::read_alone<C>...});
    } else {
        return detail::ill_formed();
    }
}

} // namespace ontic
