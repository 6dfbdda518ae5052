#pragma once

#include <ontic/kind/component.hpp>
#include <ontic/type/detail/describe.hpp>

#include <string_view>

namespace ontic::detail::tscn {

/// What a scene needs to write and read one type of component in a node's metadata.
struct Codec {
    const TypeInfo* type;
    std::string_view name;
    bool is_kind_tag; ///< The name is then the kind's.
    bool is_tag;
    TypeRef value; ///< A `Named` is written as its bare value, which has the same address.
};

/// It is named and never called, as those in type/detail/checks.hpp are.
template <class T>
void check_written() {
    if constexpr (type_sort<T> == TypeSort::record) check_members<T>();
    if constexpr (!BlindPointer<T>) {
        []<class... Inner>(List<Inner...>) {
            (static_cast<void>(&check_written<Inner>), ...);
        }(saved_types<T>());
    }
}

template <class C>
inline constexpr Codec codec_of = [] {
    using Value = typename ComponentTraits<C>::Value;
    static_cast<void>(&check_written<Value>);
    return Codec{&type_info_of<C>, ComponentTraits<C>::saved, false, is_tag<C>,
                 &static_type<Value>};
}();
template <class K>
inline constexpr Codec codec_of<Kind<K>> = {&type_info_of<Kind<K>>, saved_name<K>, true, true,
                                            nullptr};

} // namespace ontic::detail::tscn
