#pragma once

#include <ontic/kind/detail/schema_types.hpp>
#include <ontic/kind/reactions.hpp>

#include <array>
#include <string_view>

// What a kind's attributes say of its fields, for graphs and the inspector.

namespace ontic::detail {

template <class Named>
inline constexpr bool name_list = false;
template <FixedString... Name>
inline constexpr std::array<std::string_view, sizeof...(Name)> name_list<Names<Name...>> = {
    Name.view()...};
template <class... T>
inline constexpr std::array<std::string_view, sizeof...(T)> name_list<List<T...>> = {
    label_of<T>...};

template <class K>
inline constexpr auto field_specs = specs<K>();

template <class K, class Fields = FieldsOf<K>>
inline constexpr auto field_details = []<class... F>(List<F...>) {
    [[maybe_unused]] std::size_t next = 0;
    return std::array<FieldDetails, sizeof...(F)>{
        FieldDetails{&field_specs<std::conditional_t<true, K, F>>[next++], name_list<InputsOf<F>>,
                     name_list<Unique<decltype(events_in(F::attributes))>>,
                     has_attribute<StateMachineTag, typename F::Attributes>,
                     is_share<typename F::Component>}...};
}(Fields{});

} // namespace ontic::detail
