#include "frames.hpp"
#include "rows.hpp"

#include <ontic/ontic.hpp>

#include <optional>
#include <string>

namespace bench {

struct Flammable {
    Position position;
    Velocity velocity;
    Health health;
    std::optional<Burning> burning;
};

struct Unit {
    Position position;
    Velocity velocity;
    frame::Acceleration acceleration;
    Health health;
    Burning burning;
    frame::Lifetime lifetime;
};

struct Character {
    mixed::Place place;
    mixed::Heading heading;
    mixed::Mind mind;
    mixed::Role role;
    mixed::Life life;
    mixed::Harm harm;
    mixed::Glyph glyph;
};

namespace {

template <class K>
struct OnWorld {
    using Id = ontic::Entity;

    static K make(std::size_t i) {
        K kind{};
        kind.position = position_of(i);
        kind.velocity = velocity_of(i);
        kind.health = health_of(i);
        return kind;
    }

    void spawn(std::span<Id> ids) {
        for (std::size_t i = 0; i != ids.size(); ++i) ids[i] = world.spawn(make(i));
    }
    void spawn_bulk(std::size_t count) {
        ontic::spawn_n(world, count, [](std::size_t i) { return make(i); }).value();
    }
    void destroy(std::span<const Id> ids) {
        for (const Id id : ids) world.destroy(id);
    }
    void tag(std::span<const Id> ids) {
        for (std::size_t i = 0; i != ids.size(); ++i)
            for_each_tag(i, [&](auto tag) { world.set(ids[i], tag); });
    }
    template <class T>
    bool has(Id id) {
        return world.has<T>(id);
    }
    void ignite(std::span<const Id> ids, std::int32_t heat) {
        for (const Id id : ids) world.set(id, Burning{heat});
    }
    void quench(std::span<const Id> ids) {
        for (const Id id : ids) world.erase<Burning>(id);
    }
    std::uint64_t sum(std::span<const Id> ids) {
        std::uint64_t total = 0;
        for (const Id id : ids) {
            if (const Position* at = world.find<Position>(id)) total += bits_of_x(*at);
        }
        return total;
    }
    auto mover() {
        return [this] { ontic::each(world, frame::move); };
    }
    auto burner() {
        return [this] { ontic::each(world, frame::scorch); };
    }
    [[nodiscard]] std::uint64_t digest() const {
        Digest all;
        ontic::each(world, [&](const Position& at, const Velocity& by, Health health) {
            all.add(at, by, health);
        });
        ontic::each(world, [&](Burning fire) { all.value += static_cast<unsigned>(fire.heat); });
        return all.value;
    }

    ontic::World world;
};

using Plain = OnWorld<Mover>;
using Optional = OnWorld<Flammable>;

struct ThroughLookup : Plain {
    ThroughLookup() {
        schedule.add("sum", [this](ontic::Lookup<const Position> places) {
            std::uint64_t total = 0;
            for (const Id id : wanted) {
                if (const Position* at = places.find(id)) total += bits_of_x(*at);
            }
            found = total;
        });
    }
    std::uint64_t sum(std::span<const Id> ids) {
        wanted = ids;
        schedule.run(0).value();
        return found;
    }

    ontic::Schedule<ontic::World> schedule{world};
    std::span<const Id> wanted;
    std::uint64_t found = 0;
};

/// A function that adds any systems to `schedule`.
auto adding_to(ontic::Schedule<ontic::World>& schedule) {
    return [&schedule](auto... system) {
        int number = 0;
        (schedule.add(std::to_string(++number), system).parallel(), ...);
    };
}

Round frame_on_world(std::size_t count) {
    ontic::World world;
    for (std::size_t i = 0; i != count; ++i)
        frame::with_components(i, [&](auto... part) { world.spawn(Unit{part...}); });
    ontic::Schedule schedule{world};
    frame::with_systems(adding_to(schedule));
    const double seconds = time_passes([&] { schedule.run(0).value(); }, passes_for(count));
    Digest all;
    ontic::each(world, frame::digester(all));
    return {seconds, all.value};
}

Round mixed_frame_on_world(std::size_t count) {
    ontic::World world;
    for (std::size_t i = 0; i != count; ++i) {
        const ontic::Entity id = mixed::with_components(
            i, [&](auto... part) { return world.spawn(Character{part...}); });
        mixed::for_each_lacking(i, [&]<class C>(C) { world.erase<C>(id); });
    }
    mixed::Screen screen;
    ontic::Schedule schedule{world};
    mixed::with_systems(adding_to(schedule));
    schedule.add("draw", screen.drawer());
    const double seconds = time_passes([&] { schedule.run(0).value(); }, passes_for(count));
    return {seconds, mixed::digest(screen, [&](auto system) { ontic::each(world, system); })};
}

} // namespace

Entrant ontic_entrant() {
    return {BENCH_ONTIC_VERSION,
            {{"spawn", "ontic", &spawn_row<Plain>},
             {"respawn", "ontic", &respawn_row<Plain>},
             {"spawn_bulk", "ontic", &spawn_bulk_row<Plain>},
             {"destroy", "ontic", &destroy_row<Plain>},
             {"iterate", "ontic", &iterate_row<Plain>},
             {"iterate_fragmented", "ontic", &iterate_fragmented_row<Plain>},
             {"iterate_half", "ontic", &iterate_half_row<Optional>},
             {"iterate_half_packed", "ontic", &iterate_half_row<Plain>},
             {"get", "ontic", &get_row<Plain>},
             {"get_cached", "ontic", &get_row<ThroughLookup>},
             {"toggle", "ontic", &toggle_row<Optional>},
             {"move", "ontic", &toggle_row<Plain>},
             {"frame", "ontic", &frame_on_world},
             {"mixed_frame", "ontic", &mixed_frame_on_world},
             {"arena", "ontic", &arena_on_world}}};
}

} // namespace bench
