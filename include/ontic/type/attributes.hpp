#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/meta.hpp>

#include <cstdint>
#include <type_traits>

// The attributes that any type, and any member of a struct, can have.

namespace ontic {

namespace detail {

struct DescriptionTag;
struct VersionTag;
struct FlattenTag;
struct FieldTag;
struct TransientTag;
struct WasTag;
struct RetiredTag;
struct UpgradeTag;
struct EnumeratorTag;
struct EnumRangeTag;
struct PlainNumberTag;

// Of a kind's attributes, these may be repeated, or pass on from a flattened field, or say that a
// type can be copied.
struct CategoryTag;
struct NeedsTag;
struct UpdateTag; ///< `keep` or `merge`
struct ShareTag;
struct HandlerTag;
struct UsedInTag;

template <std::uint32_t N>
struct Version {
    static constexpr std::uint32_t value = N;
    ONTIC_ATTRIBUTE(VersionTag);
};

template <std::uint32_t N, class F>
struct Upgrade {
    static constexpr std::uint32_t from = N;
    F function;
    ONTIC_ATTRIBUTE(UpgradeTag);
};

template <auto Value, FixedString... Former>
struct EnumeratorNames {
    ONTIC_ATTRIBUTE(EnumeratorTag);
};

template <auto Low, auto High>
struct EnumRange {
    static constexpr auto low = Low;
    static constexpr auto high = High;
    ONTIC_ATTRIBUTE(EnumRangeTag);
};

template <FixedString Name, class Attributes>
struct FieldAttributes {
    static constexpr auto name = Name;
    Attributes list;
    ONTIC_ATTRIBUTE(FieldTag);
};

template <class A, class... All>
inline constexpr bool repeated = !List<NeedsTag, HandlerTag, UsedInTag, WasTag, RetiredTag,
                                       UpgradeTag>::contains<typename A::Tag> &&
                                 (0 + ... + std::is_same_v<typename A::Tag, typename All::Tag>) > 1;

} // namespace detail

/// Puts attributes on the field called `Name`, which may belong to a flattened kind.
template <detail::FixedString Name, class... A>
constexpr auto field(A... list) {
    if constexpr ((detail::Attribute<A> && ...)) {
        static_assert(!(detail::repeated<A, A...> || ...),
                      "ontic: a field has an attribute twice, both lazy and computed, or both keep "
                      "and merge; leave one");
        static_assert(!(std::is_same_v<typename A::Tag, detail::FieldTag> || ...),
                      "ontic: field<\"...\"> can't stand on a field; put it on the struct, also "
                      "for a field of a flattened kind");
        static_assert(!(std::is_same_v<typename A::Tag, detail::RetiredTag> || ...),
                      "ontic: retired<\"...\"> can't stand on a field; put it on the struct, the "
                      "kind or the enum that had the name");
    }
    return detail::FieldAttributes<Name, decltype(attributes(list...))>{attributes(list...)};
}

template <detail::FixedString Text>
inline constexpr detail::TextAttribute<detail::DescriptionTag, Text> description{};

/// The version of what a field, a type or a kind saves. Without it, 1.
template <std::uint32_t N>
inline constexpr detail::Version<N> version{};

/// Loads what version `N` saved. `function` takes a value of the old layout, and gives today's, or
/// that which the next upgrade takes, or a `Result` of either.
template <std::uint32_t N, class F>
constexpr detail::Upgrade<N, F> upgrade(F function) {
    return {function};
}

/// An earlier name of a field, a type or a kind, by which old saves know it. There may be several.
template <detail::FixedString Text>
inline constexpr detail::TextAttribute<detail::WasTag, Text> was{};

/// A name that is gone for good, so a load drops what a save has under it. On a type or a kind, it
/// is a member's, a field's or an enumerator's. Given to `schema`, it is a type's or a kind's.
template <detail::FixedString Text>
inline constexpr detail::TextAttribute<detail::RetiredTag, Text> retired{};

/// On an enum: one of its values, with any second or earlier names by which a save may know it.
template <auto Value, detail::FixedString... Other>
inline constexpr detail::EnumeratorNames<Value, Other...> enumerator{};

/// On an enum: saves also look for names from `Low` to `High`. There may be several.
template <auto Low, auto High>
inline constexpr detail::EnumRange<Low, High> enum_range{};

/// On an enum, such as an id: its numbers keep their meaning, so saves hold those.
inline constexpr detail::Flag<detail::PlainNumberTag> plain_number{};

/// The field or type is left out of saves and of `hash`. A load gives the field its default.
inline constexpr detail::Flag<detail::TransientTag> transient{};

/// The field is itself a kind, whose fields join this one's.
inline constexpr detail::Flag<detail::FlattenTag> flatten{};

} // namespace ontic
