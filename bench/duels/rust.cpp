// The Bevy and Legion adapters, against the same work in Rust (rust/src/lib.rs).

#include "../contenders.hpp"

#include <ontic/adapters/bevy.hpp>
#include <ontic/adapters/legion.hpp>
#include <ontic/ontic.hpp>

extern "C" {
void* peer_create(bool bevy);
void peer_spawn(void* peer, std::size_t count);
void peer_iterate(void* peer);
void peer_finish(void* peer,
                 void (*visit)(void*, const bench::Position*, const bench::Velocity*, std::int32_t),
                 void* context);
}

namespace bench {

namespace {

struct Body {
    Position position;
    Velocity velocity;
    Health health;
};

/// Times the spawn, or else the iteration after it.
template <bool Iterates>
double time_either(auto spawn, auto iterate) {
    const double seconds = time_once(spawn);
    return Iterates ? time_passes(iterate) : seconds;
}

template <class World, bool Iterates>
Round through_ontic(std::size_t /*count*/) {
    World world;
    const auto make = [](std::size_t i) {
        return Body{position_of(i), velocity_of(i), health_of(i)};
    };
    const double seconds = time_either<Iterates>(
        [&] { ontic::spawn_n(world, entities, make).value(); },
        [&] { ontic::each(world, [](Position& at, const Velocity& by) { advance(at, by); }); });
    Digest all;
    ontic::each(world, [&](const Position& at, const Velocity& by, Health health) {
        all.add(at, by, health);
    });
    return {seconds, all.value};
}

template <bool Bevy, bool Iterates>
Round in_rust(std::size_t /*count*/) {
    void* peer = peer_create(Bevy);
    const double seconds =
        time_either<Iterates>([&] { peer_spawn(peer, entities); }, [&] { peer_iterate(peer); });
    Digest all;
    peer_finish(
        peer,
        [](void* digest, const Position* at, const Velocity* by, std::int32_t health) {
            static_cast<Digest*>(digest)->add(*at, *by, {health});
        },
        &all);
    return {seconds, all.value};
}

} // namespace

std::vector<Contender> rust_contenders() {
    return {{"bevy_spawn_bulk", "ontic", &through_ontic<ontic::bevy::World, false>},
            {"bevy_spawn_bulk", "rust", &in_rust<true, false>},
            {"bevy_iterate", "ontic", &through_ontic<ontic::bevy::World, true>},
            {"bevy_iterate", "rust", &in_rust<true, true>},
            {"legion_spawn_bulk", "ontic", &through_ontic<ontic::legion::World, false>},
            {"legion_spawn_bulk", "rust", &in_rust<false, false>},
            {"legion_iterate", "ontic", &through_ontic<ontic::legion::World, true>},
            {"legion_iterate", "rust", &in_rust<false, true>}};
}

} // namespace bench
