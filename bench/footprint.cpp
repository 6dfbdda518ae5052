// What a World costs beyond its components.

#include "contenders.hpp"

#include <ontic/ontic.hpp>

#include <memory_resource>

namespace bench {

namespace {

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

Footprint world_footprint() {
    CountingMemory memory;
    ontic::World world{&memory};
    const auto bytes = [&] { return static_cast<double>(memory.held + sizeof world); };
    const double empty = bytes();
    for (std::size_t i = 0; i != 1'000'000; ++i)
        world.spawn(Mover{position_of(i), velocity_of(i), health_of(i)});
    world.shrink_to_fit().value();
    return {bytes() / static_cast<double>(world.size()) - sizeof(Mover), empty,
            time_passes([] { const ontic::World made; }, 10'000) * 1e9};
}

} // namespace bench
