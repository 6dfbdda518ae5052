// A snapshot and a restore of plain data, against `memcpy` there and back.
//
// The same bytes are those without which the state can't be put back: each entity's 28 bytes of
// components, the 8 of its handle, and the 8 of its record in the index. The second rival copies
// only the components. Every route copies into memory that it has used before.

#include "../contenders.hpp"

#include <ontic/ontic.hpp>

#include <array>
#include <cstring>
#include <memory>

namespace bench {

namespace {

Mover mover(std::size_t i) { return {position_of(i), velocity_of(i), health_of(i)}; }

/// Times `save` and `restore`, with a change between them that the digest would show.
template <class Save, class Change, class Restore>
double time_both_ways(Save save, Change change, Restore restore) {
    constexpr int passes = 10;
    double total = 0;
    for (int pass = 0; pass <= passes; ++pass) {
        double seconds = time_once(save);
        change();
        seconds += time_once(restore);
        if (pass != 0) total += seconds;
    }
    return total / passes;
}

Round by_snapshot(std::size_t /*count*/) {
    ontic::World world;
    for (std::size_t i = 0; i != entities; ++i) world.spawn(mover(i));
    ontic::Snapshot saved;
    const double seconds = time_both_ways(
        [&] { world.snapshot_into(saved).value(); },
        [&] { ontic::each(world, [](Position& at, const Velocity& by) { advance(at, by); }); },
        [&] { world.restore(saved).value(); });
    Digest digest;
    ontic::each(world, [&](const Position& at, const Velocity& by, const Health& health) {
        digest.add(at, by, health);
    });
    return {seconds, digest.value};
}

/// One block, so that it takes one call each way.
template <std::size_t MoreBytesEach>
struct Block {
    Position positions[entities];
    Velocity velocities[entities];
    Health healths[entities];
    std::array<std::byte, MoreBytesEach * entities> handles_and_records;
};

template <std::size_t MoreBytesEach>
Round by_memcpy(std::size_t /*count*/) {
    const auto state = std::make_unique<Block<MoreBytesEach>>();
    const auto saved = std::make_unique<Block<MoreBytesEach>>();
    for (std::size_t i = 0; i != entities; ++i) {
        state->positions[i] = position_of(i);
        state->velocities[i] = velocity_of(i);
        state->healths[i] = health_of(i);
    }
    const double seconds =
        time_both_ways([&] { std::memcpy(saved.get(), state.get(), sizeof *state); },
                       [&] {
                           for (std::size_t i = 0; i != entities; ++i)
                               advance(state->positions[i], state->velocities[i]);
                       },
                       [&] { std::memcpy(state.get(), saved.get(), sizeof *state); });
    Digest digest;
    for (std::size_t i = 0; i != entities; ++i)
        digest.add(state->positions[i], state->velocities[i], state->healths[i]);
    return {seconds, digest.value};
}

} // namespace

std::vector<Contender> snapshot_contenders() {
    return {{"snapshot", "ontic", &by_snapshot},
            {"snapshot", "memcpy", &by_memcpy<16>},
            {"snapshot", "components", &by_memcpy<0>}};
}

} // namespace bench
