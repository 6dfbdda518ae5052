#pragma once

#include <ontic/query/parent_first.hpp>
#include <ontic/schedule/detail/system_parameter.hpp>

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

// Checks a callable's parameters, and describes it as a system or a condition. A system compiles
// one loop. Any other is compiled only when `parallel` or `parent_first` asks for it.

namespace ontic::detail {

template <class T>
inline constexpr bool is_commands = false;
template <class... T>
inline constexpr bool is_commands<Commands<T...>> = true;

template <class B, class Argument>
consteval bool check_argument() noexcept {
    using Plain = std::remove_cvref_t<Argument>;
    if constexpr (is_commands<Plain>) {
        static_assert(std::is_same_v<Argument, Plain&>,
                      "ontic: a system takes its commands by reference: Commands<...>&");
        return std::is_same_v<Argument, Plain&>;
    } else if constexpr (std::is_same_v<Plain, B>) {
        static_assert(std::is_lvalue_reference_v<Argument>,
                      "ontic: a system takes the backend by reference");
        return std::is_lvalue_reference_v<Argument>;
    } else if constexpr (requires {
                             requires std::is_pointer_v<Plain> &&
                                          FromSchedule<B, std::remove_pointer_t<Plain>>;
                         }) {
        static_assert(never<Argument>, "ontic: only a component can be optional; take this "
                                       "parameter by value or by reference");
        return false;
    } else if constexpr (requires { typename Adapter<Plain>::Id; }) {
        static_assert(never<Argument>,
                      "ontic: this system takes another backend than the schedule's; make it a "
                      "template, or use Lookup and Commands");
        return false;
    } else if constexpr (requires { SystemParameter<B, Plain>::check(); }) {
        return SystemParameter<B, Plain>::check();
    } else {
        return true;
    }
}

template <class B, class Argument>
using ArgumentOf = typename SystemArgument<B, Argument>::type;
template <class B, class Argument>
using TermOfArgument = typename ArgumentOf<B, Argument>::Wanted;

/// Whether a system with these terms runs once an entity.
template <class... T>
concept PerEntity = (!std::is_same_v<T, SuppliedTerm> || ...) && !OnlyGlobalShares<T...>;

/// `Filter` are further parameters of its query, which the function isn't given.
template <class B, class F, class... A, class... Filter>
consteval bool check_system(List<A...> /*arguments*/, List<Filter...> /*filters*/) noexcept {
    if constexpr (!(check_argument<B, A>() && ...)) {
        return false;
    } else if constexpr (!check_query<B, Everything, TermOfArgument<B, A>...,
                                      TermOf<Filter>...>()) {
        return false;
    } else if constexpr (requires {
                             requires OnlyGlobalShares<TermOfArgument<B, A>..., TermOf<Filter>...>;
                             requires(TermOfArgument<B, A>::written || ...);
                             requires((FromSchedule<B, A> &&
                                       !std::is_same_v<std::remove_cvref_t<A>, Time>) ||
                                      ...);
                         }) {
        report_term<B, void, QueryFault::writes_global>();
        return false;
    } else if constexpr (!requires(F& function, A&... arguments) { function(arguments...); }) {
        static_assert(never<F>, "ontic: the system can't be called with its parameters; take each "
                                "component as C&, const C& or a pointer, one for each listed type");
        return false;
    } else {
        static_assert(((sizeof...(Filter) == 0) && ... && FromSchedule<B, A>) ||
                          !requires(F& function, A&... arguments) {
                              requires is_result<decltype(function(arguments...))>;
                          },
                      "ontic: a system with a component or a share as a parameter can't return a "
                      "Result; take a Query<...>");
        return true;
    }
}

/// The casts are sound because a System passes these its own function.
template <class F>
struct FunctionLifetime {
    static void move(void* to, void* from) { ::new (to) F(std::move(*static_cast<F*>(from))); }
    static void destroy(void* function) noexcept { static_cast<F*>(function)->~F(); }
};

/// `Outcome` is what it gives if it runs once a frame.
template <class B, class F, class Outcome, class Positions, class Filters, class... A>
struct TypedSystem;

template <class B, class F, class Outcome, std::size_t... I, class... Filter, class... A>
struct TypedSystem<B, F, Outcome, std::index_sequence<I...>, List<Filter...>, A...> {
    using Backend = B;
    using Terms = TypedQuery<B, TermOfArgument<B, A>..., TermOf<Filter>...>;
    using Body = RowLoop<F, (Announced<B, TermOfArgument<B, A>> || ...), std::index_sequence<I...>,
                         ArgumentOf<B, A>...>;
    static constexpr bool has_rows = ((sizeof...(Filter) != 0) || ... || !FromSchedule<B, A>);
    static constexpr bool visits = has_rows && Terms::visits;

    static void run_once([[maybe_unused]] const LoopCall& call, const RowBlock& /*none*/) {
        const auto run = [&] {
            return (*static_cast<F*>(call.function))(ArgumentOf<B, A>::cell(call, I).get()...);
        };
        if constexpr (std::is_same_v<Outcome, bool>) {
            *static_cast<bool*>(call.result) = static_cast<bool>(run());
        } else {
            *static_cast<Result<void>*>(call.result) = as_result(run);
        }
    }
    static void visit(const LoopCall& call, const RowBlock& /*none*/) {
        Body::template visit<Terms>(*static_cast<B*>(call.backend), *static_cast<F*>(call.function),
                                    call);
    }
    static void visit_or_loop(const LoopCall& call, const RowBlock& block) {
        call.finds_rows ? visit(call, block) : Body::loop(call, block);
    }

    static constexpr ParameterInfo parameters[] = {
        SystemArgument<B, A>::info..., SystemArgument<B, Filter>::info..., {}};

    static consteval SystemInfo describe() noexcept {
        SystemInfo described = {{&query_host<B>, Terms::terms, sizeof...(A) + sizeof...(Filter)},
                                nullptr,
                                parameters,
                                sizeof(F),
                                alignof(F)};
        if constexpr (!has_rows) {
            described.loop = &run_once;
        } else if constexpr (visits) {
            described.loop = &visit;
            described.finds_rows = true;
        } else {
            described.loop = &Body::loop;
            described.query = Terms::info;
        }
        if constexpr (!__is_trivially_copyable(F)) {
            described.move = &FunctionLifetime<F>::move;
            described.destroy = &FunctionLifetime<F>::destroy;
        }
        return described;
    }

    static constexpr Loop block_loop() noexcept {
        if constexpr (visits) {
            return &visit_or_loop;
        } else {
            return &Body::loop;
        }
    }

    /// A function with state of its own is called in order, so it has none.
    static consteval Loop split_loop() noexcept {
        if constexpr (!has_rows ||
                      !requires(const F& function, A&... arguments) { function(arguments...); }) {
            return nullptr;
        } else if constexpr (requires {
                                 requires ONTIC_WIDE_LOOPS && query_host<B>.has_segments;
                                 requires((Vectorisable<B, TermOfArgument<B, A>> && ...) &&
                                          (Vectorisable<B, TermOf<Filter>> && ...));
                             }) {
            return &Body::parallel_loop;
        } else {
            return block_loop();
        }
    }
    static consteval OpenSource split_source() noexcept {
        if constexpr (has_rows) return Terms::info.open;
        return nullptr;
    }

    static void order_by_parents([[maybe_unused]] System& system) {
        constexpr bool per_entity = PerEntity<TermOfArgument<B, A>..., TermOf<Filter>...>;
        static_assert(per_entity, "ontic: parent_first orders a system's entities, and this one "
                                  "runs once a frame; give it a component as a parameter");
        if constexpr (per_entity) {
            CursorOptions options;
            ParentFirst::narrow<B>(options);
            visit_parents_first(
                system, block_loop(),
                ParentFirst::Query<B, TermOfArgument<B, A>..., TermOf<Filter>...>::info,
                options.tree);
        }
    }
};

template <class S>
inline constexpr SystemInfo system_info = S::describe();

/// Takes the place of a system that didn't compile, so that one error is not followed by more.
template <class B>
using NoSystem = TypedSystem<B, void (*)(), Result<void>, std::index_sequence<>, List<>>;

// These only give a type. Even an unoptimised build makes no code of a `consteval` function.

template <class B, class F, class... A, class... Filter>
consteval auto system_with(List<A...> /*arguments*/, List<Filter...> /*filters*/) {
    if constexpr (check_system<B, F>(List<A...>{}, List<Filter...>{})) {
        return TypedSystem<B, F, Result<void>, std::index_sequence_for<A...>, List<Filter...>,
                           A...>{};
    } else {
        return NoSystem<B>{};
    }
}

template <class B, class Listed>
concept ListedFilter =
    !FromSchedule<B, Listed> && Parameter<std::remove_reference_t<Listed>>::filter;

/// With listed types, the function may leave out the filters.
template <class B, class F, class... Listed>
consteval auto system_for() {
    if constexpr (sizeof...(Listed) != 0) {
        using Values = Concat<ListIf<!ListedFilter<B, Listed>, Listed&>...>;
        if constexpr ([]<class... Value>(List<Value...>) {
                          return std::is_invocable_v<F&, Value...>;
                      }(Values{})) {
            return system_with<B, F>(Values{},
                                     Concat<ListIf<ListedFilter<B, Listed>, Listed>...>{});
        } else {
            return system_with<B, F>(List<Listed&...>{}, List<>{});
        }
    } else if constexpr (check_signature<F>()) {
        return system_with<B, F>(ArgumentsOf<F>{}, List<>{});
    } else {
        return NoSystem<B>{};
    }
}

template <class T>
inline constexpr bool is_condition_parameter = std::is_same_v<T, Time>;
template <class T>
inline constexpr bool is_condition_parameter<Resource<const T>> = true;

template <class B, class F>
consteval auto condition_for() {
    if constexpr (check_signature<F>()) {
        return []<class... A>(List<A...>) {
            if constexpr ((is_condition_parameter<std::remove_cvref_t<A>> && ...)) {
                return TypedSystem<B, F, bool, std::index_sequence_for<A...>, List<>, A...>{};
            } else {
                static_assert(
                    never<A...>,
                    "ontic: a run condition takes only ontic::Time and ontic::Resource<const T>");
                return NoSystem<B>{};
            }
        }(ArgumentsOf<F>{});
    } else {
        return NoSystem<B>{};
    }
}

} // namespace ontic::detail
