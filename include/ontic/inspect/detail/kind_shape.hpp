#pragma once

#include <ontic/events/handlers.hpp>
#include <ontic/kind/specs.hpp>

#include <array>
#include <span>
#include <string_view>

// What a kind's attributes say of its fields, for compiled code.

namespace ontic::detail::inspection {

using NameList = std::span<const std::string_view>;

struct FieldShape {
    const FieldSpec* spec;
    NameList inputs; ///< Those of its dependencies that it is computed from.
    NameList events; ///< Those that its handlers and its state machine take.
    bool state_machine;
    bool share;
};

struct KindShape {
    std::string_view name = {};
    std::span<const FieldShape> fields = {};
};

template <FixedString... Name>
inline constexpr std::array<std::string_view, sizeof...(Name)> name_list = {Name.view()...};
template <class... T>
inline constexpr std::array<std::string_view, sizeof...(T)> label_list = {label_of<T>...};

template <FixedString... Name>
constexpr NameList names_in(Names<Name...> /*names*/) noexcept {
    return name_list<Name...>;
}
template <class... T>
constexpr NameList names_in(List<T...> /*types*/) noexcept {
    return label_list<T...>;
}

template <class K>
inline constexpr auto field_specs = specs<K>();

template <class K>
inline constexpr auto field_shapes = []<class... F>(List<F...>) {
    [[maybe_unused]] const FieldSpec* spec = field_specs<K>.data();
    return std::array<FieldShape, sizeof...(F)>{FieldShape{
        spec++, names_in(InputsOf<F>{}), names_in(Unique<decltype(events_in(F::attributes))>{}),
        has_attribute<StateMachineTag, typename F::Attributes>,
        is_share<typename F::Component>}...};
}(FieldsOf<K>{});

template <class K>
inline constexpr KindShape kind_shape = {label_of<K>, field_shapes<K>};

} // namespace ontic::detail::inspection
