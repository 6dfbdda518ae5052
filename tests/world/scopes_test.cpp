#include "support/results.hpp"
#include "support/shares.hpp"

#include <atomic>
#include <thread>
#include <vector>

// Shares at pool, archetype and world scope.

namespace scopes_test {

using namespace test;
using ontic::At;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::Scope;
using Numbers = std::vector<int>;

class Scopes : public ::testing::Test {
protected:
    template <class P, class F>
    Numbers seen(F number) {
        Numbers numbers;
        for (auto [counter, value] : ontic::query<const Number, P>(world))
            numbers.push_back(number(value));
        return numbers;
    }
    Numbers pulls() {
        return seen<const Gravity>([](const Gravity& gravity) { return gravity.pull; });
    }

    ontic::World world;
    Entity red = world.spawn(Drawn{{}, {1}});
    Entity blue = world.spawn(Drawn{{}, {2}});
    Entity plain = world.spawn(Numbered{});
};

TEST_F(Scopes, AQueryGetsTheNearest) {
    EXPECT_EQ(pulls(), Numbers{});
    EXPECT_EQ(seen<const Gravity*>([](const Gravity* gravity) { return gravity == nullptr; }),
              (Numbers{1, 1, 1}));
    world.set_share(world.pool_of(blue), Gravity{0});
    EXPECT_EQ(pulls(), Numbers{0});
    world.set_share(Gravity{10});
    EXPECT_EQ(pulls(), (Numbers{10, 0, 10}));
    world.set_share(world.archetype_of(red), Gravity{2});
    EXPECT_EQ(pulls(), (Numbers{2, 0, 10}));
    EXPECT_EQ(world.find_share<Gravity>(red)->pull, 2);
    EXPECT_EQ(std::ranges::distance(ontic::query<Entity>(world, ontic::where(Gravity{2}))), 1);

    const auto pull = [](auto gravity) { return gravity ? gravity->pull : -1; };
    EXPECT_EQ((seen<At<Scope::world, const Gravity>>(pull)), (Numbers{10, 10, 10}));
    EXPECT_EQ((seen<At<Scope::archetype, const Gravity>>(pull)), (Numbers{2, 2}));
    EXPECT_EQ((seen<At<Scope::pool, const Gravity*>>(pull)), (Numbers{-1, 0, -1}));

    ASSERT_TRUE(ok(world.erase_share<Gravity>(world.pool_of(blue))) &&
                ok(world.erase_share<Gravity>()));
    EXPECT_EQ(pulls(), (Numbers{2, 2}));
    EXPECT_EQ(std::ranges::distance(ontic::query<Entity, ontic::Without<Gravity>>(world)), 1);
}

TEST_F(Scopes, WritingAFallbackGivesTheEntityItsOwn) {
    const Entity other = world.spawn(Numbered{{1}});
    world.set_share(world.archetype_of(plain), Material{7});
    EXPECT_FALSE(world.has<Material>(plain));
    ontic::each(world,
                [](const Number& number, Material& material) { material.shader += number.value; });
    EXPECT_FALSE(world.has<Material>(plain));
    EXPECT_EQ(world.find<Material>(other)->shader, 8);
    EXPECT_EQ(world.find_share<Material>(plain)->shader, 7);
}

TEST_F(Scopes, AnEraseComesAfterAWriteToAFallback) {
    world.set_share(Layer{1});
    ontic::each(world, [&](Entity entity, Layer& layer) {
        layer.depth = 2;
        world.erase<Layer>(entity);
    });
    EXPECT_FALSE(world.has<Layer>(red));
}

TEST_F(Scopes, APointerAloneIsNullOnceWhereThereIsNoInstance) {
    Numbers calls;
    ontic::each(world, [&](const Gravity* gravity) { calls.push_back(gravity == nullptr); });
    EXPECT_EQ(calls, Numbers{1});
}

TEST_F(Scopes, APoolsShareIsNeverTakenForTheWorlds) {
    for (int i = 0; i != 500; ++i) {
        world.set_share(world.pool_of(world.spawn(Drawn{{}, {i}})), Gravity{i});
        ASSERT_EQ(world.find_share<Gravity>(), nullptr) << i;
    }
}

TEST_F(Scopes, AnInstanceKeepsItsAddress) {
    world.set_share(world.pool_of(red), Gravity{1});
    const auto* const address = world.find_share<Gravity>(world.pool_of(red));
    for (int i = 0; i != 2000; ++i)
        world.set_share(world.pool_of(world.spawn(Drawn{{}, {i}})), Gravity{i});
    ASSERT_TRUE(ok(world.shrink_to_fit()));
    const ontic::World moved = std::move(world);
    EXPECT_EQ(moved.find_share<Gravity>(red), address);
    EXPECT_EQ(address->pull, 1);
}

TEST_F(Scopes, APoolWithAShareOutlivesItsLastEntity) {
    const ontic::PoolId kept = world.pool_of(red);
    const ontic::PoolId lost = world.pool_of(blue);
    world.set_share(kept, Gravity{1});
    world.set_share(kept, Gravity{2});
    world.destroy(red);
    world.destroy(blue);
    EXPECT_TRUE(fails(world.set_share(lost, Gravity{}), ErrorCode::invalid_argument, "reclaimed"));
    EXPECT_NE(world.pool_of(world.spawn(Drawn{{}, {2}})), lost);

    const Entity again = world.spawn(Drawn{{}, {1}});
    EXPECT_EQ(world.pool_of(again), kept);
    EXPECT_EQ(pulls(), Numbers{2});
    world.destroy(again);
    EXPECT_EQ(count_pools(world), 2U);
    ASSERT_TRUE(ok(world.erase_share<Gravity>(kept)));
    EXPECT_EQ(count_pools(world), 1U);
    EXPECT_TRUE(sound(world));
}

TEST_F(Scopes, ADeadEntityHasNone) {
    world.set_share(Gravity{1});
    world.destroy(red);
    EXPECT_FALSE(world.pool_of(red) || world.archetype_of(Entity{}));
    EXPECT_TRUE(fails(world.set_share(world.pool_of(red), Gravity{2}), ErrorCode::invalid_argument,
                      "Gravity"));
    EXPECT_TRUE(
        fails(world.erase_share<Gravity>(world.archetype_of(red)), ErrorCode::invalid_argument));
    EXPECT_EQ(world.find_share<Gravity>(red), nullptr);
    EXPECT_EQ(world.find_share<Gravity>(world.pool_of(red)), nullptr);
    EXPECT_EQ(world.find_share<Gravity>()->pull, 1);
}

TEST_F(Scopes, AWriterOfAGlobalShareRunsOnceAnInstance) {
    world.set_share(world.pool_of(red), Gravity{1});
    world.set_share(Gravity{2});
    world.set_share(world.archetype_of(plain), Gravity{3});
    Numbers order;
    ontic::each(world, [&](Gravity& gravity) { order.push_back(gravity.pull *= 10); });
    EXPECT_EQ(order, (Numbers{10, 20, 30}));
    for (auto [gravity] : ontic::query<At<Scope::pool, Gravity>>(world)) ++gravity->pull;
    EXPECT_EQ(pulls(), (Numbers{11, 20, 30}));
}

TEST_F(Scopes, ChangesInAQueryWait) {
    world.set_share(Gravity{1});
    ontic::each(world, [&](ontic::PoolId pool, const Material&, const Gravity& gravity) {
        EXPECT_TRUE(ok(world.set_share(pool, Gravity{5})) && ok(world.erase_share<Gravity>()));
        EXPECT_TRUE(fails(world.set(Entity{}, Frozen{}), ErrorCode::dead_entity));
        EXPECT_EQ(gravity.pull, 1);
    });
    EXPECT_EQ(pulls(), (Numbers{5, 5}));
}

TEST_F(Scopes, TheHashCountsEachScope) {
    constexpr auto schema = ontic::schema<Drawn, Gravity>();
    std::set<std::uint64_t> hashes = {ontic::hash(world, schema)};
    const auto note = [&](const ontic::Result<void>& done) {
        return done && hashes.insert(ontic::hash(world, schema)).second;
    };
    EXPECT_TRUE(note(world.set_share(Gravity{1})));
    EXPECT_TRUE(note(world.set_share(world.archetype_of(red), Gravity{1})));
    EXPECT_TRUE(note(world.set_share(world.pool_of(red), Gravity{1})));
    EXPECT_TRUE(note(world.set_share(Layer{1})));
}

struct Meeting {
    std::atomic<int> present;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::global_share<ontic::quantum>);
};

TEST_F(Scopes, ALinearShareHasOneWriterAtATime) {
    world.set_share(Gravity{});
    const auto work = [&] {
        for (int i = 0; i != 500; ++i) {
            ontic::each(world, [](Gravity& gravity) {
                const int before = gravity.pull;
                std::this_thread::yield();
                gravity.pull = before + 1;
            });
        }
    };
    std::thread other{work};
    work();
    other.join();
    EXPECT_EQ(world.find_share<Gravity>()->pull, 1000);
}

TEST_F(Scopes, TheWritersOfAQuantumShareRunAtOnce) {
    ASSERT_TRUE(ok(world.emplace_share<Meeting>(world.pool_of(red), 0)));
    const auto meet = [&] {
        ontic::each(world, [](Meeting& meeting) {
            ++meeting.present;
            while (meeting.present != 2) std::this_thread::yield();
        });
    };
    std::thread other{meet};
    meet();
    other.join();
    EXPECT_EQ(world.find_share<Meeting>(red)->present, 2);
    ontic::each(world, [&](Entity) {
        EXPECT_TRUE(fails(world.emplace_share<Meeting>(0), ErrorCode::busy));
    });
}

TEST_F(Scopes, SeveralGlobalSharesAloneAreReadOnceAtWorldScope) {
    world.set_share(Gravity{1});
    world.set_share(world.pool_of(red), Gravity{2});
    Numbers calls;
    ontic::each(world, [&](const Gravity& gravity, const Meeting* absent) {
        calls.push_back(absent == nullptr ? gravity.pull : 0);
    });
    EXPECT_EQ(calls, Numbers{1});
}

} // namespace scopes_test
