#include "workload.hpp"

#include <ontic/ontic.hpp>

#include <memory_resource>
#include <optional>

namespace bench {

struct Mover {
    Position position;
    Velocity velocity;
    Health health;
};

struct Flammable {
    Position position;
    Velocity velocity;
    Health health;
    std::optional<Burning> burning;
};

namespace {

using ontic::Entity;
using ontic::World;

template <class K = Mover>
K make(std::size_t i) {
    K kind{};
    kind.position = position_of(i);
    kind.velocity = velocity_of(i);
    kind.health = health_of(i);
    return kind;
}

template <class K = Mover>
void spawn_all(World& world, std::vector<Entity>& ids) {
    for (std::size_t i = 0; i != entities; ++i) ids[i] = world.spawn(make<K>(i));
}

template <class K = Mover>
std::vector<Entity> populate(World& world) {
    std::vector<Entity> ids(entities);
    spawn_all<K>(world, ids);
    return ids;
}

std::uint64_t digest(const World& world) {
    Digest all;
    ontic::each(world, [&](const Position& at, const Velocity& by, Health health) {
        all.add(at, by, health);
    });
    ontic::each(world, [&](const Burning& fire) { all.value += static_cast<unsigned>(fire.heat); });
    return all.value;
}

Round spawn() {
    World world;
    std::vector<Entity> ids(entities);
    return {time_once([&] { spawn_all(world, ids); }), digest(world)};
}

Round respawn() {
    World world;
    std::vector<Entity> ids = in_random_order(populate(world));
    for (const Entity id : ids) world.destroy(id);
    return {time_once([&] { spawn_all(world, ids); }), digest(world)};
}

Round spawn_bulk() {
    World world;
    const auto work = [&] {
        ontic::spawn_n(world, entities, [](std::size_t i) { return make(i); });
    };
    return {time_once(work), digest(world)};
}

Round destroy() {
    World world;
    const std::vector<Entity> ids = in_random_order(populate(world));
    const auto work = [&] {
        for (const Entity id : ids) world.destroy(id);
    };
    return {time_once(work), digest(world) + world.size()};
}

template <bool Fragmented>
Round iterate() {
    World world;
    const std::vector<Entity> ids = populate(world);
    for (std::size_t i = 0; Fragmented && i != entities; ++i) {
        for_each_tag(i, [&](auto tag) { world.set(ids[i], tag); });
    }
    const auto work = [&] {
        ontic::each(world, [](Position& at, const Velocity& by) { advance(at, by); });
    };
    return {time_passes(work), digest(world)};
}

template <class K>
Round iterate_half() {
    World world;
    const std::vector<Entity> ids = populate<K>(world);
    for (std::size_t i = 0; i != entities; ++i) {
        if (in_half(i)) world.set(ids[i], Burning{2});
    }
    const auto work = [&] {
        ontic::each(world, [](Health& health, const Burning& fire) { health.points -= fire.heat; });
    };
    return {time_passes(work), digest(world)};
}

Round get() {
    World world;
    const std::vector<Entity> ids = in_random_order(populate(world));
    std::uint64_t total = 0;
    const auto work = [&] {
        std::uint64_t sum = 0;
        for (const Entity id : ids)
            sum += std::bit_cast<std::uint32_t>(world.find<Position>(id)->x);
        total += sum;
    };
    return {time_passes(work), total};
}

template <class K>
Round toggle() {
    World world;
    const std::vector<Entity> ids = in_random_order(populate<K>(world));
    const auto set = [&] {
        for (const Entity id : ids) world.set(id, Burning{3});
    };
    const auto erase = [&] {
        for (const Entity id : ids) world.erase<Burning>(id);
    };
    set();
    const std::uint64_t burning = digest(world);
    erase();
    return {time_once([&] { set(), erase(); }), burning + digest(world)};
}

class CountingMemory : public std::pmr::memory_resource {
public:
    std::size_t held = 0;

private:
    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        held += bytes;
        return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    }
    void do_deallocate(void* place, std::size_t bytes, std::size_t alignment) override {
        held -= bytes;
        std::pmr::new_delete_resource()->deallocate(place, bytes, alignment);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};

} // namespace

std::vector<Contender> world_contenders() {
    return {{"spawn", "ontic", &spawn},
            {"respawn", "ontic", &respawn},
            {"spawn_bulk", "ontic", &spawn_bulk},
            {"destroy", "ontic", &destroy},
            {"iterate", "ontic", &iterate<false>},
            {"iterate_fragmented", "ontic", &iterate<true>},
            {"iterate_half", "ontic", &iterate_half<Flammable>},
            {"iterate_half", "ontic_archetype", &iterate_half<Mover>},
            {"get", "ontic", &get},
            {"toggle", "ontic", &toggle<Flammable>},
            {"move", "ontic", &toggle<Mover>}};
}

double world_overhead_bytes() {
    constexpr std::size_t count = 1'000'000;
    CountingMemory memory;
    World world{&memory};
    for (std::size_t i = 0; i != count; ++i) world.spawn(make(i));
    world.shrink_to_fit().value();
    return static_cast<double>(memory.held + sizeof(World)) / static_cast<double>(world.size()) -
           sizeof(Mover);
}

} // namespace bench
