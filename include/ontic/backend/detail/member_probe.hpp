#pragma once

#include <ontic/core/detail/meta.hpp>

#include <type_traits>
#include <utility>

// Tells a member function with a wrong signature from one that is absent, or constrained to other
// types. The first can be called with some arguments, though not with the right ones; the others
// can't be called at all.
//
// The tests are concepts, which stop at the first answer. A member that is right, or whose name the
// class doesn't have, costs one of them for each type. In each, `P` is the probe, `A` the class,
// and `Types` a List of the member's template arguments.

/// Defines `Name`, through which the member `name` of any class can be tried, and whose `report`
/// gives `text` as the signature that it should have.
#define ONTIC_MEMBER_PROBE(Name, name, text)                                                       \
    struct Name {                                                                                  \
        template <class A, class... Argument>                                                      \
        static auto call(List<>, A& object, Argument&&... arguments)                               \
            -> decltype(object.name(static_cast<Argument&&>(arguments)...));                       \
        template <class First, class... T, class A, class... Argument>                             \
        static auto call(List<First, T...>, A& object, Argument&&... arguments)                    \
            -> decltype(object.template name<First, T...>(static_cast<Argument&&>(arguments)...)); \
        template <class A, class... T>                                                             \
        static auto instantiate(List<T...>)                                                        \
            -> decltype(::ontic::detail::take_address(&A::template name<T...>));                   \
                                                                                                   \
        template <class A>                                                                         \
        static constexpr bool is_data = requires { requires points_to_data<decltype(&A::name)>; }; \
        template <class A, class... Argument>                                                      \
        static constexpr bool deduces =                                                            \
            requires(A& object, Argument... arguments) { object.template name<>(arguments...); };  \
                                                                                                   \
        struct Namesake {                                                                          \
            int name;                                                                              \
        };                                                                                         \
        template <class Both>                                                                      \
        static constexpr bool unambiguous = requires { &Both::name; };                             \
                                                                                                   \
        template <class A>                                                                         \
        static constexpr bool report() noexcept {                                                  \
            static_assert(never<A>, "ontic: this " #name " has a signature that Ontic can't use; " \
                                    "declare it as `" text "`, or give it another name");          \
            return true;                                                                           \
        }                                                                                          \
    }

namespace ontic::detail {

/// GCC checks a template's constraints only where its address is put to use.
template <class Address>
void take_address(Address address);

template <class Address>
inline constexpr bool points_to_data =
    std::is_member_object_pointer_v<Address> ||
    (std::is_pointer_v<Address> && std::is_object_v<std::remove_pointer_t<Address>>);

/// Passes for an argument of any type.
struct AnyArgument {
    template <class T>
    operator T&() const;
};

template <class A, class Namesake>
struct BesideNamesake : A, Namesake {};

/// False if `A` surely has no function of that name.
template <class P, class A>
concept MayHave =
    !P::template is_data<A> &&
    (std::is_final_v<A> ||
     !P::template unambiguous<BesideNamesake<std::remove_const_t<A>, typename P::Namesake>>);

template <class P, class A, class Types, class... Argument>
using CallResult = decltype(P::call(Types{}, std::declval<A&>(), std::declval<Argument>()...));

template <class P, class A, class Types, class... Argument>
concept Takes = MayHave<P, A> && requires { typename CallResult<P, A, Types, Argument...>; };

template <class P, class A, class Types, class X = AnyArgument&>
concept TakesSeveral =
    Takes<P, A, Types, X, X> || Takes<P, A, Types, X, X, X> || Takes<P, A, Types, X, X, X, X> ||
    Takes<P, A, Types, X, X, X, X, X> || Takes<P, A, Types, X, X, X, X, X, X>;

template <class P, class A, class Types>
concept TakesAnything =
    Takes<P, A, Types> || Takes<P, A, Types, AnyArgument&> || TakesSeveral<P, A, Types>;

template <class P, class A, class Types>
concept Instantiates = MayHave<P, A> && requires { P::template instantiate<A>(Types{}); };

/// Whether a function that is no template takes these arguments or more.
template <class P, class A, class... Argument>
constexpr bool takes_plainly() noexcept {
    if constexpr (Takes<P, A, List<>, Argument...> && !P::template deduces<A, Argument...>) {
        return true;
    } else if constexpr (sizeof...(Argument) == 6) {
        return false;
    } else {
        return takes_plainly<P, A, Argument..., AnyArgument&>();
    }
}

/// Whether it can be called in any way at all. It may also be a template where it should be none,
/// or the reverse.
template <class P, class A, class Types = List<>>
concept HasMember =
    MayHave<P, A> &&
    (TakesAnything<P, A, Types> || (Types::size == 0 && TakesAnything<P, A, List<AnyArgument>>) ||
     (Types::size != 0 && (Instantiates<P, A, Types> || takes_plainly<P, A>())));

// The rest are always true, and report the member on the way if it is wrong.

template <class P, class A, bool Wrong>
concept ReportIf = !Wrong || P::template report<A>();

/// It takes these arguments, or is absent.
template <class P, class A, class Types, class... Argument>
concept CheckMember =
    !MayHave<P, A> || Takes<P, A, Types, Argument...> || ReportIf<P, A, HasMember<P, A, Types>>;

/// The same for one whose last parameters are the pack `Types`, which would take any argument.
template <class P, class A, class Types, class... Argument>
concept CheckVariadic =
    Takes<P, A, Types, Argument...> || ReportIf<P, A, Instantiates<P, A, Types>>;

/// The same for one that takes a single argument, as far as their number tells. A right one's body
/// isn't compiled, as it would be for the sake of an `auto` return type.
template <class P, class A, class Types, class Argument>
concept CheckArity = !(Takes<P, A, Types> || TakesSeveral<P, A, Types>) ||
                     ReportIf<P, A, !Takes<P, A, Types, Argument>>;

} // namespace ontic::detail
