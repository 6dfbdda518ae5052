#include "support/results.hpp"
#include "support/types.hpp"

#include <array>
#include <vector>

// The queue builds its index only when an operation asks what is queued.

namespace change_queue_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::World;

TEST(ChangeQueue, AddingErasingAndDestroyingBuildNoIndex) {
    World world;
    std::vector<Entity> entities(3);
    ASSERT_TRUE(ok(ontic::spawn_n(world, entities, [](std::size_t) { return Numbered{}; })));
    ASSERT_TRUE(ok(world.set(entities[1], Velocity{})));
    const ontic::detail::ChangeQueue& queue = ontic::Adapter<World>::change_queue(world);
    const auto& frozen = ontic::detail::type_info_of<Frozen>;
    {
        const auto running = ontic::query<Entity>(world).begin();
        ASSERT_TRUE(ok(world.set(entities[0], Frozen{})));
        ASSERT_TRUE(ok(world.erase<Velocity>(entities[1])));
        ASSERT_TRUE(ok(world.destroy(entities[2])));
        EXPECT_EQ(queue.plan(entities[0], frozen), nullptr);

        // This one has to know of the set, which came before there was an index.
        ASSERT_TRUE(ok(world.erase<Frozen>(entities[0])));
        ASSERT_NE(queue.plan(entities[0], frozen), nullptr);
    }
    EXPECT_FALSE(world.has<Frozen>(entities[0]) || world.has<Velocity>(entities[1]));
    EXPECT_FALSE(world.alive(entities[2]));
    EXPECT_TRUE(ontic::skipped_commands(world).empty());
}

TEST(ChangeQueue, WithoutMemoryForTheIndexASetFailsAndLosesNothing) {
    for (int step = 1;; ++step) {
        TestMemory memory;
        World world{&memory};
        const Entity entity = world.spawn(Numbered{{1}});
        ontic::Result<void> replaced;
        int left = 0;
        {
            const auto running = ontic::query<Entity>(world).begin();
            ASSERT_TRUE(ok(world.erase<Number>(entity)));
            memory.fuse = step;
            replaced = world.set(entity, Number{2});
            left = std::exchange(memory.fuse, 0);
            EXPECT_EQ(world.find<Number>(entity)->value, replaced ? 2 : 1);
        }
        EXPECT_TRUE(replaced || fails(replaced, ErrorCode::out_of_memory));
        EXPECT_EQ(world.has<Number>(entity), replaced.has_value());
        if (left > 0) break;
    }
}

TEST(ChangeQueue, AFailedSpawnNTakesBackWhatWasQueuedForItsEntities) {
    const Balanced balanced;
    World world;
    std::array<Entity, 4> ids;
    {
        const auto running = ontic::query<Entity>(world).begin();
        const auto make = [&](std::size_t i) {
            if (i != 0) world.set(ids[i - 1], Counted{});
            if (i == 3) throw std::runtime_error{"enough"};
            return Numbered{};
        };
        EXPECT_THROW(ontic::spawn_n(world, ids, make), std::runtime_error);
        EXPECT_TRUE(Census::live.empty());
        EXPECT_TRUE(fails(world.set(ids[0], Frozen{}), ErrorCode::dead_entity));
    }
    EXPECT_EQ(world.size(), 0U);
    EXPECT_TRUE(ontic::skipped_commands(world).empty());
}

TEST(ChangeQueue, AValueKeepsItsAlignment) {
    struct alignas(256) Wide {
        Wide() = default;
        Wide(Wide&& /*other*/) noexcept {
            EXPECT_EQ(reinterpret_cast<std::uintptr_t>(this) % 256, 0U);
        }
        std::array<char, 5000> bytes = {};
    };
    World world;
    ontic::Commands<Wide, Frozen> commands;
    const Entity entity = world.create();
    for (int i = 0; i != 3; ++i) {
        commands.set(entity, Frozen{});
        commands.set(entity, Wide{});
    }
    EXPECT_TRUE(ok(commands.apply(world)));
    EXPECT_TRUE(world.has<Wide>(entity));
}

} // namespace change_queue_test
