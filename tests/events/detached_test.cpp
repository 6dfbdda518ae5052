#include "support/results.hpp"
#include "support/types.hpp"

#include <vector>

// A detached subscription to an entity ends with that entity.

namespace detached_test {

using namespace test;
using ontic::Entity;

class Detached : public ::testing::Test {
protected:
    ontic::Subscription follow(Entity entity) {
        return bus.subscribe(entity, [this, held = Counted{}](const Number&) { ++heard; });
    }
    int hearers(Entity entity) {
        heard = 0;
        bus.publish(entity, Number{}).value();
        return heard;
    }

    Balanced balanced;
    TestMemory memory;
    ontic::World world;
    ontic::EventBus<ontic::World> bus{world, &memory};
    int heard = 0;
};

TEST_F(Detached, ADispatchFreesThoseOfTheDead) {
    const Entity survivor = world.create();
    follow(survivor).detach();
    std::vector<Entity> crowd(5000);
    for (Entity& entity : crowd) follow(entity = world.create()).detach();
    const ontic::Subscription kept = follow(crowd[7]);
    for (const Entity entity : crowd) world.destroy(entity);
    ASSERT_TRUE(ok(bus.publish(survivor, Number{})));
    EXPECT_EQ(heard, 1);
    EXPECT_TRUE(kept);
    EXPECT_EQ(Census::live.size(), 2U);
    EXPECT_LT(memory.held, 40'000U);
}

TEST_F(Detached, TheyDoNotPileUpWithoutADispatch) {
    for (int i = 0; i != 100; ++i) follow(world.create()).detach();
    for (int i = 0; i != 10'000; ++i) {
        const Entity entity = world.create();
        follow(entity).detach();
        world.destroy(entity);
        ASSERT_LE(Census::live.size(), 200U);
    }
}

TEST_F(Detached, OneStaysWhileASnapshotCouldBringItsEntityBack) {
    const Entity entity = world.create();
    follow(entity).detach();
    {
        const ontic::Snapshot before = world.snapshot().value();
        world.destroy(entity);
        ASSERT_TRUE(ok(bus.dispatch()) && ok(world.restore(before)));
        ASSERT_TRUE(ok(bus.publish(entity, Number{})));
        EXPECT_EQ(heard, 1);
    }
    world.destroy(entity);
    const ontic::Snapshot after = world.snapshot().value();
    ASSERT_TRUE(ok(bus.dispatch()));
    EXPECT_TRUE(Census::live.empty());
}

TEST_F(Detached, OneDoesNotPassToTheNextHolderOfAHandleThatWasUndone) {
    const Entity old = world.create();
    const ontic::Snapshot before = world.snapshot().value();
    follow(old).detach();
    const Entity undone = world.create();
    follow(undone).detach();
    const ontic::Snapshot after = world.snapshot().value();

    ASSERT_TRUE(ok(world.restore(before)));
    ASSERT_EQ(world.create(), undone);
    EXPECT_EQ(hearers(undone), 0);
    EXPECT_EQ(hearers(old), 1);
    ASSERT_TRUE(ok(world.restore(after)));
    EXPECT_EQ(hearers(undone), 1) << "it is back with its entity";

    for (int replay = 0; replay != 100; ++replay) {
        ASSERT_TRUE(ok(world.restore(before)));
        follow(world.create()).detach();
        ASSERT_EQ(hearers(undone), 1);
        ASSERT_LE(Census::live.size(), 3U);
    }
    ASSERT_TRUE(ok(world.restore(after)));
    EXPECT_EQ(hearers(undone), 1) << "however long it has slept";
}

TEST_F(Detached, OneFollowsItsEntityBetweenBranchesThatShareAHandle) {
    const Entity old = world.create();
    const ontic::Snapshot fork = world.snapshot().value();
    const Entity stranger = world.create();
    const ontic::Snapshot left = world.snapshot().value();
    world.restore(fork).value();
    const Entity own = world.create();
    ASSERT_EQ(own, stranger);
    const ontic::Snapshot right = world.snapshot().value();
    follow(own).detach();
    follow(old).detach();
    for (int round = 0; round != 40; ++round) {
        world.restore(left).value();
        ASSERT_EQ(hearers(stranger), 0);
        ASSERT_EQ(hearers(old), 1);
        const ontic::Snapshot further_left = world.snapshot().value();
        world.restore(right).value();
        ASSERT_EQ(hearers(own), 1);
        world.restore(further_left).value();
        ASSERT_EQ(hearers(stranger), 0);
    }
}

TEST_F(Detached, OneIsFreedWithASpawnThatIsUndoneForGood) {
    const ontic::Snapshot before = world.snapshot().value();
    follow(world.create()).detach();
    ASSERT_TRUE(ok(world.restore(before)));
    ASSERT_TRUE(ok(bus.publish(world.create(), Number{})));
    EXPECT_EQ(heard, 0);
    EXPECT_TRUE(Census::live.empty());
}

TEST_F(Detached, OneStaysWhileItsEntitysSpawnIsQueued) {
    world.create();
    ontic::each(world, [&](Entity) {
        for (int i = 0; i != 10; ++i) {
            const Entity queued = world.create();
            follow(queued).detach();
            bus.publish(queued, Number{});
        }
    });
    EXPECT_EQ(heard, 10);
}

} // namespace detached_test
