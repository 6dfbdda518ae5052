#pragma once

#include <ontic/backend/adapter.hpp>
#include <ontic/backend/block_source.hpp>
#include <ontic/backend/detail/member_probe.hpp>
#include <ontic/core/result.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <type_traits>

// An optional member that can't be called as the contract says would be passed over, so it is a
// compile error. A template may be constrained, and is therefore checked for each type that it
// would be asked about.

namespace ontic::detail::adapter_check {

ONTIC_MEMBER_PROBE(Create, create, "Id create(B&)");
ONTIC_MEMBER_PROBE(GetContext, context, "Context& context(B&)");
ONTIC_MEMBER_PROBE(FindContext, find_context, "Context* find_context(B&)");
ONTIC_MEMBER_PROBE(ToBits, to_bits, "static std::uint64_t to_bits(Id), beside from_bits");
ONTIC_MEMBER_PROBE(FromBits, from_bits, "static Id from_bits(std::uint64_t), beside to_bits");
ONTIC_MEMBER_PROBE(Find, find, "template <class C> C* find(B&, Id)");
ONTIC_MEMBER_PROBE(Has, has, "template <class C> bool has(B&, Id)");
ONTIC_MEMBER_PROBE(Read, read, "template <class C> std::optional<C> read(B&, Id)");
ONTIC_MEMBER_PROBE(Edit, edit, "template <class C> C* edit(B&, Id)");
ONTIC_MEMBER_PROBE(Knows, knows, "template <class C> bool knows(B&)");
ONTIC_MEMBER_PROBE(Written, written, "template <class C> void written(B&, Id)");
ONTIC_MEMBER_PROBE(LookedUp, looked_up, "template <class C> void looked_up(B&, Id)");
ONTIC_MEMBER_PROBE(GetWriter, writer, "template <class C> auto writer(B&)");
ONTIC_MEMBER_PROBE(Status, status, "Result<void> status()");
ONTIC_MEMBER_PROBE(Others, for_each_other_component,
                   "template <class... Known, class F> void for_each_other_component(B&, F)");
ONTIC_MEMBER_PROBE(Spawn, spawn, "template <class... Part> Result<Id> spawn(B&, Part&&...)");
ONTIC_MEMBER_PROBE(SpawnN, spawn_n,
                   "template <class... Part, class Give> Result<void> spawn_n(B&, std::size_t, "
                   "Id*, Give&)");
ONTIC_MEMBER_PROBE(Fill, fill, "template <class... Part> Result<void> fill(B&, Id, Part&&...)");
ONTIC_MEMBER_PROBE(GetParent, parent, "std::optional<Id> parent(B&, Id)");
ONTIC_MEMBER_PROBE(SetParent, set_parent,
                   "Result<void> set_parent(B&, Id, std::optional<Id>, std::size_t)");
ONTIC_MEMBER_PROBE(Children, for_each_child, "template <class F> void for_each_child(B&, Id, F)");
ONTIC_MEMBER_PROBE(HasChildren, has_children, "bool has_children(B&, Id)");
ONTIC_MEMBER_PROBE(Cursor, cursor, "template <class... Terms> auto cursor(B&)");
ONTIC_MEMBER_PROBE(Visit, visit, "template <class... Terms, class Take> void visit(B&, Take&)");
ONTIC_MEMBER_PROBE(OpenBlocks, open_blocks,
                   "BlockSource& open_blocks(B&, const QueryRequest&, std::pmr::memory_resource&)");

/// An adapter that supports every component and is checked when Ontic is built, so that a program
/// needn't check it again for each type.
template <class A>
inline constexpr bool is_prechecked = false;

/// Stands for any component.
struct Sample {
    int value;
};

/// Stands for any function that an adapter is given.
struct Callback {
    template <class... Argument>
    Result<void> operator()(Argument&&... /*arguments*/) const {
        return {};
    }
};

template <class A>
constexpr bool report_constant() noexcept {
    static_assert(never<A>, "ontic: an adapter's finds_dead_ids, queries_on_one_thread, "
                            "queries_parents and hides_components must each be a `static "
                            "constexpr bool`");
    return true;
}

template <class A>
constexpr bool report_supports() noexcept {
    static_assert(never<A>, "ontic: an adapter's supports must be a variable template: `template "
                            "<class C> static constexpr bool supports`");
    return true;
}

/// For reading a flag without a second error if it is none.
template <std::same_as<bool> auto Flag>
inline constexpr bool is_set = Flag;

/// Whether `A` has a `name` that is no constant of type bool.
#define ONTIC_IS_NO_FLAG(A, name)                                                                  \
    ((                                                                                             \
         requires { A::name; } || requires { &A::name; }) &&                                       \
     !requires {                                                                                   \
         requires std::same_as<decltype(A::name), const bool>;                                     \
         typename std::bool_constant<A::name>;                                                     \
     })

template <class A>
constexpr bool check_constants() noexcept {
    if constexpr (ONTIC_IS_NO_FLAG(A, finds_dead_ids) || ONTIC_IS_NO_FLAG(A, queries_parents) ||
                  ONTIC_IS_NO_FLAG(A, queries_on_one_thread) ||
                  ONTIC_IS_NO_FLAG(A, hides_components))
        static_cast<void>(report_constant<A>());
    if constexpr (requires { &A::supports; }) static_cast<void>(report_supports<A>());
    return true;
}

#undef ONTIC_IS_NO_FLAG

/// Ids are converted without an adapter object, and in both directions or neither.
template <class A, class Id>
constexpr bool check_conversions() noexcept {
    constexpr bool to = requires(Id id) {
        { A::to_bits(id) } -> std::convertible_to<std::uint64_t>;
    };
    constexpr bool from = requires(std::uint64_t bits) {
        { A::from_bits(bits) } -> std::convertible_to<Id>;
    };
    if constexpr (!to) {
        return ReportIf < ToBits, A, from || HasMember < ToBits, A >> ;
    } else {
        return ReportIf<FromBits, A, !from>;
    }
}

template <class A, class Engine, class Id>
constexpr bool check_tree() noexcept {
    constexpr bool links =
        Takes<SetParent, A, List<>, Engine&, Id&, std::optional<Id>&, std::size_t&>;
    constexpr bool lists = Takes<Children, A, List<>, Engine&, Id&, Callback>;
    if constexpr (Takes<GetParent, A, List<>, Engine&, Id&>) {
        // An Id would convert, and give every root a parent.
        using Given = std::remove_cvref_t<CallResult<GetParent, A, List<>, Engine&, Id&>>;
        return ReportIf<GetParent, A, !is_optional<Given>> && ReportIf<SetParent, A, !links> &&
               ReportIf<Children, A, !lists> && CheckMember<HasChildren, A, List<>, Engine&, Id&>;
    } else {
        return ReportIf < GetParent, A, HasMember<GetParent, A> || links || lists > ;
    }
}

/// A source that was given by value would be gone before its first block.
template <class Given>
concept LastingSource =
    std::is_convertible_v<Given, BlockSource&> || std::is_convertible_v<Given, BlockSource*>;

template <class A, class Engine, class Memory = std::pmr::memory_resource>
constexpr bool check_blocks() noexcept {
    if constexpr (Takes<OpenBlocks, A, List<>, Engine&, const QueryRequest&, Memory&>) {
        using Given = CallResult<OpenBlocks, A, List<>, Engine&, const QueryRequest&, Memory&>;
        return ReportIf<OpenBlocks, A, !LastingSource<Given>>;
    } else {
        return ReportIf<OpenBlocks, A, HasMember<OpenBlocks, A>>;
    }
}

/// The members that don't depend on a component's type, and those that take any. Always true.
template <class A, class Engine, class Id = typename A::Id>
constexpr bool check_adapter() noexcept {
    using One = List<Sample>;
    using Terms = List<Term<const Sample, Match::fetch>>;
    return check_constants<A>() && check_conversions<A, Id>() && check_tree<A, Engine, Id>() &&
           check_blocks<A, Engine>() && CheckMember<Create, A, List<>, Engine&> &&
           CheckMember<GetContext, A, List<>, Engine&> &&
           CheckMember<FindContext, A, List<>, Engine&> &&
           CheckMember<Others, A, One, Engine&, Callback&> &&
           CheckVariadic<Spawn, A, One, Engine&, Sample> &&
           CheckVariadic<Fill, A, One, Engine&, Id&, Sample> &&
           CheckMember<SpawnN, A, One, Engine&, std::size_t&, Id*&, Callback&> &&
           CheckMember<Visit, A, Terms, Engine&, Callback&> &&
           CheckArity<Cursor, A, Terms, Engine&> && CheckArity<GetWriter, A, One, Engine&>;
}

template <class A, class Engine>
concept CheckAdapter = is_prechecked<A> || check_adapter<A, Engine>();

template <class A, class C>
concept SaysIfSupported = requires {
    requires std::same_as<decltype(A::template supports<C>), const bool>;
    typename std::bool_constant<A::template supports<C>>;
};

/// A `read` that gives a C would convert, and give every entity one.
template <class A, class Engine, class C, class Id>
concept ReadsBareValue =
    Takes<Read, A, List<C>, Engine&, Id&> && !Takes<Find, A, List<C>, Engine&, Id&> &&
    std::is_same_v<std::remove_cvref_t<CallResult<Read, A, List<C>, Engine&, Id&>>, C>;

/// Whether the adapter supports `C`. If so, this also checks the members that take one.
template <class A, class Engine, class C, class Id = typename A::Id, class One = List<C>>
concept Supports =
    ((SaysIfSupported<A, C> && A::template supports<C>) || (!SaysIfSupported<A, C> && (!requires {
         &A::template supports<C>;
     } || report_supports<A>()))) && ReportIf<Read, A, ReadsBareValue<A, Engine, C, Id>> &&
    CheckMember<Find, A, One, Engine&, Id&> && CheckMember<Read, A, One, Engine&, Id&> &&
    CheckMember<Has, A, One, Engine&, Id&> && CheckMember<Edit, A, One, Engine&, Id&> &&
    CheckMember<Knows, A, One, Engine&> && CheckMember<Written, A, One, Engine&, Id&> &&
    CheckMember<LookedUp, A, One, Engine&, Id&>;

} // namespace ontic::detail::adapter_check
