#pragma once

#include <ontic/core/detail/meta.hpp>
#include <ontic/core/detail/reflect.hpp>
#include <ontic/kind/detail/fields.hpp>
#include <ontic/kind/detail/order.hpp>
#include <ontic/kind/parent.hpp>

#include <cstdint>
#include <type_traits>

// Decides whether a struct is a well-formed kind. Diagnosing is silent and stops at the first
// fault, so `ValidKind` can be asked of any type, and `check_kind` reports exactly one error.

namespace ontic::detail {

enum class KindFault : std::uint8_t {
    none,
    tuple_like,
    bit_field,
    reference,
    anonymous_union,
    too_many_fields,
    uncountable,
    not_aggregate,
    base_class,
    lists_members,
    flatten_optional,
    flatten_attribute,
    unknown_field,
    same_name,
    same_component,
    global_share,
    marks_a_type,
    parent_field,
    immovable,
    unmet_need,
    unmet_category,
    unknown_input,
    depends_on_lazy,
    cycle,
    constant,
    lazy_attribute,
    lazy_function,
    computed_function,
    merge_function,
};

/// A fault, with the kind and the fields concerned as arguments that the compiler will print.
template <KindFault Fault, class... Concerning>
struct Diagnosis {
    static constexpr bool healthy = Fault == KindFault::none;

    /// The first fault of the two.
    template <class Next>
    constexpr auto operator|(Next /*next*/) const noexcept {
        return std::conditional_t<healthy, Next, Diagnosis>{};
    }
};
using Healthy = Diagnosis<KindFault::none>;

template <bool Faulty, KindFault Fault, class... Concerning>
using FaultIf = std::conditional_t<Faulty, Diagnosis<Fault, Concerning...>, Healthy>;

template <class K>
constexpr auto diagnose_structure() noexcept;

template <class K, class Path>
constexpr auto diagnose_flatten() noexcept {
    if constexpr (!Path::marked_flatten) {
        return Healthy{};
    } else if constexpr (is_optional<typename Path::Type>) {
        return Diagnosis<KindFault::flatten_optional, K, Names<Path::name>>{};
    } else {
        constexpr auto all = join_packs(Path::own, type_attributes<typename Path::Type>);
        using All = decltype(all);
        constexpr bool for_components =
            has_attribute<SourceTag, All> || has_attribute<CustomTag, All> ||
            has_attribute<ShareTag, All> || has_attribute<TrackedTag, All> ||
            has_attribute<HandlerTag, All> || has_attribute<NeedsTag, decltype(Path::own)> ||
            update_from(all) == Update::merge;
        return FaultIf<for_components, KindFault::flatten_attribute, K, Names<Path::name>>{} |
               diagnose_structure<typename Path::Type>();
    }
}

template <class K, class A>
constexpr auto diagnose_field_entry() noexcept {
    if constexpr (std::is_same_v<typename A::Tag, FieldTag>) {
        using Paths = PathsOf<K>;
        return FaultIf<position_of<A::name>(Paths{}) == Paths::size, KindFault::unknown_field, K,
                       Names<A::name>, NamesOf<Paths>>{};
    } else {
        return Healthy{};
    }
}

template <class K, class Indices, class... A>
constexpr auto diagnose_field_entries(const IndexedPack<Indices, A...>& /*list*/) noexcept {
    return (Healthy{} | ... | diagnose_field_entry<K, A>());
}

template <class K, std::size_t... I>
constexpr auto diagnose_nested(std::index_sequence<I...> /*fields*/) noexcept {
    if constexpr ((DirectPath<K, I>::marked_flatten || ...)) {
        return (Healthy{} | ... | diagnose_flatten<K, DirectPath<K, I>>());
    } else {
        return Healthy{};
    }
}

/// Whether `K`'s fields can be listed at all.
template <class K>
constexpr auto diagnose_structure() noexcept {
    if constexpr (type_has<MembersTag, K>) {
        return Diagnosis<KindFault::lists_members, K>{};
    } else if constexpr (!PlainStruct<K>) {
        constexpr bool derived = std::is_class_v<K> && std::is_aggregate_v<K>;
        return Diagnosis<derived ? KindFault::base_class : KindFault::not_aggregate, K>{};
    } else if constexpr (!Reflectable<K>) {
        // KindFault starts with the obstacles that a plain struct can have.
        return Diagnosis<static_cast<KindFault>(reflection<K>.obstacle), K>{};
    } else if constexpr (constexpr auto nested = diagnose_nested<K>(Indices<field_count<K>>{});
                         nested.healthy && type_has<FieldTag, K>) {
        return diagnose_field_entries<K>(type_attributes<K>);
    } else {
        return nested;
    }
}

template <class K, class F, class... All>
constexpr auto diagnose_twins(List<All...> fields) noexcept {
    using C = typename F::Component;
    using Namesake = TypeAt<position_of<F::name>(fields), List<All...>>;
    using Twin = TypeAt<first_true<std::is_same_v<C, typename All::Component>...>, List<All...>>;
    return FaultIf<!std::is_same_v<F, Namesake>, KindFault::same_name, K, Names<F::name>>{} |
           FaultIf<!std::is_same_v<F, Twin>, KindFault::same_component, K,
                   Names<Twin::name, F::name>, C>{};
}

template <class K, class F, class... All>
constexpr auto diagnose_component([[maybe_unused]] List<All...> fields) noexcept {
    using C = typename F::Component;
    if constexpr (has_attribute<GlobalShareTag, typename F::Attributes>) {
        return Diagnosis<KindFault::global_share, K, Names<F::name>>{};
    } else if constexpr (!F::named && (AddsAttribute<ShareTag, C, typename F::Attributes> ||
                                       AddsAttribute<TrackedTag, C, typename F::Attributes>)) {
        return Diagnosis<KindFault::marks_a_type, K, Names<F::name>>{};
    } else if constexpr (std::is_same_v<C, Parent>) {
        return Diagnosis<KindFault::parent_field, K, Names<F::name>>{};
    } else if constexpr (!Movable<C>) {
        return Diagnosis<KindFault::immovable, K, Names<F::name>>{};
    } else if constexpr (TagsOf<K>::size != 1 ||
                         (0 + ... + int{std::is_same_v<C, typename All::Component>}) != 1) {
        return diagnose_twins<K, F>(fields); // only flattening can repeat a name
    } else {
        return Healthy{};
    }
}

template <class K, class F, class... Needed, FixedString... Category, class... All>
constexpr auto diagnose_needs(List<Needed...> /*components*/, Names<Category...> /*categories*/,
                              List<All...> /*fields*/) noexcept {
    using Components = List<typename All::Component...>;
    [[maybe_unused]] constexpr auto offered = [](std::string_view category) {
        return ((!std::is_same_v<F, All> && All::category == category) || ...);
    };
    return (Healthy{} | ... |
            FaultIf<!Components::template contains<Needed>, KindFault::unmet_need, K,
                    Names<F::name>, Needed>{}) |
           (Healthy{} | ... |
            FaultIf<!offered(Category.view()), KindFault::unmet_category, K, Names<F::name>,
                    Names<Category>>{});
}

template <class K, class F, class Indices, class... A>
constexpr auto diagnose_needs(const IndexedPack<Indices, A...>& /*attributes*/) noexcept {
    return (Healthy{} | ... |
            diagnose_needs<K, F>(typename NeedsIn<A>::Components{},
                                 typename NeedsIn<A>::Categories{}, FieldsOf<K>{}));
}

/// Whether a `computed`, `lazy` or `merge` function can be called so, and gives the field's type.
template <class Result, class Function, class... Argument>
concept Gives = std::is_invocable_r_v<Result, const Function&, Argument...>;

template <class K, class F, FixedString Input>
using UnknownInput =
    FaultIf<position_of<Input>(FieldsOf<K>{}) == FieldsOf<K>::size, KindFault::unknown_input, K,
            Names<F::name>, Names<Input>, NamesOf<FieldsOf<K>>>;

template <class K, class F, FixedString... Input>
constexpr auto diagnose_computed(Names<Input...> /*inputs*/) noexcept {
    constexpr auto unknown = (Healthy{} | ... | UnknownInput<K, F, Input>{});
    if constexpr (F::computed && unknown.healthy) {
        constexpr bool fits = Gives<typename F::Type, typename F::template Function<SourceTag>,
                                    const typename FieldNamed<K, Input>::Type&...>;
        return FaultIf<!fits, KindFault::computed_function, K, Names<F::name>>{};
    } else {
        return unknown;
    }
}

template <class K, class F>
constexpr auto diagnose_functions() noexcept {
    using Value = typename F::Value;
    if constexpr (F::lazy) {
        return FaultIf<F::custom || F::update == Update::merge, KindFault::lazy_attribute, K,
                       Names<F::name>>{} |
               FaultIf<!Gives<Value, typename F::template Function<SourceTag>>,
                       KindFault::lazy_function, K, Names<F::name>>{};
    } else if constexpr (F::update == Update::merge) {
        constexpr bool fits =
            std::is_invocable_v<const typename F::template Function<UpdateTag>&, Value&, Value&&>;
        return FaultIf<!fits, KindFault::merge_function, K, Names<F::name>>{};
    } else {
        return Healthy{};
    }
}

template <class K, class F, class... All>
constexpr auto diagnose_attributes(List<All...> /*fields*/) noexcept {
    if constexpr (F::Attributes::size == 0) {
        return Healthy{};
    } else {
        constexpr bool on_lazy = !F::lazy && ((All::lazy && depends_on<F, All>()) || ...);
        constexpr bool rewritten = F::computed || F::update == Update::merge;
        return FaultIf<rewritten && std::is_const_v<typename F::Declared>, KindFault::constant, K,
                       Names<F::name>>{} |
               diagnose_needs<K, F>(F::attributes) | diagnose_computed<K, F>(InputsOf<F>{}) |
               FaultIf<on_lazy, KindFault::depends_on_lazy, K, Names<F::name>>{} |
               diagnose_functions<K, F>();
    }
}

template <class K, class... F>
constexpr auto diagnose_fields([[maybe_unused]] List<F...> fields) noexcept {
    constexpr auto components = (Healthy{} | ... | diagnose_component<K, F>(List<F...>{}));
    if constexpr (!components.healthy) {
        return components;
    } else if constexpr (Cyclic<K>) {
        return Diagnosis<KindFault::cycle, K, Names<TypeAt<graph_of<K>.cycle, List<F...>>::name>>{};
    } else {
        return (Healthy{} | ... | diagnose_attributes<K, F>(fields));
    }
}

template <class K>
constexpr auto diagnose() noexcept {
    if constexpr (decltype(diagnose_structure<K>())::healthy) {
        return diagnose_fields<K>(FieldsOf<K>{});
    } else {
        return diagnose_structure<K>();
    }
}

template <class K>
concept ValidKind = decltype(diagnose<K>())::healthy;

template <KindFault Fault, class... Concerning>
constexpr bool report(Diagnosis<Fault, Concerning...> /*diagnosis*/) noexcept {
    using enum KindFault;
    static_assert(
        Fault != not_aggregate,
        "ontic: a kind must be a plain struct, with no constructors, virtual functions or "
        "private fields; make this type a field of one");
    static_assert(Fault != tuple_like,
                  "ontic: a kind can't specialise std::tuple_size; make this type a field of one");
    static_assert(Fault != base_class,
                  "ontic: a kind can't have a base class; make the base a field marked flatten");
    static_assert(Fault != bit_field,
                  "ontic: a kind can't have a bit-field; give the field a whole integer type");
    static_assert(Fault != reference,
                  "ontic: a kind can't have a reference field; use a pointer or an ontic::Entity");
    static_assert(Fault != anonymous_union,
                  "ontic: a kind can't have an anonymous union; name its type or use std::variant");
    static_assert(
        Fault != too_many_fields,
        "ontic: a kind can have at most 64 fields; move some into a field marked flatten");
    static_assert(Fault != uncountable,
                  "ontic: this kind's fields can't be counted; remove any reference field, and put "
                  "large arrays after the fields that have no default constructor");
    static_assert(
        Fault != lists_members,
        "ontic: a type with members(...) is a component, not a kind; make it a field of one");
    static_assert(Fault != flatten_optional,
                  "ontic: a flattened field can't be optional; make the fields inside it optional");
    static_assert(Fault != flatten_attribute,
                  "ontic: needs, computed, lazy, merge, custom, share, tracked and on can't stand "
                  "on a flattened field; put them on the fields inside it");
    static_assert(Fault != unknown_field,
                  "ontic: field<\"...\"> names no field of this kind; use one of the names listed");
    static_assert(Fault != same_name,
                  "ontic: flattening gives this kind two fields of one name; rename one");
    static_assert(Fault != same_component,
                  "ontic: two fields of this kind give the same component; mark them by_name");
    static_assert(Fault != KindFault::global_share,
                  "ontic: a global share can't be a kind's field; use set_share, or mark the type "
                  "ontic::share");
    static_assert(
        Fault != marks_a_type,
        "ontic: share and tracked change how a type is stored everywhere; put them on the type, or "
        "mark this field by_name too");
    static_assert(Fault != parent_field,
                  "ontic: Parent can't be a kind's field; use set_parent after spawning");
    static_assert(Fault != immovable,
                  "ontic: a field must be movable; give its type a move constructor, or hold it in "
                  "a std::unique_ptr");
    static_assert(Fault != unmet_need,
                  "ontic: a field needs a component that this kind lacks; add a field for it");
    static_assert(Fault != unmet_category,
                  "ontic: a field needs a category that no other field of this kind has; add one");
    static_assert(
        Fault != unknown_input,
        "ontic: computed<\"...\"> names no field of this kind; use one of the names listed");
    static_assert(Fault != depends_on_lazy,
                  "ontic: a field depends on a lazy one, which is absent at spawn; make both lazy "
                  "or neither");
    static_assert(Fault != cycle,
                  "ontic: this kind's needs and computed inputs form a cycle; remove one of them");
    static_assert(Fault != constant,
                  "ontic: a computed or merged field is written; remove its const");
    static_assert(
        Fault != lazy_attribute,
        "ontic: a lazy field is never installed or updated, so remove its custom or merge");
    static_assert(
        Fault != lazy_function,
        "ontic: lazy(fn) needs a function that takes nothing and returns the field's type");
    static_assert(Fault != computed_function,
                  "ontic: computed(fn) needs a function that takes its inputs, in order, by const "
                  "reference and returns the field's type");
    static_assert(Fault != merge_function,
                  "ontic: merge(fn) needs a function like T(const T& current, const T& incoming)");
    return Fault == none;
}

/// Whether `K` is a kind. If it isn't, this also says why to the programmer.
template <class K>
constexpr bool check_kind() noexcept {
    if constexpr (!ValidKind<K>) static_cast<void>(report(diagnose<K>()));
    return ValidKind<K>;
}

template <class K, FixedString Name, FixedString... Existing>
constexpr void report_name(Names<Name> /*wanted*/, Names<Existing...> /*existing*/) noexcept {
    static_assert(lists(Names<Existing...>{}, Name.view()),
                  "ontic: this kind has no field of that name; use one of the names listed");
}

/// Whether `K` has a field called `Name`. If not, this also says so to the programmer.
template <class K, FixedString Name>
constexpr bool check_field() noexcept {
    if constexpr (check_kind<K>()) {
        report_name<K>(Names<Name>{}, NamesOf<FieldsOf<K>>{});
        return position_of<Name>(FieldsOf<K>{}) < FieldsOf<K>::size;
    } else {
        return false;
    }
}

} // namespace ontic::detail
