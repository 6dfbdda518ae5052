#include <ontic/ontic.hpp>

namespace queries {

struct Position {
    float x;
};
struct Frozen {};

void use(ontic::World& world) {
#ifdef FAULT_generic_function // list them
    ontic::each(world, [](auto&) {});
#else
    ontic::each<Position>(world, [](auto&) {});
#endif
#ifdef FAULT_listed_mismatch // one parameter for each
    ontic::each<const Position>(world, [](Position&) {});
#else
    ontic::each<const Position>(world, [](const Position&) {});
#endif
#ifdef FAULT_bare_parameter // not a component by itself
    ontic::each(world, [](float&) {});
#else
    ontic::each(world, [](ontic::Named<"health", float>&) {});
#endif
#ifdef FAULT_time_in_each // only a schedule gives
    ontic::each(world, [](Position&, ontic::Time) {});
#else
    ontic::each(world, [time = ontic::Time{}](Position& at) { at.x += time.delta; });
#endif
#ifdef FAULT_commands_in_each // only a schedule gives
    ontic::each(world, [](Position&, ontic::Commands<>&) {});
#endif
#ifdef FAULT_resource_in_query // only a schedule gives
    static_cast<void>(ontic::query<Position, ontic::Resource<Position>>(world));
#endif
#ifdef FAULT_moves_component // const C&
    ontic::each(world, [](Position&&) {});
#else
    ontic::each(world, [](Position) {});
#endif
#ifdef FAULT_write_through_const // through a const backend
    ontic::each(std::as_const(world), [](Position*) {});
#else
    ontic::each(std::as_const(world), [](const Position*) {});
#endif
#ifdef FAULT_range_through_const // through a const backend
    for ([[maybe_unused]] auto [at] : ontic::query<Position>(std::as_const(world))) {
    }
#else
    for ([[maybe_unused]] auto [at] : ontic::query<const Position>(std::as_const(world))) {
    }
#endif
#ifdef FAULT_write_and_read // ask for it once
    ontic::each(world, [](Position&, const Position*) {});
#else
    ontic::each(world, [](const Position&, const Position*) {});
#endif
#ifdef FAULT_with_and_without // never match
    ontic::each(world, [](Position&, ontic::Without<Position>) {});
#else
    ontic::each(world, [](Position&, ontic::With<Position>, ontic::Without<Frozen>) {});
#endif
#ifdef FAULT_block_by_reference // take std::span
    ontic::each_block(world, [](Position&) {});
#else
    ontic::each_block(world, [](std::span<Position>) {});
#endif
#ifdef FAULT_block_writes_handles // take std::span
    ontic::each_block(world, [](std::span<ontic::Entity>) {});
#else
    ontic::each_block(world, [](std::span<const ontic::Entity>) {});
#endif
}

} // namespace queries
