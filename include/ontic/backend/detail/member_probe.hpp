#pragma once

#include <ontic/core/detail/meta.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

// Tells a member function with a wrong signature from one that is absent, or constrained to other
// types. The first can be called with some arguments, though not with the right ones; the others
// can't be called at all.

/// Defines `Name`, through which the member `name` of any class can be tried, and whose `report`
/// gives `text` as the signature that it should have.
#define ONTIC_MEMBER_PROBE(Name, name, text)                                                       \
    struct Name {                                                                                  \
        template <class A, class... Argument>                                                      \
        static auto call(List<>, A& object, Argument&&... arguments)                               \
            -> decltype(object.name(std::forward<Argument>(arguments)...));                        \
        template <class... T, class A, class... Argument>                                          \
            requires(sizeof...(T) != 0)                                                            \
        static auto call(List<T...>, A& object, Argument&&... arguments)                           \
            -> decltype(object.template name<T...>(std::forward<Argument>(arguments)...));         \
                                                                                                   \
        template <class A, class... T>                                                             \
        static constexpr bool instantiates =                                                       \
            requires { ::ontic::detail::take_address(&A::template name<T...>); };                  \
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

/// The member that `Probe` stands for, in the class `A`, with the template arguments `T`.
template <class Probe, class A, class... T>
struct MemberOf {
    /// False if `A` surely has no function of that name, which spares the other tests.
    static constexpr bool may_exist = [] {
        if constexpr (Probe::template is_data<A>) {
            return false;
        } else if constexpr (std::is_final_v<A>) {
            return true;
        } else {
            using Both = BesideNamesake<std::remove_const_t<A>, typename Probe::Namesake>;
            return !Probe::template unambiguous<Both>;
        }
    }();

    template <class Types, class... Argument>
    using ResultWith =
        decltype(Probe::call(Types{}, std::declval<A&>(), std::declval<Argument>()...));
    template <class... Argument>
    using Returns = ResultWith<List<T...>, Argument...>;

    template <class Types, class... Argument>
    static constexpr bool takes_with = requires {
        requires may_exist;
        typename ResultWith<Types, Argument...>;
    };
    template <class... Argument>
    static constexpr bool takes = takes_with<List<T...>, Argument...>;

    /// Whether it can be called in any way at all.
    static constexpr bool exists() noexcept {
        if constexpr (may_exist) {
            return takes_anything();
        } else {
            return false;
        }
    }

    /// Reports the member if it exists and doesn't take these arguments. Always true.
    template <class... Argument>
    static constexpr bool check() noexcept {
        if constexpr (may_exist) {
            if constexpr (!takes<Argument...>) return report_if<takes_anything()>();
        }
        return true;
    }

    /// The same for one whose last parameters are the pack `T`, which would take any argument.
    template <class... Argument>
    static constexpr bool check_variadic() noexcept {
        if constexpr (may_exist) {
            if constexpr (!takes<Argument...>)
                return report_if<Probe::template instantiates<A, T...>>();
        }
        return true;
    }

    /// The same for one that takes a single argument, as far as their number tells. A right one's
    /// body isn't compiled, as it would be for the sake of an `auto` return type.
    template <class Argument>
    static constexpr bool check_arity() noexcept {
        if constexpr (may_exist) {
            if constexpr (takes_with<List<T...>> || takes_these_or_more<List<T...>, Any, Any>())
                return report_if<!takes<Argument>>();
        }
        return true;
    }

    template <bool Wrong>
    static constexpr bool report_if() noexcept {
        if constexpr (Wrong) static_cast<void>(Probe::template report<A>());
        return true;
    }

private:
    static constexpr std::size_t most_arguments = 6;
    using Any = AnyArgument&;

    template <class Types, class... Argument>
    static constexpr bool takes_these_or_more() noexcept {
        if constexpr (takes_with<Types, Argument...>) {
            return true;
        } else if constexpr (sizeof...(Argument) == most_arguments) {
            return false;
        } else {
            return takes_these_or_more<Types, Argument..., Any>();
        }
    }

    /// Whether a function that is no template takes these or more.
    template <class... Argument>
    static constexpr bool takes_plainly() noexcept {
        if constexpr (takes_with<List<>, Argument...> && !Probe::template deduces<A, Argument...>) {
            return true;
        } else if constexpr (sizeof...(Argument) == most_arguments) {
            return false;
        } else {
            return takes_plainly<Argument..., Any>();
        }
    }

    /// It may also be a template where it should be none, or the reverse.
    static constexpr bool takes_anything() noexcept {
        if constexpr (takes_these_or_more<List<T...>>()) {
            return true;
        } else if constexpr (sizeof...(T) == 0) {
            return takes_these_or_more<List<AnyArgument>>();
        } else {
            return Probe::template instantiates<A, T...> || takes_plainly<>();
        }
    }
};

} // namespace ontic::detail
