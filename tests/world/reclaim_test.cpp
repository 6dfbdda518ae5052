#include "support/results.hpp"
#include "support/shares.hpp"
#include "support/types.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <vector>

// The archetypes and chunks that entities leave behind.

namespace reclaim_test {

using namespace test;
using ontic::Entity;
using ontic::World;

constexpr std::size_t megabyte = 1'000'000;
constexpr std::size_t type_count = 100;

template <std::size_t N>
struct Small {
    int value;
};

/// Adds a type to an entity or takes it away, as `set` and `erase` do, but with no code for each of
/// so many types.
void toggle(World& world, Entity entity, std::size_t number, bool tracked = false) {
    static constexpr auto infos = []<std::size_t... N>(std::index_sequence<N...>) {
        return std::array{&ontic::detail::component_info<Small<N>>...};
    }(std::make_index_sequence<type_count>{});
    auto& storage = ontic::detail::storage_of(world);
    const ontic::detail::ChangeQueue::Hold hold{storage.lock};
    ontic::detail::ComponentInfo info = *infos.at(number);
    info.tracked = tracked;
    auto& type = storage.catalog.type(info);
    const bool has = static_cast<bool>(type.column(storage.index.locate(entity).chunk()));
    (has ? storage.erase(entity, type) : storage.add_column(entity, type)).value();
}

/// Entities that each hold four of the types.
struct Crowd {
    Crowd(World& target, std::size_t count, bool tracks = false)
        : world(&target), members(count), tracked(tracks) {
        for (Member& member : members) {
            member.entity = world->create();
            for (std::size_t& type : member.types) give_another(member, type);
        }
    }

    void swap(int times) {
        for (; times != 0; --times) {
            Member& member = members[random() % members.size()];
            std::size_t& type = member.types.at(random() % 4);
            toggle(*world, member.entity, type, tracked);
            give_another(member, type);
        }
    }

    struct Member {
        Entity entity;
        std::array<std::size_t, 4> types = {type_count, type_count, type_count, type_count};
    };

    void give_another(Member& member, std::size_t& type) {
        std::size_t next = random() % type_count;
        while (std::ranges::count(member.types, next) != 0) next = random() % type_count;
        toggle(*world, member.entity, type = next, tracked);
    }

    World* world;
    std::vector<Member> members;
    bool tracked;
    std::minstd_rand random{9};
};

/// The entities in the order of iteration, with their archetypes.
std::vector<std::pair<Entity, ontic::ArchetypeId>> order_of(World& world) {
    std::vector<std::pair<Entity, ontic::ArchetypeId>> order;
    ontic::each(world,
                [&](Entity entity) { order.emplace_back(entity, world.archetype_of(entity)); });
    return order;
}

TEST(Reclaim, RandomCombinationsTakeMemoryOnlyWhileTheyAreUsed) {
    TestMemory memory;
    World world{&memory};
    Crowd crowd{world, 10'000};
    // The archetypes are freed every few thousand swaps, so more swaps only repeat these.
    for (int round = 0; round != 200; ++round) {
        crowd.swap(100);
        ASSERT_LT(memory.held, 64 * megabyte);
    }
    EXPECT_LT(ontic::detail::storage_of(world).catalog.archetypes().size(), 17'000U);
    ASSERT_TRUE(sound(world));

    for (std::size_t i = 0; i != crowd.members.size(); ++i) {
        if (i % 100 != 0) world.destroy(crowd.members[i].entity);
    }
    const auto survivors = order_of(world);
    ASSERT_TRUE(ok(world.shrink_to_fit()) && sound(world));
    EXPECT_EQ(order_of(world), survivors);
    EXPECT_LT(memory.held, megabyte);

    for (const auto& [entity, archetype] : survivors) world.destroy(entity);
    ASSERT_TRUE(ok(world.shrink_to_fit()) && sound(world));
    EXPECT_LT(memory.held, megabyte / 2);
}

TEST(Reclaim, TicksDoNotTakeRandomCombinationsPastTheSameBound) {
    TestMemory memory;
    World world{&memory};
    Crowd crowd{world, 10'000, true};
    for (int round = 0; round != 100; ++round) {
        crowd.swap(100);
        ASSERT_LT(memory.held, 64 * megabyte);
    }
    EXPECT_TRUE(sound(world));
}

TEST(Reclaim, ARestoredWorldFreesTheSameArchetypesAgain) {
    World world;
    Crowd crowd{world, 300};
    crowd.swap(2000);
    const ontic::Snapshot before = world.snapshot().value();
    const Crowd rewound = crowd;
    const auto start = order_of(world);
    crowd.swap(3000);
    const ontic::Snapshot after = world.snapshot().value();
    const auto end = order_of(world);
    ASSERT_LT(ontic::detail::storage_of(world).catalog.archetypes().size(), 4000U) << "some went";

    ASSERT_TRUE(ok(world.restore(before)) && sound(world));
    EXPECT_EQ(order_of(world), start);
    crowd = rewound;
    crowd.swap(3000);
    EXPECT_EQ(order_of(world), end);
    ASSERT_TRUE(ok(world.restore(before)) && ok(world.shrink_to_fit()));
    ASSERT_TRUE(ok(world.restore(after)) && sound(world));
    EXPECT_EQ(order_of(world), end);
}

TEST(Reclaim, AnArchetypeLastsWhileItHasAShareAndItsIdNamesNoOther) {
    World world;
    const Entity entity = world.spawn(Numbered{});
    const ontic::ArchetypeId first = world.archetype_of(entity);
    Crowd crowd{world, 100};
    std::array<ontic::ArchetypeId, 3> late;
    ontic::PoolId pool;
    for (std::size_t i = 0; i != late.size(); ++i) {
        toggle(world, entity, i);
        late.at(i) = world.archetype_of(entity);
        if (i == 1) pool = world.pool_of(entity);
    }
    ASSERT_TRUE(ok(world.set_share(late[0], Gravity{1})) && ok(world.set_share(pool, Gravity{2})));
    world.destroy(entity);
    ASSERT_TRUE(ok(world.shrink_to_fit()));
    crowd.swap(500);

    EXPECT_TRUE(ok(world.set_share(first, Gravity{3})));
    EXPECT_TRUE(fails(world.set_share(late[2], Gravity{}), ontic::ErrorCode::invalid_argument));
    const Entity next = world.spawn(Numbered{});
    toggle(world, next, 0);
    EXPECT_EQ(world.find_share<Gravity>(next)->pull, 1);
    toggle(world, next, 1);
    EXPECT_EQ(world.find_share<Gravity>(next)->pull, 2);
}

TEST(Reclaim, ACrowdThatMovesTogetherLeavesLittleCapacityBehind) {
    struct Bulky {
        std::array<char, 4000> bytes;
    };
    struct Walker {
        Bulky bulky;
    };
    TestMemory memory;
    World world{&memory};
    ASSERT_TRUE(ok(world.reserve<Numbered>(1000)));
    std::vector<Entity> crowd(250);
    ASSERT_TRUE(ok(ontic::spawn_n(world, crowd, [](std::size_t) { return Walker{}; })));
    for (std::size_t type = 0; type != 60; ++type) {
        crowd.pop_back(); // One stays behind in each archetype.
        for (const Entity entity : crowd) toggle(world, entity, type);
        ASSERT_LT(memory.held, 36 * megabyte);
    }
    EXPECT_TRUE(sound(world));
    const std::size_t allocations = memory.allocations;
    for (int i = 0; i != 500; ++i) world.spawn(Numbered{});
    EXPECT_EQ(memory.allocations, allocations) << "what was reserved is kept";
}

} // namespace reclaim_test
