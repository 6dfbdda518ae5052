#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/type/attributes.hpp>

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

struct ByNameTag;
struct SourceTag; ///< `computed` or `lazy`
struct CustomTag;
struct GlobalShareTag;
struct TrackedTag;
struct StateMachineTag;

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

} // namespace detail

/// "transform", "physics", "rendering", "audio", "gameplay", "ai", or any other word.
template <detail::FixedString Text>
inline constexpr detail::TextAttribute<detail::CategoryTag, Text> category{};

/// Stores the field as `Named<"field", T>`, so that several fields can have the type `T`.
inline constexpr detail::Flag<detail::ByNameTag> by_name{};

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
