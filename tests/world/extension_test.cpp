#include "support/results.hpp"
#include "support/types.hpp"

#include <string>
#include <vector>

// What the storage offers to higher layers: ticks, hooks and ranges of rows.

namespace extension_test {
struct Stamped {
    int value = 0;
};
} // namespace extension_test

template <>
inline constexpr bool ontic::detail::keeps_ticks<extension_test::Stamped> = true;

namespace extension_test {

using namespace test;
using namespace ontic::detail;
using ontic::Entity;
using ontic::World;

TEST(Ticks, AreStampedAndTravelWithTheirRow) {
    struct Watched {
        Stamped stamped;
        Number number;
    };
    World world;
    Storage& storage = storage_of(world);
    const auto ticks = [&](Entity entity) {
        const CellRef cell =
            cell_at(storage.catalog.find_type<Stamped>()->ticks, storage.index.locate(entity));
        if (!cell.column) return std::pair{0U, 0U};
        const Ticks& stamps = *component_at<Ticks>(cell.column.data(), cell.row);
        return std::pair{stamps.added, stamps.changed};
    };
    storage.tick = 1;
    const Entity first = world.spawn(Watched{});
    storage.tick = 2;
    const Entity second = world.spawn(Watched{});
    const Entity third = world.spawn(Numbered{});
    storage.tick = 3;
    world.set(first, Stamped{1});
    world.set(first, Frozen{});
    world.set(third, Stamped{});
    EXPECT_EQ(ticks(first), std::pair(1U, 3U));
    EXPECT_EQ(ticks(second), std::pair(2U, 2U));
    EXPECT_EQ(ticks(third), std::pair(3U, 3U));
    world.erase<Stamped>(third);
    EXPECT_EQ(ticks(third), std::pair(0U, 0U));
    EXPECT_TRUE(sound(world));
}

TEST(Hooks, SeeEachChangeOnceAndMayChangeTheWorld) {
    struct Log {
        World world;
        std::string text;
        void note(char what, Entity entity) {
            text += what + std::to_string(static_cast<int>(world.find<RigidBody>(entity)->mass));
            world.set(entity, Frozen{});
        }
    } log;
    World& world = log.world;
    const Entity early = world.spawn(Numbered{});
    world.set(early, RigidBody{1});
    storage_of(world).catalog.watch(
        component_info<RigidBody>,
        {&log,
         [](void* user, Entity entity) noexcept { static_cast<Log*>(user)->note('+', entity); },
         [](void* user, Entity entity) noexcept { static_cast<Log*>(user)->note('~', entity); },
         [](void* user, Entity entity) noexcept { static_cast<Log*>(user)->note('-', entity); }});

    world.destroy(early);
    world.destroy(world.spawn(Player{}));
    const Entity player = world.spawn(Player{{}, 1, {}, RigidBody{2}});
    EXPECT_TRUE(world.has<Frozen>(player));
    world.set(player, RigidBody{3});
    world.erase<RigidBody>(player);
    const Entity bare = world.create();
    world.set(bare, RigidBody{4});
    world.erase<RigidBody>(bare);
    EXPECT_EQ(log.text, "-1+2~3-3+4-4");
    EXPECT_TRUE(sound(world));
}

TEST(RowRanges, TogetherTheyVisitWhatTheWholeQueryDoes) {
    World world;
    for (int i = 0; i != 2500; ++i) {
        const Entity entity =
            world.spawn(Player{{}, 1, {}, i % 5 == 0 ? std::nullopt : std::optional{RigidBody{}}});
        if (i % 4 == 0) world.set(entity, Frozen{});
    }
    std::vector<Entity> whole;
    ontic::each(world, [&](Entity entity, const RigidBody&) { whole.push_back(entity); });

    const Deferral<World>::Scope running{world};
    const Walk<ontic::Term<const RigidBody, ontic::Match::fetch>> walk{storage_of(world)};
    ASSERT_EQ(walk.extent(), 2500U);
    for (const std::size_t step : {1U, 63U, 256U, 1000U}) {
        std::vector<Entity> pieces;
        auto take = [&](Entity entity, const RigidBody*) { pieces.push_back(entity); };
        for (std::size_t first = 0; first < walk.extent(); first += step)
            walk.visit(take, first, first + step);
        EXPECT_EQ(pieces, whole) << "in steps of " << step;
    }
}

} // namespace extension_test
