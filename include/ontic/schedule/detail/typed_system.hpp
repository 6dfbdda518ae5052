#pragma once

#include <ontic/core/detail/scratch.hpp>
#include <ontic/query/parent_first.hpp>
#include <ontic/schedule/detail/system.hpp>
#include <ontic/schedule/detail/system_parameter.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

// A callable as a System. Its parameters are of two sorts: those of its own query, which differ
// from entity to entity, and those that are supplied. The loops for splitting it and for
// `parent_first` are compiled only when they are asked for.

namespace ontic::detail {

/// Once a frame, a system that only reads global shares is given the world's.
template <class T, bool Alone>
using SystemTerm =
    std::conditional_t<Alone && !T::written && (T::scopes & only(Scope::world)) != 0,
                       Term<const typename T::Component, T::match, only(Scope::world)>, T>;

template <class B, class... A>
using RowParameters = Concat<ListIf<!SystemParameterOf<B, A>::supplied, AsParameter<A>>...>;

/// `Passed` has the positions of the arguments that the function takes.
template <class B, class F, class Passed, class Arguments, class Row>
class TypedSystem;

template <class B, class F, std::size_t... Passed, class... A, class... P>
class TypedSystem<B, F, std::index_sequence<Passed...>, List<A...>, List<P...>> final
    : public System {
    static constexpr bool globals = only_global_shares<TermOf<P>...>;
    static constexpr bool per_entity = sizeof...(P) != 0 && !globals;
    static constexpr bool recent = (TermOf<P>::recent || ...);
    static constexpr bool announces = (announced<B, TermOf<P>> || ...);

    /// A function with state of its own, like a parameter with some, is called in order.
    static constexpr bool splits = per_entity &&
                                   std::is_invocable_v<const F&, TypeAt<Passed, List<A...>>...> &&
                                   !(SystemParameterOf<B, A>::stateful || ...) &&
                                   !((writes_share<TermOf<P>> || copied<B, TermOf<P>>) || ...) &&
                                   (Segments<B>::present || !announces);

public:
    using Backend = B;

    TypedSystem(EventBus<B>& bus, F function)
        : backend_(BusAccess::backend(bus)), function_(std::move(function)) {
        (add_access<TermOf<P>>(accesses, true), ...);
        ((TermOf<P>::recent
              ? add_access<Term<const typename TermOf<P>::Component, Match::fetch>>(accesses, true)
              : void()),
         ...);
        parameters_.apply([&](auto&... parameter) {
            (parameter.describe(static_cast<System&>(*this), bus), ...);
        });
        last_run_.describe(*this);
        holds_rows = holds_rows || sizeof...(P) != 0;
        stays_on_caller = Raw<B>::queries_on_one_thread;
        run = [](System& system) {
            auto& self = static_cast<TypedSystem&>(system);
            return self.run_whole(self.last_run_.selection());
        };
    }

    void allow_splitting() noexcept {
        if constexpr (splits) {
            open = [](System& self, std::vector<Segment>& segments) {
                static_cast<TypedSystem&>(self).open_rows(segments);
            };
            run_rows = &visit_range;
            shares_blocks = Segments<B>::present && !recent;
        }
    }

    void visit_parents_first() noexcept {
        static_assert(per_entity, "ontic: parent_first orders a system's entities, and this one "
                                  "runs once a frame; give it a component as a parameter");
        if constexpr (per_entity) {
            ordered_rows = true;
            run = [](System& system) {
                auto& self = static_cast<TypedSystem&>(system);
                self.scratch_.reset();
                return self.run_whole(
                    ParentFirst<Selection>{self.last_run_.selection(), &self.scratch_});
            };
        }
    }

    Result<void> check_roles() override {
        Result<void> fit = check_roles_of<B, TermOf<P>...>(backend_);
        static_cast<void>(
            (... && (fit && (fit = SystemParameterOf<B, A>::check_roles(backend_)).has_value())));
        return fit;
    }

    Result<void> prepare([[maybe_unused]] const Time& now, std::size_t pieces) override {
        while (!outboxes.empty() && outboxes.size() < pieces)
            outboxes.push_back(std::make_unique<Outbox>());
        Result<void> ready;
        parameters_.apply([&](auto&... parameter) {
            static_cast<void>(
                ((ready = parameter.prepare(backend_, now, pieces)).has_value() && ...));
        });
        if (ready) parameters_.apply([&](auto&... parameter) { (parameter.begin(backend_), ...); });
        return ready;
    }

    void finish() noexcept override {
        if (split_) split_->finish(backend_);
        parameters_.apply([&](auto&... parameter) { (parameter.finish(backend_), ...); });
    }

    [[nodiscard]] bool has_side_effects() const noexcept override {
        return (writes_with_effects<TermOf<P>>(backend_) || ...) ||
               (SystemParameterOf<B, A>::has_side_effects(backend_) || ...);
    }

    void apply_commands([[maybe_unused]] Settlement& settlement) override {
        parameters_.apply(
            [&](auto&... parameter) { (parameter.apply(backend_, name, settlement), ...); });
    }
    void drop_commands() noexcept override {
        parameters_.apply([](auto&... parameter) { (parameter.drop(), ...); });
    }

private:
    using Selection = decltype(LastRun<TermOf<P>...>{}.selection());

    /// Stands in the list of supplied arguments for one of the query's.
    struct FromRow {};

    template <std::size_t I>
    ONTIC_INLINE decltype(auto) supplied([[maybe_unused]] std::size_t piece) {
        if constexpr (SystemParameterOf<B, TypeAt<I, List<A...>>>::supplied) {
            return at<I>(parameters_).get(static_cast<System&>(*this), piece);
        } else {
            return FromRow{};
        }
    }

    /// The supplied arguments as local values, which the compiler can see don't change from row to
    /// row.
    ONTIC_INLINE auto arguments([[maybe_unused]] std::size_t piece) {
        return [&]<std::size_t... I>(std::index_sequence<I...>) ONTIC_INLINE_LAMBDA {
            return Pack<decltype(this->template supplied<I>(0))...>{
                {this->template supplied<I>(piece)}...};
        }(std::index_sequence_for<A...>{});
    }

    /// Where each argument is among the query's parameters.
    static constexpr auto row_positions = [] {
        constexpr bool from_row[] = {!SystemParameterOf<B, A>::supplied..., false};
        std::array<std::size_t, sizeof...(A) + 1> positions = {};
        for (std::size_t i = 0; i != sizeof...(A); ++i)
            positions[i + 1] = positions[i] + (from_row[i] ? 1 : 0);
        return positions;
    }();

    template <std::size_t I, class Given, class Values>
    ONTIC_INLINE static auto& argument([[maybe_unused]] Given& given,
                                       [[maybe_unused]] Values& values) noexcept {
        if constexpr (SystemParameterOf<B, TypeAt<I, List<A...>>>::supplied) {
            return at<I>(given);
        } else {
            return at<row_positions[I]>(values);
        }
    }

    template <class Given>
    ONTIC_INLINE decltype(auto) call([[maybe_unused]] Given& given, [[maybe_unused]] Entity entity,
                                     typename TermOf<P>::Pointer... pointer) {
        [[maybe_unused]] Pack<ValueOf<P>...> values{{Parameter<P>::get(entity, pointer)}...};
        return function_(argument<Passed>(given, values)...);
    }

    template <class S>
    Result<void> run_whole([[maybe_unused]] const S& selection) {
        auto given = arguments(0);
        if constexpr (sizeof...(P) == 0) {
            return as_result([&] { return call(given, Entity{}); });
        } else {
            const EntityMakerFor<B, P...> to_entity{backend_};
            visit_rows<SystemTerm<TermOf<P>, globals>...>(
                backend_, selection,
                [&](const IdOf<B>& id, typename TermOf<P>::Pointer... pointer) {
                    parameters_.apply([](auto&... parameter)
                                          ONTIC_INLINE_LAMBDA { (parameter.next_entity(), ...); });
                    call(given, to_entity(id), pointer...);
                });
            parameters_.apply([](auto&... parameter) { (catch_up(parameter), ...); });
            return {};
        }
    }

    static void catch_up([[maybe_unused]] auto& parameter) noexcept {
        if constexpr (requires { parameter.catch_up(); }) parameter.catch_up();
    }

    /// The rows of a system that is being split.
    struct Split {
        Split() = default;
        Split(const Split&) = delete;
        Split& operator=(const Split&) = delete;
        virtual ~Split() = default;
        virtual void finish(B& /*backend*/) noexcept {}
    };
    template <class Rows>
    struct SplitBy : Split {
        void finish([[maybe_unused]] B& backend) noexcept override {
            if constexpr (!Segments<B>::present) rows.finish(backend);
        }
        Rows rows;
        std::uint64_t stamp = 0;
    };

    auto& split() {
        if constexpr (Segments<B>::present) {
            return split_by<typename Segments<B>::template Rows<TermOf<P>...>>();
        } else {
            return split_by<Gathered<B, Everything, P...>>();
        }
    }
    template <class Rows>
    SplitBy<Rows>& split_by() {
        if (!split_) split_ = std::make_unique<SplitBy<Rows>>();
        return static_cast<SplitBy<Rows>&>(*split_);
    }

    void open_rows(std::vector<Segment>& segments) {
        auto& state = split();
        if constexpr (Segments<B>::present) {
            state.rows = {backend_, recent ? &last_run_.reader : nullptr};
            state.stamp = last_run_.selection().stamp();
            for (std::size_t i = 0; i != state.rows.size(); ++i)
                segments.push_back(state.rows.at(i));
        } else {
            state.rows.gather(backend_, Everything{});
            for (const BatchRun<P...>& each : state.rows.runs())
                segments.push_back({segments.size(), each.count});
        }
    }

    static void visit_range(System& system, std::size_t piece, std::size_t segment,
                            std::size_t first, std::size_t last) {
        auto& self = static_cast<TypedSystem&>(system);
        const auto& state = self.split();
        auto given = self.arguments(piece);
        if constexpr (!Segments<B>::present) {
            const BatchRun<P...>& rows = state.rows.runs()[segment];
            rows.first.apply([&](auto... pointer) {
                for (std::size_t row = first; row != last; ++row)
                    self.call(given, rows.entities[row], in_row<TermOf<P>>(pointer, row)...);
            });
        } else {
            // GCC and Clang disagree on where a mutable lambda's attribute goes.
            struct Copy {
                mutable decltype(given) values;
            };
            const EntityMakerFor<B, P...> to_entity{self.backend_};
            auto take =
                [&self, to_entity, copy = Copy{given}](const IdOf<B>& id,
                                                       typename TermOf<P>::Pointer... pointer)
                    ONTIC_INLINE_LAMBDA { self.call(copy.values, to_entity(id), pointer...); };
            if constexpr (recent || announces) {
                const auto take_run = announcing<TermOf<P>...>(self.backend_, state.stamp, take);
                state.rows.visit_runs(segment, first, last, take_run);
            } else {
                state.rows.visit(segment, first, last, take);
            }
        }
    }

    B& backend_;
    F function_;
    Pack<SystemParameterOf<B, A>...> parameters_;
    LastRun<TermOf<P>...> last_run_;
    std::unique_ptr<Split> split_;
    Scratch scratch_;
};

} // namespace ontic::detail
