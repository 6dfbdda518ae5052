#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/meta.hpp>

#include <cstdint>
#include <type_traits>

// The attributes of a kind's fields. One that stands on a component type holds in every kind that
// uses the type, unless the field says otherwise.

namespace ontic {

/// How a field's component comes to be on an entity.
enum class Strategy : std::uint8_t { required, optional, lazy, computed };

/// What `update_in` does with a component that the entity already has.
enum class Update : std::uint8_t { replace, keep, merge };

namespace detail {

struct CategoryTag;
struct DescriptionTag;
struct VersionTag;
struct ByNameTag;
struct FlattenTag;
struct NeedsTag;
struct SourceTag; ///< `computed` or `lazy`
struct UpdateTag; ///< `keep` or `merge`
struct CustomTag;
struct FieldTag;
struct ShareTag;
struct GlobalShareTag;
struct TrackedTag;
struct HandlerTag;
struct StateMachineTag;
struct UsedInTag;
struct TransientTag;
struct WasTag;
struct UpgradeTag;
struct EnumeratorTag;
struct EnumRangeTag;
struct PlainNumberTag;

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

template <class ComponentList, class CategoryNames>
struct Needs {
    using Components = ComponentList;
    using Categories = CategoryNames;
    ONTIC_ATTRIBUTE(NeedsTag);
};

template <class F, FixedString... Input>
struct Computed {
    using Inputs = Names<Input...>;
    F function;
    ONTIC_ATTRIBUTE(SourceTag);
};

template <class Purpose, class F>
struct FunctionAttribute {
    F function;
    ONTIC_ATTRIBUTE(Purpose);
};

template <FixedString Name, class Attributes>
struct FieldAttributes {
    static constexpr auto name = Name;
    Attributes list;
    ONTIC_ATTRIBUTE(FieldTag);
};

enum class Writing : std::uint8_t { linear, quantum };

struct GlobalShare {
    Writing value;
    ONTIC_ATTRIBUTE(GlobalShareTag);
};

template <class... Given>
constexpr GlobalShare global_share_with([[maybe_unused]] Given... given) noexcept {
    if constexpr (std::is_same_v<List<Given...>, List<Writing>>) {
        return {given...};
    } else {
        static_assert(
            never<Given...>,
            "ontic: say how a global share is written: global_share<ontic::linear> for one "
            "writer at a time, or global_share<ontic::quantum> if it synchronises itself");
        return {};
    }
}

template <class A, class... All>
inline constexpr bool repeated =
    !List<NeedsTag, HandlerTag, UsedInTag, WasTag, UpgradeTag>::contains<typename A::Tag> &&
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
    }
    return detail::FieldAttributes<Name, decltype(attributes(list...))>{attributes(list...)};
}

/// "transform", "physics", "rendering", "audio", "gameplay", "ai", or any other word.
template <detail::FixedString Text>
inline constexpr detail::TextAttribute<detail::CategoryTag, Text> category{};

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

/// Stores the field as `Named<"field", T>`, so that several fields can have the type `T`.
inline constexpr detail::Flag<detail::ByNameTag> by_name{};

/// The field is itself a kind, whose fields join this one's.
inline constexpr detail::Flag<detail::FlattenTag> flatten{};

/// The kind must have these components, and they are added first. On a component type it is also
/// checked by `set`, and on `World` by `erase`.
template <class... Component>
inline constexpr detail::Needs<detail::List<Component...>, detail::Names<>> needs{};

/// The kind must have another field of this category. All such fields are added first.
template <detail::FixedString Category>
inline constexpr detail::Needs<detail::List<>, detail::Names<Category>> needs_category{};

/// The field is `function(inputs...)`, worked out at spawn, at `update_in` and by `recompute`.
/// Each input is passed as a const reference to that field's declared type.
template <detail::FixedString... Input, class F>
constexpr detail::Computed<F, Input...> computed(F function) {
    return {function};
}

/// The field is absent until the first `ensure` stores `function()`.
template <class F>
constexpr detail::FunctionAttribute<detail::SourceTag, F> lazy(F function) {
    return {function};
}

/// `update_in` leaves a value that the entity already has.
inline constexpr detail::Flag<detail::UpdateTag> keep{};

/// `update_in` stores `function(current, incoming)`. A function that returns nothing takes
/// `current` by reference and changes it.
template <class F>
constexpr detail::FunctionAttribute<detail::UpdateTag, F> merge(F function) {
    return {function};
}

/// `function(backend, id, value)` installs the field in place of the adapter, after the fields that
/// it needs. It may return a `Result<void>`.
template <class F>
constexpr detail::FunctionAttribute<detail::CustomTag, F> custom(F function) {
    return {function};
}

/// An entity share: World stores each distinct value once, and groups the entities that have it.
/// It stands on a type, or on a field whose component is a `Named`.
inline constexpr detail::Flag<detail::ShareTag> share{};

/// Writes to the component are noted, for `Changed`, `Added` and observers. It stands where `share`
/// can.
inline constexpr detail::Flag<detail::TrackedTag> tracked{};

/// A global share has one writer at a time.
inline constexpr detail::Writing linear = detail::Writing::linear;
/// A global share synchronises itself, so its writers may run at once.
inline constexpr detail::Writing quantum = detail::Writing::quantum;

/// The type lives only at pool, archetype or world scope. Give `linear` or `quantum`.
template <auto... Writing>
inline constexpr detail::GlobalShare global_share = detail::global_share_with(Writing...);

} // namespace ontic
