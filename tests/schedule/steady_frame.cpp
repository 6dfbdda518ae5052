// A program by itself, because it replaces operator new: a steady frame allocates nothing.

#include <ontic/ontic.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::size_t> allocations{0};

#if defined(_WIN32)
void* obtain(std::size_t bytes, std::size_t alignment) { return _aligned_malloc(bytes, alignment); }
void release(void* place) { _aligned_free(place); }
#else
void* obtain(std::size_t bytes, std::size_t alignment) {
    return std::aligned_alloc(alignment, bytes);
}
void release(void* place) { std::free(place); }
#endif

void* allocate(std::size_t bytes, std::size_t alignment) {
    ++allocations;
    void* place = obtain((bytes / alignment + 1) * alignment, alignment);
    if (place == nullptr) throw std::bad_alloc{};
    return place;
}

struct Place {
    float x = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::tracked);
};
struct Material {
    int shader = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};
struct Spark {
    int life = 0;
};
struct Skin {
    std::shared_ptr<const int> texture = std::make_shared<int>();
};
struct Tile {
    Place place;
    Material material;
};

std::size_t count_allocations(std::size_t threads, bool rolls_back = false) {
    using ontic::Entity;
    ontic::World world;
    ontic::set_resource(world, Spark{}).value();
    const Entity root = world.spawn(Tile{});
    world.set(root, Skin{}).value();
    for (int i = 0; i != 3000; ++i)
        ontic::set_parent(world, world.spawn(Tile{{}, {i % 2}}), root).value();

    ontic::Schedule schedule{world, {.threads = threads}};
    schedule.add("move", [](Place& place, ontic::Time time) { place.x += time.delta; })
        .parallel(64);
    schedule
        .add("emit",
             [](const Place&, ontic::Commands<Spark>& commands, ontic::Writer<Spark> sparks) {
                 commands.spawn(Spark{});
                 sparks.send({1});
             })
        .parallel(64);
    schedule
        .add("fade", [](Entity self, ontic::With<ontic::Kind<Spark>>,
                        ontic::Commands<>& commands) { commands.destroy(self); })
        .parallel(64)
        .after("emit");
    schedule
        .add("count",
             [](ontic::Reader<Spark> sparks, ontic::Resource<Spark> total,
                ontic::Query<Place, ontic::Changed<Place>> moved) {
                 for (const Spark& spark : sparks) total->life += spark.life;
                 total->life -= static_cast<int>(moved.size());
             })
        .run_if([](ontic::Time time) { return time.delta > 0; });
    schedule
        .add("follow", [](const ontic::Parent& parent,
                          ontic::Lookup<Place> places) { places.find(parent.entity)->x = 0; })
        .parent_first();
    schedule
        .add("repaint", [](Material& material) { material.shader = material.shader == 0 ? 0 : 1; })
        .parallel();
    schedule.add("place by material", [](Place& place, Material&) { place.x += 1; });
    const ontic::Subscription heard = schedule.events().subscribe([](const Spark&) {});

    ontic::Snapshot snapshot;
    ontic::Checkpoint checkpoint;
    std::size_t before = 0;
    for (int frame = 0; frame != 30; ++frame) {
        if (frame == 15) before = allocations;
        if (rolls_back) {
            world.snapshot_into(snapshot, ontic::schema<Skin, ontic::Resource<Spark>>()).value();
            schedule.checkpoint_into(checkpoint).value();
            schedule.run(1).value();
            schedule.restore(checkpoint).value();
            world.restore(snapshot).value();
        }
        schedule.run(1).value();
    }
    return allocations - before + (ontic::resource<Spark>(world)->life == 0 ? 0 : 1'000'000);
}

/// To bind a backend to a schema allocates, so this counts any binding after the first.
std::size_t count_allocations_by_name() {
    ontic::World world;
    const ontic::Entity spark = world.spawn(Spark{});
    ontic::DynamicSchema types;
    const ontic::AnyBackend any{world, types};
    types.add(ontic::schema<Spark>()).value();
    any.status().value();
    const std::size_t before = allocations;
    const bool found = any.has(spark, "Spark");
    return allocations - before + (found ? 0 : 1'000'000);
}

} // namespace

void* operator new(std::size_t bytes) { return allocate(bytes, alignof(std::max_align_t)); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return allocate(bytes,
                    std::max(static_cast<std::size_t>(alignment), alignof(std::max_align_t)));
}
void operator delete(void* place) noexcept { release(place); }
void operator delete(void* place, std::size_t /*bytes*/) noexcept { release(place); }
void operator delete(void* place, std::align_val_t /*alignment*/) noexcept { release(place); }
void operator delete(void* place, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
    release(place);
}

int main() {
    const std::size_t found = count_allocations(1) + count_allocations(3) +
                              count_allocations(1, true) + count_allocations_by_name();
    std::printf("%zu allocations in steady frames\n", found);
    return found == 0 ? 0 : 1;
}
