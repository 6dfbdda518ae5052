#include <ontic/ontic.hpp>

namespace systems {

struct Position {
    float x;
};
struct Velocity {
    float x;
};
struct Gravity {
    float pull;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::global_share<ontic::linear>);
};
struct Ship {
    Position position;
    Velocity velocity;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"position">(ontic::writes_in<"movement">, ontic::reads_in<"rendering">),
        ontic::field<"velocity">(ontic::reads_in<"movement">));
};

void use(ontic::Schedule<ontic::World>& schedule) {
#ifdef FAULT_system_writes_what_it_reads // mark the field writes_in | "velocity"
    ontic::register_systems<Ship>(schedule, ontic::system<"movement">([](Position&, Velocity&) {}));
#else
    ontic::register_systems<Ship>(schedule,
                                  ontic::system<"movement">([](Position&, const Velocity&) {}));
#endif
#ifdef FAULT_system_writes_through_lookup // mark the field writes_in | "position"
    ontic::register_systems<Ship>(schedule,
                                  ontic::system<"rendering">([](ontic::Lookup<Position>) {}));
#else
    ontic::register_systems<Ship>(schedule,
                                  ontic::system<"rendering">([](ontic::Lookup<const Position>) {}));
#endif
#ifdef FAULT_system_reads_undeclared // mark the field reads_in | "velocity"
    ontic::register_systems<Ship>(schedule,
                                  ontic::system<"rendering">([](ontic::Query<const Velocity>) {}));
#else
    ontic::register_systems<Ship>(
        schedule, ontic::system<"rendering">([](ontic::QueryOf<Ship, "rendering">) {}));
#endif
#ifdef FAULT_system_unknown_to_kind // names this system | "physics"
    ontic::register_systems<Ship>(schedule, ontic::system<"physics">([](ontic::Time) {}));
#else
    ontic::register_systems<Ship>(schedule, ontic::system<"movement">([](ontic::Time) {}));
#endif
#ifdef FAULT_commands_by_value // Commands<...>&
    schedule.add("a", [](ontic::Commands<Ship>) {});
#else
    schedule.add("a", [](ontic::Commands<Ship>&) {});
#endif
#ifdef FAULT_global_share_written_with_more // read-only beside
    schedule.add("b", [](Gravity&, ontic::Lookup<Position>) {});
#else
    schedule.add("b", [](Gravity&, ontic::Time) {});
#endif
#ifdef FAULT_optional_resource // only a component can be optional
    schedule.add("g", [](ontic::Resource<Position>*) {});
#else
    schedule.add("g", [](Position*) {});
#endif
#ifdef FAULT_condition_writes // run condition takes only
    schedule.add("c", [] {}).run_if([](ontic::Resource<Position>) { return true; });
#else
    schedule.add("c", [] {}).run_if([](ontic::Resource<const Position>) { return true; });
#endif
#ifdef FAULT_parent_first_without_entities // runs once a frame
    schedule.add("d", [] {}).parent_first();
#else
    schedule.add("d", [](Position&) {}).parent_first();
#endif
#ifdef FAULT_result_for_each_entity // take a Query
    schedule.add("e", [](Position&) { return ontic::Result<void>{}; });
#else
    schedule.add("e", [](ontic::Query<Position>) { return ontic::Result<void>{}; });
#endif
#ifdef FAULT_system_for_another_backend // another backend
    schedule.add("f", [](ontic::Tables<Ship>&) {});
#else
    schedule.add("f", [](ontic::World&) {});
#endif
}

} // namespace systems
