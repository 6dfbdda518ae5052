#pragma once

#include <ontic/adapters/bridge/abi.hpp>
#include <ontic/kind/component.hpp>
#include <ontic/ops/detail/tree.hpp>
#include <ontic/type/detail/describe.hpp>

#include <string_view>
#include <type_traits>

// What a Rust engine is told about a component. `Engine` is a description such as detail::Bevy.

namespace ontic::detail {

struct ForeignType {
    enum class Origin : std::uint8_t { type, field, kind };

    const TypeInfo* type;
    std::string_view label; ///< The name of that type, field or kind.
    Origin origin;
    abi::Form form;
    bool empty;
    TypeRef described;  ///< Of what a cell holds.
    bool named = false; ///< That is the Type of the `value` in a `Named`.
};

template <class Engine, class C>
concept Converted = requires { typename Engine::template Conversion<C>::Native; };

template <class C>
struct ForeignName {
    static constexpr std::string_view label = ComponentTraits<C>::saved;
    static constexpr auto origin = std::is_same_v<C, typename ComponentTraits<C>::Value>
                                       ? ForeignType::Origin::type
                                       : ForeignType::Origin::field;
};
template <class K>
struct ForeignName<Kind<K>> {
    static constexpr std::string_view label = saved_name<K>;
    static constexpr auto origin = ForeignType::Origin::kind;
};
/// Ontic's own, which a game's `Parent` must not be taken for.
template <class C>
    requires is_link<C>
struct ForeignName<C> {
    static constexpr std::string_view label =
        std::is_same_v<C, Parent> ? "ontic::Parent" : "ontic::Children";
    static constexpr auto origin = ForeignType::Origin::type;
};

template <class Engine, class C>
inline constexpr ForeignType foreign_type = [] {
    if constexpr (Converted<Engine, C>) {
        using Native = typename Engine::template Conversion<C>::Native;
        static_assert(std::is_trivially_copyable_v<Native> &&
                          std::is_default_constructible_v<Native>,
                      "ontic: a conversion's Native must be a plain struct with default values");
        return ForeignType{&type_info_of<C>,
                           saved_name<Native>,
                           ForeignType::Origin::type,
                           abi::Form::converted,
                           false,
                           cautious_type<Native>()};
    } else {
        return ForeignType{&type_info_of<C>,
                           ForeignName<C>::label,
                           ForeignName<C>::origin,
                           std::is_trivially_copyable_v<C> ? abi::Form::plain : abi::Form::boxed,
                           is_tag<C>,
                           cautious_type<C>()};
    }
}();

} // namespace ontic::detail
