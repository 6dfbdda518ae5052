#pragma once

#include <ontic/schedule/detail/typed_system.hpp>

#include <memory>
#include <type_traits>
#include <utility>

// Checks a callable's parameters, and makes a System or a Condition of it.

namespace ontic::detail {

template <class B, class Argument>
constexpr bool check_argument() noexcept {
    using Plain = std::remove_cvref_t<Argument>;
    if constexpr (requires(Plain& commands) { []<class... T>(Commands<T...>&) {}(commands); }) {
        static_assert(std::is_same_v<Argument, Plain&>,
                      "ontic: a system takes its commands by reference: Commands<...>&");
        return std::is_same_v<Argument, Plain&>;
    } else if constexpr (std::is_same_v<Plain, B>) {
        static_assert(std::is_lvalue_reference_v<Argument>,
                      "ontic: a system takes the backend by reference");
        return std::is_lvalue_reference_v<Argument>;
    } else if constexpr (std::is_pointer_v<Plain> &&
                         SystemParameterOf<B, std::remove_pointer_t<Plain>>::supplied) {
        static_assert(never<Argument>, "ontic: only a component can be optional; take this "
                                       "parameter by value or by reference");
        return false;
    } else if constexpr (requires { typename Adapter<Plain>::Id; }) {
        static_assert(never<Argument>,
                      "ontic: this system takes another backend than the schedule's; make it a "
                      "template, or use Lookup and Commands");
        return false;
    } else {
        return SystemParameterOf<B, Argument>::check();
    }
}

template <class B, class F, class Passed, class... A, class... P>
constexpr bool check_system(List<A...> /*arguments*/, List<P...> /*row*/) noexcept {
    constexpr bool writes_global = only_global_shares<TermOf<P>...> && (TermOf<P>::written || ...);
    constexpr bool asks_for_more =
        ((SystemParameterOf<B, A>::supplied && !std::is_same_v<std::remove_cvref_t<A>, Time>) ||
         ...);
    if constexpr (!(check_argument<B, A>() && ...)) {
        return false;
    } else if constexpr (!check_query<B, Everything, TermOf<P>...>()) {
        return false;
    } else if constexpr (writes_global && asks_for_more) {
        report_term<B, void, QueryFault::writes_global>();
        return false;
    } else {
        return []<std::size_t... I>(std::index_sequence<I...>) {
            using Arguments = List<A...>;
            constexpr bool callable = std::is_invocable_v<F&, TypeAt<I, Arguments>&...>;
            static_assert(callable,
                          "ontic: the system can't be called with its parameters; take each "
                          "component as C&, const C& or a pointer, one for each listed type");
            if constexpr (callable && sizeof...(P) != 0) {
                static_assert(!is_result<std::invoke_result_t<F&, TypeAt<I, Arguments>&...>>,
                              "ontic: a system with a component or a share as a parameter can't "
                              "return a Result; take a Query<...>");
            }
            return callable;
        }(Passed{});
    }
}

/// Takes the place of a system that didn't compile, so that one error is not followed by more.
template <class B>
using NoSystem = TypedSystem<B, void (*)(), std::index_sequence<>, List<>, List<>>;

/// `Filters` are further parameters of its query, which the function isn't given.
template <class B, class F, class... A, class... Filter>
auto make_system(EventBus<B>& bus, F& function, List<A...> /*arguments*/,
                 List<Filter...> /*filters*/) {
    using Arguments = List<A..., Filter...>;
    using Row = RowParameters<B, A..., Filter...>;
    using Passed = std::index_sequence_for<A...>;
    if constexpr (check_system<B, F, Passed>(Arguments{}, Row{})) {
        return std::make_unique<TypedSystem<B, F, Passed, Arguments, Row>>(bus,
                                                                           std::move(function));
    } else {
        return std::make_unique<NoSystem<B>>(bus, +[] {});
    }
}

template <class B, class Listed>
inline constexpr bool is_filter =
    !SystemParameterOf<B, Listed>::supplied && Parameter<std::remove_reference_t<Listed>>::filter;

/// With listed types, the function may leave out the filters.
template <class... Listed, class B, class F>
auto make_system(EventBus<B>& bus, F& function) {
    if constexpr (sizeof...(Listed) == 0) {
        if constexpr (check_signature<F>()) {
            return make_system(bus, function, ArgumentsOf<F>{}, List<>{});
        } else {
            return std::make_unique<NoSystem<B>>(bus, +[] {});
        }
    } else {
        using Values = Concat<ListIf<!is_filter<B, Listed>, Listed&>...>;
        if constexpr ([]<class... Value>(List<Value...>) {
                          return std::is_invocable_v<F&, Value...>;
                      }(Values{})) {
            return make_system(bus, function, Values{},
                               Concat<ListIf<is_filter<B, Listed>, Listed>...>{});
        } else {
            return make_system(bus, function, List<Listed&...>{}, List<>{});
        }
    }
}

template <class T>
inline constexpr bool is_condition_parameter = std::is_same_v<T, Time>;
template <class T>
inline constexpr bool is_condition_parameter<Resource<const T>> = true;

template <class B, class F, class... A>
class TypedCondition final : public Condition {
public:
    TypedCondition(B& backend, F function) : backend_(backend), function_(std::move(function)) {
        declared = sizeof...(A) != 0;
        (describe<A>(), ...);
    }

    Result<bool> holds([[maybe_unused]] const Time& time) override {
        Pack<SystemParameter<B, A>...> parameters;
        return parameters.apply([&](auto&... parameter) -> Result<bool> {
            Result<void> ready;
            static_cast<void>(((ready = parameter.prepare(backend_, time, 1)).has_value() && ...));
            if (!ready) return ready.error();
            return static_cast<bool>(function_(parameter.get(*this, 0)...));
        });
    }

private:
    template <class Argument>
    void describe() {
        if constexpr (!std::is_same_v<Argument, Time>)
            SystemParameter<B, Argument>::describe(*this, backend_);
    }

    B& backend_;
    F function_;
};

template <class B, class F>
std::unique_ptr<Condition> make_condition(B& backend, F& function) {
    if constexpr (check_signature<F>()) {
        return [&]<class... A>(List<A...>) -> std::unique_ptr<Condition> {
            if constexpr ((is_condition_parameter<std::remove_cvref_t<A>> && ...)) {
                return std::make_unique<TypedCondition<B, F, std::remove_cvref_t<A>...>>(
                    backend, std::move(function));
            } else {
                static_assert(
                    never<A...>,
                    "ontic: a run condition takes only ontic::Time and ontic::Resource<const T>");
                return nullptr;
            }
        }(ArgumentsOf<F>{});
    } else {
        return nullptr;
    }
}

} // namespace ontic::detail
