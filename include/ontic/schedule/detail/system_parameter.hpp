#pragma once

#include <ontic/events/bus.hpp>
#include <ontic/ops/commands.hpp>
#include <ontic/ops/resources.hpp>
#include <ontic/query/detail/check.hpp>
#include <ontic/schedule/detail/system_info.hpp>
#include <ontic/schedule/parameters.hpp>

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

// How a system is supplied with each parameter that isn't part of its own query.
//
// The casts from `void*` are sound because each `make` is given the argument of its own `supply`,
// and a system's backend is that of its schedule.

namespace ontic::detail {

/// `check_role`, compiled once for all types.
template <class B>
Result<void> check_role_by_type(const RoleCheck& role, void* held) {
    B& backend = *static_cast<B*>(held);
    const auto knows_type = [&](const TypeInfo& type) -> bool {
        return BindingOf<B>::adapter(backend).knows_type(BindingOf<B>::engine(backend), type);
    };
    if (role.is_field->load(std::memory_order_relaxed) || knows_type(*role.type)) return {};
    return check_other_roles(Raw<B>::find_context(backend), *role.type, role.label,
                             knows_type(*role.kind_tag));
}

template <class B>
concept KnowsTypes = requires(typename Raw<B>::A& adapter, typename Raw<B>::Engine& engine,
                              const TypeInfo& type) { adapter.knows_type(engine, type); };

template <class B, class C>
consteval RoleCheck describe_role() noexcept {
    if constexpr (std::is_same_v<C, NoComponent> || surely_component<B, C>) {
        return {};
    } else if constexpr (KnowsTypes<B>) {
        return {&check_role_by_type<B>, &type_info_of<C>, &type_info_of<Kind<C>>, label_of<C>,
                &Roles<C>::field};
    } else {
        return {[](const RoleCheck&, void* held) { return check_role<C>(*static_cast<B*>(held)); }};
    }
}
template <class B, class C>
inline constexpr RoleCheck role_check = describe_role<B, C>();

/// The view of an argument that is the same for every row. As a local value, the compiler can see
/// that it doesn't change.
template <class A>
struct FixedView {
    ONTIC_INLINE A& get() noexcept { return value; }
    ONTIC_INLINE A& operator[](std::size_t /*row*/) noexcept { return value; }
    ONTIC_INLINE A& operator()(const auto& /*id*/, void* /*none*/) noexcept { return value; }

    A value;
};

/// `A` is a parameter's type without reference or const. This one is part of the system's query.
/// One that is supplied has:
///
///     supply(system)            its ParameterState
///     make(backend, argument)   a view of it
///     check(), role             if it has anything to check
template <class B, class A>
struct SystemParameter {};

template <class B, class Argument>
concept FromSchedule = requires { &SystemParameter<B, std::remove_cvref_t<Argument>>::supply; };

template <class B>
struct SystemParameter<B, B> {
    static OwnedState supply(System& system) { return supply_backend(system); }
    static FixedView<B&> make(B& backend, void* /*argument*/) noexcept { return {backend}; }
};

template <class B>
struct SystemParameter<B, Time> {
    static OwnedState supply(System& system) { return supply_time(system); }
    ONTIC_INLINE static FixedView<Time> make(B& /*backend*/, void* time) noexcept {
        return {*static_cast<const Time*>(time)};
    }
};

template <class B, class T>
struct SystemParameter<B, Resource<T>> {
    using Stored = std::remove_const_t<T>;

    static OwnedState supply(System& system) { return supply_if(system, false); }
    static OwnedState supply_if(System& system, bool optional) {
        const auto find = [](void* backend) -> void* {
            return ontic::resource<Stored>(*static_cast<B*>(backend));
        };
        return supply_resource(
            system, {&type_info_of<Stored>, label_of<Stored>, find, !std::is_const_v<T>, optional});
    }
    ONTIC_INLINE static FixedView<Resource<T>> make(B& /*backend*/, void* value) noexcept {
        return {Resource<T>{*static_cast<T*>(value)}};
    }
};

template <class B, class T>
struct SystemParameter<B, Lookup<T>> {
    using C = std::remove_const_t<T>;
    using Wanted = Term<T, Match::maybe>;
    using A = typename Raw<B>::A;
    using Engine = typename Raw<B>::Engine;
    static constexpr bool reported = Wanted::written && !Copied<B, Wanted> &&
                                     !Announced<B, Wanted> &&
                                     requires(A& adapter, Engine& engine, IdOf<B> id) {
                                         adapter.template looked_up<C>(engine, id);
                                     };
    static constexpr bool remembers = Copied<B, Wanted> || Announced<B, Wanted> || reported;
    static constexpr RoleCheck role = role_check<B, C>;

    static constexpr bool check() noexcept {
        constexpr bool writable = std::is_const_v<T> || !(is_share<C> || is_link<C>);
        static_assert(writable, "ontic: a Lookup only reads a share or Parent; make it const, and "
                                "change it with Commands");
        return writable && check_component<C>();
    }

    static OwnedState supply(System& system) {
        static constexpr QueryTerm term = [] {
            QueryTerm described = query_term<B, Wanted, remembers>;
            // An adapter's own loan is for a cell of its source.
            if constexpr (Copied<B, Wanted>)
                described.lend_copy = &make_loan<B, CopyLoan<B, Wanted>>;
            return described;
        }();
        LookupUse use = {&term};
        if constexpr (remembers) {
            use.has = [](void* held, Entity entity) {
                return ontic::has<C>(*static_cast<B*>(held), entity);
            };
        }
        if constexpr (requires(A& adapter, Engine& engine) {
                          adapter.directory(engine, *term.type);
                      }) {
            use.directory = [](void* held, const TypeInfo& type) {
                B& backend = *static_cast<B*>(held);
                return BindingOf<B>::adapter(backend).directory(BindingOf<B>::engine(backend),
                                                                type);
            };
        }
        if constexpr (reported) {
            use.looked_up = [](void* held, Entity entity) {
                B& backend = *static_cast<B*>(held);
                BindingOf<B>::adapter(backend).template looked_up<C>(BindingOf<B>::engine(backend),
                                                                     Ids<B>::to_id(entity));
            };
        }
        return supply_lookup(system, use);
    }

    ONTIC_INLINE static FixedView<Lookup<T>> make([[maybe_unused]] B& backend,
                                                  void* argument) noexcept {
        if constexpr (remembers) {
            const auto find = [](void* state, Entity entity) {
                return static_cast<T*>(remember(state, entity));
            };
            return {{argument, find}};
        } else {
            const auto find = [](void* held, Entity entity) -> T* {
                return ontic::find<T>(*static_cast<B*>(held), entity);
            };
            return {{std::addressof(backend), find, *static_cast<RowDirectory*>(argument)}};
        }
    }
};

template <class B, class... P>
struct SystemParameter<B, Query<P...>> {
    template <class One>
    using TermFor = TermOf<std::remove_reference_t<One>>;

    static constexpr bool check() noexcept {
        constexpr bool writes = (WritesShare<TermFor<P>> || ...);
        static_assert(!writes, "ontic: a Query only reads an entity share; make it const, or take "
                               "it as a parameter of the system");
        if constexpr (writes) {
            return false;
        } else {
            return check_query<B, Everything, TermFor<P>...>();
        }
    }
    static OwnedState supply(System& system) {
        return supply_query(system, TypedQuery<B, TermFor<P>...>::info,
                            {role_check<B, typename TermFor<P>::Component>...});
    }
    ONTIC_INLINE static FixedView<Query<P...>> make(B& /*backend*/, void* runs) noexcept {
        return {Query<P...>{*static_cast<const RowRuns*>(runs)}};
    }
};

template <class B, class E>
struct SystemParameter<B, Reader<E>> {
    using Event = std::remove_const_t<E>;

    struct View {
        Reader<E>& get() noexcept { return reader; }
        Reader<E>& operator[](std::size_t /*row*/) noexcept {
            place->rewind();
            return reader;
        }
        Reader<E>& operator()(const auto& /*id*/, void* /*none*/) noexcept { return (*this)[0]; }

        ReaderPlace* place;
        Reader<E> reader{place->position};
    };

    static OwnedState supply(System& system) {
        return supply_reader(system, type_info_of<Event>, label_of<Event>, event_info<Event>);
    }
    static View make(B& /*backend*/, void* place) noexcept {
        return {static_cast<ReaderPlace*>(place)};
    }
};

template <class B, class E>
struct SystemParameter<B, Writer<E>> {
    static OwnedState supply(System& system) {
        return supply_writer(system, type_info_of<E>, label_of<E>);
    }
    ONTIC_INLINE static FixedView<Writer<E>> make(B& /*backend*/, void* outbox) noexcept {
        return {Writer<E>{*static_cast<Outbox*>(outbox)}};
    }
};

template <class B, class... T>
struct SystemParameter<B, Commands<T...>> {
    struct State final : ParameterState {
        Result<void> prepare(std::size_t count) override {
            if (pieces.size() < count) pieces.resize(count);
            return {};
        }
        void* argument(std::size_t piece) noexcept override { return &pieces[piece].commands; }

        void apply(Settlement& settlement) override {
            B& backend = *static_cast<B*>(settlement.backend);
            for (auto& [commands] : pieces) {
                if (commands.empty() ||
                    CommandsAccess::apply(commands, backend, settlement.waiting))
                    continue;
                settlement.log(commands.skipped());
                (settlement.note_mistake(commands.skipped(), detail::check_role<T>(backend)), ...);
            }
        }
        void drop() noexcept override {
            for (Piece& piece : pieces) piece.commands.clear();
        }

        struct alignas(64) Piece { // threads write to neighbouring ones
            Commands<T...> commands;
        };
        std::vector<Piece> pieces;
    };

    static OwnedState supply(System& system) {
        note_commands(system);
        return OwnedState{new State};
    }
    ONTIC_INLINE static FixedView<Commands<T...>&> make(B& /*backend*/, void* commands) noexcept {
        return {*static_cast<Commands<T...>*>(commands)};
    }
};

/// A LoopArgument for a parameter of a system's, as it was declared.
template <class B, class Argument>
struct SystemArgument {
    using type = LoopArgument<B, AsParameter<Argument>>;
    static constexpr ParameterInfo info = {nullptr,
                                           role_check<B, typename type::Wanted::Component>};
};

template <class B, class Argument>
    requires FromSchedule<B, Argument>
struct SystemArgument<B, Argument> {
    using Traits = SystemParameter<B, std::remove_cvref_t<Argument>>;

    struct type {
        using Wanted = SuppliedTerm;
        using View = decltype(Traits::make(std::declval<B&>(), nullptr));
        using Cell = View;

        ONTIC_INLINE static Cell cell(const LoopCall& call, std::size_t i) noexcept {
            return Traits::make(*static_cast<B*>(call.backend), call.arguments[i]);
        }
        ONTIC_INLINE static View view(const LoopCall& call, const RowBlock& /*block*/,
                                      std::size_t i, void* /*data*/) noexcept {
            return cell(call, i);
        }
    };

    static constexpr ParameterInfo info = [] {
        ParameterInfo described = {&Traits::supply};
        if constexpr (requires { Traits::role; }) described.role = Traits::role;
        return described;
    }();
};

} // namespace ontic::detail
