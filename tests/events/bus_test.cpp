#include "support/results.hpp"
#include "support/types.hpp"

#include <algorithm>
#include <vector>

namespace bus_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::Subscription;
using Numbers = std::vector<int>;

struct Ping {
    int number = 0;
};
struct Pong {
    int number = 0;
};

class Bus : public ::testing::Test {
protected:
    template <class E>
    Subscription log(int sign = 1) {
        return bus.subscribe(
            [this, sign](const E& event) { heard.push_back(sign * event.number); });
    }
    static Numbers read(const ontic::Reader<Ping>& reader) {
        Numbers numbers;
        for (const Ping& ping : reader) numbers.push_back(ping.number);
        return numbers;
    }

    TestMemory memory;
    ontic::World world;
    ontic::EventBus<ontic::World> bus{world, &memory};
    Numbers heard;
};

TEST_F(Bus, SubscribersGetEventsOfAllTypesInTheOrderOfSending) {
    bus.send(Ping{9});
    const Subscription pings = log<Ping>();
    const Subscription pongs = log<Pong>(-1);
    for (const int number : {1, 2, -3, 4, -5, -6})
        number > 0 ? bus.send(Ping{number}) : bus.send(Pong{-number});
    EXPECT_TRUE(heard.empty());
    ASSERT_TRUE(ok(bus.dispatch()) && ok(bus.dispatch()));
    EXPECT_EQ(heard, (Numbers{1, 2, -3, 4, -5, -6}));
}

TEST_F(Bus, AHandleUnsubscribesUnlessDetached) {
    Subscription kept = log<Ping>();
    log<Ping>(10).detach();
    static_cast<void>(log<Ping>(100));
    bus.publish(Ping{1});
    kept = log<Ping>(-1);
    bus.publish(Ping{2});
    bus.send(Ping{3});
    kept.unsubscribe();
    bus.dispatch();
    EXPECT_EQ(heard, (Numbers{1, 10, 20, -2, 30}));
}

TEST_F(Bus, HandlesAndReadersMayOutliveIt) {
    const Balanced balanced;
    auto brief = std::make_unique<ontic::EventBus<>>();
    const Subscription all = brief->subscribe([](const Counted&) {});
    const Subscription one =
        brief->subscribe(Entity::from_bits(1), [held = Counted{}](const Counted&) {});
    for (int i = 0; i != 2000; ++i) brief->send(Counted{i});
    const ontic::Reader<Counted> reader = brief->reader<Counted>();
    for (int i = 0; i != 300; ++i) brief->send(Counted{i});
    brief.reset();
    EXPECT_FALSE(all || one);
    EXPECT_TRUE(reader.begin() == reader.end() && reader.unread() == 0);
}

TEST_F(Bus, AnEventForADeadEntityIsSkippedAndCounted) {
    const Entity first = world.create();
    const Entity second = world.create();
    const auto reader = bus.reader<Ping>();
    const Subscription own =
        bus.subscribe(second, [&](const Ping& ping) { heard.push_back(-ping.number); });
    const Subscription all = bus.subscribe<Ping>([&](Entity target, const auto& ping) {
        heard.push_back(ping.number);
        if (target == first) world.destroy(first);
    });
    for (int i = 1; const Entity target : {first, second, first, Entity{}})
        bus.send(target, Ping{i++});
    bus.publish(Ping{5});
    bus.publish(first, Ping{6});
    EXPECT_EQ(heard, (Numbers{1, 2, -2, 5}));
    EXPECT_EQ(bus.skipped(), 3U);

    std::vector<Entity> targets;
    for (const auto& [target, ping] : reader.envelopes()) targets.push_back(target);
    EXPECT_EQ(targets, (std::vector{first, second, first, Entity{}}))
        << "a reader gets those whose entity lived when they were sent";
    EXPECT_EQ(reader.skipped(), 2U);
}

TEST_F(Bus, ASubscriberMaySendSubscribeAndUnsubscribe) {
    Subscription self;
    Subscription victim;
    Subscription newcomer;
    self = bus.subscribe([&, text = std::string(50, 'x')](const Ping& ping) {
        self.unsubscribe();
        victim.unsubscribe();
        newcomer = log<Ping>(-1);
        for (int i = 0; i != 1000; ++i) bus.publish(Ping{2});
        heard.push_back(ping.number * static_cast<int>(text.size()));
    });
    victim = log<Ping>(7);
    bus.send(Ping{1});
    ASSERT_TRUE(ok(bus.publish(Ping{1})));
    Numbers expected(1001, -2);
    expected[0] = 50;
    EXPECT_EQ(heard, expected);
}

TEST_F(Bus, AnEntitysOnlySubscriberMayEndItself) {
    const Entity entity = world.create();
    Subscription once;
    once = bus.subscribe(entity, [&](const Ping& ping) {
        once.unsubscribe();
        heard.push_back(ping.number);
    });
    bus.send(entity, Ping{1});
    bus.publish(entity, Ping{2});
    EXPECT_EQ(heard, Numbers{1});
}

TEST_F(Bus, AnEndlessChainEndsInAnErrorThatNamesTheEvent) {
    for (const int copies : {1, 2}) {
        bus.set_queue_limit(100'000);
        Subscription echo = bus.subscribe([&](const Ping& ping) {
            for (int i = 0; i != copies && ping.number != 0; ++i) bus.send(Ping{ping.number + 1});
        });
        if (copies == 1) {
            EXPECT_TRUE(ok(bus.publish(Ping{-1000})));
        }
        EXPECT_TRUE(fails(bus.publish(Ping{1}), ErrorCode::cycle, "Ping"));
        EXPECT_TRUE(ok(bus.publish(Ping{0})));
    }
}

TEST_F(Bus, AChainsErrorNamesItsEventAmongItsByProducts) {
    const Subscription pongs = log<Pong>();
    const Subscription echo =
        bus.subscribe([&](const Ping&) { bus.send(Pong{}), bus.send(Ping{}); });
    EXPECT_TRUE(fails(bus.publish(Ping{}), ErrorCode::cycle, "Pong, Ping"));
}

TEST_F(Bus, APausedReaderHindersNoSender) {
    bus.set_limit<Ping>(10);
    const auto paused = bus.reader<const Ping>();
    const auto active = bus.reader<Ping>();
    const Subscription once = bus.subscribe(
        [&](const Ping& ping) { ping.number == 1 ? void(bus.send(Ping{2})) : void(); });
    for (int frame = 0; frame != 50; ++frame) {
        ASSERT_TRUE(ok(bus.publish(Ping{1})));
        for (const Ping& ping : active) ASSERT_TRUE(ping.number != 2 || bus.send(Ping{3}));
    }
    EXPECT_EQ(paused.missed() + paused.unread(), 150U);
    EXPECT_LE(bus.backlog<Ping>(), 11U);
}

TEST_F(Bus, InAQueryDispatchWaitsForItsEnd) {
    const Subscription pings = log<Ping>();
    world.create();
    ontic::each(world, [&](Entity) {
        EXPECT_TRUE(ok(bus.publish(Ping{1})) && ok(bus.publish(world.create(), Ping{2})));
        EXPECT_TRUE(heard.empty() && ontic::EventBus{world}.dispatch());
    });
    EXPECT_EQ(heard, (Numbers{1, 2}));
}

TEST_F(Bus, AfterAnExceptionTheLaterEventsAreStillThere) {
    const Subscription pongs = log<Pong>();
    const Subscription pings = bus.subscribe([&](const Ping& ping) {
        heard.push_back(ping.number);
        if (ping.number == 2) throw std::runtime_error{"stop"};
    });
    bus.send(Pong{1}), bus.send(Ping{2}), bus.send(Ping{3}), bus.send(Pong{4});
    EXPECT_THROW(bus.dispatch(), std::runtime_error);
    ASSERT_TRUE(ok(bus.publish(Pong{5})));
    EXPECT_EQ(heard, (Numbers{1, 2, 3, 4, 5}));
}

TEST_F(Bus, ReadersAtAnyPaceSeeEachEventOnceAndLossIsCounted) {
    bus.set_limit<Ping>(64);
    const auto slow = bus.reader<Ping>();
    const auto eager = bus.reader<Ping>();
    const auto paused = bus.reader<Ping>();
    Numbers all;
    Numbers by_slow;
    Numbers by_eager;
    std::size_t allocations = 0;
    for (int frame = 1; frame <= 2000; ++frame) {
        ASSERT_TRUE(ok(bus.send(Ping{frame})));
        all.push_back(frame);
        for (int again = 0; again != 3; ++again)
            std::ranges::copy(read(eager), std::back_inserter(by_eager));
        if (frame % 5 == 0) std::ranges::copy(read(slow), std::back_inserter(by_slow));
        ASSERT_LE(bus.backlog<Ping>(), 64U);
        if (frame == 1000) allocations = memory.allocations;
    }
    EXPECT_TRUE(by_slow == all && by_eager == all && slow.missed() + eager.missed() == 0);
    EXPECT_EQ(memory.allocations, allocations);
    EXPECT_EQ(paused.missed(), 2000U - 64);
    EXPECT_EQ(read(paused), Numbers(all.end() - 64, all.end()));
}

TEST_F(Bus, AReaderGoesOnFromWhereItBrokeOff) {
    static_assert(std::ranges::input_range<ontic::Reader<Ping>>);
    const auto reader = bus.reader<Ping>();
    for (int i = 0; i != 3; ++i) bus.send(Ping{i});
    for (const Ping& ping : reader) {
        for (int i = 0; i != 600; ++i) bus.send(Ping{7});
        if (ping.number == 1) break;
    }
    EXPECT_TRUE(reader.begin() != reader.end());
    EXPECT_EQ(reader.unread(), 1201U);
    EXPECT_EQ(read(reader).front(), 2);
}

TEST_F(Bus, NothingThatASubscriberAwaitsIsDropped) {
    const Subscription pings = log<Ping>();
    const auto paused = bus.reader<Ping>();
    bus.set_limit<Ping>(2);
    ASSERT_TRUE(ok(bus.send(Ping{1})) && ok(bus.send(Ping{2})));
    EXPECT_TRUE(fails(bus.send(Ping{3}), ErrorCode::out_of_capacity, "send Ping"));
    bus.set_limit<Ping>(1000);
    for (int i = 2; i != 256; ++i) bus.send(Ping{});
    memory.fuse = 1;
    EXPECT_TRUE(fails(bus.send(Ping{3}), ErrorCode::out_of_memory));
    bus.dispatch();
    EXPECT_EQ(heard.size(), 256U);
}

TEST_F(Bus, AnEventMayBeMoveOnlyAndOverAligned) {
    struct alignas(128) Parcel {
        std::unique_ptr<int> contents;
    };
    const Subscription parcels = bus.subscribe(
        [&](const Parcel& parcel) { heard.push_back(is_aligned(&parcel) ? *parcel.contents : 0); });
    bus.send(Parcel{std::make_unique<int>(1)});
    bus.publish(Parcel{std::make_unique<int>(2)});
    EXPECT_EQ(heard, (Numbers{1, 2}));
}

} // namespace bus_test
