#include <ontic/ontic.hpp>

#include <memory>

namespace operations {

struct Position {
    float x;
};
struct Frozen {};
struct Player {
    Position position;
    float health;
    float stamina;
    std::unique_ptr<int> mesh;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"mesh">(ontic::lazy([] { return std::make_unique<int>(); })));
};
struct Rock {
    Position position;
};
struct NoDefault {
    struct Id {
        explicit Id(int /*number*/) {}
    } id;
};
struct Opaque {
    void* pointer;
};
template <class T>
struct Box {
    T value;
};
struct Custom {
    int value;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"value">(ontic::custom([](ontic::World&, ontic::Entity, int) {})));
};

/// Holds no Frozen, gives Position no address, and has no context.
struct Strict {};
struct Unfinished {};

} // namespace operations

template <>
struct ontic::Adapter<operations::Strict> {
    using Strict = operations::Strict;
    using Id = int;
    template <class C>
    static constexpr bool supports = !std::is_same_v<C, operations::Frozen>;

    static Id create(Strict&);
    static void destroy(Strict&, Id);
    static bool alive(const Strict&, Id);
    template <class C>
    static void set(Strict&, Id, C);
    template <class C>
        requires(!std::is_same_v<C, operations::Position>)
    static C* find(Strict&, Id);
    template <class C>
    static std::optional<C> read(Strict&, Id);
    template <class C>
    static void erase(Strict&, Id);
    template <class F>
    static void for_each_id(Strict& /*strict*/, F /*visit*/) {}
};

template <>
struct ontic::Adapter<operations::Unfinished> {
    using Id = int;
};

namespace operations {

void use(ontic::World& world, Strict& strict, ontic::Entity entity, Player& player) {
#ifdef FAULT_bare_float // not a component by itself
    world.set(entity, 1.F);
#else
    world.set(entity, ontic::Field<Player, "health">{1});
#endif
#ifdef FAULT_bare_std_type // not a component by itself
    static_cast<void>(world.find<std::string>(entity));
#else
    static_cast<void>(world.find<ontic::Named<"title", std::string>>(entity));
#endif
#ifdef FAULT_no_such_field // no field of that name | "helth" | "stamina"
    world.set(entity, ontic::Field<Player, "helth">{1});
#else
    world.set(entity, ontic::Field<Player, "stamina">{1});
#endif
#ifdef FAULT_impute_none // no field of exactly this type | "health"
    ontic::impute(player, 1.0);
#else
    ontic::impute<"health">(player, 1.F);
#endif
#ifdef FAULT_impute_several // name the one | "health" | "stamina"
    ontic::impute(player, 1.F);
#else
    ontic::impute(player, Position{});
#endif
#ifdef FAULT_impute_name // no field of that name | "position"
    ontic::impute<"place">(player, Position{});
#else
    ontic::impute<"position">(player, Position{});
#endif
#ifdef FAULT_impute_value // assign this value
    ontic::impute<"position">(player, 1);
#else
    ontic::impute<"mesh">(player, nullptr);
#endif
#ifdef FAULT_compose_without_default // start from a value
    ontic::compose<NoDefault>().spawn_into(world);
#else
    ontic::compose(NoDefault{NoDefault::Id{1}}).spawn_into(world);
#endif
#ifdef FAULT_spawn_a_copy // std::move
    world.spawn(player);
#else
    world.spawn(std::move(player));
#endif
#ifdef FAULT_spawn_n_function // from an index to a kind
    ontic::spawn_n(world, 1, [] { return Rock{}; });
#else
    ontic::spawn_n(world, 1, [](std::size_t) { return Rock{}; });
#endif
#ifdef FAULT_extract_a_copy // ontic::find
    static_cast<void>(ontic::extract<Player>(world, entity));
#else
    static_cast<void>(ontic::extract<Rock>(world, entity));
#endif
#ifdef FAULT_read_a_copy // ontic::find
    static_cast<void>(ontic::read<ontic::Field<Player, "mesh">>(world, entity));
#else
    static_cast<void>(ontic::read<Position>(world, entity));
#endif
#ifdef FAULT_ensure_not_lazy // marked lazy
    ontic::ensure<Player, "health">(world, entity);
#else
    ontic::ensure<Player, "mesh">(world, entity);
#endif
#ifdef FAULT_const_backend // not const
    ontic::set(std::as_const(world), entity, Frozen{});
#else
    ontic::set(world, entity, Frozen{});
#endif
#ifdef FAULT_const_backend_spawn // not const
    ontic::spawn_into(std::as_const(world), Rock{});
#else
    ontic::spawn_into(world, Rock{});
#endif
#ifdef FAULT_not_a_backend // specialise ontic::Adapter
    ontic::spawn_into(entity, Rock{});
#else
    ontic::spawn_into(strict, Rock{});
#endif
#ifdef FAULT_incomplete_adapter // adapter is incomplete
    ontic::remove_from(*std::make_unique<Unfinished>(), entity);
#else
    ontic::remove_from(strict, entity);
#endif
#ifdef FAULT_unsupported // hold this component | Frozen
    ontic::set(strict, entity, Frozen{});
#else
    ontic::set(strict, entity, Position{});
#endif
#ifdef FAULT_unsupported_field // hold this component | Frozen
    struct Ice {
        Frozen frozen;
    };
    ontic::spawn_into(strict, Ice{});
#else
    ontic::update_in(strict, entity, Rock{});
#endif
#ifdef FAULT_no_address // ontic::read
    static_cast<void>(ontic::find<Position>(strict, entity));
#else
    static_cast<void>(ontic::read<Position>(strict, entity));
#endif
#ifdef FAULT_no_context // nowhere to keep resources
    ontic::set_resource(strict, Position{});
#else
    ontic::set_resource(world, Position{});
#endif
#ifdef FAULT_custom_function // custom(fn) needs
    ontic::spawn_into(strict, Custom{});
#else
    ontic::spawn_into(world, Custom{});
#endif
#ifdef FAULT_unlisted_command // the list in Commands
    ontic::Commands<Rock>{}.set(entity, Frozen{});
#else
    ontic::Commands<Rock, Frozen>{}.set(entity, Frozen{});
#endif
#ifdef FAULT_unnamed_template // name<
    static_cast<void>(ontic::schema<Box<int>>());
#else
    static_cast<void>(ontic::schema<ontic::Named<"box", Box<int>>>());
#endif
#ifdef FAULT_opaque_hash // ontic::members
    static_cast<void>(ontic::hash(world, ontic::schema<Opaque>()));
#else
    static_cast<void>(ontic::hash(world, ontic::schema<Player>()));
#endif
#ifdef FAULT_member_pointer // pointer to a data member
    static_cast<void>(ontic::member<"x">(&use));
#else
    static_cast<void>(ontic::member<"x">(&Position::x));
#endif
}

} // namespace operations
