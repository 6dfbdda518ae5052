#pragma once

#include <ontic/kind/reactions.hpp>
#include <ontic/query/query.hpp>
#include <ontic/schedule/schedule.hpp>

#include <tuple>
#include <type_traits>
#include <utility>

// Queries and systems that follow from a kind's `reads_in` and `writes_in`.

namespace ontic {

namespace detail {

template <FixedString System, bool Writes, class Indices, class... A>
constexpr bool declares(const IndexedPack<Indices, A...>& /*attributes*/) noexcept {
    return (std::is_same_v<A, UsedIn<System, Writes>> || ...);
}

template <class F, FixedString System>
inline constexpr bool written_in = declares<System, true>(F::attributes);
template <class F, FixedString System>
inline constexpr bool used_in = written_in<F, System> || declares<System, false>(F::attributes);

/// The field as one of a query's types: const unless it is written, and a pointer if it may be
/// absent.
template <class F, FixedString System,
          class C = std::conditional_t<written_in<F, System>, typename F::Component,
                                       const typename F::Component>>
using GeneratedParameter = std::conditional_t<F::optional || F::lazy, C*, C>;

template <FixedString System, class... F>
auto generated_parameters(List<F...>)
    -> Concat<ListIf<used_in<F, System>, GeneratedParameter<F, System>>...>;

template <class K, FixedString System>
constexpr auto declared_parameters() noexcept {
    if constexpr (check_kind<K>()) {
        using Declared = decltype(generated_parameters<System>(FieldsOf<K>{}));
        static_assert(
            Declared::size != 0,
            "ontic: no field of this kind names this system; mark one reads_in or writes_in");
        return Declared{};
    } else {
        return List<>{};
    }
}

template <class K, class... Extra, class... P>
auto query_over(List<P...>) -> Query<Extra..., P..., With<Kind<K>>>;

template <FixedString Name, class F>
struct NamedSystem {
    F function;
};

/// Every term that an argument stands for.
template <class B, class Argument>
struct TermsIn : std::type_identity<List<TermOfArgument<B, Argument>>> {};
template <class B, class Argument>
    requires FromSchedule<B, Argument> &&
             requires { typename std::remove_cvref_t<Argument>::Terms; }
struct TermsIn<B, Argument> : std::type_identity<typename std::remove_cvref_t<Argument>::Terms> {};

template <class K, FixedString System, class F, class... T>
constexpr bool check_field_use(List<T...> /*terms*/) noexcept {
    constexpr bool writes =
        ((T::written && std::is_same_v<typename T::Component, typename F::Component>) || ...);
    constexpr bool reads =
        ((T::fetched && std::is_same_v<typename T::Component, typename F::Component>) || ...);
    if constexpr (writes ? !written_in<F, System> : reads && !used_in<F, System>) {
        []<class Field>(Field) {
            static_assert(!writes || never<Field>,
                          "ontic: this function writes a field that its system doesn't; make the "
                          "parameter const, or mark the field writes_in");
            static_assert(writes || never<Field>, "ontic: this function reads a field that its "
                                                  "system doesn't; mark the field reads_in");
        }(Names<F::name>{});
        return false;
    } else {
        return true;
    }
}

/// Only gives a type.
template <class K, class B, FixedString Name, class F, class... P, class... Field>
consteval auto generated_system(List<P...> /*declared*/, List<Field...> /*fields*/) {
    if constexpr (!HasSignature<F>) {
        return system_for<B, F, P..., With<Kind<K>>>();
    } else {
        return []<class... A>(List<A...> arguments) {
            using Terms = Concat<typename TermsIn<B, A>::type...>;
            static_cast<void>((check_field_use<K, Name, Field>(Terms{}) && ...));
            return system_with<B, F>(arguments,
                                     ListIf<PerEntity<TermOfArgument<B, A>...>, With<Kind<K>>>{});
        }(ArgumentsOf<F>{});
    }
}

template <class K, class B, FixedString Name, class F>
auto register_system(Schedule<B>& schedule, NamedSystem<Name, F>& named) {
    using Described =
        decltype(generated_system<K, B, Name, F>(declared_parameters<K, Name>(), FieldsOf<K>{}));
    System& added = SchedulerAccess::of(schedule).add(Name.view(), system_info<Described>,
                                                      std::addressof(named.function));
    share_name(added);
    return SystemHandle<Described>{{added}};
}

} // namespace detail

/// A `Query` of the `K`s, with `Extra` and then each field that names this system, in the order of
/// declaration: const unless it is `writes_in`, and a pointer if it is optional or lazy.
template <class K, detail::FixedString System, class... Extra>
using QueryOf = decltype(detail::query_over<K, Extra...>(detail::declared_parameters<K, System>()));

/// That query, outside a schedule.
template <class K, detail::FixedString System, class... Extra, class B>
[[nodiscard]] auto query_of(B& backend) {
    return [&]<class... P>(detail::List<P...>) {
        return ontic::query<Extra..., P..., With<Kind<K>>>(backend);
    }(detail::declared_parameters<K, System>());
}

/// A function for `register_systems`.
template <detail::FixedString Name, class F>
[[nodiscard]] detail::NamedSystem<Name, F> system(F function) {
    return {std::move(function)};
}

/// Adds each function under its name, for the entities of kind `K`, and gives a tuple of what `add`
/// would. A function may use a field of `K` only as the field says; a generic one is given the
/// fields of `QueryOf`. Several kinds may each have their part of one name.
template <class K, class B, detail::FixedString... Name, class... F>
auto register_systems(Schedule<B>& schedule, detail::NamedSystem<Name, F>... systems) {
    return std::tuple<decltype(detail::register_system<K>(schedule, systems))...>{
        detail::register_system<K>(schedule, systems)...};
}

} // namespace ontic
