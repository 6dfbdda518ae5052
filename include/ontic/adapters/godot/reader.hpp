#pragma once

#include <ontic/adapters/godot/adapter.hpp>
#include <ontic/backend/derived.hpp>

#include <optional>
#include <string_view>
#include <utility>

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

    godot::Scene* scene = nullptr;
    Entity entity;
    bool trial = true; ///< Nothing is to be changed yet.

protected:
    ~NodeReader() = default;
};

/// Gives the entity `value`, with the node's metadata read onto it; without any, only if `needed`.
template <class C>
Result<void> read_component(NodeReader& node, C value, bool needed) {
    if (ontic::has<C>(*node.scene, node.entity)) return {};
    const std::optional<Variant> found = node.metadata(codec_of<C>);
    if (found) {
        bool present = true;
        if (is_tag<C> && found->to(present) && !present) return {};
        Decoder decoder{node};
        if (!decoder.decode(*found, payload_of(value)))
            return node.fault(codec_of<C>, decoder.fault);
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

template <class K>
Result<void> read_kind(NodeReader& node) {
    const auto has_required = [&]<class... F>(List<F...>) {
        return sizeof...(F) != 0 && ((ontic::has<typename F::Component>(*node.scene, node.entity) ||
                                      node.metadata(codec_of<typename F::Component>)) &&
                                     ...);
    };
    const std::optional<bool> listed = node.lists(codec_of<Kind<K>>);
    if (listed ? !*listed : !has_required(RequiredFields<K>{})) return {};
    K defaults{};
    Result<void> done =
        try_each(FieldsOf<K>{}, [&]<class F>(F) { return read_field<F>(node, defaults); });
    return done && !node.trial ? ontic::adopt<K>(*node.scene, node.entity) : done;
}

template <class T>
constexpr bool check_readable() noexcept {
    static_assert(std::is_default_constructible_v<T>,
                  "ontic: a scene is read onto default values; give this type some");
    return std::is_default_constructible_v<T>;
}

} // namespace detail::tscn

template <class... K>
Result<void> godot::Scene::read_kinds() {
    if constexpr (((detail::check_kind<K>() && detail::tscn::check_readable<K>()) && ...)) {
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
