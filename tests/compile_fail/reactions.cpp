#include <ontic/ontic.hpp>

namespace reactions {

using ontic::attributes;
using ontic::field;

struct Blow {};
enum class Mood { calm, angry };
enum class Pose { standing };

struct Heat {
    int degrees;
    static constexpr auto ontic_attributes = attributes(ontic::tracked);
};
struct Position {
    float x;
};

struct Fighter {
    int life;
    Heat heat;
#ifdef FAULT_handler_without_update // ontic::ComponentUpdate( | "life"
    static constexpr auto ontic_attributes =
        attributes(field<"life">(ontic::on<Blow>([](int&, const Blow&) {})));
#else
    static constexpr auto ontic_attributes = attributes(field<"life">(
        ontic::on<Blow>([](int&, const Blow&) { return ontic::ComponentUpdate::destroy; })));
#endif
};
struct Temper {
#ifdef FAULT_state_machine_on_another_type // field of the enum | "state"
    Pose state;
#else
    Mood state;
#endif
    static constexpr auto ontic_attributes = attributes(
        field<"state">(ontic::state_machine(ontic::transition<Blow>(Mood::calm, Mood::angry))));
};
struct Child {
#ifdef FAULT_parent_as_field // use set_parent
    std::optional<ontic::Parent> parent;
#else
    ontic::Entity parent;
#endif
};

void use(ontic::World& world, ontic::Tables<Fighter>& tables, ontic::Entity entity) {
    world.spawn(Child{});
#ifdef FAULT_handlers_without_backend // needs a backend
    ontic::EventBus plain;
#else
    ontic::EventBus plain{world};
#endif
    ontic::register_event_handlers<Fighter>(plain);
    ontic::EventBus bus{world};
    ontic::register_event_handlers<Temper>(bus);
#ifdef FAULT_generic_subscriber // subscribe<Event>
    bus.subscribe([](const auto&) {}).detach();
#else
    bus.subscribe<Blow>([](const auto&) {}).detach();
#endif
#ifdef FAULT_subscriber_writes_event // const Event&
    bus.subscribe([](Blow&) {}).detach();
#else
    bus.subscribe([](const Blow&) {}).detach();
#endif
#ifdef FAULT_observer_writes // const Component&
    world.on_add<Heat>([](ontic::Entity, Heat&) {}).detach();
#else
    world.on_add<Heat>([](ontic::Entity, const Heat&) {}).detach();
#endif
#ifdef FAULT_changed_untracked // ontic::tracked
    ontic::each(world, [](ontic::Changed<Position>) {});
#else
    ontic::each(world, [](ontic::Changed<Heat>) {});
#endif
#ifdef FAULT_changed_off_world // only a World
    ontic::each(tables, [](ontic::Added<Heat>) {});
#else
    ontic::each(tables, [](ontic::With<Heat>) {});
#endif
#ifdef FAULT_parent_written // use set_parent
    ontic::each(world, [](ontic::Parent&) {});
#else
    ontic::each(world, [](const ontic::Parent&) {});
#endif
#ifdef FAULT_parent_set // use ontic::set_parent
    world.set(entity, *world.find<ontic::Parent>(entity));
#else
    world.erase<ontic::Parent>(entity);
#endif
}

} // namespace reactions
