#pragma once

#include <ontic/core/detail/meta.hpp>
#include <ontic/core/result.hpp>
#include <ontic/kind/detail/fields.hpp>
#include <ontic/kind/detail/order.hpp>

#include <optional>
#include <type_traits>
#include <utility>

// Takes a kind's value apart into components, with no backend in sight.

namespace ontic::detail {

template <class K, class F>
constexpr Action action_on(std::string_view verb) noexcept {
    return {verb, label_of<K>, F::name.view()};
}

/// A kind that may be taken apart: an rvalue where it stands, or else a copy.
template <class K>
ONTIC_INLINE constexpr decltype(auto) own(K&& kind) {
    using Value = std::remove_cvref_t<K>;
    if constexpr (std::is_same_v<K, Value>) {
        return static_cast<Value&>(kind);
    } else if constexpr (std::is_copy_constructible_v<Value>) {
        return Value(kind);
    } else {
        static_assert(never<K>, "ontic: this kind can't be copied; pass it with std::move");
        return const_cast<Value&>(kind);
    }
}

template <class T>
inline constexpr std::size_t flat_size = 1;
template <class T, std::size_t N>
inline constexpr std::size_t flat_size<T[N]> = N * flat_size<T>;

/// The innermost element of an array, counting across all its dimensions.
template <class T>
constexpr auto& flat_element(T& array, std::size_t index) noexcept {
    if constexpr (std::is_array_v<T>) {
        constexpr std::size_t stride = flat_size<std::remove_extent_t<T>>;
        return flat_element(array[index / stride], index % stride);
    } else {
        return array;
    }
}

/// Moves `value` into the component of field `F`. Where it is that already, gives a reference.
template <class F, class V>
ONTIC_INLINE constexpr decltype(auto) to_component(V& value) {
    using C = typename F::Component;
    if constexpr (std::is_same_v<V, C>) {
        return std::move(value);
    } else if constexpr (!F::named) {
        return C(std::move(value));
    } else if constexpr (!std::is_array_v<V>) {
        return C{std::move(value)};
    } else if constexpr (std::is_default_constructible_v<C>) {
        C component = {};
        detail::assign(component.value, std::move(value));
        return component;
    } else {
        return [&]<std::size_t... I>(std::index_sequence<I...>) ONTIC_INLINE_LAMBDA {
            ONTIC_BEGIN_BRACE_ELISION
            return C{{std::move(flat_element(value, I))...}};
            ONTIC_END_BRACE_ELISION
        }(Indices<flat_size<V>>{});
    }
}

/// The address of a field's value: null for an empty optional.
template <class T>
ONTIC_INLINE constexpr auto* given_if(T& field) noexcept {
    if constexpr (is_optional<std::remove_const_t<T>>) {
        return field ? std::addressof(*field) : nullptr;
    } else {
        return std::addressof(field);
    }
}

template <class F, class K>
ONTIC_INLINE constexpr auto* given_value(K& kind) noexcept {
    return given_if(F::in(kind));
}

/// What an adapter's `spawn` is given for field `F`: the component, or a `std::optional` of it if
/// it can come and go.
template <class F>
using PartOf = std::conditional_t<F::optional || F::lazy, std::optional<typename F::Component>,
                                  typename F::Component>;

template <class F, class K>
ONTIC_INLINE constexpr decltype(auto) take_part(K& kind) {
    using Optional = std::optional<typename F::Component>;
    auto& field = F::in(kind);
    if constexpr (F::lazy || (F::optional && is_late<K, F>)) {
        return Optional{};
    } else if constexpr (std::is_same_v<decltype(field), PartOf<F>&>) {
        return static_cast<PartOf<F>&&>(field);
    } else if constexpr (!F::optional) {
        return to_component<F>(field);
    } else {
        return field ? Optional{std::in_place, to_component<F>(*field)} : Optional{};
    }
}

/// Whether field `F` is among the parts. A late one is added afterwards, but if it can come and go
/// it is still announced, as absent.
template <class K, class F>
inline constexpr bool is_part = !is_late<K, F> || (!F::custom && (F::optional || F::lazy));

template <class K, class... F>
auto part_fields(List<F...>) -> Concat<ListIf<is_part<K, F>, F>...>;
template <class K>
using PartFields = decltype(part_fields<K>(OrderedFields<K>{}));

template <class K, class... F>
auto late_fields(List<F...>) -> Concat<ListIf<is_late<K, F> && !F::lazy, F>...>;
template <class K>
using LateFields = decltype(late_fields<K>(OrderedFields<K>{}));

template <class... F, class... Tag>
auto part_types(List<F...>, List<Tag...>) -> List<PartOf<F>..., Tag...>;
template <class K>
using PartsOf = decltype(part_types(PartFields<K>{}, TagsOf<K>{}));

/// The computed field `F`, given `input(FieldInfo{})` for each field that it is computed from.
template <class K, class F, class Input, FixedString... Name>
ONTIC_INLINE constexpr typename F::Type compute([[maybe_unused]] Input& input,
                                                Names<Name...> /*inputs*/) {
    return F::template function<SourceTag>(input(FieldNamed<K, Name>{})...);
}

/// Sets the field `F` of `kind`, if it is a computed one.
template <class F, class K, class Input>
ONTIC_INLINE void compute_field([[maybe_unused]] K& kind, [[maybe_unused]] Input&& input) {
    if constexpr (F::computed) {
        typename F::Type value = detail::compute<K, F>(input, InputsOf<F>{});
        detail::overwrite(F::in(kind), value);
    }
}

/// Finds a field that `present` says is there while an optional one that it needs is not. All other
/// needs are settled at compile time.
template <class K, class F, class Present, class... All>
ONTIC_INLINE Result<void> check_optional_needs([[maybe_unused]] std::string_view verb,
                                               [[maybe_unused]] Present& present,
                                               List<All...> /*fields*/) {
    if constexpr (has_attribute<NeedsTag, typename F::Attributes>) {
        std::string_view lacking;
        const auto check = [&]<class Other>(Other other) ONTIC_INLINE_LAMBDA {
            if constexpr (FieldNeeds<F>::template contains<typename Other::Component>) {
                if (!present(other)) lacking = component_label<typename Other::Component>;
            } else if constexpr (!std::is_same_v<F, Other> &&
                                 needs_category_of(F::attributes, Other::category)) {
                const auto offers = [&]<class Any>(Any any) ONTIC_INLINE_LAMBDA {
                    return !std::is_same_v<F, Any> && Any::category == Other::category &&
                           present(any);
                };
                if (!(offers(All{}) || ...)) lacking = component_label<typename Other::Component>;
            }
        };
        if (present(F{})) (check(All{}), ...);
        if (!lacking.empty()) return unmet_need(action_on<K, F>(verb), lacking);
    }
    return {};
}

/// Calls `step(F{})` for each of the types until one call fails, and gives that failure.
template <class Step, class... F>
ONTIC_INLINE Result<void> try_each(List<F...> /*types*/, [[maybe_unused]] Step&& step) {
    Result<void> outcome;
    [[maybe_unused]] const auto succeeds = [&](Result<void> result) ONTIC_INLINE_LAMBDA {
        if (result) [[likely]] {
            return true;
        }
        outcome = std::move(result);
        return false;
    };
    static_cast<void>((succeeds(step(F{})) && ...));
    return outcome;
}

template <class... F>
auto needing_fields(List<F...>)
    -> Concat<ListIf<has_attribute<NeedsTag, typename F::Attributes>, F>...>;

template <class K, class Present>
ONTIC_INLINE Result<void> check_optional_needs(std::string_view verb, Present&& present) {
    return try_each(decltype(needing_fields(FieldsOf<K>{})){}, [&]<class F>(F) ONTIC_INLINE_LAMBDA {
        return check_optional_needs<K, F>(verb, present, FieldsOf<K>{});
    });
}

/// Readies `kind` to be spawned: works out its computed fields and checks its optional needs.
template <class K, class... F>
ONTIC_INLINE Result<void> prepare_spawn(K& kind, List<F...> /*ordered*/) {
    [[maybe_unused]] const auto input = [&]<class Input>(Input) ONTIC_INLINE_LAMBDA -> const auto& {
        return Input::in(kind);
    };
    (compute_field<F>(kind, input), ...);
    return check_optional_needs<K>("spawn", [&]<class G>(G) ONTIC_INLINE_LAMBDA {
        return !G::lazy && given_value<G>(kind) != nullptr;
    });
}

} // namespace ontic::detail
