#pragma once

#include <ontic/adapters/godot/variant.hpp>
#include <ontic/kind/component.hpp>
#include <ontic/type/detail/describe.hpp>

#include <string>
#include <string_view>

// Any component as a Variant, for a node's metadata.

namespace ontic::detail::tscn {

/// Turns references into paths and back, as seen from one node.
class References {
public:
    [[nodiscard]] virtual std::string path_to(Entity entity) const = 0;
    [[nodiscard]] virtual Entity entity_at(std::string_view path) const = 0;

protected:
    ~References() = default;
};

/// What a scene needs to write and read one type of component.
struct Codec {
    /// Sets `fault` to what it has met and can't write, if anything.
    Variant encode(const void* component, const References& references,
                   std::string_view& fault) const;
    /// Reads onto a value, whose members keep what the Variant doesn't mention. Gives nothing, or a
    /// fault such as ".at.x should be a number".
    [[nodiscard]] std::string decode(const Variant& from, void* component,
                                     const References& references) const;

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
