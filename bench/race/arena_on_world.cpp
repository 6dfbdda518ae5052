#include "../../examples/arena/battle.hpp"
#include "arena.hpp"

namespace bench {

Round arena_on_world(std::size_t count) {
    ontic::World world;
    arena::start_battle(world, static_cast<std::uint32_t>(count), battle::seed).value();
    ontic::Schedule schedule{world};
    arena::add_systems(schedule);
    const double seconds = battle::time_battle(count, [&] { schedule.run(1.F / 60).value(); });

    Digest all;
    ontic::each(world, [&](const arena::Identity& who, const arena::Position& at,
                           const arena::Velocity& by, const arena::Health& health,
                           const arena::Shield* shield, const arena::Target& target) {
        const auto* aim = world.find<arena::Identity>(target.value);
        battle::add_unit(all, who, at, by, health, shield,
                         aim != nullptr ? aim->number : battle::nobody);
    });
    return {seconds, battle::with_score(all, *ontic::resource<arena::Score>(world))};
}

} // namespace bench
